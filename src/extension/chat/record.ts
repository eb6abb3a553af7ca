import { explain, quietly } from '../../core/errors';
import type { Offer } from '../../core/record/entries';
import { hasHad } from '../../core/record/head';
import type { Observed, Recorded } from '../../core/record/observed';
import type { PlanStep, TurnEnding } from '../../core/record/model';
import { joinCalls } from '../../core/record/tools';
import { inState, type Queue } from '../../core/profile/queue';
import type { Happening, Reply } from '../../core/assistants/event';
import type { ToolCall } from '../../core/record/tool-call';
import { redact } from '../../core/text/secrets';
import { logOf, type SessionLog } from '../../io/record/log';
import { projectOf } from '../../operations/project/open';
import { handle } from '../../operations/session/pipeline';
import { commonCall } from './tool-names';
import type { Turn } from '../turn/turn';

/** The name under which the handover and the crew know this chat. */
const CHAT = '@handshake';
/** How the editor's terminal tool ends the output of a command that failed. It gives no other status. */
const FAILED = /^Command exited with code (\d+)\s*$/m;
const MOST_CARRIED = 3;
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
    return this.send({ kind: 'prompt', text }, true);
  }

  async reply(text: string): Promise<void> {
    if (text.trim() !== '') await this.take([{ kind: 'replied', text }]);
  }

  beforeTool(call: ToolCall): Promise<Reply> {
    return this.send({ kind: 'before-tool', call }, true);
  }

  /** A call that has run. Gives what the model should know of it, such as the lesson of a failure. */
  async toolCall(name: string, given: object, output: string): Promise<string | undefined> {
    const rows: Recorded[] = [
      { kind: 'call', id: name, ...commonCall(name, given) },
      { kind: 'result', id: name, output, exitCode: Number(FAILED.exec(output.slice(-200))?.[1]) || undefined },
    ];
    const observed = joinCalls(rows, new Map());
    const ran = observed.find((each) => each.kind === 'ran');
    return (await this.send({ kind: 'tool', files: [], observed, ran }, true)).text;
  }

  /** The earlier work that this chat has been told of. An assistant keeps that in its conversation, and a chat must send it again. */
  earlierWork(): string[] {
    const log = this.log();
    const offers = log?.entries().flatMap((entry) => (entry.type === 'told' ? entry.told : [])) ?? [];
    // The context has the chat's own thread as it is now.
    const isOther = ({ block, keys = [] }: Offer) => block && keys.length > 0 && !keys.includes(log?.head.thread ?? '');
    return offers
      .filter(isOther)
      .slice(-MOST_CARRIED)
      .map(({ text }) => text);
  }

  thread(): string | undefined {
    return this.log()?.head.thread;
  }

  /** Logs, for `told`, what the chat has put into the prompt by itself. */
  tell(offers: readonly Offer[]): void {
    const log = this.log();
    if (!log) return;
    const told = offers
      .filter((offer) => offer.text !== '' && !hasHad(log.head, offer))
      .map((offer) => ({ ...offer, text: log.head.off ? '' : redact(offer.text) }));
    const at = this.turn.user.now().toISOString();
    // The request has said already that the log cannot be written.
    if (told.length > 0) quietly(() => log.append({ type: 'told', at, moment: 'prompt', told }));
  }

  /** The steps that the user is carrying out, and how far they are. */
  async steps(queue: Queue): Promise<void> {
    const steps = queue
      .filter(({ state }) => state !== 'skipped')
      .map(({ title, state }): PlanStep => ({ text: title, state: STATES[state] ?? 'open' }));
    const shown = inState(queue, 'open').map(({ text }) => text);
    // A chat that takes steps over has had no turn yet, and the handover passes over a session without one.
    if (!this.hasBegun()) {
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
    if (this.hasBegun()) await this.send({ kind: 'end' });
  }

  private hasBegun(): boolean {
    const { project } = this.turn;
    return project !== undefined && logOf(project, this.session).head.asked !== undefined;
  }

  /** Undefined where nothing is being recorded. */
  private log(): SessionLog | undefined {
    const { project, isPaused } = this.turn;
    const log = project && !isPaused ? logOf(project, this.session) : undefined;
    return quietly(() => log?.exists && log.head.hooked) ? log : undefined;
  }

  private take(observed: readonly Observed[]): Promise<Reply> {
    return this.send({ kind: 'tool', files: [], observed });
  }

  private async send(happening: Happening, hears = false): Promise<Reply> {
    const { context, host } = this.turn;
    if (!context) return {};
    try {
      // A guard that was added in this turn holds for its next tool call.
      const project = await projectOf(context);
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
