import { join } from 'node:path';
import { build, install, root, run } from './run.mjs';

install();
build();

const given = process.argv.slice(2);
const mocha = join(root, 'node_modules', 'mocha', 'bin', 'mocha.js');
run(process.execPath, [
  mocha,
  '--reporter',
  join(root, 'test', 'support', 'reporter.cjs'),
  '--exit',
  ...(given.length > 0 ? given : ['test/**/*.test.ts']),
]);
