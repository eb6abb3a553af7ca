import { isRecord } from '../data';
import { HandshakeError } from '../errors';
import { LIMITS, type State, type Tool, TOOLS } from './model';
import { isDeeperThan } from './state';

// Read by hand rather than by a schema, since every frame pays for it.

export type Body = Readonly<Record<string, unknown>>;

export type HandshakeRequest = ReturnType<typeof readHandshake>;
export type FrameRequest = ReturnType<typeof readFrame>;
export type SyncRequest = ReturnType<typeof readSync>;
export type InboxRequest = ReturnType<typeof readInbox>;
export type AckRequest = ReturnType<typeof readAck>;
export type BroadcastRequest = ReturnType<typeof readBroadcast>;

export function readHandshake(body: Body) {
  return {
    from: name(body, 'from'),
    to: name(body, 'to'),
    state: optional(body, 'state', state),
    registers: optional(body, 'registers', names) ?? optional(body, 'register', names),
  };
}

export function readFrame(body: Body) {
  return {
    from: name(body, 'from'),
    to: name(body, 'to'),
    seq: whole(body, 'seq'),
    payload: text(body, 'payload'),
    checksum: optional(body, 'checksum', text) ?? '',
    verify: optional(body, 'verify', flag) ?? true,
    strict: optional(body, 'strict', flag) ?? false,
    topic: optional(body, 'topic', name),
    phase: optional(body, 'phase', name),
    timestamp: optional(body, 'timestamp', (from, key) =>
      typeof from[key] === 'number' ? String(from[key]) : name(from, key),
    ),
    nonce: optional(body, 'nonce', name),
    resends: optional(body, 'resends', whole),
    transient: optional(body, 'transient', flag) ?? false,
  };
}

export function readVerify(body: Body): { message: string; tools: readonly Tool[] } {
  const asked = optional(body, 'tools', names)?.map((tool) => tool.toLowerCase()) ?? [];
  const tools = TOOLS.filter((tool) => asked.length === 0 || asked.includes(tool));
  if (asked.some((tool) => !TOOLS.some((known) => known === tool))) throw fault('tools', 'a list of gloss and nexus');
  return { message: text(body, 'message'), tools };
}

export function readSync(body: Body) {
  const word = name(body, 'slot').toLowerCase();
  const enters = /^enter(?:ing)?$/.test(word);
  if (!enters && !/^(?:exit(?:ing)?|leav(?:e|ing))$/.test(word)) throw fault('slot', '"entering" or "exiting"');
  const reported = optional(body, 'state', state);
  const inState = typeof reported?.last_operation === 'string' ? reported.last_operation : undefined;
  return {
    brain: name(body, 'brain'),
    slot: enters ? ('entering' as const) : ('exiting' as const),
    operation: optional(body, 'last_operation', text) ?? inState,
    state: reported,
  };
}

export function readInbox(body: Body) {
  return {
    as: name(body, 'as'),
    topic: optional(body, 'topic', name),
    limit: Math.max(1, optional(body, 'limit', whole) ?? LIMITS.page.count),
    size: optional(body, 'size', whole) ?? LIMITS.page.size,
  };
}

export function readAck(body: Body) {
  return { as: name(body, 'as'), ids: optional(body, 'ids', wholes) ?? [] };
}

export function readBroadcast(body: Body) {
  return { from: name(body, 'from'), payload: text(body, 'payload') };
}

export function readWatch(body: Body) {
  return { after: optional(body, 'after', whole) ?? 0 };
}

/** How many seconds a long poll may last. */
export function readWait({ wait }: Body): number {
  if (wait === undefined || wait === null) return 0;
  if (typeof wait === 'number' && wait >= 0) return Math.min(wait, LIMITS.waitSeconds);
  throw fault('wait', 'a number of seconds');
}

/** The fields that any request may have. */
export function readEnvelope(body: Body) {
  return { project: optional(body, 'project', text), token: optional(body, 'token', text) };
}

function optional<T>(body: Body, key: string, read: (body: Body, key: string) => T): T | undefined {
  return body[key] === undefined || body[key] === null ? undefined : read(body, key);
}

function text(body: Body, key: string): string {
  const value = body[key];
  if (typeof value === 'string') return value;
  throw fault(key, 'a string');
}

function isName(value: unknown): value is string {
  return typeof value === 'string' && value.length <= LIMITS.name && value.trim() !== '' && !/\p{Cc}/u.test(value);
}

function name(body: Body, key: string): string {
  const value = body[key];
  if (isName(value)) return value;
  throw fault(key, `one line of 1 to ${LIMITS.name} characters`);
}

function names(body: Body, key: string): string[] {
  const list = [body[key]].flat();
  if (list.length <= LIMITS.name && list.every(isName)) return list;
  throw fault(key, `a list of at most ${LIMITS.name} names`);
}

function isWhole(value: unknown): value is number {
  return Number.isSafeInteger(value) && Number(value) >= 0;
}

function whole(body: Body, key: string): number {
  const value = body[key];
  if (isWhole(value)) return value;
  throw fault(key, 'a whole number');
}

function wholes(body: Body, key: string): number[] {
  const list = [body[key]].flat();
  if (list.every(isWhole)) return list;
  throw fault(key, 'a list of whole numbers');
}

function flag(body: Body, key: string): boolean {
  const value = body[key];
  if (typeof value === 'boolean') return value;
  throw fault(key, 'true or false');
}

function state(body: Body, key: string): State {
  const value = body[key];
  const { depth, size } = LIMITS.state;
  if (isRecord(value) && !isDeeperThan(value, depth) && JSON.stringify(value).length <= size) return value;
  throw fault(key, `an object of at most ${size} characters and ${depth} levels`);
}

function fault(key: string, expected: string): HandshakeError {
  return new HandshakeError('bad-request', {
    problem: `"${key}" must be ${expected}.`,
    remedy: 'Correct that field, and send the request again.',
  });
}
