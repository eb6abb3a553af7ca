import { cpSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build, install, root, run } from './run.mjs';

install();
build();

const [given] = process.argv.slice(2);
// npm runs scripts in the package's root, so a relative path is taken from where npm was called.
const folder = given
  ? resolve(process.env.INIT_CWD ?? '.', given)
  : join(mkdtempSync(join(tmpdir(), 'handshake-')), 'shop');
if (!given) cpSync(join(root, 'examples', 'shop'), folder, { recursive: true });
console.log(`Booting ${folder}\n`);
run(process.execPath, [join(root, 'dist', 'cli.js'), 'boot', '-C', folder]);
console.log();
run(process.execPath, [join(root, 'scripts', 'package.mjs')]);
