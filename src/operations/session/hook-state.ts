import type { HookEvent } from '../../core/assistants/event';
import { shortHash } from '../../core/text/hash';
import type { Source } from '../../io/captures';
import { isAlive } from '../../io/lock';

/** What the hooks remember of one session between its events. It holds no message. */
export interface HookSession {
  /** The keys of its latest events that had a stamp. */
  seen?: string[];
  last?: { readonly key: string; readonly route: string; readonly at: number };
  /** Absent while the model has no boot context: before the first, and after a compaction. `pid` is the hook that is still making it. */
  booted?: { readonly at: number; readonly on: HookEvent['kind']; readonly pid?: number };
  /** A compaction note waits for it. */
  compacted?: boolean;
  /** The closing notes that its boot showed, until the first prompt claims them. */
  unclaimed?: { readonly file: string; readonly shown: readonly string[] };
  file?: string;
  /** When its latest prompt came. */
  asked?: number;
  /** What tools had written in the turn during which an earlier release was replaced. */
  files?: string[];
  /** Lines that wait for an event which can carry them to the model. */
  held?: string[];
}

/** What an event calls for, besides the work of its own kind. */
export interface Plan {
  /** The session as the event found it. */
  readonly before: HookSession;
  readonly storesNote: boolean;
  readonly boots: boolean;
}

const ECHO_WINDOW = 10_000;
const KEPT = { seen: 30 };

/** Applies an event to a session, in place. Undefined for an event that has been seen before. */
export function admit(session: HookSession, event: HookEvent, injects: boolean, now: number): Plan | undefined {
  const before = { ...session };
  if (event.kind !== 'tool' && isRepeat(session, event, now)) return undefined;
  const compacts = event.kind === 'compaction' || (event.kind === 'start' && event.source === 'compact');
  if (compacts) Object.assign(session, { booted: undefined, compacted: true });
  switch (event.kind) {
    case 'start':
      if (event.source === 'resume' && !bootedWithPrompt(session, now)) session.booted = undefined;
      break;
    case 'prompt':
      Object.assign(session, { asked: now, unclaimed: undefined });
      break;
    case 'end':
      Object.assign(session, { seen: undefined, booted: undefined, held: undefined });
      break;
    case 'turn-end':
      session.files = undefined;
      break;
    case 'tool':
    case 'compaction':
  }
  // A hook that timed out or was killed has given the model nothing.
  const isLost = session.booted?.pid !== undefined && !isAlive(session.booted.pid);
  const boots = injects && (!session.booted || isLost);
  if (boots) session.booted = { at: now, on: event.kind, pid: process.pid };
  if (injects) session.held = undefined;
  return { before, storesNote: compacts && !before.compacted, boots };
}

/**
 * The same stamp proves a repeat. Two registrations may each be given their own time, and some events have no stamp:
 * then it is a repeat when it follows its twin at once.
 */
function isRepeat(session: HookSession, event: HookEvent, now: number): boolean {
  const { agent, session: id, stamp, route, transcript, folder, ...happening } = event;
  const key = shortHash(JSON.stringify(happening));
  const stamped = stamp === undefined ? undefined : shortHash(key + stamp);
  const { last, seen = [] } = session;
  const followsTwin = last?.key === key && Math.abs(now - last.at) < ECHO_WINDOW;
  if (stamped !== undefined && seen.includes(stamped)) return true;
  if (stamped !== undefined) session.seen = [...seen.slice(1 - KEPT.seen), stamped];
  if (followsTwin && (stamped === undefined || last.route !== route)) return true;
  session.last = { key, route, at: now };
  return false;
}

/** Copilot may send a session's first prompt before its start. */
function bootedWithPrompt({ booted }: HookSession, now: number): boolean {
  return booted?.on === 'prompt' && now - booted.at < ECHO_WINDOW;
}

export function sourceOf({ session, agent, transcript }: HookEvent): Source {
  return { session, by: agent, transcript };
}
