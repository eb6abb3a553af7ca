import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { isRecord, parseJson } from '../core/data';
import { HandshakeError } from '../core/errors';
import { shellQuote } from '../core/text/quoting';
import type { Environment } from './environment';
import { readSmallFile, replaceFile } from './files';

const LAUNCHER_FORMAT = 1;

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
export function installLauncher({ home, dist }: { readonly home: string; readonly dist: string }): string {
  const target = { runtime: process.execPath, script: join(dist, 'cli.js') };
  const stored = readStored(home);
  if (Number(stored.v) > LAUNCHER_FORMAT) {
    throw new HandshakeError('newer-format', {
      problem: `The launcher is in format ${String(stored.v)}, and this version of Handshake knows format ${LAUNCHER_FORMAT}.`,
      remedy: 'Update Handshake; nothing was changed.',
    });
  }
  const files = {
    handshake: posixScript(target),
    ...(process.platform === 'win32' && { 'handshake.cmd': windowsScript(target) }),
    'launcher.json': `${JSON.stringify({ ...stored, v: LAUNCHER_FORMAT, ...target }, undefined, 2)}\n`,
  };
  for (const [name, text] of Object.entries(files)) {
    const path = join(home, 'bin', name);
    if (readSmallFile(path) !== text) replaceFile(path, text, name.endsWith('.json') ? 0o600 : 0o700);
  }
  return launcherPath(home);
}

/** Undefined when there is no launcher. */
export function launcherTarget(home: string): LauncherTarget | undefined {
  const { runtime, script } = readStored(home);
  const isWhole = typeof runtime === 'string' && typeof script === 'string' && existsSync(launcherPath(home));
  return isWhole ? { runtime, script } : undefined;
}

/** Whether the user's own PATH has the command. A hook's PATH starts with the launcher's folder, which is not theirs. */
export function isOnPath({ home, variables }: Pick<Environment, 'home' | 'variables'>): boolean {
  const folders = (variables.PATH ?? variables.Path ?? '').split(delimiter);
  return folders.some(
    (folder, index) => (index > 0 || resolve(folder) !== join(home, 'bin')) && existsSync(join(folder, 'handshake')),
  );
}

function readStored(home: string): Record<string, unknown> {
  const stored = parseJson(readSmallFile(join(home, 'bin', 'launcher.json')) ?? '');
  return isRecord(stored) ? stored : {};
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

function windowsScript({ runtime, script }: LauncherTarget): string {
  // cmd reads a script in the console's code page, so a name outside ASCII is safe only through a variable.
  const profile = process.env.USERPROFILE;
  const escape = (text: string) => text.replaceAll('%', '%%');
  const quote = (path: string) =>
    `"${profile && path.startsWith(profile) ? `%USERPROFILE%${escape(path.slice(profile.length))}` : escape(path)}"`;
  return ['@echo off', 'setlocal', 'set ELECTRON_RUN_AS_NODE=1', `${quote(runtime)} ${quote(script)} %*`, ''].join(
    '\r\n',
  );
}
