import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { processEnvironment } from './environment';

/** A cache holds only the functions that earlier runs needed, so this share of the runs adds its own. */
const LEARNING = 1 / 8;
const LEAST_GAIN = 1024;
const HEADER_BYTES = 64;

/** In the user's private folder. */
export const CODE_CACHE = 'code-cache';

const loaded = new Map<string, unknown>();

/**
 * The exports of one of the product's bundles in `dist`. Each is loaded only by the commands that need it, through
 * a V8 code cache beside it: compiling is half of a command's time. `use` names a cache of its own, for a bundle
 * that serves many commands.
 */
export function loadBundle(dist: string, name: string, use = ''): unknown {
  const path = join(dist, `${name}.js`);
  if (loaded.has(path)) return loaded.get(path);
  const cachePath = join(cacheFolder(dist), `${name}-${use}-${process.versions.v8}-${process.arch}`);
  // V8 compares only the source's length, so the header names the very file.
  const { size, ctimeMs } = fs.statSync(path);
  const identity = `${size} ${ctimeMs}`;
  const cache = readCache(cachePath, identity);
  const script = new Script(fs.readFileSync(path).toString(), { filename: path, cachedData: cache });
  const known = cache && !script.cachedDataRejected ? cache.length : 0;
  if (known === 0 || Math.random() < LEARNING)
    process.once('exit', () => {
      const data = script.createCachedData();
      if (data.length > known + LEAST_GAIN) writeCache(cachePath, identity, data);
    });

  const bundle = { exports: {} };
  const start = script.runInThisContext() as (...args: unknown[]) => void;
  start(bundle, bundle.exports, requireFrom(path), path, dist);
  loaded.set(path, bundle.exports);
  return bundle.exports;
}

/** The exports of one part of a bundle that has several. The other parts are not started. `use` is as for `loadBundle`. */
export function loadPart(dist: string, bundle: string, part: string, use = part): unknown {
  return (loadBundle(dist, bundle, use) as Record<string, () => unknown>)[part]?.();
}

export function isPluginCopy(dist: string): boolean {
  return fs.existsSync(join(dist, 'plugin.js'));
}

/** A plugin's folder is its assistant's, which may compare it with what was installed. */
function cacheFolder(dist: string): string {
  if (!isPluginCopy(dist)) return join(dist, 'cache');
  const { home, variables } = processEnvironment();
  return join(home, CODE_CACHE, variables.HANDSHAKE_PLUGIN ?? 'command');
}

function requireFrom(path: string): (id: string) => unknown {
  const known: Record<string, unknown> = {};
  return (id) =>
    (known[id] ??=
      process.getBuiltinModule(id) ?? (process.getBuiltinModule('node:module').createRequire(path)(id) as unknown));
}

function readCache(path: string, identity: string): Buffer | undefined {
  try {
    const bytes = fs.readFileSync(path);
    return bytes.toString('latin1', 0, HEADER_BYTES).trimEnd() === identity ? bytes.subarray(HEADER_BYTES) : undefined;
  } catch {
    return undefined;
  }
}

/** V8 trusts a cache's content, so it is on disk whole before it gets its name. A read-only install goes without. */
function writeCache(path: string, header: string, data: Buffer): void {
  const temp = `${path}.${process.pid}`;
  try {
    // The user's private folder is not made for a cache, least of all by the command that has just removed it.
    fs.accessSync(join(path, '..', '..', '..'));
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.accessSync(dirname(path), fs.constants.W_OK);
    fs.writeFileSync(temp, Buffer.concat([Buffer.from(header.padEnd(HEADER_BYTES)), data]), { flush: true });
    fs.renameSync(temp, path);
  } catch {
    if (fs.existsSync(temp)) fs.rmSync(temp);
  }
}
