import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '..');

/** Runs a program in the project's root, and ends this process if it fails. */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) console.error(`Cannot run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Installs the dependencies unless they are newer than the lock file. */
export function install() {
  const installed = join(root, 'node_modules', '.package-lock.json');
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(join(root, 'package-lock.json')).mtimeMs) return;
  // An npm that runs this script passes its own settings on, such as --global.
  const args = ['ci', '--ignore-scripts', '--include=dev', '--global=false', '--location=project', '--prefix=.'];
  // Under `npm run`, this names npm's own script, which needs no shell on any system.
  if (process.env.npm_execpath) run(process.execPath, [process.env.npm_execpath, ...args]);
  else run('npm', args, { shell: process.platform === 'win32' });
}

export function build() {
  run(process.execPath, [join(root, 'scripts', 'build.mjs')]);
}
