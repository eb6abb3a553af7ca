import * as fs from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '../core/data';
import { quietly } from '../core/errors';
import { shortHash } from '../core/text/hash';
import { listEntries, moveFile, readSmallFile, readTextFile, replaceFile, uniqueName } from './files';
import type { Location } from './location';
import { isOwnLocal } from './store/local';
import { listState, stateFile } from './store/state';
import { isTracked } from './store/tracked';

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
  return stateFile(location, 'continuation', prefix(to) + uniqueName()).write(text);
}

/**
 * The notes that wait for `to`, oldest first; a CONTINUATION.md in the root waits for the project's own handshake.
 * To claim one is to rename it into the archive, so of two boots only one gets it.
 */
export function takeContinuations(location: Location, to: Addressee, claim: boolean): ContinuationNote[] {
  const stored = listState(location, 'continuation')
    .filter(({ name }) => name.startsWith(prefix(to)))
    .flatMap((file) => {
      const [path, text] = [file.path(), file.text()];
      const now = path && claim ? archive(location, path, file.name) : path;
      return now === undefined || text === undefined ? [] : [{ text, path: now }];
    });
  const isForRoot = 'file' in to && /(?:^|\/)handshake\.md$/i.test(to.file);
  return [...stored, ...(isForRoot ? takeRootNote(location, claim) : [])];
}

/** Puts a note in the project's root. Where a file of the user's has to stay there, it goes to the store. */
export function storeRootContinuation(location: Location, file: string, text: string): string {
  const path = join(location.root, ROOT_NOTE);
  if (fs.lstatSync(path, { throwIfNoEntry: false })) {
    const old = readRootNote(path);
    if (old === undefined || !isGenerated(old)) return storeContinuation(location, { file }, text);
    stateFile(location, 'deliveredContinuation', rootName(old)).write(old);
  }
  replaceFile(path, text);
  return path;
}

/** The name of the note in the project's root, if Handshake wrote it. */
export function generatedRootNote({ root }: Location): string | undefined {
  return isGenerated(readRootNote(join(root, ROOT_NOTE)) ?? '') ? ROOT_NOTE : undefined;
}

/** One that has to stay is delivered once for each content: its copy in the archive shows that it was. */
function takeRootNote(location: Location, claim: boolean): ContinuationNote[] {
  const path = join(location.root, ROOT_NOTE);
  const text = readRootNote(path);
  if (text === undefined) return [];
  if (mayMove(location, text)) {
    const now = claim ? archive(location, path, `root-${uniqueName()}`) : path;
    return now === undefined ? [] : [{ text, path: now }];
  }
  const copy = stateFile(location, 'deliveredContinuation', rootName(text));
  if (copy.path()) return [];
  if (claim) quietly(() => copy.write(text));
  return [{ text, path }];
}

function readRootNote(path: string): string | undefined {
  return fs.lstatSync(path, { throwIfNoEntry: false })?.isFile() ? readTextFile(path, ROOT_NOTE)?.text : undefined;
}

/** Only a note that Handshake wrote, and that git does not track. */
function mayMove(location: Location, text: string): boolean {
  return isGenerated(text) && isTracked(location, ROOT_NOTE, { anyCase: true }) === false;
}

function isGenerated(text: string): boolean {
  return /^---\r?\nhandshake: continuation\r?\nformat: \d+\r?\nupdated: .+\r?\nby: "/.test(text);
}

function rootName(text: string): string {
  return `root-${shortHash(text)}`;
}

/** The note's new path; its old one when it cannot be moved; undefined when another boot was first. */
function archive(location: Location, path: string, name: string): string | undefined {
  try {
    const target = stateFile(location, 'deliveredContinuation', name).prepare();
    moveFile(path, target);
    return target;
  } catch {
    return fs.existsSync(path) ? path : undefined;
  }
}

function prefix(to: Addressee): string {
  return 'file' in to ? `close-${shortHash(to.file)}-` : `compact-${shortHash(to.session)}-`;
}

/** Removes the continuation notes of every worktree, waiting or read, that quote one of these sessions. */
export function removeQuotingNotes(location: Location, isMeant: (session: string) => boolean): void {
  const notes = join(location.store, 'notes');
  const paths = listEntries(notes)
    .filter((folder) => folder.isDirectory())
    .flatMap(({ name }) => listEntries(join(notes, name)).map((file) => join(notes, name, file.name)))
    .filter((path) => location.repository !== undefined || isOwnLocal(location, path));
  for (const path of paths) {
    const head = /^---\nhandshake: continuation\n[^]*?\n---\n/.exec(readSmallFile(path) ?? '')?.[0] ?? '';
    const quoted = parseJson(/^quotes: (.+)/m.exec(head)?.[1] ?? '');
    if (Array.isArray(quoted) && quoted.map(String).some(isMeant)) fs.rmSync(path, { force: true });
  }
}
