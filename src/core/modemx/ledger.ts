import { BoundedList } from './bounded';
import { checksumOf } from './checksum';
import {
  type Broadcast,
  type Frame,
  type Handshake,
  LIMITS,
  type ProtocolEvent,
  type Receipt,
  type SlotChange,
  type State,
} from './model';
import { isGuest, onBranch } from './roster';
import { changedKeys } from './state';

/** One project's protocol state. Only `apply` changes it, in place, so that an event costs the same however many came before. */
export interface Ledger {
  readonly created: string;
  lastId: number;
  /** What each callsign last said of itself. */
  readonly declared: Map<string, Declared>;
  readonly sessions: Map<string, Session>;
  readonly inboxes: Map<string, Inbox>;
  readonly bus: BoundedList<Broadcast>;
  /** By reader, the id up to which it has read the bus. */
  readonly read: Map<string, number>;
  slot: Slot;
  readonly history: BoundedList<ProtocolEvent>;
  /** Stored fields that this version does not know. */
  readonly other: State;
}

export interface Declared {
  readonly state?: State;
  readonly registers?: readonly string[];
}

export interface Session {
  readonly between: readonly [string, string];
  readonly opened: string;
  active: string;
  register: string | null;
  /** What each of `between` has sent. */
  readonly channels: readonly [Channel, Channel];
}

export interface Channel {
  next: number;
  /** A ring, by `seq`, of each accepted frame's fingerprint and content. */
  readonly recent: string[];
  /** Whether its latest frame was refused. */
  refused: boolean;
}

export interface Inbox {
  /** By topic, in order of acceptance. Ordinary messages have the empty topic. */
  readonly topics: Map<string, Map<number, Frame>>;
  count: number;
  size: number;
}

export interface Slot {
  /** When it last changed. */
  readonly at?: string;
  readonly occupant: string | null;
  readonly state: State;
  /** What the present occupant has done so far. */
  readonly current: Tenure | null;
  readonly previous: Tenure | null;
}

export interface Tenure {
  readonly brain: string;
  readonly operation: string | null;
  readonly changes: State;
}

export function emptyLedger(created: string, other: State = {}): Ledger {
  return {
    created,
    lastId: 0,
    declared: new Map(),
    sessions: new Map(),
    inboxes: new Map(),
    bus: new BoundedList<Broadcast>(LIMITS.bus, sizeOf),
    read: new Map(),
    slot: { occupant: null, state: {}, current: null, previous: null },
    history: new BoundedList(LIMITS.history, sizeOf),
    other,
  };
}

/** An event that the ledger already holds changes nothing, so a log can be replayed over a later snapshot. */
export function apply(ledger: Ledger, event: ProtocolEvent): void {
  if (event.id <= ledger.lastId) return;
  ledger.lastId = event.id;
  ledger.history.add(asKept(event));
  switch (event.kind) {
    case 'handshake':
      return applyHandshake(ledger, event);
    case 'frame':
      return applyFrame(ledger, event);
    case 'receipt':
      return applyReceipt(ledger, event);
    case 'broadcast':
      return ledger.bus.add(event);
    case 'slot':
      ledger.slot = nextSlot(ledger.slot, event);
  }
}

/** An event as it is stored and shown. */
export function asKept(event: ProtocolEvent): ProtocolEvent {
  return event.kind === 'frame' && event.transient ? { ...event, payload: '', transient: 'dropped' } : event;
}

export function sessionKey(one: string, other: string): string {
  return one < other ? `${one}\n${other}` : `${other}\n${one}`;
}

export function findChannel(ledger: Ledger, from: string, to: string): Channel | undefined {
  const session = ledger.sessions.get(sessionKey(from, to));
  return session && channelOf(session, from);
}

/** What makes a frame the same as an earlier one. */
export function fingerprint({ checksum, topic, nonce }: Pick<Frame, 'checksum' | 'topic' | 'nonce'>): string {
  return (
    topic === undefined && nonce === undefined ? checksum : checksumOf([checksum, topic, nonce].join('\n'))
  ).slice(0, 16);
}

export function ringIndex(seq: number): number {
  return (seq - 1) % LIMITS.repeats;
}

export function enqueue(ledger: Ledger, frame: Frame): void {
  const inbox = ledger.inboxes.get(frame.to) ?? { topics: new Map<string, Map<number, Frame>>(), count: 0, size: 0 };
  const queue = inbox.topics.get(frame.topic ?? '') ?? new Map<number, Frame>();
  ledger.inboxes.set(frame.to, inbox);
  inbox.topics.set(frame.topic ?? '', queue.set(frame.id, frame));
  inbox.count += 1;
  inbox.size += frame.payload.length;
}

export function waitingFrames({ inboxes }: Ledger): Frame[] {
  return [...inboxes.values()].flatMap(({ topics }) => [...topics.values()].flatMap((queue) => [...queue.values()]));
}

export function nextSlot(before: Slot, change: Omit<SlotChange, 'kind' | 'id'>): Slot {
  const { at, brain, slot: move, operation, state = {}, after } = change;
  const slot = after === undefined ? before : nextSlot(before, { at, brain: after, slot: 'entering' });
  const stays = slot.current?.brain === brain ? slot.current : undefined;
  const tenure = {
    brain,
    operation: operation ?? stays?.operation ?? null,
    changes: { ...stays?.changes, ...changedKeys(slot.state, state) },
  };
  const kept = { ...slot, at, state: { ...slot.state, ...state } };
  if (move === 'exiting') return { ...kept, occupant: null, current: null, previous: tenure };
  // An occupant that was killed never exits, so entering ends its tenure too.
  return {
    ...kept,
    occupant: brain,
    current: tenure,
    previous: stays ? slot.previous : (slot.current ?? slot.previous),
  };
}

function channelOf({ between, channels }: Session, from: string): Channel {
  return channels[between[0] === from ? 0 : 1];
}

function applyHandshake(ledger: Ledger, { from, to, at, state, registers, register, refusal }: Handshake): void {
  if (refusal) return;
  const before = ledger.declared.get(from);
  if (state ?? registers)
    ledger.declared.set(from, { ...before, state: state ?? before?.state, registers: registers ?? before?.registers });
  const key = sessionKey(from, to);
  const channel = (): Channel => ({ next: 1, recent: [], refused: false });
  const session = ledger.sessions.get(key) ?? { between: [from, to], opened: at, channels: [channel(), channel()] };
  ledger.sessions.set(key, { ...session, active: at, register: register ?? null });
  if (isGuest(from)) forgetOldGuests(ledger);
}

/** The roster bounds the crew's sessions; nothing else would bound the guests'. */
function forgetOldGuests(ledger: Ledger): void {
  const guests = [...ledger.sessions].filter(([, { between }]) => isGuest(between[0]));
  guests.sort(([, a], [, b]) => a.active.localeCompare(b.active));
  for (const [key] of guests.slice(0, -LIMITS.guestSessions)) ledger.sessions.delete(key);
  const present = new Set([...ledger.sessions.values()].flatMap(({ between }) => between));
  for (const byCallsign of [ledger.inboxes, ledger.declared]) {
    for (const callsign of byCallsign.keys()) if (!present.has(callsign)) byCallsign.delete(callsign);
  }
}

function applyFrame(ledger: Ledger, frame: Frame): void {
  const session = ledger.sessions.get(sessionKey(frame.from, frame.to));
  if (!session || frame.refusal?.error === 'bad-token') return;
  const channel = channelOf(session, frame.from);
  session.active = frame.at;
  if (frame.refusal) {
    channel.refused ||= frame.seq === channel.next;
    return;
  }
  channel.refused = false;
  channel.next = frame.seq + 1;
  channel.recent[ringIndex(frame.seq)] = `${fingerprint(frame)} ${frame.content}`;
  if (frame.transient !== 'dropped') enqueue(ledger, frame);
}

function applyReceipt(ledger: Ledger, { by, branch, frames, bus }: Receipt): void {
  if (bus !== undefined) ledger.read.set(by, bus);
  dequeue(ledger, by, frames);
  if (branch !== undefined) dequeue(ledger, onBranch(by, branch), frames);
}

function dequeue(ledger: Ledger, address: string, frames: readonly number[]): void {
  const inbox = ledger.inboxes.get(address);
  if (!inbox) return;
  for (const [topic, queue] of inbox.topics) {
    for (const id of frames) {
      const frame = queue.get(id);
      if (!frame) continue;
      queue.delete(id);
      inbox.count -= 1;
      inbox.size -= frame.payload.length;
    }
    if (queue.size === 0) inbox.topics.delete(topic);
  }
  if (inbox.count === 0) ledger.inboxes.delete(address);
}

function sizeOf(event: ProtocolEvent): number {
  return 'payload' in event ? event.payload.length : JSON.stringify(event).length;
}
