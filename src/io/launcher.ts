import { existsSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { shellQuote } from '../core/text/quoting';
import { isPluginCopy } from './bundles';
import type { Environment } from './environment';
import { readSmallFile, replaceFile } from './files';
import { stateFile } from './store/state';
import { userPath } from './user-settings';

const USUAL_HOME = '~/.obi';

type Homes = Pick<Environment, 'home' | 'variables'>;

/** What the launcher starts: Node or an editor's own binary, and the command line's bundle. */
export interface LauncherTarget {
  readonly runtime: string;
  readonly script: string;
}

/** The one path by which settings and timers start Handshake, wherever it is installed and with or without Node. */
export function launcherPath(home: string): string {
  return join(home, 'bin', process.platform === 'win32' ? 'handshake.cmd' : 'handshake');
}

/** Points the launcher at the running copy of Handshake, and returns its path. */
export function installLauncher(context: Homes & { readonly dist: string }): string {
  // The commands written on Windows cannot follow OBI_HOME.
  if (process.platform === 'win32') writeLauncher({ ...context, home: userPath(USUAL_HOME, context.variables) });
  return writeLauncher(context);
}

/** Under a plugin the launcher is the user's only command, so it follows the plugin unless it starts another install. */
export function lendLauncher(context: Homes & { readonly dist: string }): void {
  const { script } = launcherTarget(context.home) ?? {};
  if (script === undefined || !existsSync(script) || isPluginCopy(dirname(script))) installLauncher(context);
}

/** Those that exist. */
export function launcherFiles({ home, variables }: Homes): string[] {
  const homes = new Set([home, ...(process.platform === 'win32' ? [userPath(USUAL_HOME, variables)] : [])]);
  const names = ['handshake', 'handshake.cmd', 'start.cjs', 'launcher.json'];
  return [...homes]
    .filter((folder) => stateFile(folder, 'launcher').path())
    .flatMap((folder) => names.map((name) => join(folder, 'bin', name)))
    .filter((path) => existsSync(path));
}

/** Writes a launcher into the `bin` of one folder. */
export function writeLauncher({ home, dist, variables }: Homes & { readonly dist: string }): string {
  const target = { runtime: process.execPath, script: join(dist, 'cli.js') };
  // This comes first, since it refuses the launcher of a later release.
  stateFile(home, 'launcher').update(target);
  const files = {
    handshake: posixScript(target),
    // On every system, so that one command in shared settings starts it.
    'handshake.cmd': process.platform === 'win32' ? windowsScript(target.runtime, variables) : posixScript(target),
    ...(process.platform === 'win32' && { 'start.cjs': `require(${JSON.stringify(target.script)});\n` }),
  };
  for (const [name, text] of Object.entries(files)) {
    const path = join(home, 'bin', name);
    if (readSmallFile(path) !== text) replaceFile(path, text, 0o700);
  }
  return launcherPath(home);
}

export function isUsualHome({ home, variables }: Homes): boolean {
  return home === userPath(USUAL_HOME, variables);
}

export function hasUsualLauncher({ variables }: Homes): boolean {
  return existsSync(userPath(`${USUAL_HOME}/bin/handshake.cmd`, variables));
}

/** Undefined when there is no launcher. */
export function launcherTarget(home: string): LauncherTarget | undefined {
  const { runtime, script } = stateFile(home, 'launcher').read();
  const isWhole = typeof runtime === 'string' && typeof script === 'string' && existsSync(launcherPath(home));
  return isWhole ? { runtime, script } : undefined;
}

/** Whether the user's own PATH has the command. A hook's PATH starts with the launcher's folder, which is not theirs. */
export function isOnPath({ home, variables }: Homes): boolean {
  const folders = (variables.PATH ?? variables.Path ?? '').split(delimiter);
  return folders.some(
    (folder, index) => (index > 0 || resolve(folder) !== join(home, 'bin')) && existsSync(join(folder, 'handshake')),
  );
}

function posixScript({ runtime, script }: LauncherTarget): string {
  return [
    '#!/bin/sh',
    '# Written by `handshake connect`.',
    `runtime=${shellQuote(runtime)}`,
    `script=${shellQuote(script)}`,
    '[ -x "$runtime" ] || runtime=node',
    '# A hook makes no connection, and these slow the start of Node.',
    '[ "$1" = hook ] && unset NODE_EXTRA_CA_CERTS NODE_OPTIONS',
    'ELECTRON_RUN_AS_NODE=1 exec "$runtime" "$script" "$@"',
    '',
  ].join('\n');
}

/** cmd reads a script in the console's code page, so a name outside ASCII needs a variable, or UTF-8 for a moment. */
function windowsScript(runtime: string, variables: Homes['variables']): string {
  const setting = `set "runtime=${forCmd(runtime, variables)}"`;
  const inUtf8 = [
    `for /f "tokens=2 delims=:." %%p in ('chcp ^<nul') do set page=%%p`,
    'chcp 65001 <nul >nul',
    setting,
    'chcp %page% <nul >nul',
  ];
  return [
    '@echo off',
    'setlocal',
    ...(/[^ -~]/.test(setting) ? inUtf8 : [setting]),
    // cmd would look in the project first.
    'set NoDefaultCurrentDirectoryInExePath=1',
    'if not exist "%runtime%" set "runtime=node.exe"',
    'set ELECTRON_RUN_AS_NODE=1',
    '"%runtime%" "%~dp0start.cjs" %*',
    '',
  ].join('\r\n');
}

/** Paths on Windows are the same in either letter case, and VS Code gives the drive in lower case. */
function forCmd(path: string, variables: Homes['variables']): string {
  const start = (name: string) => `${variables[name] ?? '|'}\\`.toLowerCase();
  const name = ['LOCALAPPDATA', 'APPDATA', 'USERPROFILE'].find((it) => path.toLowerCase().startsWith(start(it)));
  const rest = path.slice(name ? variables[name]?.length : 0).replaceAll('%', '%%');
  return name ? `%${name}%${rest}` : rest;
}
