import * as fs from 'node:fs';
import { dirname, posix } from 'node:path';
import { errorCode } from '../core/errors';
import type { Attempt } from '../core/journal/records';
import { shortHash } from '../core/text/hash';
import { makeFolder, moveFile, relativePath, resolveInside, uniqueName, writeDurably } from './files';
import type { Location } from './location';
import { listState, stateFile } from './store/state';

/** An empty file beside a staged one. The rename takes only the staged file, and `git clean` takes both. */
const WITNESS = '.witness';
const MOST_MARKS = 8;

/** Writes the new content of a file where git does not see it, and returns that path. Call it under the lock. */
export function stage(location: Location, content: string | Buffer, mode?: number): string {
  const temp = stateFile(location, 'staged', uniqueName()).prepare();
  writeDurably(temp, content, mode);
  return temp;
}

/** Moves a staged file into place. False when it is gone, as after `git clean`. */
export function place(temp: string, target: string): boolean {
  makeFolder(dirname(target));
  try {
    moveFile(temp, target);
    return true;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' && !fs.existsSync(temp)) return false;
    throw error;
  }
}

/** Creates a file of the project in one step. False when it has to be tried again. */
export function stageAndPlace(location: Location, path: string, text: string): boolean {
  return place(stage(location, text), resolveInside(location.root, path));
}

/** What a later call needs in order to tell whether a staged edit landed. */
export function describeAttempt(
  { root }: Location,
  temp: string,
  { path, text: before }: { path: string; text: string },
  after: string,
): Omit<Attempt, 'ids'> {
  fs.writeFileSync(temp + WITNESS, '');
  const [old, now] = [countLines(before), countLines(after)];
  const changed = [...new Set([...now.keys(), ...old.keys()])].filter((line) => old.get(line) !== now.get(line));
  const marks = changed.slice(0, MOST_MARKS).map((line) => [shortHash(line), now.get(line) ?? 0] as const);
  return { temp: relativePath(root, temp), file: path, marks: Object.fromEntries(marks) };
}

/** Whether the edit of a process that died reached its file. `read` gives that file's text as it is now. */
export function hasLanded(location: Location, { temp, marks }: Attempt, read: () => string): boolean {
  const exists = (name: string) => stateFile(location, 'staged', name).path() !== undefined;
  const name = posix.basename(temp);
  if (exists(name)) return false;
  // An earlier release left neither witness nor marks.
  if (!marks || exists(name + WITNESS)) return true;
  const counts = new Map([...countLines(read())].map(([line, count]) => [shortHash(line), count]));
  return Object.entries(marks).some(([digest, count]) => (counts.get(digest) ?? 0) === count);
}

/** Under the lock and with no attempt on record, every staged file is spent or belongs to a process that died. */
export function clearStaged(location: Location): void {
  for (const file of listState(location, 'staged')) if (/^[\da-z]{16,17}(?:\.witness)?$/.test(file.name)) file.remove();
}

function countLines(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of text.split(/\r?\n/)) if (line.trim() !== '') counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}
