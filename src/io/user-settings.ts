import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { quietly } from '../core/errors';
import type { Environment } from './environment';
import { readTextFile } from './files';

type Variables = Environment['variables'];

/** The start of a path, the variable that moves it, and what then follows the variable's value. */
const MOVED = [
  ['~/.claude/', 'CLAUDE_CONFIG_DIR', ''],
  ['~/.claude.json', 'CLAUDE_CONFIG_DIR', '.claude.json'],
  ['~/.codex/', 'CODEX_HOME', ''],
  ['~/.gemini/', 'GEMINI_CLI_HOME', '.gemini'],
  ['~/.copilot/', 'COPILOT_HOME', ''],
  ['~/.config/', 'XDG_CONFIG_HOME', ''],
] as const;

/** Where a path that starts with `~/` is, following the variables by which assistants move their settings. */
export function userPath(path: string, variables: Variables): string {
  for (const [start, name, inside] of MOVED) {
    const folder = variables[name];
    if (folder && path.startsWith(start)) return resolve(folder, inside, path.slice(start.length));
  }
  return join(userFolder(variables), path.slice(2));
}

/** The text of one of the user's own settings files; empty for any reason at all. */
export function peekUserFile(path: string, variables: Variables): string {
  return quietly(() => readTextFile(userPath(path, variables))?.text) ?? '';
}

/** Whether a real path is the user's home folder. */
export function isUserFolder(path: string, variables: Variables): boolean {
  const folders = [userFolder(variables), variables.HOME];
  return folders.some((folder) => folder && quietly(() => realpathSync.native(folder)) === path);
}

function userFolder(variables: Variables): string {
  return variables[process.platform === 'win32' ? 'USERPROFILE' : 'HOME'] ?? homedir();
}
