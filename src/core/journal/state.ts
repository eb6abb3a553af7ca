import { itemKey } from '../document/items';
import { MINUTE } from '../text/words';
import type { Attempt, Change, CloseRecord, InSession, JournalRecord, NoteKind, NoteRecord, Update } from './records';

/** What the journal's records add up to. Its size is bounded, however long the journal grows. */
export interface JournalState {
  /** Sessions that have not closed, the most recently active last. */
  sessions: Session[];
  /** The latest closes that had something to say, oldest first. */
  closed: ClosedSession[];
  /** Changes that have not reached their file. */
  pending: Change[];
  /** A write that began and was not seen to end. */
  attempt?: Attempt;
  /** The latest update of each file on each branch, oldest first. */
  updates: Update[];
  absorbed?: string;
  absorbedLength?: number;
}

export interface Session {
  readonly id: string;
  readonly by: string;
  readonly file: string;
  readonly opened: string;
  /** The branch of its first event, and of its latest. */
  readonly firstBranch?: string;
  branch?: string;
  /** The commit after which this session's commits start; absent if it never booted in git. */
  head?: string;
  active: string;
  /** Of each task, only the latest. */
  notes: SessionNote[];
  turns: number;
}

type SessionNote = Pick<NoteRecord, 'kind' | 'text' | 'from'>;

export interface ClosedSession extends CloseRecord {
  reported?: boolean;
}

const KEPT = { sessions: 200, closed: 20, updates: 50, notes: 200 };
const TASK_KINDS: readonly NoteKind[] = ['task', 'done', 'blocked', 'next', 'park'];

export function emptyState(): JournalState {
  return { sessions: [], closed: [], pending: [], updates: [] };
}

/** Adds one record to the state, in place. Kinds of record from a later release are passed over. */
export function fold(state: JournalState, record: JournalRecord): void {
  switch (record.type) {
    case 'open': {
      const session = touch(state, record);
      session.head ??= record.head;
      if (record.claims) markReported(state);
      return;
    }
    case 'note': {
      const session = touch(state, record);
      session.notes = withNote(session.notes, record).slice(-KEPT.notes);
      if (record.write) state.pending.push(record);
      return;
    }
    case 'task':
      for (const session of state.sessions.filter(({ file }) => file === record.file)) {
        const { text, to } = record;
        session.notes = session.notes.flatMap((note) => (!isOf(note, text) ? note : to ? { ...note, text: to } : []));
      }
      state.pending.push(record);
      return;
    case 'turn': {
      const session = touch(state, record);
      session.turns++;
      markReported(state);
      return;
    }
    case 'close':
      close(state, record);
      update(state, record);
      return;
    case 'refresh':
      update(state, record);
      return;
    case 'begin':
      state.attempt = record;
      return;
    case 'done':
      state.pending = state.pending.filter(({ id }) => !record.ids.includes(id));
      state.attempt = undefined;
      return;
    case 'abort':
      state.attempt = undefined;
      return;
    case 'absorb':
      state.absorbed = record.digest;
      state.absorbedLength = record.length;
  }
}

export function hasActivity(session: Session): boolean {
  return session.notes.length > 0 || session.turns > 0;
}

/** The latest update of a file on a branch that passes `test`. */
export function latestUpdate(
  state: JournalState,
  place: { file: string; branch?: string },
  test: (update: Update) => boolean,
): Update | undefined {
  return state.updates.findLast(
    (update) => update.file === place.file && update.branch === place.branch && test(update),
  );
}

/** A task that a session has put back where it found it has no note. */
function withNote(notes: readonly SessionNote[], { kind, text, from }: NoteRecord): SessionNote[] {
  const earlier = TASK_KINDS.includes(kind) ? notes.findLast((note) => isOf(note, text)) : undefined;
  if (!earlier) return [...notes, { kind, text, from }];
  const others = notes.filter((note) => !isOf(note, text));
  return earlier.from === kind && earlier.kind !== kind ? others : [...others, { kind, text, from: earlier.from }];
}

function isOf(note: SessionNote, task: string): boolean {
  return TASK_KINDS.includes(note.kind) && itemKey(note.text) === itemKey(task);
}

function touch(state: JournalState, { session: id, by, file, at, branch }: InSession): Session {
  const session = state.sessions.find((open) => open.id === id) ?? {
    id,
    by,
    file,
    opened: at,
    active: at,
    firstBranch: branch,
    notes: [],
    turns: 0,
  };
  Object.assign(session, { active: at, branch });
  state.sessions = [...state.sessions.filter((open) => open !== session).slice(1 - KEPT.sessions), session];
  return session;
}

function close(state: JournalState, record: CloseRecord): void {
  const session = state.sessions.find(({ id }) => id === record.session);
  state.sessions = state.sessions.filter((open) => open !== session);
  // A session that was only asked something has no summary, but the next boot still says what that was.
  if (record.summary === undefined && !(record.unfinished && session && hasActivity(session))) return;
  state.closed = [...state.closed.slice(1 - KEPT.closed), { ...record }];
  // A record that does not name its commits has summarised all up to its head.
  if (record.commits) return;
  for (const open of state.sessions) {
    if (record.summary && record.head && open.branch === record.branch && open.opened <= record.at)
      open.head = record.head;
  }
}

function update(state: JournalState, record: Extract<Change, Update>): void {
  if (record.write) state.pending.push(record);
  if (!record.renews && !record.state) return;
  const replaced = (old: Update) =>
    old.file === record.file &&
    old.branch === record.branch &&
    old.renews === record.renews &&
    Boolean(old.state) === Boolean(record.state);
  if (state.updates.some((old) => replaced(old) && old.at > record.at)) return;
  const { id, at, file, branch, head, state: lines, renews, write, stamp } = record;
  const kept = state.updates.filter((old) => !replaced(old)).slice(1 - KEPT.updates);
  state.updates = [...kept, { id, at, file, branch, head, state: lines, renews, write, stamp }].sort((a, b) =>
    a.at < b.at ? -1 : a.at > b.at ? 1 : 0,
  );
}

function markReported(state: JournalState): void {
  for (const session of state.closed) if (session.unfinished) session.reported = true;
}

export const IDLE_AFTER = 30 * MINUTE;
