import * as z from 'zod/mini';
import { isRecord, parseJson } from '../data';
import { HandshakeError } from '../errors';
import { apply, asKept, emptyLedger, enqueue, type Ledger, sessionKey, waitingFrames } from './ledger';
import { type ProtocolEvent, type State, STATE_VERSION } from './model';

/** Every project's ledger, by its root. */
export interface Ledgers {
  readonly projects: Map<string, Ledger>;
  /** Stored fields that this version does not know. */
  readonly other: State;
}

export function printSnapshot({ projects, other }: Ledgers): string {
  const stored = [...projects].map(([root, ledger]) => ({
    ...ledger.other,
    root,
    created: ledger.created,
    lastId: ledger.lastId,
    declared: [...ledger.declared],
    sessions: [...ledger.sessions.values()],
    pending: waitingFrames(ledger).filter(({ transient }) => !transient),
    bus: ledger.bus.after(0),
    read: [...ledger.read],
    slot: ledger.slot,
    history: ledger.history.after(0),
  }));
  return `${JSON.stringify({ version: STATE_VERSION, ...other, projects: stored })}\n`;
}

/** `file` is what errors call it. */
export function parseSnapshot(text: string, file: string): Ledgers {
  const value = parseJson(text);
  if (isRecord(value) && typeof value.version === 'number' && value.version > STATE_VERSION) {
    throw new HandshakeError('newer-version', {
      problem: `${file} was written by a newer Handshake (format ${value.version}).`,
      remedy: 'Update Handshake; the file is untouched.',
    });
  }
  const parsed = schemas().snapshot.safeParse(value);
  if (!parsed.success) throw damaged(`${file} is damaged, or is not MODEMX state.`);
  const { version, projects, ...other } = parsed.data;
  return { other, projects: new Map(projects.map((stored) => [stored.root, toLedger(stored)])) };
}

/** One line of the log: events that were made durable together. */
export function printBatch(root: string, events: readonly ProtocolEvent[]): string {
  return `${JSON.stringify({ root, events: events.map(asKept) })}\n`;
}

/** Applies a log. What follows its last line end was cut off by a crash, so was never acknowledged. */
export function replayLog({ projects }: Ledgers, text: string, file: string): void {
  const { batch } = schemas();
  const lines = text.split('\n').slice(0, -1);
  for (const [index, line] of lines.entries()) {
    const value = parseJson(line);
    // After a power failure, the last write may have reached the disk only in parts.
    if (value === undefined && index === lines.length - 1) return;
    const parsed = batch.safeParse(value);
    if (!parsed.success) throw damaged(`${file} is damaged on line ${index + 1}.`);
    const { root, events } = parsed.data;
    for (const event of events) {
      const ledger = projects.get(root) ?? emptyLedger(event.at);
      projects.set(root, ledger);
      apply(ledger, event);
    }
  }
}

function toLedger(stored: z.infer<ReturnType<typeof schemas>['snapshot']>['projects'][number]): Ledger {
  const { root, created, lastId, declared, sessions, pending, bus, read, slot, history, ...other } = stored;
  const ledger = {
    ...emptyLedger(created, other),
    lastId,
    slot,
    declared: new Map(declared),
    read: new Map(read),
    sessions: new Map(sessions.map((session) => [sessionKey(...session.between), session])),
  };
  for (const event of pending) if (event.kind === 'frame') enqueue(ledger, event);
  for (const event of bus) if (event.kind === 'broadcast') ledger.bus.add(event);
  for (const event of history) ledger.history.add(event);
  return ledger;
}

/** The fields that `apply` relies on. An event of an unknown kind is kept, and changes nothing. */
const NEEDS: Readonly<Record<string, Readonly<Record<string, string>> | undefined>> = {
  handshake: { from: 'string', to: 'string' },
  frame: { from: 'string', to: 'string', seq: 'number', payload: 'string', checksum: 'string', findings: 'list' },
  receipt: { by: 'string', frames: 'list' },
  broadcast: { from: 'string', payload: 'string' },
  slot: { brain: 'string', slot: 'string' },
};

function isEvent(value: unknown): boolean {
  if (
    !isRecord(value) ||
    typeof value.id !== 'number' ||
    typeof value.at !== 'string' ||
    typeof value.kind !== 'string'
  )
    return false;
  return Object.entries(NEEDS[value.kind] ?? {}).every(
    ([key, type]) => (Array.isArray(value[key]) ? 'list' : typeof value[key]) === type,
  );
}

function schemas() {
  const events = z.array(z.custom<ProtocolEvent>(isEvent));
  const state = z.custom<State>(isRecord);
  const text = z.nullable(z.string());
  const channel = z.looseObject({ next: z.int(), recent: z.array(z.string()), refused: z.boolean() });
  const tenure = z.nullable(z.looseObject({ brain: z.string(), operation: text, changes: state }));
  const project = z.looseObject({
    root: z.string(),
    created: z.string(),
    lastId: z.int(),
    declared: z.array(
      z.tuple([z.string(), z.looseObject({ state: z.optional(state), registers: z.optional(z.array(z.string())) })]),
    ),
    sessions: z.array(
      z.looseObject({
        between: z.tuple([z.string(), z.string()]),
        opened: z.string(),
        active: z.string(),
        register: text,
        channels: z.tuple([channel, channel]),
      }),
    ),
    pending: events,
    bus: events,
    read: z.array(z.tuple([z.string(), z.int()])),
    slot: z.looseObject({ occupant: text, state, current: tenure, previous: tenure }),
    history: events,
  });
  return {
    snapshot: z.looseObject({ version: z.number(), projects: z.array(project) }),
    batch: z.looseObject({ root: z.string(), events }),
  };
}

function damaged(problem: string): HandshakeError {
  return new HandshakeError('damaged-state', {
    problem,
    remedy: 'It is untouched: move it away to start without it, or give another file with --state.',
  });
}
