import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { listFolder, readTextFile, replaceFile, resolveInside, shortHash, uniqueName } from './files';
import { ensureLocal, isDenied, localPath, type Location, storePath } from './location';

/** Whom a note is for: the next session on a crew file, or (after compaction) one session only. */
export type Addressee = { readonly file: string } | { readonly session: string };

export interface ContinuationNote {
  readonly text: string;
  /** Where it is now: after a claim, in the archive. */
  readonly path: string;
}

export const ROOT_NOTE = 'CONTINUATION.md';

/** Stores a note as one immutable file, and returns its path. */
export function storeContinuation(location: Location, to: Addressee, text: string): string {
  const name = `${prefix(to)}${uniqueName()}.md`;
  const write = (folder: string) => {
    replaceFile(join(folder, name), text, 0o600);
    return join(folder, name);
  };
  try {
    return write(storePath(location, 'notes', location.id));
  } catch (error) {
    if (!isDenied(error)) throw error;
    return write(ensureLocal(location, 'notes', location.id));
  }
}

/**
 * The notes that wait for `to`, oldest first; a CONTINUATION.md in the root waits for the project's own handshake.
 * To claim one is to rename it into the archive, so of two boots only one gets it.
 */
export function takeContinuations(location: Location, to: Addressee, claim: boolean): ContinuationNote[] {
  const folders = new Set([storePath(location, 'notes', location.id), localPath(location, 'notes', location.id)]);
  const waiting = [...folders]
    .flatMap((folder) =>
      listFolder(folder)
        .filter((name) => name.startsWith(prefix(to)))
        .map((name) => join(folder, name)),
    )
    .sort((a, b) => (basename(a) < basename(b) ? -1 : 1));
  if ('file' in to && /(?:^|\/)handshake\.md$/i.test(to.file)) waiting.push(join(location.root, ROOT_NOTE));

  return waiting.flatMap((path) => {
    if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isFile()) return [];
    const text = readTextFile(path, basename(path))?.text;
    if (text === undefined) return [];
    const now = claim ? archive(location, path) : path;
    return now === undefined ? [] : [{ text, path: now }];
  });
}

/** Puts a note in the project's root, after archiving one that is still there. */
export function storeRootContinuation(location: Location, text: string): string {
  const path = resolveInside(location.root, ROOT_NOTE);
  if (fs.existsSync(path)) archive(location, path);
  replaceFile(path, text);
  return path;
}

/** The note's new path; its old one when it cannot be moved; undefined when another boot was first. */
function archive(location: Location, path: string): string | undefined {
  const name = basename(path) === ROOT_NOTE ? `root-${uniqueName()}.md` : basename(path);
  for (const folder of [
    () => storePath(location, 'notes', 'archive'),
    () => ensureLocal(location, 'notes', 'archive'),
  ]) {
    try {
      fs.mkdirSync(folder(), { recursive: true });
      fs.renameSync(path, join(folder(), name));
      return join(folder(), name);
    } catch {
      if (!fs.existsSync(path)) return undefined;
    }
  }
  return path;
}

function prefix(to: Addressee): string {
  return 'file' in to ? `close-${shortHash(to.file)}-` : `compact-${shortHash(to.session)}-`;
}
