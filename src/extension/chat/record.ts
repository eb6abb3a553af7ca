import { explain } from '../../core/errors';
import type { Observed, Recorded } from '../../core/record/observed';
import type { PlanStep, TurnEnding } from '../../core/record/model';
import { joinCalls } from '../../core/record/tools';
import { inState, type Queue } from '../../core/profile/queue';
import { excerpt } from '../../core/text/secrets';
import { capturesSessions, readCapture } from '../../io/captures';
import { type Activity, attend } from '../../operations/crew/attend';
import { capture } from '../../operations/threads/capture';
import { contradictionLine } from '../../operations/threads/completion';
import type { Context } from '../../operations/operation';
import { projectOf } from '../../operations/project/open';
import { endTurn } from '../../operations/session/turn';
import { commonCall } from './tool-names';
import type { Turn } from '../turn/turn';

/** The name under which the handover and the crew know this chat. */
export const CHAT = '@handshake';
const LONGEST_GOAL = 200;
const STATES: Partial<Record<Queue[number]['state'], 'active' | 'done'>> = { open: 'active', done: 'done' };

/**
 * Takes a chat's work into the handover and the crew's presence as it happens, so that a window that is closed in mid-turn loses nothing.
 * A failure here is said, and never keeps a request from its answer.
 */
export class Recorder {
  private since: number | undefined;

  constructor(
    private readonly turn: Turn,
    private readonly session: string,
  ) {}

  /** Gives what the model should know of the other sessions at work. */
  async request(text: string): Promise<string[]> {
    const { user } = this.turn;
    this.since = user.now().getTime();
    await this.take([{ kind: 'said', text }]);
    const request = capturesSessions(user.variables) ? excerpt(text, LONGEST_GOAL) : '';
    return (await this.attend({ kind: 'prompt', request }))?.collisions?.slice() ?? [];
  }

  reply(text: string): Promise<void> {
    return this.take(text.trim() === '' ? [] : [{ kind: 'replied', text }]);
  }

  /** A call that has run. */
  toolCall(name: string, given: object, output: string): Promise<void> {
    const rows: Recorded[] = [
      { kind: 'call', id: name, ...commonCall(name, given) },
      { kind: 'result', id: name, output },
    ];
    return this.take(joinCalls(rows, new Map()));
  }

  /** The steps that the user is carrying out, and how far they are. */
  steps(queue: Queue): Promise<void> {
    const steps = queue
      .filter(({ state }) => state !== 'skipped')
      .map(({ title, state }): PlanStep => ({ text: title, state: STATES[state] ?? 'open' }));
    const listed: Observed = { kind: 'listed', steps };
    return this.safely(async (context) => {
      const project = await projectOf(context);
      const shown = inState(queue, 'open').map(({ text }) => text);
      // A chat that takes steps over has had no turn yet, and the handover passes over a session without one.
      const firstTurn: Observed[] = [
        { kind: 'said', text: this.turn.request.prompt },
        { kind: 'replied', text: shown.join('\n\n') },
        listed,
        { kind: 'ended', ending: 'finished' },
      ];
      if (readCapture(project, this.session)) await capture(project, this.source, [listed], context);
      else if (shown.length > 0) await capture(project, this.source, firstTurn, context);
    });
  }

  async end(ending: TurnEnding): Promise<void> {
    const acts = [{ kind: 'ended', ending }] as const;
    await this.safely((context) => endTurn({ ...this.source, acts, since: this.since, isReviewed: true }, context));
    await this.attend({ kind: 'turn-end' });
  }

  /** The line for the user when the recorded runs or git contradict what the reply calls done. */
  contradiction(reply: string): Promise<string | undefined> {
    return this.safely(async (context) => contradictionLine(await projectOf(context), this.session, reply));
  }

  close(): Promise<void> {
    return this.safely(async (context) => {
      if (!readCapture(await projectOf(context), this.session)) return;
      await endTurn({ ...this.source, acts: [], closes: true, isReviewed: true }, context);
      await this.attend({ kind: 'end' });
    });
  }

  private attend(activity: Activity) {
    const own = { session: this.session, isHeard: activity.kind === 'prompt' };
    return this.safely(async (context) => attend(own, activity, await projectOf(context), context));
  }

  private get source() {
    return { session: this.session, by: CHAT };
  }

  private async take(acts: readonly Observed[]): Promise<void> {
    if (acts.length > 0)
      await this.safely(async (context) => capture(await projectOf(context), this.source, acts, context));
  }

  private async safely<T>(work: (context: Context) => Promise<T>): Promise<T | undefined> {
    const { context, host } = this.turn;
    if (!context) return undefined;
    try {
      // A cancelled turn is recorded too.
      const result = await work({ ...context, actor: CHAT, signal: undefined });
      host.notifyChange();
      return result;
    } catch (error) {
      context.warn(`This turn is missing from the handover: ${explain(error).problem}`);
      return undefined;
    }
  }
}
