import { Agent } from 'node:http';
import { setTimeout as pause } from 'node:timers/promises';
import { isRecord } from '../../core/data';
import { errorCode, HandshakeError } from '../../core/errors';
import { checksumOf } from '../../core/modemx/checksum';
import {
  type FrameReply,
  type HandshakeReply,
  type InboxReply,
  LIMITS,
  type Refusal,
  type StatusReply,
  type Tool,
  type VerifyReply,
  type WatchReply,
} from '../../core/modemx/model';
import { uniqueName } from '../files';
import { KEY_HEADER } from './address';
import { findService, type ServedProject, type Service, startService } from './discovery';
import { exchange, isDisconnection, noAnswer } from './transport';

export interface Message {
  readonly from: string;
  readonly to: string;
  readonly payload: string;
  readonly topic?: string;
  readonly phase?: string;
  /** False to decline the content check, where it is optional. */
  readonly verify?: boolean;
  readonly strict?: boolean;
  readonly resends?: number;
  /** Between guests: the payload is never checked, stored or shown, and so does not outlive the service. */
  readonly transient?: boolean;
}

export interface ClientOptions {
  readonly port?: number;
  readonly signal?: AbortSignal;
}

/** Milliseconds, beyond what a long poll asks for. */
const TIMEOUT = 30_000;
const RECONNECTIONS = 8;
const RESENDS = 50;

/** A client of the running service, which is started if there is none. */
export async function connect(project: ServedProject, options: ClientOptions & { dist: string }): Promise<Client> {
  const reach = async (state?: string) =>
    (await findService(project, options.port)) ?? startService(project, { ...options, state });
  return new Client(project.root, await reach(), reach, options.signal);
}

/** Undefined when no service runs. Starts none, now or later. */
export async function findClient(project: ServedProject, options: ClientOptions = {}): Promise<Client | undefined> {
  const service = await findService(project, options.port);
  return service && new Client(project.root, service, undefined, options.signal);
}

export function refusalError({
  error = 'refused',
  message = 'MODEMX refused it.',
  remedy = '',
}: Partial<Refusal<string>>) {
  return new HandshakeError(error, { problem: message, remedy, refusal: true });
}

/** Speaks for one project, as the service's owner. */
export class Client {
  private readonly agent = new Agent({ keepAlive: true });
  /** The next `seq`, by sender and receiver. */
  private readonly next = new Map<string, number>();

  constructor(
    private readonly root: string,
    public service: Service,
    /** Finds the service again, or starts it on the same state. */
    private readonly reach: ((state: string) => Promise<Service>) | undefined,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** Opens the session, frames the message, and resends until it is accepted or refused for what it says. */
  async send(message: Message): Promise<FrameReply> {
    const { from, to, payload } = message;
    const route = `${from}\n${to}`;
    // The nonce lets the service tell a resend from another process's message with the same words and number.
    const frame = { ...message, checksum: checksumOf(payload), nonce: uniqueName() };
    for (let resends = 0; ; resends++) {
      let seq = this.next.get(route);
      if (seq === undefined) {
        const { next_seq, error, message, remedy } = await this.post<HandshakeReply>('/handshake', { from, to });
        const unsent = { ack: false, seq: 0, checksum_valid: true, gloss_verified: false, content: 'skipped' } as const;
        if (next_seq === undefined) return { ...unsent, findings: [], error, message, remedy };
        seq = next_seq;
      }
      const reply = await this.post<FrameReply>('/frame', { ...frame, seq });
      const next = reply.ack ? seq + 1 : reply.expected_seq;
      if (next === undefined) this.next.delete(route);
      else this.next.set(route, next);
      const isCurable = reply.error === 'bad-seq' || reply.error === 'no-session' || reply.error === 'bad-checksum';
      if (!isCurable || resends === RESENDS) return reply;
      // Two processes with one callsign would otherwise collide in step.
      if (resends > 0) await pause(Math.random() * 5 * resends, undefined, { signal: this.signal });
    }
  }

  /** What waits; with `wait` seconds, the first that arrives in that time. `size` limits the characters. */
  inbox(request: { as: string; topic?: string; wait?: number; limit?: number; size?: number }): Promise<InboxReply> {
    return this.ask('/inbox', request, request.wait);
  }

  async acknowledge(as: string, ids: readonly number[]): Promise<void> {
    if (ids.length > 0) await this.ask('/ack', { as, ids });
  }

  /** Never repeated after a broken connection, since the bus would carry it twice. */
  async broadcast(from: string, payload: string): Promise<{ id: number }> {
    return accepted(await this.post('/broadcast', { from, payload }, { repeat: false }));
  }

  verify(message: string, tools?: readonly Tool[]): Promise<VerifyReply> {
    return this.ask('/verify', { message, tools });
  }

  status(): Promise<StatusReply> {
    return this.ask('/status', {});
  }

  /** The events after an id, waiting up to `wait` seconds for the first. */
  watch(after: number, wait: number): Promise<WatchReply> {
    return this.ask('/watch', { after, wait }, wait);
  }

  /** Returns once the state is saved and the port is free. */
  async stop(): Promise<void> {
    await this.post('/stop', {}, { repeat: false });
  }

  close(): void {
    this.agent.destroy();
  }

  private async ask<Reply extends object>(path: string, body: object, wait = 0): Promise<Reply> {
    return accepted(await this.post<Reply>(path, body, { wait }));
  }

  private async post<Reply>(path: string, fields: object, { wait = 0, repeat = true } = {}): Promise<Reply> {
    const body = JSON.stringify({ ...fields, project: this.root });
    const timeout = TIMEOUT + 1000 * Math.min(wait, LIMITS.waitSeconds);
    for (let attempt = 0; ; attempt++) {
      const { port, key, state } = this.service;
      try {
        const headers = { 'content-type': 'application/json', [KEY_HEADER]: key };
        return replyOf(
          await exchange({ port, path, body, headers, timeout, agent: this.agent, signal: this.signal }),
        ) as Reply;
      } catch (error) {
        const neverTaken = ['ECONNREFUSED', 'stale-key', 'stopping'].includes(errorCode(error) ?? '');
        if (!neverTaken && !isDisconnection(error)) throw error;
        if (!this.reach || !(repeat || neverTaken) || attempt === RECONNECTIONS) throw noAnswer(port);
        await pause(25 * attempt ** 2, undefined, { signal: this.signal });
        this.service = await this.reach(state).catch((failure: unknown) => {
          if (attempt < RECONNECTIONS - 1) return this.service;
          throw failure;
        });
      }
    }
  }
}

/** The protocol's own refusals are replies; any other failure is an error. */
function replyOf({ status, body }: { status: number; body: unknown }): object {
  if (isRecord(body) && (status === 200 || body.error === 'inbox-full')) return body;
  const {
    error = 'bad-reply',
    message = `MODEMX answered with status ${status}.`,
    remedy = 'Try again.',
  } = (isRecord(body) ? body : {}) as Partial<Refusal<string>>;
  throw new HandshakeError(error, { problem: message, remedy, refusal: status !== 400 && status !== 413 });
}

function accepted<Reply extends object>(reply: Reply): Reply {
  if ('error' in reply) throw refusalError(reply as Partial<Refusal>);
  return reply;
}
