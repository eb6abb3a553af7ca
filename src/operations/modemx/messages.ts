import { HandshakeError } from '../../core/errors';
import { type Broadcast, type Frame, type FrameReply, USER } from '../../core/modemx/model';
import { findAddress } from '../../core/modemx/roster';
import { type Client, connect } from '../../io/modemx/client';
import type { Context } from '../operation';
import { projectOf } from '../project/open';

export interface Sent extends FrameReply {
  readonly from: string;
  readonly to: string;
}

export interface Received {
  readonly as: string;
  readonly messages: readonly Frame[];
  readonly broadcasts: readonly Broadcast[];
  /** How many more wait. */
  readonly more: number;
  /** Pending frames by receiver, given to the user when nothing waits for `as`. */
  readonly others?: Readonly<Record<string, number>>;
}

/** What one call puts into a model's context, unless a single message is longer. */
const ASSISTANT_PAGE = { limit: 20, size: 12_000 };

export async function send(
  input: { to: string; text: string; from?: string; strict?: boolean; resends?: number; port?: number },
  context: Context,
): Promise<Sent> {
  const { to, text: payload, strict, resends } = input;
  const from = ownCallsign(input.from, context);
  const reply = await withClient(input, context, (client) => client.send({ from, to, payload, strict, resends }));
  return { ...reply, from, to };
}

export async function broadcast(input: { text: string; from?: string; port?: number }, context: Context) {
  const from = ownCallsign(input.from, context);
  const { id } = await withClient(input, context, (client) => client.broadcast(from, input.text));
  return { id, from, verified: false };
}

/** An assistant gets one page, and the user everything. */
export async function inbox(
  input: { as?: string; wait?: number; peek?: boolean; port?: number },
  context: Context,
): Promise<Received> {
  const as = ownCallsign(input.as, context);
  const isUser = context.actor === USER;
  return withClient(input, context, async (client) => {
    const page = isUser ? EVERYTHING : ASSISTANT_PAGE;
    const { frames, broadcasts, more } = await client.inbox({ as, wait: input.wait, ...page });
    const ids = [...frames, ...broadcasts].map(({ id }) => id);
    if (!input.peek && ids.length > 0) {
      if (context.onceShown) context.onceShown(() => withClient(input, context, (later) => later.acknowledge(as, ids)));
      else await client.acknowledge(as, ids);
    }
    const others = isUser && ids.length === 0 ? (await client.status()).waiting : undefined;
    return { as, messages: frames, broadcasts, more, others };
  });
}

const EVERYTHING = { limit: Number.MAX_SAFE_INTEGER, size: Number.MAX_SAFE_INTEGER };

export async function withClient<T>(
  { port }: { port?: number },
  context: Context,
  work: (client: Client) => Promise<T>,
): Promise<T> {
  const client = await connect(await projectOf(context), { port, dist: context.dist, signal: context.signal });
  try {
    return await work(client);
  } finally {
    client.close();
  }
}

/** An assistant may take any callsign of the crew, but never the user's, whose words carry authority. */
function ownCallsign(given: string | undefined, { actor }: Context): string {
  if (given === undefined || given.trim() === '') return actor;
  if (actor === USER || !findAddress([], given)) return given;
  throw new HandshakeError('not-the-user', {
    problem: 'An assistant cannot act as the user.',
    remedy: 'Use your own callsign.',
    refusal: true,
  });
}
