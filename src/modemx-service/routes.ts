import { verifyReply } from '../core/modemx/content';
import { acknowledge, broadcast, lookInInbox } from '../core/modemx/delivery';
import { receiveFrame } from '../core/modemx/frame';
import type { Setting } from '../core/modemx/identity';
import type { Ledger } from '../core/modemx/ledger';
import type { WatchReply } from '../core/modemx/model';
import { type Decision, openSession } from '../core/modemx/opening';
import { statusOf } from '../core/modemx/overview';
import * as read from '../core/modemx/requests';
import { syncSlot } from '../core/modemx/slot';
import type { ProjectFacts } from '../operations/modemx/facts';

export type Step<Reply> = (ledger: Ledger, setting: Setting) => Decision<Reply>;

/** A request, in its project. */
export interface Call {
  readonly body: read.Body;
  readonly facts: ProjectFacts;
  /** Gives a step's reply once all that it rests on is on disk. */
  readonly decide: <Reply>(step: Step<Reply>) => Promise<Reply>;
  /** Decides again after each change, until the reply is worth giving or the request's `wait` is over. */
  readonly poll: <Reply>(step: Step<Reply>, isWorthGiving: (reply: Reply) => boolean) => Promise<Reply>;
}

export interface Route {
  readonly methods?: readonly string[];
  readonly ownerOnly?: true;
  /** Its answer depends on who worked last, which the others need not read. */
  readonly showsSlot?: true;
  readonly answer: (call: Call) => Promise<object>;
}

/** The routes that concern a project. They take POST unless they say otherwise. */
export const ROUTES = new Map<string, Route>([
  ['/handshake', plain(read.readHandshake, openSession)],
  ['/frame', { answer: frame }],
  ['/verify', { answer: verify }],
  ['/sync', { ...plain(read.readSync, syncSlot), showsSlot: true }],
  ['/status', { answer: status, methods: ['POST', 'GET'], showsSlot: true }],
  ['/inbox', { answer: inbox }],
  ['/ack', plain(read.readAck, acknowledge)],
  ['/broadcast', plain(read.readBroadcast, broadcast)],
  ['/watch', { answer: watch, ownerOnly: true, showsSlot: true }],
]);

function plain<Request>(
  parse: (body: read.Body) => Request,
  step: (ledger: Ledger, request: Request, setting: Setting) => Decision<object>,
): Route {
  return { answer: ({ body, decide }) => decide((ledger, setting) => step(ledger, parse(body), setting)) };
}

async function frame({ body, facts, decide }: Call) {
  const request = read.readFrame(body);
  const judgement = await facts.judge(request.payload);
  return decide((ledger, setting) => receiveFrame(ledger, request, judgement, setting));
}

async function verify({ body, facts }: Call) {
  const { message, tools } = read.readVerify(body);
  return verifyReply(await facts.judge(message), tools);
}

function status({ decide }: Call) {
  return decide((ledger, setting) => ({ reply: statusOf(ledger, setting) }));
}

function inbox({ body, poll }: Call) {
  const request = read.readInbox(body);
  return poll(
    (ledger, setting) => lookInInbox(ledger, request, setting),
    (reply) => 'error' in reply || reply.frames.length + reply.broadcasts.length > 0,
  );
}

function watch({ body, poll }: Call) {
  const { after } = read.readWatch(body);
  const look: Step<WatchReply> = (ledger, setting) => ({
    reply: { created: ledger.created, events: ledger.history.after(after), status: statusOf(ledger, setting) },
  });
  return poll(look, ({ events }) => events.length > 0);
}
