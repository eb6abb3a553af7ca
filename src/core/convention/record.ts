import { createHash } from 'node:crypto';
import { isRecord } from '../data';
import { DAY } from '../text/words';
import type { Account } from './account';
import type { Criterion } from './catalogue';
import { type MeetingEnd, type Phase, SIDES, type Transcript, transcriptSchema } from './messages';
import { answerIn, type Progress, progressOf } from './progress';

export const RECORD_VERSION = 1;

/** What is kept of a run. Without `content` it is a receipt, which names nobody and holds no declared value. */
export interface RunRecord {
  readonly version: number;
  readonly id: string;
  readonly at: string;
  readonly outcome: MeetingEnd | undefined;
  readonly phase: Phase;
  /** SHA-256 of the id and the messages. Both sides get the same. */
  readonly digest: string;
  /** Why the content is kept, or is not. */
  readonly basis: string;
  /** Whether both sides allow training on it. */
  readonly train: boolean;
  /** When the content must go. */
  readonly keepUntil?: string;
  readonly content?: Pick<Account, 'reasons' | 'assumptions' | 'terms' | 'variants' | 'transcript'>;
}

/** The record of an ended run, under the stricter of the two sides' `recording` and `data-use`. */
export function recordOf(id: string, account: Account, now: Date): RunRecord {
  const { outcome, phase, reasons, assumptions, terms, variants, transcript } = account;
  const { basis, days, train } = permission(progressOf(transcript));
  const digest = digestOf(id, transcript);
  const receipt = { version: RECORD_VERSION, id, at: now.toISOString(), outcome, phase, digest, basis, train };
  if (days === 0) return receipt;
  const keepUntil = days === Infinity ? undefined : new Date(now.getTime() + Math.min(days, 1e6) * DAY).toISOString();
  return { ...receipt, keepUntil, content: { reasons, assumptions, terms, variants, transcript } };
}

/** A stored record as a receipt, once its time is up; undefined while it may stay as it is. */
export function expired<Stored extends Record<string, unknown>>(record: Stored, now: Date) {
  const { content, ...receipt } = record;
  const isDue = typeof record.keepUntil === 'string' && !(Date.parse(record.keepUntil) > now.getTime());
  return content !== undefined && isDue ? { ...receipt, basis: 'The time for keeping it is up.' } : undefined;
}

/** Whether a transcript is the one that a record vouches for, and leads to the record's outcome. */
export function vouchesFor(record: Pick<RunRecord, 'id' | 'digest'> & { outcome?: string }, lines: unknown): boolean {
  const transcript = transcriptSchema.safeParse(lines).data;
  if (!transcript) return false;
  return digestOf(record.id, transcript) === record.digest && progressOf(transcript).outcome === record.outcome;
}

function digestOf(id: string, transcript: Transcript): string {
  const opener = transcript[0]?.from;
  const messages = transcript.map(({ from, message }) => [from === opener, message]);
  const sorted = (_: string, value: unknown) =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return createHash('sha256')
    .update(JSON.stringify([id, messages], sorted))
    .digest('hex');
}

/** Only what was told counts: a side that did not hear of a recording has not agreed to one. */
function permission(progress: Progress): { basis: string; days: number; train: boolean } {
  const told = (id: Criterion) => SIDES.map((side) => answerIn(progress[side], id)?.value);
  const refuse = (basis: string) => ({ basis, days: 0, train: false });
  if (!told('recording').every((value) => value === true || (isRecord(value) && value.recorded === true))) {
    return refuse('Not both sides said that the exchange is recorded.');
  }
  const uses = told('data-use').filter(isRecord);
  const limits = uses.map(({ retain_days: days }) => (typeof days === 'number' ? Math.max(0, days) : Infinity));
  if (uses.length < SIDES.length) return refuse('Not both sides said how they use data.');
  if (limits.includes(0)) return refuse('One side keeps nothing.');
  const basis = 'Both sides record the exchange, and allow it to be kept.';
  return { basis, days: Math.min(...limits), train: uses.every(({ train }) => train === true) };
}
