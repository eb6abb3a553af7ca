import * as z from 'zod/mini';
import { CRITERION_IDS, namesOf, ROLES } from './catalogue';

export const MAX_TEXT = 2000;

export type Phase = 'disclose' | 'frame' | 'gate' | 'co-specify' | 'close';

/** Each side says each of these once, in turns. A return starts again at `frame`. */
export const ROUNDS = {
  open: 'disclose',
  declines: 'disclose',
  answers: 'disclose',
  frame: 'frame',
  announce: 'gate',
  consent: 'gate',
  specify: 'co-specify',
  close: 'close',
} as const satisfies Record<string, Phase>;
export type Round = keyof typeof ROUNDS;

const text = z.string().check(z.maxLength(MAX_TEXT));
const criterion = z.enum(CRITERION_IDS);
const amount = z.object({
  decimal: z.string().check(z.regex(/^\d{1,80}(?:\.\d{1,80})?$/)),
  currency: z.string().check(z.regex(/^[A-Z]{3}$/)),
});
const answer = z.object({ id: z.optional(z.string()), value: z.optional(z.unknown()) });
const answers = z.partialRecord(criterion, answer);
const assumptions = z.array(text).check(z.maxLength(50));

const cause = z.enum([
  'cannot-start',
  'unnamed-agent',
  'missing-answer',
  'gate',
  'pause',
  'second-opinion',
  'no',
  'silence',
  'dispersion',
]);

/** Everything that one party can tell the other. */
export const messageSchema = z.discriminatedUnion('kind', [
  // From an agent that may name its party only on request, and so cannot open.
  z.object({ kind: z.literal('knock'), asksIdentity: z.boolean() }),
  z.object({
    kind: z.literal('open'),
    role: z.enum(namesOf(ROLES)),
    represents: z.optional(z.string()),
    answers,
    asks: z.partialRecord(criterion, z.enum(['mandatory', 'desired'])),
    minCurrencyDays: z.optional(z.number()),
    strict: z.optional(z.boolean()),
  }),
  z.object({ kind: z.literal('declines'), declined: z.array(criterion) }),
  z.object({ kind: z.literal('answers'), answers }),
  z.object({ kind: z.literal('frame'), goal: z.optional(z.unknown()), proposal: z.optional(text) }),
  z.object({ kind: z.literal('announce'), offer: z.optional(amount), assumptions }),
  z.object({ kind: z.literal('consent'), commits: z.optional(amount) }),
  z.object({ kind: z.literal('specify'), commits: z.optional(amount), expects: z.optional(amount), assumptions }),
  z.object({ kind: z.literal('close') }),
  z.object({ kind: z.literal('ask-assumptions') }),
  z.object({ kind: z.literal('assumptions'), assumptions }),
  z.object({ kind: z.literal('return'), cause: z.enum(['new-input', 'dispersion']) }),
  // Stands for whatever arrived and was none of the others. Its content is dropped.
  z.object({ kind: z.literal('aside') }),
  z.object({
    kind: z.literal('end'),
    outcome: z.enum(['escalate', 'clean-exit']),
    cause,
    declined: z.optional(z.array(criterion)),
    /** The person who takes over, if that may be told. */
    to: z.optional(z.string()),
  }),
]);

export type Message = z.infer<typeof messageSchema>;
export type Said<Kind extends Message['kind']> = Extract<Message, { kind: Kind }>;
export type Answer = z.infer<typeof answer>;
export type Cause = z.infer<typeof cause>;
export type MeetingEnd = 'close' | Said<'end'>['outcome'];

export type Side = 'mine' | 'theirs';
export const SIDES = ['mine', 'theirs'] as const;

export interface Entry {
  readonly from: Side;
  readonly message: Message;
}

/** Both sides' messages in order, as one party sees them. It is the whole state of a run. */
export type Transcript = readonly Entry[];

export const transcriptSchema = z.array(z.object({ from: z.enum(SIDES), message: messageSchema }));

export function otherSide(side: Side): Side {
  return side === 'mine' ? 'theirs' : 'mine';
}

/** A message from outside. What cannot be read is an aside, which the procedure treats as dispersion. */
export function readMessage(data: unknown): Message {
  return (isShallow(data, 80) ? messageSchema.safeParse(data).data : undefined) ?? { kind: 'aside' };
}

function isShallow(data: unknown, depth: number): boolean {
  if (typeof data !== 'object' || data === null) return true;
  return depth > 0 && Object.values(data).every((entry) => isShallow(entry, depth - 1));
}
