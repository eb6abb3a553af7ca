import * as fs from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '../../core/data';
import { type Digest, placesOf, scrub, withoutForgotten } from '../../core/record/barrier';
import { rootsInWorktrees } from '../crew/worktrees';
import { listEntries, relativePath, replaceFile } from '../files';
import { LOCAL_FOLDER, type Location, locate } from '../location';
import { isOwnLocal } from '../store/local';

/** What the user wrote or agreed to. Like a tracked file it is named and not changed, since a guard may depend on it. */
const THE_USERS = /^private\/|\/personal\.json$|connections\.json$/;
/** What is worked out again when it is lost. */
const CACHE = /^evidence\/|\.cache\.json$|\.sum$|\.tmp$|^tmp\//;

/**
 * Takes forgotten texts out of each file of a project's state, whatever its kind, apart from the record and its views.
 * Gives how many files it changed, and those that it must leave. Call it under the project's lock.
 */
export function scrubState(location: Location, digests: readonly Digest[]): { changed: number; left: string[] } {
  const result = { changed: 0, left: [] as string[] };
  for (const { path, name } of stateFiles(location)) {
    const text = fs.readFileSync(path, 'utf8');
    const isJournal = name.endsWith('.jsonl');
    const stored = isJournal || !/\.json$/.test(name) ? undefined : parseJson(text);
    const after = isJournal
      ? text.replace(/.+/g, (line) => scrubLine(line, digests))
      : stored === undefined
        ? withoutForgotten(text, digests)
        : scrub(stored, digests) === stored
          ? text
          : `${JSON.stringify(scrub(stored, digests))}\n`;
    if (CACHE.test(name)) {
      if (placesOf(text.replace(/\\[nrt]/g, ' '), digests).length > 0) fs.rmSync(path, { force: true });
    } else if (after === text) continue;
    else if (THE_USERS.test(name)) result.left.push(path);
    else {
      if (isJournal) fs.writeFileSync(path, after, { flag: 'r+' });
      else replaceFile(path, after, 0o600);
      result.changed++;
    }
  }
  return result;
}

/** Others hold byte offsets into a journal, so a line keeps its length. */
function scrubLine(line: string, digests: readonly Digest[]): string {
  const record = parseJson(line);
  const room = Buffer.byteLength(line);
  if (record === undefined) return placesOf(line, digests).length > 0 ? ' '.repeat(room) : line;
  if (scrub(record, digests) === record) return line;
  const [whole, short] = [JSON.stringify(scrub(record, digests)), JSON.stringify(scrub(record, digests, '-'))];
  const fitting = Buffer.byteLength(whole) <= room ? whole : short;
  return fitting + ' '.repeat(room - Buffer.byteLength(fitting));
}

function stateFiles(location: Location): { path: string; name: string }[] {
  const project = location.id.slice(location.id.lastIndexOf('.') + 1);
  const shared = location.repository
    ? filesIn(location.store).filter(({ name }) => name.includes(project) || /^(?:private|notes\/archive)\//.test(name))
    : [];
  const local = rootsInWorktrees(location.root).flatMap((root) => {
    const there = root === location.root ? location : locate(root, () => true);
    return filesIn(join(root, LOCAL_FOLDER)).filter(({ path }) => isOwnLocal(there, path));
  });
  return [...shared, ...local].filter(({ name }) => !/^(?:record|index)\/|(?:^|[./])lock\/|^\.gitignore$/.test(name));
}

function filesIn(top: string, folder = top): { path: string; name: string }[] {
  return listEntries(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesIn(top, path) : entry.isFile() ? [{ path, name: relativePath(top, path) }] : [];
  });
}
