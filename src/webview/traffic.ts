import { type Frame, type Handshake, LIMITS, type ProtocolEvent, type Receipt } from '../core/modemx/model';

/** An event, with what later and earlier ones say about it. */
export interface Row {
  readonly event: Exclude<ProtocolEvent, Receipt>;
  /** The latest handshake of a frame's session. */
  readonly handshake?: Handshake;
  /** The refused attempts at a frame's `seq`, itself included, and whether one was accepted since. */
  readonly attempts?: { refused: number; accepted: boolean };
  /** Whether its receiver has acknowledged it. */
  read?: boolean;
  /** A handshake has a row only until a frame, whose diagram shows it, or another handshake follows. */
  hidden?: boolean;
  /** What the filter searches, made when first needed. */
  searchable?: string;
}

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
  private readonly attempts = new Map<string, { refused: number; accepted: boolean }>();

  get isEmpty(): boolean {
    return this.rows.length === 0;
  }

  add(events: readonly ProtocolEvent[]): void {
    for (const event of events) {
      if (event.kind === 'receipt') this.markRead(event);
      else if (event.kind === 'frame') this.addFrame(event);
      else if (['handshake', 'broadcast', 'slot'].includes(event.kind)) this.addOther({ event });
    }
    for (const { event } of this.rows.splice(0, this.rows.length - LIMITS.history.count)) this.unread.delete(event.id);
  }

  matching({ text, outcome, session }: Filter): Row[] {
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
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
    const key = `${event.from}\n${event.to}\n${event.seq}`;
    const attempts = this.attempts.get(key) ?? { refused: 0, accepted: false };
    const row = { event, attempts, handshake: opening?.event.kind === 'handshake' ? opening.event : undefined };
    this.rows.push(row);
    if (!event.refusal) {
      attempts.accepted = true;
      this.attempts.delete(key);
      this.unread.set(event.id, row);
    } else if (event.refusal.error !== 'bad-seq') {
      attempts.refused += 1;
      this.attempts.set(key, attempts);
    }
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
      return isAccepted && event.content === 'unverified';
    case 'unread':
      return isAccepted && !row.read;
    case 'broadcasts':
      return event.kind === 'broadcast';
  }
}

function searchableText(event: Row['event']): string {
  const { id, at, kind, ...fields } = event;
  const said = Object.entries(fields).filter(
    ([key, value]) => typeof value === 'string' && !['checksum', 'nonce', 'content'].includes(key),
  );
  return said
    .map(([, value]) => value as string)
    .join('\n')
    .toLowerCase();
}
