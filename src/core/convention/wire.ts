import * as z from 'zod/mini';
import { parseJson } from '../data';
import { CONVENTION } from './catalogue';
import { type Entry, type Message, readMessage, type Transcript } from './messages';
import { spoken } from './wording';

/** What a run has of itself while it lasts. The id is the opener's, and undefined until that side has been heard. */
export interface Thread {
  readonly id: string | undefined;
  readonly transcript: Transcript;
}

export interface Envelope {
  readonly run: string;
  /** The message's place in the transcript, from 0. */
  readonly turn: number;
  readonly message: Message;
}

/** `says` comes first, and is only for people who watch the frames. */
export function seal({ run, turn, message }: Envelope): string {
  return JSON.stringify({ says: spoken(message), convention: CONVENTION.version, run, turn, message });
}

export function unseal(payload: string): Envelope | undefined {
  const envelope = envelopeSchema.safeParse(parseJson(payload)).data;
  return envelope && { ...envelope, message: readMessage(envelope.message) };
}

/** Adds what has arrived. A repeated message, and one from another run, is left out. */
export function receive(thread: Thread, envelopes: readonly Envelope[]): Thread {
  const isOver = (run: string) => envelopes.some((one) => one.run === run && one.turn > 0);
  // An opener that spoke again without an answer has given that run up.
  const id = thread.id ?? envelopes.findLast(({ run, turn }) => turn === 0 && !isOver(run))?.run;
  const transcript: Entry[] = [...thread.transcript];
  for (const { run, turn, message } of envelopes) {
    // An end may cross my own message, and then carries a number that is taken.
    if (run === id && (turn >= transcript.length || message.kind === 'end'))
      transcript.push({ from: 'theirs', message });
  }
  return { id, transcript };
}

const envelopeSchema = z.object({
  run: z.string().check(z.regex(/^[\w-]{1,64}$/)),
  turn: z.int().check(z.minimum(0)),
  message: z.optional(z.unknown()),
});
