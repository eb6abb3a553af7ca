import { randomUUID } from 'node:crypto';
import { accountOf, offerText } from '../../core/convention/account';
import type { Instance } from '../../core/convention/instance';
import { scrubText } from '../../core/convention/leaks';
import { MAX_TEXT, type Message } from '../../core/convention/messages';
import { type Decision, exitFor, type Move, respond } from '../../core/convention/party';
import { progressOf } from '../../core/convention/progress';
import { receive } from '../../core/convention/wire';
import { HandshakeError } from '../../core/errors';
import { flatten } from '../../core/text/words';
import { type Channel, openChannel } from '../../io/convention/channel';
import {
  loadRun,
  type OpenRun,
  type Pair,
  RUN_VERSION,
  saveRun,
  sweepRecords,
  withRunsLocked,
} from '../../io/convention/store';
import { openProject } from '../../io/project';
import type { Context } from '../operation';
import { instancePath, loadInstance, readOffer } from './load';
import { finish, finishAbandoned, isOverdue, type Met, SILENCE } from './runs';

export interface TalkInput {
  readonly file?: string;
  readonly as: string;
  readonly with: string;
  readonly offer?: string;
  readonly text?: string;
  readonly move?: Move;
  readonly yes?: boolean;
  readonly strict?: boolean;
  readonly wait?: number;
}

export interface Talked extends Met {
  readonly status: 'ended' | 'waiting' | 'deciding';
  readonly decision?: { readonly about: Decision['about']; readonly theirs: string };
}

/** Under the minute after which MCP clients give up on a call. */
const DEFAULT_WAIT = 45;

/** Takes my side of a live run as far as it goes: to its end, to a decision, or until the wait is over. */
export async function talk(input: TalkInput, context: Context): Promise<Talked> {
  const { root } = await openProject(context.cwd, context);
  const pair = { as: partyName(input.as), with: partyName(input.with) };
  const run = await withRunsLocked(context, () => {
    // An answer may wait for this run however old it is, unless the caller has moved on to another Instance.
    const isSame = input.file === undefined || instancePath(input.file, context) === loadRun(context, pair)?.instance;
    finishAbandoned(context, isSame ? pair : undefined);
    const resumed = resume(input, pair, root, context);
    // Read before anything is saved or sent, so that a faulty Instance starts nothing.
    loadInstance(resumed.instance, context);
    saveRun(context, resumed);
    return resumed;
  });
  sweepRecords(context);
  const channel = await openChannel(run, context);
  try {
    return await new Conversation(run, channel, context).proceed(input);
  } finally {
    channel.close();
  }
}

/** The open run between the two names, or a new one, with what this call adds. */
function resume(input: TalkInput, pair: Pair, root: string, context: Context): OpenRun {
  const open = loadRun(context, pair);
  const counterpart = loadRun(context, { as: pair.with, with: pair.as });
  const instance = open && input.file === undefined ? open.instance : instancePath(input.file, context);
  if (pair.as === pair.with || counterpart?.instance === instance) {
    // Its own requirements would draw out its on-request values.
    const remedy = 'Give each side its own name, and its own Instance (FILE, or HANDSHAKE_INSTANCE).';
    throw new HandshakeError('usage', { problem: 'A party cannot meet itself.', remedy });
  }
  if (!open && input.move !== undefined && input.move !== 'assumptions') {
    const remedy = 'It may have ended: see `handshake convention audit`. Call without a move to start one.';
    throw new HandshakeError('no-run', { problem: `No run with ${pair.with} is open.`, remedy, refusal: true });
  }
  if (open && open.instance !== instance) {
    const problem = `The open run with ${pair.with} uses another Instance.`;
    throw new HandshakeError('usage', {
      problem,
      remedy: 'Leave the file out to go on, or end the run with the move no.',
    });
  }
  const proposal = scrubText(flatten(input.text ?? ''));
  if (proposal.length > MAX_TEXT) {
    throw new HandshakeError('usage', { problem: `The text is over ${MAX_TEXT} characters.`, remedy: 'Shorten it.' });
  }
  const start = { version: RUN_VERSION, ...pair, instance, venue: counterpart?.venue ?? root };
  const run = open ?? { ...start, active: context.now().toISOString(), transcript: [] };
  return {
    ...run,
    offer: readOffer(input.offer?.trim() === '' ? undefined : input.offer) ?? open?.offer,
    proposal: proposal || open?.proposal,
    strict: input.strict ?? open?.strict,
    curious: input.move === 'assumptions' || open?.curious,
  };
}

function partyName(given: string): string {
  const name = given.normalize('NFC').trim().toLowerCase();
  if (/^[\p{L}\p{N}][\p{L}\p{N} ._@-]{0,39}$/u.test(name)) return name;
  const remedy = 'Use up to 40 letters, digits, spaces, dots and hyphens.';
  throw new HandshakeError('usage', { problem: 'A side of a run needs a short, plain name.', remedy });
}

/** One call's share of a run. Each step is saved before it is sent or acknowledged, so a killed call loses nothing. */
class Conversation {
  constructor(
    private run: OpenRun,
    private readonly channel: Channel,
    private readonly context: Context,
  ) {}

  async proceed(input: TalkInput): Promise<Talked> {
    const deadline = performance.now() + 1000 * (input.wait ?? DEFAULT_WAIT);
    // A yes answers what its caller has been shown, and never an offer that arrives later.
    const { asked } = this.run;
    const isYes = input.move === 'yes' || (asked?.about === 'their-input' && input.offer !== undefined);
    const yesAt = isYes ? asked?.turn : undefined;
    const exit = input.move === 'yes' || input.move === 'assumptions' ? undefined : input.move;
    if (!isOverdue(this.run.active, this.context.now())) await this.flush();
    await this.listen(0);

    for (;;) {
      const instance = loadInstance(this.run.instance, { ...this.context, warn: () => undefined });
      if (progressOf(this.run.transcript).outcome) {
        return { status: 'ended', ...finish(this.run, this.context, instance.mandate) };
      }
      const agrees = input.yes === true || yesAt === this.run.transcript.length;
      const step = this.next(instance, exit ?? (this.run.curious ? 'assumptions' : agrees ? 'yes' : undefined));
      const left = (deadline - performance.now()) / 1000;
      if (step?.kind === 'decision') {
        if (this.run.curious) this.save({ curious: undefined });
        else return this.pausedAt(step);
      } else if (step) await this.say(step);
      else if (left > 0) await this.listen(Math.min(Math.ceil(left), 30));
      else return { status: 'waiting', ...accountOf(this.run.transcript, this.context.now()) };
    }
  }

  /** Undefined while the other side has the turn. */
  private next(instance: Instance, move: Move | undefined): Message | Decision | undefined {
    const { run } = this;
    const now = this.context.now();
    const progress = progressOf(run.transcript);
    if (isOverdue(run.active, now)) return SILENCE;
    // The name that sorts first opens, so that two openings never cross.
    const isMyTurn = progress.last ? progress.last.from === 'theirs' : run.as < run.with;
    if (isMyTurn) return respond(instance, progress, { ...run, move }, now);
    // My close stands: the other side may have answered it already.
    return progress.mine.close ? undefined : exitFor(instance, progress, move);
  }

  private pausedAt({ about }: Decision): Talked {
    const { transcript } = this.run;
    this.save({ asked: { about, turn: transcript.length } });
    const decision = { about, theirs: offerText(progressOf(transcript), 'theirs') };
    return { status: 'deciding', decision, ...accountOf(transcript, this.context.now()) };
  }

  private async say(message: Message): Promise<void> {
    const { id, transcript, curious } = this.run;
    this.save({
      id: id ?? randomUUID(),
      transcript: [...transcript, { from: 'mine', message }],
      active: this.context.now().toISOString(),
      curious: curious && message.kind !== 'ask-assumptions',
      // The side that was to go second has no run to end yet.
      unsent: transcript.length > 0 || this.run.as < this.run.with,
    });
    await this.flush();
  }

  private async flush(): Promise<void> {
    const { id, transcript, unsent } = this.run;
    const last = transcript.at(-1);
    if (!unsent || !last || id === undefined) return;
    await this.channel.send(
      { run: id, turn: transcript.length - 1, message: last.message },
      progressOf(transcript).phase,
    );
    this.save({ unsent: undefined });
  }

  private async listen(seconds: number): Promise<void> {
    if (progressOf(this.run.transcript).outcome) return;
    await this.channel.listen(seconds, (envelopes, sentAt) => {
      // An opening that nobody answered in time belongs to a run that is over.
      if (this.run.id === undefined && isOverdue(sentAt, this.context.now())) return;
      const { id, transcript } = receive({ id: this.run.id, transcript: this.run.transcript }, envelopes);
      if (transcript.length > this.run.transcript.length)
        this.save({ id, transcript: [...transcript], active: sentAt });
    });
  }

  private save(changes: Partial<OpenRun>): void {
    this.run = { ...this.run, ...changes };
    saveRun(this.context, this.run);
  }
}
