import { isRecord } from '../data';
import { IDLE_AFTER } from '../journal/state';
import { DAY } from '../text/words';
import { type Dimension, DIMENSION_NAMES, DIMENSIONS, type Phrase, PHRASES, pickName, type Style } from './dimensions';
import type { Profile, Setting } from './profile';

export const LEDGER_FORMAT = 1;

/** What the profile remembers besides its values. It holds counts and dates, and never the text of a message. */
export interface Ledger {
  /** The values that the product chose. A value in the file that differs was set by hand. */
  automatic: Partial<Record<Dimension, string>>;
  /** Phrases that have not yet become permanent, been cancelled or lapsed. */
  votes: { readonly phrase: Phrase; readonly at: string }[];
  /** When each signal was seen. */
  tallies: Record<string, string[]>;
  /** Standing reminders for the model, and when each was learnt. */
  habits: Record<string, string>;
  /** Oldest first. */
  history: Change[];
  /** The most recently active last. */
  sessions: SessionState[];
  /** When Session Zero was offered, taken or skipped. */
  offered?: string;
}

export interface Change {
  readonly at: string;
  readonly cause: 'set' | 'setup' | 'import' | 'reset' | 'phrase' | 'signal';
  readonly edits: readonly Edit[];
  /** The phrases or the signal behind it, once for each time. */
  readonly evidence?: readonly { readonly name: string; readonly at: string }[];
  readonly habit?: string;
}

export interface Edit {
  readonly setting: Setting;
  readonly from: Profile[Setting];
  readonly to: Profile[Setting];
  readonly wasByHand: boolean;
}

export interface SessionState {
  readonly id: string;
  /** When it last changed. */
  at: string;
  overrides: Partial<Style>;
  /** The phrases behind the overrides. `further` marks one that was said at the end of its scale. */
  said: { readonly phrase: Phrase; readonly at: string; readonly further?: boolean }[];
  counts: Record<string, number>;
  /** What the last review found, until the model has been told. */
  findings: string[];
  /** Recent abuse less recent calm. Baseline's gear is worked out from it. */
  heat: number;
  /** The steps that the user was last given and has not confirmed. */
  open?: { readonly steps: number; readonly topic: readonly number[] };
  /** What became of those steps at the user's last message. */
  left?: 'unconfirmed' | 'deferred';
  /** Fingerprints of the explanations given. */
  explained: number[];
}

/** The profile and its ledger. The functions that take it change it in place. */
export interface Book {
  profile: Profile;
  /** The dimensions whose value the user chose, which no inferred signal may change. */
  readonly byHand: Set<Dimension>;
  readonly ledger: Ledger;
}

/** The session of calls that name none and find none open. */
export const NO_SESSION = '';
const KEPT_SESSIONS = 40;

/** A ledger from parsed JSON. What is malformed is dropped, and what is unknown is kept. */
export function readLedger(stored: unknown): Ledger {
  const fields = isRecord(stored) ? stored : {};
  const tallies = Object.entries(mapOf(fields.tallies)).filter(([, dates]) => Array.isArray(dates));
  return {
    ...fields,
    automatic: mapOf(fields.automatic),
    votes: votesOf(fields.votes),
    tallies: Object.fromEntries(tallies) as Ledger['tallies'],
    habits: mapOf(fields.habits) as Ledger['habits'],
    history: datedList(fields.history).filter(({ edits, evidence = [] }) =>
      [edits, evidence].every((list) => Array.isArray(list) && list.every(isRecord)),
    ) as unknown as Change[],
    sessions: datedList(fields.sessions).map(readSession),
  };
}

/** A copy of a session's state to change and hand to `keepSession`. */
export function sessionOf({ sessions }: Ledger, id: string, now: Date): SessionState {
  const stored = sessions.find((session) => session.id === id);
  const idle = stored !== undefined && !isWithin(stored.at, IDLE_AFTER, now);
  if (!stored || (idle && id === NO_SESSION)) return readSession({ id, at: now.toISOString() });
  return { ...(JSON.parse(JSON.stringify(stored)) as SessionState), ...(idle && { heat: 0 }) };
}

/** Stores a session's state, unless that would store nothing new. */
export function keepSession(ledger: Ledger, session: SessionState, now: Date): void {
  if (JSON.stringify(session) === JSON.stringify(sessionOf(ledger, session.id, now))) return;
  const others = ledger.sessions.filter(({ id, at }) => id !== session.id && isWithin(at, 30 * DAY, now));
  ledger.sessions = [...others.slice(1 - KEPT_SESSIONS), { ...session, at: now.toISOString() }];
}

export function addCount(session: SessionState, name: string, amount = 1): void {
  session.counts[name] = (session.counts[name] ?? 0) + amount;
}

export function isWithin(at: string, span: number, now: Date): boolean {
  return now.getTime() - Date.parse(at) <= span;
}

function readSession(stored: Record<string, unknown>): SessionState {
  const overrides = DIMENSION_NAMES.map((name) => [name, pickName(DIMENSIONS[name], mapOf(stored.overrides)[name])]);
  return {
    ...stored,
    id: String(stored.id),
    at: String(stored.at),
    overrides: Object.fromEntries(overrides.filter(([, value]) => value)) as Partial<Style>,
    said: votesOf(stored.said),
    counts: mapOf(stored.counts) as SessionState['counts'],
    findings: listOf(stored.findings).map(String),
    heat: Number(stored.heat) || 0,
    explained: listOf(stored.explained).map(Number),
    open: Array.isArray(mapOf(stored.open).topic) ? (stored.open as SessionState['open']) : undefined,
  };
}

function votesOf(stored: unknown): Ledger['votes'] {
  return datedList(stored).filter(({ phrase }) => Object.hasOwn(PHRASES, String(phrase))) as Ledger['votes'];
}

function datedList(stored: unknown): Record<string, unknown>[] {
  return listOf(stored)
    .filter(isRecord)
    .filter(({ at }) => typeof at === 'string' && !Number.isNaN(Date.parse(at)));
}

function listOf(stored: unknown): unknown[] {
  return Array.isArray(stored) ? stored : [];
}

function mapOf(stored: unknown): Record<string, unknown> {
  return isRecord(stored) ? stored : {};
}
