import { type Frame, type Handshake, LIMITS, type ProtocolEvent, type Receipt } from '../core/modemx/model';
import { labelsOf, type Shown } from './labels';

/** An event, with what later and earlier ones say about it. */
export interface Row {
  readonly event: Shown;
  /** The latest handshake of a frame's session. */
  readonly handshake?: Handshake;
  /** Of a refused frame: the `seq` under which its message was accepted later. */
  resentAs?: number;
  /** Of an accepted frame: how often its message was refused before. */
  readonly refusals?: number;
  /** Whether its receiver has acknowledged it. */
  read?: boolean;
  /** A handshake has a row only until a frame, whose diagram shows it, or another handshake follows. */
  hidden?: boolean;
  /** What the filter searches, made when first needed. */
  searchable?: string;
}

/** They bound the work for each frame: in characters, and in messages that await a resend. */
const LONGEST_COMPARED = 2000;
const MOST_COMPARED = 50;

export const OUTCOMES = ['all', 'refused', 'accepted', 'unverified', 'unread', 'broadcasts'] as const;

export interface Filter {
  readonly text: string;
  readonly outcome: (typeof OUTCOMES)[number];
  /** A `pairOf`; empty for every session. */
  readonly session: string;
}

export function pairOf(one: string, other: string): string {
  return [one, other].sort().join('\n');
}

/** A project's recent events, as the rows of the list. */
export class Traffic {
  private rows: Row[] = [];
  private readonly unread = new Map<number, Row>();
  private readonly handshakes = new Map<string, Row>();
  /** The messages that await a resend, each with its refused frames. */
  private refused: (Row & { event: Frame })[][] = [];

  get isEmpty(): boolean {
    return this.rows.length === 0;
  }

  get awaitingResend(): number {
    return this.refused.length;
  }

  add(events: readonly ProtocolEvent[]): void {
    for (const event of events) {
      if (event.kind === 'receipt') this.markRead(event);
      else if (event.kind === 'frame') this.addFrame(event);
      else if (['handshake', 'broadcast', 'slot'].includes(event.kind)) this.addOther({ event });
    }
    for (const { event } of this.rows.splice(0, this.rows.length - LIMITS.history.count)) this.unread.delete(event.id);
    const oldest = this.rows[0]?.event.id ?? 0;
    this.refused = this.refused.filter((tries) => tries.some(({ event }) => event.id >= oldest));
  }

  matching({ text, outcome, session }: Filter): Row[] {
    const words = text.toLowerCase().replaceAll('->', '→').split(/\s+/).filter(Boolean);
    return this.rows.filter((row) => {
      const { event } = row;
      if (row.hidden || !hasOutcome(row, outcome)) return false;
      if (session && !('to' in event && pairOf(event.from, event.to) === session)) return false;
      return words.every((word) => (row.searchable ??= searchableText(event)).includes(word));
    });
  }

  /** The phases of a frame's conversation, in the order in which they began. */
  phasesOf({ from, to, topic }: Frame): string[] {
    const phases = this.rows.flatMap(({ event }) =>
      event.kind === 'frame' &&
      event.phase &&
      event.topic === topic &&
      pairOf(event.from, event.to) === pairOf(from, to)
        ? [event.phase]
        : [],
    );
    return [...new Set(phases)];
  }

  private addOther(row: Row): void {
    const { event } = row;
    this.rows.push(row);
    if (event.kind !== 'handshake' || event.refusal) return;
    const earlier = this.handshakes.get(pairOf(event.from, event.to));
    if (earlier) earlier.hidden = true;
    this.handshakes.set(pairOf(event.from, event.to), row);
  }

  private addFrame(event: Frame): void {
    const opening = this.handshakes.get(pairOf(event.from, event.to));
    if (opening) opening.hidden = true;
    const handshake = opening?.event.kind === 'handshake' ? opening.event : undefined;
    const tries =
      this.refused
        .slice(event.resends === undefined ? -MOST_COMPARED : 0)
        .findLast((rows) => rows.some((earlier) => isResend(earlier.event, event))) ?? [];
    if (event.refusal) {
      const row = { event, handshake };
      this.rows.push(row);
      if (tries.push(row) === 1) this.refused.push(tries);
      return;
    }
    for (const earlier of tries) earlier.resentAs = event.seq;
    if (tries.length > 0) this.refused.splice(this.refused.indexOf(tries), 1);
    const row = { event, handshake, refusals: tries.length };
    this.rows.push(row);
    this.unread.set(event.id, row);
  }

  private markRead({ frames }: Receipt): void {
    for (const id of frames) {
      const row = this.unread.get(id);
      if (row) row.read = true;
      this.unread.delete(id);
    }
  }
}

export function isRefused({ event }: Row): boolean {
  return 'refusal' in event && event.refusal !== undefined;
}

function hasOutcome(row: Row, outcome: Filter['outcome']): boolean {
  const { event } = row;
  const isAccepted = event.kind === 'frame' && !event.refusal;
  switch (outcome) {
    case 'all':
      return true;
    case 'refused':
      return isRefused(row);
    case 'accepted':
      return isAccepted;
    case 'unverified':
      return event.kind === 'broadcast' || (isAccepted && event.content === 'unverified');
    case 'unread':
      return isAccepted && !row.read;
    case 'broadcasts':
      return event.kind === 'broadcast';
  }
}

/**
 * A refused frame uses up no `seq`, so the sender's next frame has its number whatever that says. It is the same
 * message when it names the refusal, or has the same words but for the true values.
 */
function isResend(refused: Frame, later: Frame): boolean {
  if (later.resends === refused.id) return later.from === refused.from || later.to === refused.to;
  if (later.resends !== undefined || later.from !== refused.from || later.to !== refused.to) return false;
  if (later.topic !== refused.topic) return false;
  if (later.checksum === refused.checksum) return true;
  const corrections = refused.findings.filter(({ verdict }) => verdict === 'mismatch');
  if (corrections.length === 0 || later.payload.length > LONGEST_COMPARED) return false;
  const before = wordsIn(refused.payload.slice(0, 2 * LONGEST_COMPARED));
  const after = wordsIn(later.payload);
  const isCorrected = (word: string, place: number) =>
    corrections.some(({ claim, known }) => known === after[place] && wordsIn(claim).includes(word));
  return (
    before.length === after.length && before.every((word, place) => word === after[place] || isCorrected(word, place))
  );
}

function wordsIn(text: string): string[] {
  return text.split(/[\s`"'(),:=]+|\.(?!\S)/).filter(Boolean);
}

function searchableText(event: Shown): string {
  return Object.values(labelsOf(event)).join('\n').toLowerCase();
}
