import * as fs from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { errorCode, explain, HandshakeError } from '../core/errors';
import type { Change, JournalRecord } from '../core/journal/records';
import { fold, type JournalState } from '../core/journal/state';
import { applyChange } from '../core/project/changes';
import { encode } from '../core/text/encoding';
import { listFolder, relativePath, resolveInside, type TextFile, uniqueName, writeDurably } from './files';
import { appendRecords, readJournal, tidyJournal } from './journal';
import { ensureLocal, localPath } from './location';
import { withLock } from './lock';
import { loadDocument, type Loaded, type Project, structureError } from './project';
import { currentBranch, operationInProgress, resolveRef } from './repository';

export interface Recorded {
  readonly state: JournalState;
  /** Why changes for this branch are still queued, if any are. */
  readonly obstacle?: HandshakeError;
}

/**
 * Journals the records that `decide` returns, then brings every queued change into its file. `decide` runs under
 * the lock and sees the current state. Each change is applied once, whenever the process dies.
 */
export async function record(
  project: Project,
  decide: (state: JournalState) => readonly JournalRecord[],
): Promise<Recorded> {
  const lock = { taken: false };
  try {
    return await withProjectLock(project, () => {
      lock.taken = true;
      tidyJournal(project);
      const state = readJournal(project);
      const append = appender(project, state);
      recover(project, state, append);
      append(decide(state));
      return { state, obstacle: flush(project, state, append) };
    });
  } catch (error) {
    if (lock.taken) throw error;
    // With no lock the file must wait, but an append to the journal is safe by itself.
    const state = readJournal(project);
    appender(project, state)(decide(state));
    return { state, obstacle: explain(error) };
  }
}

/**
 * Changes a Markdown file of the project in one step, keeping its encoding and mode. `change` runs under the lock,
 * and again if somebody else saves the file meanwhile. Returns whether a byte changed.
 */
export function editFile(project: Project, path: string, change: (file: Loaded) => string): Promise<boolean> {
  return withProjectLock(
    project,
    () =>
      retrying(path, () => {
        const file = mustLoad(project, path);
        const text = change(file);
        if (text === file.text) return { changed: false };
        const temp = stage(project, file, text);
        if (swap(project, file, temp)) return { changed: true };
        fs.rmSync(temp);
        return undefined;
      }).changed,
  );
}

/** Creates a file of the project, whole or not at all. Returns false when the name is taken. */
export function createFile(project: Project, path: string, text: string): Promise<boolean> {
  return withProjectLock(project, () => {
    const target = resolveInside(project.root, path);
    if (fs.existsSync(target)) return false;
    const temp = join(ensureLocal(project, 'tmp'), uniqueName());
    writeDurably(temp, text);
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.renameSync(temp, target);
    return true;
  }).catch((error: unknown) => Promise.reject(explain(error, path)));
}

export async function withProjectLock<T>(project: Project, work: () => T): Promise<T> {
  return withLock(join(ensureLocal(project), 'lock'), work);
}

/** The queued changes that belong in the working tree now: this branch's, and those of branches that are gone. */
export function dueChanges({ repository }: Project, state: JournalState): Change[] {
  if (!repository || state.pending.length === 0) return state.pending;
  const here = currentBranch(repository);
  return state.pending.filter(
    ({ branch }) => !branch || branch === here || !resolveRef(repository, `refs/heads/${branch}`),
  );
}

type Append = (records: readonly JournalRecord[]) => void;

function appender(project: Project, state: JournalState): Append {
  return (records) => {
    appendRecords(project, records);
    for (const added of records) fold(state, added);
  };
}

/** The rename consumes the temporary file, so after a crash its absence shows that the edit landed. */
function recover(project: Project, { attempt }: JournalState, append: Append): void {
  const left = listFolder(localPath(project, 'tmp'));
  if (attempt)
    append([left.includes(posix.basename(attempt.temp)) ? { type: 'abort' } : { type: 'done', ids: attempt.ids }]);
  // Under the lock, every temporary file belongs to a process that died.
  for (const name of left.filter((entry) => /^[\da-z]{16,17}$/.test(entry))) {
    const path = join(localPath(project, 'tmp'), name);
    if (fs.lstatSync(path).isFile()) fs.rmSync(path);
  }
}

function flush(project: Project, state: JournalState, append: Append): HandshakeError | undefined {
  const due = dueChanges(project, state);
  const operation = due.length > 0 && project.repository ? operationInProgress(project.repository) : undefined;
  if (operation === 'rebase' || operation === 'bisect') {
    return new HandshakeError(operation, { problem: `A ${operation} is in progress.`, remedy: 'Finish or abort it.' });
  }
  let obstacle: HandshakeError | undefined;
  for (const path of new Set(due.map(({ file }) => file))) {
    try {
      const changes = due.filter(({ file }) => file === path);
      retrying(path, () => write(project, path, changes, append));
    } catch (error) {
      obstacle ??= explain(error, path);
      // One attempt at a time is on record, and the next call settles it.
      if (state.attempt) break;
    }
  }
  return obstacle;
}

function write(project: Project, path: string, changes: readonly Change[], append: Append): true | undefined {
  const file = mustLoad(project, path);
  const fault = structureError(path, file.document);
  if (fault) throw fault;
  const ids = changes.map(({ id }) => id);
  const { text } = changes.reduce(applyChange, file.document);
  if (text !== file.text) {
    const temp = stage(project, file, text);
    append([{ type: 'begin', ids, temp: relativePath(project.root, temp) }]);
    if (!swap(project, file, temp)) {
      append([{ type: 'abort' }]);
      fs.rmSync(temp);
      return undefined;
    }
  }
  append([{ type: 'done', ids }]);
  return true;
}

function mustLoad(project: Project, path: string): Loaded {
  const file =
    path.toLowerCase().endsWith('.md') || path.toLowerCase().endsWith('.mdc') ? loadDocument(project, path) : undefined;
  if (file) return file;
  throw new HandshakeError('missing', {
    problem: `${path} does not exist.`,
    remedy: 'Run `handshake boot` to create it.',
  });
}

function stage(project: Project, file: Loaded, text: string): string {
  if (!isWritable(resolveInside(project.root, file.path), file)) {
    throw new HandshakeError('read-only', { problem: `${file.path} is read-only.`, remedy: 'Make it writable.' });
  }
  const temp = join(ensureLocal(project, 'tmp'), uniqueName());
  writeDurably(temp, encode(text, file.encoding), file.mode);
  return temp;
}

/** Editors and git do not take our lock, so the target must still be what was read. */
function swap(project: Project, file: Loaded, temp: string): boolean {
  const target = resolveInside(project.root, file.path);
  const stats = fs.statSync(target, { throwIfNoEntry: false });
  if (!stats || !fs.readFileSync(target).equals(file.bytes)) return false;
  if (process.getuid?.() === 0) fs.chownSync(temp, stats.uid, stats.gid);
  fs.renameSync(temp, target);
  return true;
}

/** A rename would replace even a read-only file, and root may write anything, so the mode is checked too. */
function isWritable(path: string, { mode }: TextFile): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return (mode & 0o222) !== 0;
  } catch (error) {
    return errorCode(error) === 'ENOENT';
  }
}

function retrying<T>(path: string, attempt: () => T | undefined): T {
  for (let tries = 0; tries < 5; tries++) {
    const result = attempt();
    if (result !== undefined) return result;
  }
  throw new HandshakeError('busy', {
    problem: `Another program keeps changing ${path}.`,
    remedy: 'Try again when it has finished.',
  });
}
