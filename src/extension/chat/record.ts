import { explain } from '../../core/errors';
import type { Observed, Recorded } from '../../core/record/observed';
import type { PlanStep, TurnEnding } from '../../core/record/model';
import { joinCalls } from '../../core/record/tools';
import { inState, type Queue } from '../../core/profile/queue';
import type { Happening, Reply } from '../../core/assistants/event';
import type { ToolCall } from '../../core/record/tool-call';
import { logOf } from '../../io/record/log';
import { projectOf } from '../../operations/project/open';
import { handle } from '../../operations/session/pipeline';
import { commonCall } from './tool-names';
import type { Turn } from '../turn/turn';

/** The name under which the handover and the crew know this chat. */
export const CHAT = '@handshake';
const STATES: Partial<Record<Queue[number]['state'], 'active' | 'done'>> = { open: 'active', done: 'done' };

/**
 * Takes a chat's work into the handover and the crew's presence as it happens, so that a window that is closed in mid-turn loses nothing.
 * A failure here is said, and never keeps a request from its answer.
 */
export class Recorder {
  /** The line for the user when the recorded runs or git contradict what the turn's reply calls done. */
  contradiction: string | undefined;

  constructor(
    private readonly turn: Turn,
    private readonly session: string,
  ) {}

  /** Gives what the model should know for this turn: the earlier work that it is about, and the other sessions at work. */
  async request(text: string): Promise<Reply> {
    return this.send({ kind: 'prompt', text });
  }

  async reply(text: string): Promise<void> {
    if (text.trim() !== '') await this.take([{ kind: 'replied', text }]);
  }

  beforeTool(call: ToolCall): Promise<Reply> {
    return this.send({ kind: 'before-tool', call });
  }

  /** A call that has run. */
  async toolCall(name: string, given: object, output: string): Promise<void> {
    const rows: Recorded[] = [
      { kind: 'call', id: name, ...commonCall(name, given) },
      { kind: 'result', id: name, output },
    ];
    await this.take(joinCalls(rows, new Map()));
  }

  /** The steps that the user is carrying out, and how far they are. */
  async steps(queue: Queue): Promise<void> {
    const steps = queue
      .filter(({ state }) => state !== 'skipped')
      .map(({ title, state }): PlanStep => ({ text: title, state: STATES[state] ?? 'open' }));
    const shown = inState(queue, 'open').map(({ text }) => text);
    // A chat that takes steps over has had no turn yet, and the handover passes over a session without one.
    if (!(await this.hasBegun())) {
      if (shown.length === 0) return;
      await this.request(this.turn.request.prompt);
      await this.reply(shown.join('\n\n'));
    }
    await this.take([{ kind: 'listed', steps }]);
    await this.send({ kind: 'turn-end' });
  }

  async end(ending: TurnEnding): Promise<void> {
    this.contradiction = (await this.send({ kind: 'turn-end', ending })).userLine;
  }

  async close(): Promise<void> {
    if (await this.hasBegun()) await this.send({ kind: 'end' });
  }

  private async hasBegun(): Promise<boolean> {
    const { context } = this.turn;
    return context !== undefined && logOf(await projectOf(context), this.session).head.asked !== undefined;
  }

  private take(observed: readonly Observed[]): Promise<Reply> {
    return this.send({ kind: 'tool', files: [], observed });
  }

  private async send(happening: Happening): Promise<Reply> {
    const { context, host } = this.turn;
    if (!context) return {};
    try {
      const project = await projectOf(context);
      const hears = happening.kind === 'prompt' || happening.kind === 'before-tool';
      const client = { hears, boots: false, showsLine: true, asks: () => true, isChat: true };
      const event = { ...happening, agent: CHAT, session: this.session, folder: context.cwd };
      // A cancelled turn is recorded too.
      const reply = await handle(event, client, project, { ...context, actor: CHAT, signal: undefined });
      host.notifyChange();
      return reply;
    } catch (error) {
      context.warn(`This turn is missing from the handover: ${explain(error).problem}`);
      return {};
    }
  }
}
