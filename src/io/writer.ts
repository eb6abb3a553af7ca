import * as fs from 'node:fs';
import { errorCode, explain, HandshakeError, quietly } from '../core/errors';
import type { Change, JournalRecord } from '../core/journal/records';
import { fold, type JournalState } from '../core/journal/state';
import { applyChange } from '../core/project/changes';
import { encode } from '../core/text/encoding';
import { peekProjectFile, resolveInside, type TextFile } from './files';
import { appendRecords, markDone, readJournal, tidyJournal } from './journal';
import { withLock } from './lock';
import { onDisk, privateFolder } from './private';
import { loadDocument, type Loaded, missingError, type Project, structureError } from './project';
import { dueChanges, inheritedChanges } from './queue';
import { operationInProgress } from './repository';
import { clearStaged, describeAttempt, hasLanded, place, stage, stageAndPlace } from './staging';
import { stateFile } from './store/state';

export { dueChanges };

export interface Recorded {
  readonly state: JournalState;
  /** Why changes for this branch are still queued, if any are. */
  readonly obstacle?: HandshakeError;
}

/** A file's new text, and a new archive file that takes the lines which leave it. */
export interface Edit {
  readonly text: string;
  readonly archive?: { readonly path: string; readonly text: string };
}

/** The journal of a call that holds the lock. */
interface Log {
  readonly state: JournalState;
  readonly append: (records: readonly JournalRecord[]) => void;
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
  const add = ({ state, append }: Log) => append(decide(state).map((it) => freeOfBranch(project, it)));
  try {
    return await withProjectLock(project, () => {
      lock.taken = true;
      tidyJournal(project);
      const log = settle(project, openLog(project));
      add(log);
      return { state: log.state, obstacle: flush(project, log) };
    });
  } catch (error) {
    if (lock.taken) throw error;
    // With no lock the file must wait, but an append to the journal is safe by itself.
    const log = openLog(project);
    add(log);
    return { state: log.state, obstacle: explain(error) };
  }
}

/**
 * Changes a Markdown file of the project in one step, keeping its encoding and mode. `change` runs under the lock,
 * and again if somebody else saves the file meanwhile. Returns whether a byte changed.
 */
export function editFile(project: Project, path: string, change: (file: Loaded) => string | Edit): Promise<boolean> {
  return withProjectLock(project, () => {
    const log = settle(project, openLog(project));
    return retrying(path, () => {
      const file = mustLoad(project, path);
      const result = change(file);
      const edit = typeof result === 'string' ? { text: result } : result;
      if (edit.text === file.text) return { changed: false };
      return commit(project, log, file, edit, []) ? { changed: true } : undefined;
    }).changed;
  });
}

/** Creates a file of the project, whole or not at all. Returns false when the name is taken. */
export function createFile(project: Project, path: string, text: string): Promise<boolean> {
  return withProjectLock(project, () =>
    retrying(path, () =>
      fs.existsSync(resolveInside(project.root, path)) ? false : stageAndPlace(project, path, text) || undefined,
    ),
  ).catch((error: unknown) => Promise.reject(explain(error, path)));
}

export async function withProjectLock<T>(project: Project, work: () => T): Promise<T> {
  // All worktrees write the one private handshake.
  const kept = privateFolder(project.root);
  return withLock(kept ? `${kept}.lock` : stateFile(project, 'lock').prepare(), work);
}

function openLog(project: Project): Log {
  const state = readJournal(project);
  const append = (records: readonly JournalRecord[]) => {
    appendRecords(project, records);
    for (const added of records) fold(state, added);
  };
  return { state, append };
}

/** A note from a branch that has no handshake would wait for ever, so it goes to the next checkout that has one. */
function freeOfBranch({ root, repository }: Project, added: JournalRecord): JournalRecord {
  if (added.type !== 'note' || !repository || fs.existsSync(onDisk(root, added.file))) return added;
  return operationInProgress(repository) === 'rebase' ? added : { ...added, anyBranch: true };
}

/** Ends the attempt that is on record, if any: it is done, or else its archive is taken back. */
function settle(project: Project, log: Log, landed?: boolean): Log {
  const { attempt } = log.state;
  if (attempt) {
    const { ids, file = project.file, archive } = attempt;
    if (landed ?? hasLanded(project, attempt, () => peekProjectFile(project.root, file) ?? '')) {
      finish(project, log, ids);
    } else {
      if (archive && /^\.handshake\/archive\/[\d-]{11}[\da-f]{16}\.md$/.test(archive))
        quietly(() => fs.unlinkSync(resolveInside(project.root, archive)));
      log.append([{ type: 'abort' }]);
    }
  }
  clearStaged(project);
  return log;
}

/** Another worktree's journal is told first: until this one is, the attempt stays on record and tells it again. */
function finish(project: Project, { state, append }: Log, ids: readonly string[]): void {
  const inherited = ids.filter((id) => !state.pending.some((change) => change.id === id));
  if (inherited.length > 0) markDone(project, inherited);
  append([{ type: 'done', ids }]);
}

function flush(project: Project, log: Log): HandshakeError | undefined {
  const due = [...inheritedChanges(project), ...dueChanges(project, log.state)];
  const operation = due.length > 0 && project.repository ? operationInProgress(project.repository) : undefined;
  if (operation === 'rebase' || operation === 'bisect') {
    return new HandshakeError(operation, { problem: `A ${operation} is in progress.`, remedy: 'Finish or abort it.' });
  }
  let obstacle: HandshakeError | undefined;
  for (const path of new Set(due.map(({ file }) => file))) {
    try {
      const changes = due.filter(({ file }) => file === path);
      retrying(path, () => write(project, log, path, changes) || undefined);
    } catch (error) {
      obstacle ??= explain(error, path);
      // One attempt at a time is on record, and the next call settles it.
      if (log.state.attempt) break;
    }
  }
  return obstacle;
}

function write(project: Project, log: Log, path: string, changes: readonly Change[]): boolean {
  const file = mustLoad(project, path);
  const fault = structureError(path, file.document);
  if (fault) throw fault;
  const ids = changes.map(({ id }) => id);
  const { text } = changes.reduce(applyChange, file.document);
  if (text !== file.text) return commit(project, log, file, { text }, ids);
  finish(project, log, ids);
  return true;
}

/** Replaces a file, with each step on record. The archive is on disk first. False when it has to be tried again. */
function commit(project: Project, log: Log, file: Loaded, { text, archive }: Edit, ids: readonly string[]): boolean {
  const target = resolveInside(project.root, file.path);
  if (!isWritable(target, file))
    throw new HandshakeError('read-only', { problem: `${file.path} is read-only.`, remedy: 'Make it writable.' });
  const temp = stage(project, encode(text, file.encoding), file.mode);
  log.append([{ type: 'begin', ids, ...describeAttempt(project, temp, file, text), archive: archive?.path }]);
  let landed = false;
  try {
    landed = (!archive || stageAndPlace(project, archive.path, archive.text)) && swap(file, temp, target);
    return landed;
  } catch (error) {
    throw explain(error, archive ? `${file.path} or its archive` : file.path);
  } finally {
    settle(project, log, landed);
  }
}

function mustLoad(project: Project, path: string): Loaded {
  const file = /\.mdc?$/i.test(path) ? loadDocument(project, path) : undefined;
  if (file) return file;
  throw missingError(path);
}

/** Editors and git do not take our lock, so the target must still be what was read. */
function swap(file: Loaded, temp: string, target: string): boolean {
  const stats = fs.statSync(target, { throwIfNoEntry: false });
  if (!stats || !fs.readFileSync(target).equals(file.bytes) || !fs.existsSync(temp)) return false;
  if (process.getuid?.() === 0) fs.chownSync(temp, stats.uid, stats.gid);
  return place(temp, target);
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
