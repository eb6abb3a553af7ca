import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { ROOT } from '../../support/sandbox';

const CODE_SERVER = '4.114.0';

/** Where downloaded programs are kept between runs. */
export const CACHE = process.env.HANDSHAKE_TEST_CACHE ?? join(homedir(), '.cache', 'handshake-test');

export function onPath(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => fs.existsSync(path));
}

/** code-server runs without the internet; where it cannot be had, the tests use desktop VS Code. */
export function usesCodeServer() {
  const chosen = process.env.HANDSHAKE_TEST_EDITOR;
  return chosen ? chosen === 'code-server' : Boolean(onPath('micromamba')) || fs.existsSync(codeServerFolder());
}

/** Installs code-server from conda-forge if need be, and gives its Node and its entry script. */
export function codeServer() {
  const folder = codeServerFolder();
  const share = join(folder, 'share', 'code-server');
  const entry = join(share, 'out', 'node', 'entry.js');
  if (!fs.existsSync(entry)) {
    fs.rmSync(folder, { recursive: true, force: true });
    execFileSync(
      'micromamba',
      ['create', '-q', '-y', '-p', folder, '-c', 'conda-forge', `code-server=${CODE_SERVER}`],
      { stdio: 'inherit' },
    );
  }
  // These three look up hosts on the internet at every start.
  for (const name of ['github', 'github-authentication', 'microsoft-authentication']) {
    fs.rmSync(join(share, 'lib', 'vscode', 'extensions', name), { recursive: true, force: true });
  }
  return { node: join(folder, 'bin', 'node'), entry };
}

/** The path of Chromium: `CHROMIUM`, or the one on the PATH, or Debian's, which is installed if that is allowed. */
export function chromiumPath() {
  const find = () => process.env.CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');
  if (!find() && onPath('apt-get') && process.getuid?.() === 0) {
    const options = { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } } as const;
    execFileSync('apt-get', ['update', '-qq'], options);
    execFileSync('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium'], options);
  }
  const path = find();
  if (!path) throw new Error('The editor tests need Chromium. Install it, or set CHROMIUM to its path.');
  return path;
}

let packaged: string | undefined;

/** The extension as users get it, packaged once for each run. */
export function vsix() {
  if (packaged) return packaged;
  const folder = fs.mkdtempSync(join(tmpdir(), 'handshake-vsix-'));
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  execFileSync(process.execPath, [join(ROOT, 'scripts', 'package.mjs'), join(folder, 'handshake.vsix')]);
  return (packaged = join(folder, 'handshake.vsix'));
}

function codeServerFolder() {
  return join(CACHE, `code-server-${CODE_SERVER}`);
}
