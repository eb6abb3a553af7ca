import * as fs from 'node:fs';
import { join } from 'node:path';
import { isRecord, parseJson } from '../core/data';
import { explain } from '../core/errors';
import { JOURNAL_FORMAT, type JournalRecord } from '../core/journal/records';
import { emptyState, fold, type JournalState } from '../core/journal/state';
import { shortHash } from '../core/text/hash';
import { appendLines, listFolder, makeFolder, readLines, readSmallFile } from './files';
import type { Location } from './location';
import { isOwnLocal } from './store/local';
import { refuseNewer, stateFile } from './store/state';

/** After this many bytes of new records, their sum is saved, so that reading never costs more than that. */
const CHECKPOINT_BYTES = 16 * 1024;

/** What this worktree's journal adds up to, spooled records included. Takes no lock and writes nothing. */
export function readJournal(location: Location): JournalState {
  const { journal, spool } = copiesOf(location);
  const state = journal ? readSummed(location, journal).state : emptyState();
  for (const record of parseRecords(unabsorbed(spool && readSmallFile(spool), state))) fold(state, record);
  return state;
}

/** Adds records, and returns once all but marks are on disk. Where `.git` is read-only they go to the local spool. */
export function appendRecords(location: Location, records: readonly JournalRecord[]): void {
  // A session must not wait for the disk to be marked as at work. Its first note takes the marks along.
  const sync = records.some(({ type }) => type !== 'open' && type !== 'turn');
  try {
    stateFile(location, 'journal').append(records, sync);
  } catch (error) {
    throw explain(error, 'the journal');
  }
}

/** Tells the other worktrees' journals which of their changes have been written here. */
export function markDone(location: Location, ids: readonly string[]): void {
  for (const { own, path } of listJournals(location)) {
    if (!own && readJournalAt(path).pending.some(({ id }) => ids.includes(id)))
      appendLines(path, lineOf({ type: 'done', ids }));
  }
}

/** Takes over the spool and saves a checkpoint when one is due. Call it under the lock, before appending. */
export function tidyJournal(location: Location): void {
  const { journal, spool } = copiesOf(location);
  try {
    const { state, offset, unsaved } = journal
      ? readSummed(location, journal)
      : { state: emptyState(), offset: 0, unsaved: 0 };
    if (unsaved > CHECKPOINT_BYTES)
      stateFile(location, 'checkpoint').write(JSON.stringify({ v: JOURNAL_FORMAT, offset, state }));
    const text = spool && readSmallFile(spool);
    if (!text) return;
    const end = lineOf({ type: 'absorb', digest: shortHash(text), length: text.length });
    makeFolder(join(location.store, 'journal'));
    appendLines(journalPath(location), `${unabsorbed(text, state)}\n${end}`);
    // A call without the lock may have added to it; that part is taken next time.
    if (readSmallFile(spool) === text) fs.rmSync(spool);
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
  const folder = join(location.store, 'journal');
  return listFolder(folder)
    .filter((name) => name.endsWith(suffix) && isOwn(location, join(folder, name)))
    .map((name) => ({
      worktree: name.slice(0, -suffix.length),
      path: join(folder, name),
      own: name === `${location.id}.jsonl`,
    }));
}

/** The state of any journal, by its path. */
export function readJournalAt(path: string): JournalState {
  return readSummed(undefined, path).state;
}

/** The whole records from a byte offset on, and the offset after them. */
export function readRecords(path: string, from = 0): { records: JournalRecord[]; offset: number } {
  const { text, offset } = readLines(path, from);
  return { records: parseRecords(text), offset };
}

function journalPath({ store, id }: Location): string {
  return join(store, 'journal', `${id}.jsonl`);
}

/** The journal, and the spool that a sandbox has written in its place, as far as they exist. */
function copiesOf(location: Location): { journal?: string; spool?: string } {
  const paths = stateFile(location, 'journal')
    .copies()
    .map(({ path }) => path);
  const usual = journalPath(location);
  return { journal: paths.find((path) => path === usual), spool: paths.find((path) => path !== usual) };
}

/** Without git the store is in the project, where a link may stand in a file's place. */
function isOwn(location: Location | undefined, path: string): boolean {
  return !location || location.repository !== undefined || isOwnLocal(location, path);
}

function unabsorbed(spool: string | undefined, { absorbed, absorbedLength }: JournalState): string {
  const taken = spool?.slice(0, absorbedLength) ?? '';
  return spool?.slice(shortHash(taken) === absorbed ? taken.length : 0) ?? '';
}

function lineOf(record: JournalRecord): string {
  return `${JSON.stringify({ v: JOURNAL_FORMAT, ...record })}\n`;
}

function readSummed(
  location: Location | undefined,
  path: string,
): { state: JournalState; offset: number; unsaved: number } {
  const saved = isOwn(location, `${path}.sum`) && parseJson(readSmallFile(`${path}.sum`) ?? '');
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
    refuseNewer('The journal', record.v, JOURNAL_FORMAT);
    const needed = Object.hasOwn(NEEDED, record.type) ? (NEEDED[record.type] ?? []) : [];
    const hasIds = (record.type !== 'begin' && record.type !== 'done') || Array.isArray(record.ids);
    return hasIds && needed.every((field) => typeof record[field] === 'string')
      ? [record as unknown as JournalRecord]
      : [];
  });
}
