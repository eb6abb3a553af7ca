import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { isRecord, parseJson } from '../core/data';
import { explain, HandshakeError } from '../core/errors';
import { JOURNAL_FORMAT, type JournalRecord } from '../core/journal/records';
import { emptyState, fold, type JournalState } from '../core/journal/state';
import { listFolder, makeFolder, readSmallFile, replaceFile, shortHash } from './files';
import { ensureLocal, isDenied, localPath, type Location, storePath } from './location';

/** After this many bytes of new records, their sum is saved, so that reading never costs more than that. */
const CHECKPOINT_BYTES = 16 * 1024;
const SPOOL = 'spool.jsonl';

/** What this worktree's journal adds up to, spooled records included. Takes no lock and writes nothing. */
export function readJournal(location: Location): JournalState {
  const { state } = readSummed(journalPath(location));
  const spool = readSmallFile(localPath(location, SPOOL));
  if (spool && shortHash(spool) !== state.absorbed) for (const record of parseRecords(spool)) fold(state, record);
  return state;
}

/** Adds records, and returns once they are on disk. Where `.git` is read-only they go to the local spool. */
export function appendRecords(location: Location, records: readonly JournalRecord[]): void {
  if (records.length === 0) return;
  const lines = records.map((record) => `${JSON.stringify({ v: JOURNAL_FORMAT, ...record })}\n`).join('');
  try {
    if (!location.repository) ensureLocal(location);
    try {
      appendLines(journalPath(location), lines);
    } catch (error) {
      if (!isDenied(error)) throw error;
      ensureLocal(location);
      appendLines(localPath(location, SPOOL), lines);
    }
  } catch (error) {
    throw explain(error, 'the journal');
  }
}

/** Takes over the spool and saves a checkpoint when one is due. Call it under the lock, before appending. */
export function tidyJournal(location: Location): void {
  const path = journalPath(location);
  try {
    const { state, offset, unsaved } = readSummed(path);
    if (unsaved > CHECKPOINT_BYTES)
      replaceFile(`${path}.sum`, JSON.stringify({ v: JOURNAL_FORMAT, offset, state }), 0o600);
    const spoolPath = localPath(location, SPOOL);
    const spool = readSmallFile(spoolPath);
    if (!spool) return;
    const digest = shortHash(spool);
    if (digest !== state.absorbed)
      appendLines(path, `${spool}\n${JSON.stringify({ v: JOURNAL_FORMAT, type: 'absorb', digest })}\n`);
    fs.rmSync(spoolPath);
  } catch (error) {
    // Both steps can wait for a call that is able to write.
    if (explain(error).code === 'newer-format') throw error;
  }
}

export interface JournalFile {
  /** "main", or "wt-" and git's name for a linked worktree. */
  readonly worktree: string;
  readonly path: string;
  readonly own: boolean;
}

/** This project's journals in every worktree, removed ones included. */
export function listJournals(location: Location): JournalFile[] {
  const suffix = `${location.id.slice(location.id.lastIndexOf('.'))}.jsonl`;
  return listFolder(storePath(location, 'journal'))
    .filter((name) => name.endsWith(suffix))
    .map((name) => ({
      worktree: name.slice(0, -suffix.length),
      path: storePath(location, 'journal', name),
      own: name === `${location.id}.jsonl`,
    }));
}

/** The state of any journal, by its path. */
export function readJournalAt(path: string): JournalState {
  return readSummed(path).state;
}

/** The whole records from a byte offset on, and the offset after them. */
export function readRecords(path: string, from = 0): { records: JournalRecord[]; offset: number } {
  const size = fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (size <= from) return { records: [], offset: Math.min(from, size) };
  const bytes = Buffer.allocUnsafe(size - from);
  const descriptor = fs.openSync(path, 'r');
  try {
    const read = fs.readSync(descriptor, bytes, 0, bytes.length, from);
    const end = bytes.subarray(0, read).lastIndexOf(10) + 1;
    return { records: parseRecords(bytes.toString('utf8', 0, end)), offset: from + end };
  } finally {
    fs.closeSync(descriptor);
  }
}

function journalPath(location: Location): string {
  return storePath(location, 'journal', `${location.id}.jsonl`);
}

function readSummed(path: string): { state: JournalState; offset: number; unsaved: number } {
  const saved = parseJson(readSmallFile(`${path}.sum`) ?? '');
  const size = fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const usable = isRecord(saved) && saved.v === JOURNAL_FORMAT && Number(saved.offset) <= size && isRecord(saved.state);
  const from = usable ? Number(saved.offset) : 0;
  const state = { ...emptyState(), ...(usable && (saved.state as Partial<JournalState>)) };
  const { records, offset } = readRecords(path, from);
  for (const record of records) fold(state, record);
  return { state, offset, unsaved: offset - from };
}

const NEEDED: Record<string, readonly string[]> = {
  open: ['session', 'by', 'at', 'file'],
  turn: ['session', 'by', 'at', 'file'],
  note: ['session', 'by', 'at', 'file', 'id', 'kind', 'text'],
  close: ['session', 'by', 'at', 'file', 'id'],
  refresh: ['at', 'file', 'id'],
  begin: ['temp'],
};

/** A line that a crash cut short was never acknowledged, and is passed over. */
function parseRecords(text: string): JournalRecord[] {
  return text.split('\n').flatMap((line) => {
    const record = line === '' ? undefined : parseJson(line);
    if (!isRecord(record) || typeof record.type !== 'string') return [];
    if (Number(record.v) > JOURNAL_FORMAT) {
      const problem = `The journal is in format ${String(record.v)}, and this version of Handshake knows format ${JOURNAL_FORMAT}.`;
      throw new HandshakeError('newer-format', { problem, remedy: 'Update Handshake; nothing was changed.' });
    }
    const needed = Object.hasOwn(NEEDED, record.type) ? (NEEDED[record.type] ?? []) : [];
    const hasIds = (record.type !== 'begin' && record.type !== 'done') || Array.isArray(record.ids);
    return hasIds && needed.every((field) => typeof record[field] === 'string')
      ? [record as unknown as JournalRecord]
      : [];
  });
}

function appendLines(path: string, lines: string): void {
  makeFolder(dirname(path));
  const descriptor = fs.openSync(path, 'a+', 0o600);
  try {
    const { size } = fs.fstatSync(descriptor);
    const last = Buffer.from('\n');
    if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1);
    fs.writeFileSync(descriptor, last[0] === 10 ? lines : `\n${lines}`);
    fs.fdatasyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
