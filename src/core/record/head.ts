import { shortHash } from '../text/hash';
import { flatten } from '../text/words';
import { filesOf, type StoredAct, type Where } from './acts';
import type { Change, Entry, EventEntry, Moment, Offer, ReadingState, Source } from './entries';
import type { Exchange } from './exchange';

/** What a session's log adds up to, as far as the next event needs it. Its size is bounded, however long the log grows. */
export interface Head extends Writable<Source & Where> {
  /** When it was last seen at work. */
  at: string;
  /** Grows with each entry that a view depends on. */
  revision: number;
  readings: number;
  reading: ReadingState;
  exchange: Exchange;
  /** A hook or a chat has seen it. Any other was read from disk. */
  hooked?: boolean;
  /** A turn has begun and not ended. */
  busy?: boolean;
  /** Its request came through a hook of this project. */
  prompted?: boolean;
  ended?: boolean;
  retired?: boolean;
  /** Capture was off at its last event. */
  off?: boolean;
  headless?: boolean;
  /** When its latest prompt came. */
  asked?: string;
  /** Marks of the prompts that a hook has brought and the transcript has not yet. */
  awaited: string[];
  /** Marks of the prompts that the client's timers will send. Their hook cannot tell them from the user's. */
  wakeups?: readonly string[];
  thread?: string;
  /** The last turn whose thread a hook has chosen. */
  chosenFor?: string;
  /** Newest first. */
  changes: Change[];
  /** The keys of what the model has had since its context was last emptied. */
  told: string[];
  held: Offer[];
  /** Absent while the model has no boot context. `pid` is the hook that is still making it, and `event` its event. */
  booted?: { readonly at: string; readonly on: Moment; readonly pid?: number; readonly event?: string };
  /** It has been compacted, and has not booted since. */
  compacted?: boolean;
  /** Its handshake, and the closing notes that its boot showed, until the first prompt claims them. */
  file?: string;
  shown?: readonly string[];
  /** The keys of its latest events that had a stamp. */
  seen: string[];
  last?: { readonly key: string; readonly route: string; readonly at: string };
}

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

const ECHO_WINDOW = 10_000;
const KEPT = { seen: 30, told: 1000, held: 20, changes: 200, awaited: 8 };

export function emptyHead(): Head {
  const lists = { awaited: [], changes: [], told: [], held: [], seen: [] };
  const names = { session: '', by: '', branch: '', worktree: '', at: '' };
  return { ...names, revision: 0, readings: 0, reading: {}, exchange: {}, ...lists };
}

/** Adds an entry to a head, in place. False for one that does not count: a repeated event, or a reading that came second. */
export function foldHead(head: Head, entry: Entry): boolean {
  switch (entry.type) {
    case 'event':
      if (isRepeat(head, entry)) return false;
      foldEvent(head, entry);
      break;
    case 'read': {
      if (entry.serial !== head.readings) return false;
      const { session, by, transcript, branch, worktree, reading, acts } = entry;
      if (!head.hooked) Object.assign(head, { session, by, transcript, branch, worktree });
      if (!head.hooked) head.at = acts.findLast(({ at }) => at)?.at ?? (head.at || entry.at);
      const read = head.awaited.length > 0 ? promptMarks(acts) : [];
      Object.assign(head, { reading, readings: head.readings + 1, headless: head.headless ?? reading.headless });
      head.exchange = joinExchanges(reading, head.exchange);
      head.awaited = head.awaited.filter((mark) => !read.includes(mark));
      if (head.hooked) addChanges(head, changesIn(acts, entry));
      if (acts.length > 0 || entry.restarted) head.revision++;
      break;
    }
    case 'told':
      head.told = [...head.told, ...entry.told.flatMap(({ keys = [] }) => keys), ...(entry.passed ?? [])];
      head.told = head.told.slice(-KEPT.told);
      head.held = head.held.filter(({ text }) => !entry.told.some((told) => told.text === text));
      if (entry.booted && entry.moment !== 'asked')
        Object.assign(head, entry.booted, { booted: { at: entry.at, on: entry.moment }, compacted: undefined });
      break;
    case 'held':
      head.held = [...head.held.filter(({ text }) => !entry.offers.some((it) => it.text === text)), ...entry.offers];
      head.held = head.held.slice(-KEPT.held);
      break;
    case 'took':
      // Another session's view may read a prompt while its own hook is still choosing. The hook's choice stands.
      if (entry.byView && entry.turn === head.chosenFor) return false;
      if (!entry.byView) head.chosenFor = entry.turn;
      head.thread = entry.thread;
      head.revision++;
      break;
    case 'heard':
      if (head.session === '') Object.assign(head, { session: entry.session, at: entry.at });
      head.revision++;
      break;
    case 'steered':
      head.revision++;
      break;
    case 'retired':
      head.retired = true;
  }
  return true;
}

export function hasHad({ told }: Pick<Head, 'told'>, { keys = [] }: Offer): boolean {
  return keys.length > 0 && keys.every((key) => told.includes(key));
}

/** Names a prompt by its start, which a hook and the transcript give alike. */
export function promptMark(text: string): string {
  return shortHash(flatten(text.slice(0, 400)).slice(0, 60)).slice(-6);
}

function promptMarks(acts: readonly StoredAct[]): string[] {
  return acts.flatMap((act) => (act.kind === 'said' ? [promptMark(act.text)] : []));
}

function foldEvent(head: Head, event: EventEntry & Entry): void {
  const { session, by, branch, worktree, at, moment, source, acts = [], off } = event;
  const wasClosed = head.revision > 0 && (head.ended ?? !head.hooked);
  Object.assign(head, { session, by, branch, worktree, at, off, hooked: true });
  head.transcript = event.transcript ?? head.transcript;
  head.headless = moment === 'start' ? event.headless : (head.headless ?? event.headless);
  if (event.exchange) head.exchange = joinExchanges(head.exchange, event.exchange);
  // The end of a turn that failed, or that Handshake adds itself, does not list the timers.
  if (event.wakeups ?? acts.some(({ kind }) => kind === 'replied')) head.wakeups = event.wakeups;
  // Some clients send a turn's end after the session's.
  if (moment !== 'turn-end') Object.assign(head, { ended: moment === 'end' || undefined, retired: undefined });
  if (acts.length > 0 || moment === 'end' || (wasClosed && !head.ended)) head.revision++;
  addChanges(head, [...changesIn(acts, event), ...(event.touches ?? []).map((file) => ({ at, ...file }))]);
  if (moment === 'turn-end' || moment === 'end') {
    head.busy = head.prompted = undefined;
    head.changes = head.changes.filter(({ planned }) => !planned);
  } else if (moment !== 'start' && moment !== 'compaction') head.busy = true;

  if (moment === 'prompt') {
    const marks = promptMarks(acts);
    Object.assign(head, {
      asked: at,
      prompted: true,
      shown: undefined,
      awaited: [...head.awaited, ...marks].slice(-KEPT.awaited),
    });
  }
  if (moment === 'compaction' || source === 'compact')
    Object.assign(head, { booted: undefined, compacted: true, told: [] });
  // Copilot may send a session's first prompt before its start.
  if (source === 'resume' && !(head.booted?.on === 'prompt' && isJustAfter(head.booted.at, at)))
    head.booted = undefined;
  if (moment === 'end') Object.assign(head, { seen: [], booted: undefined, held: [] });
  if (event.pid !== undefined) head.booted ??= { at, on: moment, pid: event.pid, event: event.id };
}

/**
 * The same stamp proves a repeat. Two registrations may each be given their own time, and some events have no stamp:
 * then it is a repeat when it follows its twin at once.
 */
function isRepeat(head: Head, { echo, at }: EventEntry & Entry): boolean {
  if (!echo) return false;
  const { key, stamp, route } = echo;
  const { last, seen } = head;
  if (stamp !== undefined && seen.includes(stamp)) return true;
  if (stamp !== undefined) head.seen = [...seen.slice(1 - KEPT.seen), stamp];
  if (last?.key === key && isJustAfter(last.at, at) && (stamp === undefined || last.route !== route)) return true;
  head.last = { key, route, at };
  return false;
}

function isJustAfter(earlier: string, later: string): boolean {
  return Math.abs(Date.parse(later) - Date.parse(earlier)) < ECHO_WINDOW;
}

function joinExchanges(known: Exchange, later: Exchange): Exchange {
  const secrets = [...new Set([...(known.secrets ?? []), ...(later.secrets ?? [])])];
  return {
    asksSecret: later.asksSecret,
    isPending: later.isPending,
    secrets: secrets.length > 0 ? secrets : undefined,
  };
}

function changesIn(acts: readonly StoredAct[], entry: Where & { readonly at: string }): Change[] {
  return acts.flatMap((act) => {
    const at = (act.kind === 'changed' ? act.changedAt : undefined) ?? act.at ?? entry.at;
    return filesOf({ acts: [act] }).map((path) => ({ worktree: act.worktree ?? entry.worktree, path, at }));
  });
}

/** A plan to change a file again does not undo the change that is known. */
function addChanges(head: Head, changes: readonly Change[]): void {
  for (const change of changes) {
    const old = head.changes.find(({ path, worktree }) => path === change.path && worktree === change.worktree);
    const at = old && old.at > change.at ? old.at : change.at;
    const planned = change.planned && (!old || old.planned);
    const others = head.changes.filter((each) => each !== old);
    head.changes = [{ ...change, at, planned: planned || undefined }, ...others].slice(0, KEPT.changes);
  }
}
