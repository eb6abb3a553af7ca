import { join } from 'node:path';

/** The exports of one of the product's bundles in `dist`. Each is loaded only by the commands that need it. */
export function loadBundle(dist: string, name: string): unknown {
  const path = join(dist, `${name}.js`);
  return process.getBuiltinModule('node:module').createRequire(path)(path);
}
