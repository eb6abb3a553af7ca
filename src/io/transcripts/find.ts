import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { field, parseJson } from '../../core/data';
import { quietly } from '../../core/errors';
import type { Header, Stamp } from '../../core/record/observed';
import { readRows } from '../../core/record/readers';
import type { Environment } from '../environment';
import { isInside, listFolder, readSmallFile } from '../files';
import { findRepository } from '../repository';
import { firstRows, statTranscript, transcriptsIn } from './read';

export interface Found {
  readonly by: string;
  readonly session: string;
  readonly transcript: string;
  /** The one of the given roots that it belongs to. */
  readonly root: string;
  readonly modified: Date;
}

interface Candidate {
  readonly by: string;
  readonly path: string;
  /** Where the folder's name or a file beside it says whose it is. */
  readonly cwd?: string;
}

/** Claude Code may put the titles of many other sessions before its first message. */
const MOST_FIRST_ROWS = 500;

/** Every transcript that the assistants keep of a session in these folders, oldest first. */
export function findTranscripts(roots: readonly string[], { variables }: Environment): Found[] {
  const deepestFirst = roots.toSorted((a, b) => b.length - a.length);
  const rootOf = (folder: string) => {
    const real = quietly(() => realpathSync.native(folder)) ?? folder;
    const root = deepestFirst.find((known) => isInside(known, real));
    return root && findRepository(real)?.root === findRepository(root)?.root ? root : undefined;
  };
  const found = candidates(roots, variables)
    .flatMap(({ by, path, cwd }) => {
      if (cwd && !rootOf(cwd)) return [];
      const header = quietly(() => headerOf(by, path, cwd));
      const root = header?.cwd && rootOf(header.cwd);
      const modified = root && statTranscript(path)?.mtime;
      if (!modified || header.isSubagent) return [];
      const named = basename(path).replace(/\.json(?:l|l\.zst)?$/, '');
      return [{ by, session: by === 'claude' ? named : (header.session ?? named), transcript: path, root, modified }];
    })
    .sort((a, b) => a.modified.getTime() - b.modified.getTime());
  // A session's latest file has all that still holds of it: Codex starts one at a rewind, VS Code in a new format.
  const latest = new Map(found.map((one) => [`${one.by} ${one.session}`, one]));
  return found.filter((one) => one.by === 'gemini' || latest.get(`${one.by} ${one.session}`) === one);
}

/** Codex and Copilot keep all projects' sessions together, so only the first rows say whose each is. */
function headerOf(by: string, path: string, cwd?: string): Header & Stamp {
  let count = 0;
  for (const row of firstRows(path)) {
    const header = readRows(by, [row]).find((entry) => entry.kind === 'header');
    // A session that goes on from another has no first row of its own.
    const folder = header?.cwd ?? cwd ?? field(row, 'cwd');
    if (folder) return { kind: 'header', isSubagent: row.isSidechain === true, ...header, cwd: folder };
    if (++count === MOST_FIRST_ROWS) break;
  }
  return { kind: 'header', cwd };
}

function candidates(roots: readonly string[], variables: Environment['variables']): Candidate[] {
  const home = (process.platform === 'win32' ? variables.USERPROFILE : variables.HOME) ?? homedir();
  const claude = join(variables.CLAUDE_CONFIG_DIR ?? join(home, '.claude'), 'projects');
  const codex = variables.CODEX_HOME ?? join(home, '.codex');
  const gemini = join(variables.GEMINI_CLI_HOME ?? home, '.gemini', 'tmp');
  const copilot = join(variables.COPILOT_HOME ?? join(home, '.copilot'), 'session-state');
  const dashed = (root: string) => root.replace(/[^a-z0-9]/gi, '-');
  const of = (by: string, paths: readonly string[], cwd?: string) => paths.map((path) => ({ by, path, cwd }));
  return [
    ...listFolder(claude)
      .filter((name) => roots.some((root) => name.startsWith(dashed(root).slice(0, 200))))
      .flatMap((name) => of('claude', transcriptsIn(join(claude, name), 0))),
    ...['sessions', 'archived_sessions'].flatMap((name) => of('codex', transcriptsIn(join(codex, name), 3))),
    ...listFolder(gemini).flatMap((name) => {
      const cwd = readSmallFile(join(gemini, name, '.project_root'))?.trim();
      return cwd ? of('gemini', transcriptsIn(join(gemini, name, 'chats'), 0), cwd) : [];
    }),
    ...of(
      'copilot',
      listFolder(copilot).map((name) => join(copilot, name, 'events.jsonl')),
    ),
    ...editorStores(home, variables).flatMap((store) => {
      const uri = field(parseJson(readSmallFile(join(store, 'workspace.json')) ?? ''), 'folder');
      // A remote window's folder has a scheme and a host of its own, and is no folder of this machine.
      const cwd = uri && quietly(() => fileURLToPath(uri));
      return cwd ? of('copilot', transcriptsIn(join(store, 'chatSessions'), 0), cwd) : [];
    }),
    ...roots.flatMap((root) => {
      const name = dashed(root).replace(/-+/g, '-').replace(/^-/, '');
      return of('cursor', transcriptsIn(join(home, '.cursor', 'projects', name, 'agent-transcripts'), 1), root);
    }),
  ];
}

/** The folder that VS Code keeps for each workspace that it has opened. */
function editorStores(home: string, { APPDATA, XDG_CONFIG_HOME }: Environment['variables']): string[] {
  const data = process.platform === 'darwin' ? join(home, 'Library', 'Application Support') : XDG_CONFIG_HOME;
  return ['Code', 'Code - Insiders', 'VSCodium']
    .map((editor) => join((process.platform === 'win32' ? APPDATA : data) ?? join(home, '.config'), editor))
    .map((folder) => join(folder, 'User', 'workspaceStorage'))
    .flatMap((folder) => listFolder(folder).map((name) => join(folder, name)));
}
