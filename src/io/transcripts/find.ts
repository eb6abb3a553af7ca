import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { field } from '../../core/data';
import { quietly } from '../../core/errors';
import { readRows } from '../../core/record/readers';
import type { Source } from '../captures';
import type { Environment } from '../environment';
import { isInside, listEntries, listFolder, readSmallFile } from '../files';
import { readFirstRows, statTranscript } from './read';

export interface Found extends Source {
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

/** Each is opened to see whose it is, and Codex and Copilot keep all projects' together. */
const MOST_OPENED = 300;

/** The transcripts that the assistants keep of sessions in these folders, changed since a time; newest first. */
export function findTranscripts(roots: readonly string[], since: Date, { variables }: Environment): Found[] {
  const deepestFirst = roots.toSorted((a, b) => b.length - a.length);
  return candidates(roots, variables)
    .flatMap((candidate) => {
      const modified = statTranscript(candidate.path)?.mtime;
      return modified && modified >= since ? [{ ...candidate, modified }] : [];
    })
    .sort((a, b) => b.modified.getTime() - a.modified.getTime())
    .slice(0, MOST_OPENED)
    .flatMap(({ by, path, cwd, modified }) => {
      const rows = quietly(() => readFirstRows(path)) ?? [];
      const header = readRows(by, rows).find((entry) => entry.kind === 'header');
      // A session that goes on from another has no first row of its own.
      const folder = header?.cwd ?? cwd ?? rows.map((row) => field(row, 'cwd')).find(Boolean);
      const real = folder && (quietly(() => realpathSync.native(folder)) ?? folder);
      const root = real && deepestFirst.find((known) => isInside(known, real));
      if (!root || header?.isSubagent) return [];
      const named = basename(path).replace(/\.jsonl?$/, '');
      return [{ by, session: by === 'claude' ? named : (header?.session ?? named), transcript: path, root, modified }];
    });
}

function candidates(roots: readonly string[], variables: Environment['variables']): Candidate[] {
  const home = (process.platform === 'win32' ? variables.USERPROFILE : variables.HOME) ?? homedir();
  const claude = join(variables.CLAUDE_CONFIG_DIR ?? join(home, '.claude'), 'projects');
  const gemini = join(variables.GEMINI_CLI_HOME ?? home, '.gemini', 'tmp');
  const copilot = join(variables.COPILOT_HOME ?? join(home, '.copilot'), 'session-state');
  const dashed = (root: string) => root.replace(/[^a-z0-9]/gi, '-');
  const of = (by: string, paths: readonly string[], cwd?: string) => paths.map((path) => ({ by, path, cwd }));
  return [
    ...listFolder(claude)
      .filter((name) => roots.some((root) => name.startsWith(dashed(root).slice(0, 200))))
      .flatMap((name) => of('claude', filesIn(join(claude, name), 0))),
    ...of('codex', filesIn(join(variables.CODEX_HOME ?? join(home, '.codex'), 'sessions'), 3)),
    ...listFolder(gemini).flatMap((name) => {
      const cwd = readSmallFile(join(gemini, name, '.project_root'))?.trim();
      return cwd ? of('gemini', filesIn(join(gemini, name, 'chats'), 0), cwd) : [];
    }),
    ...of(
      'copilot',
      listFolder(copilot).map((name) => join(copilot, name, 'events.jsonl')),
    ),
    ...roots.flatMap((root) => {
      const name = dashed(root).replace(/-+/g, '-').replace(/^-/, '');
      return of('cursor', filesIn(join(home, '.cursor', 'projects', name, 'agent-transcripts'), 1), root);
    }),
  ];
}

function filesIn(folder: string, depth: number): string[] {
  return listEntries(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return depth > 0 ? filesIn(path, depth - 1) : [];
    return /\.jsonl?$/.test(entry.name) ? [path] : [];
  });
}
