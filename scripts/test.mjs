import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { build, install, root, run } from './run.mjs';

install();
build();

const given = process.argv.slice(2);
const mocha = join(root, 'node_modules', 'mocha', 'bin', 'mocha.js');
const reporter = join(root, 'test', 'support', 'reporter.cjs');
const chosen =
  given[0] === '--unit'
    ? ['--parallel', '--jobs', String(availableParallelism()), ...unitTests(), ...given.slice(1)]
    : given;
run(process.execPath, [
  mocha,
  '--reporter',
  reporter,
  '--exit',
  ...(chosen.length > 0 ? chosen : ['test/**/*.test.ts']),
]);

/** A test file is a unit test unless it starts an editor or a program other than git, or is named `*.slow.test.ts`. */
function unitTests() {
  const startsProgram = /\.(?:cli|json|start)\(|\b(?:hook|CLI|Editor)\b[(.,]|node:child_process/;
  return readdirSync(join(root, 'test'), { recursive: true })
    .filter((name) => /(?<!\.slow)\.test\.ts$/.test(name) && !/^editor\b/.test(name))
    .map((name) => join('test', name))
    .filter((path) => !startsProgram.test(readFileSync(join(root, path), 'utf8')))
    .sort();
}
