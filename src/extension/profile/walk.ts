import { join } from 'node:path';
import { l10n } from 'vscode';
import { explain } from '../../core/errors';
import type { Cue } from '../../core/profile/languages/language';
import { deal, enqueue, inState, leaveStep, type Queue, type QueuedStep, remaining } from '../../core/profile/queue';
import type { Step } from '../../core/profile/steps';
import { changesSubject, topicOf } from '../../core/profile/topic';
import { shorten } from '../../core/text/words';
import { adoptQueue, loadQueue, type QueuePlace, saveQueue } from '../../io/profile-steps';
import { titledList } from '../../operations/format';
import { countSteps } from '../../operations/profile/style';
import { operationNamed } from '../../operations/registry';
import type { Turn } from '../chat/turn';
import { offer } from './buttons';

/** One chat's way through the steps that were held back. Every change is stored at once. */
export class Walk {
  private queue: Queue;
  private readonly place: QueuePlace;

  constructor(
    private readonly turn: Turn,
    session: string,
  ) {
    const storage = join(turn.host.extension.globalStorageUri.fsPath, 'steps');
    this.place = { storage, project: turn.memory.folder ?? '', session };
    this.queue = loadQueue(this.place);
  }

  get isOpen(): boolean {
    return inState(this.queue, 'open').length > 0;
  }

  get isDeferred(): boolean {
    return inState(this.queue, 'deferred').length > 0;
  }

  get hasSteps(): boolean {
    return remaining(this.queue).length > 0;
  }

  /** Takes over the steps that another chat of this project left. */
  adopt(): void {
    this.queue = adoptQueue(this.place, this.turn.user.now());
  }

  /** Acts on Done, Skip, Park or Show all. False for any other message. */
  async obey(cue: Cue | 'phrase' | undefined, atOnce: number): Promise<boolean> {
    if (cue === 'show-all') this.show(Infinity);
    else if (cue === 'resume') this.show(atOnce);
    // After a change of subject, "continue" is about the new one.
    else if (this.isDeferred) return false;
    else if (cue === 'done' || cue === 'skip' || cue === 'park') await this.advance(cue, atOnce);
    else return false;
    return true;
  }

  /** Counts the open steps as done, for a message that says so and then asks something else. */
  async confirm(): Promise<void> {
    const open = inState(this.queue, 'open');
    this.keep(leaveStep(this.queue, 'done'));
    for (const step of open.filter(({ noted }) => noted)) await this.note('done', step);
    await countSteps(this.turn.user, this.place.session, { done: open.length });
  }

  /** Puts the next steps before the user. */
  show(atOnce: number): void {
    this.keep(deal(this.queue, atOnce));
    const open = inState(this.queue, 'open');
    if (open.length === 0) return this.turn.stream.markdown(l10n.t('That was the last step.'));
    this.turn.stream.markdown(open.map(({ text }) => text).join('\n\n'));
    this.offerChoices();
  }

  /** Defers the open step when a message is about something else. The others wait. */
  async deferIfLeft(message: string): Promise<void> {
    const { unqueued = [] } = this.turn.memory;
    if (changesSubject(message, topicOf(unqueued.join(' '))))
      for (const title of unqueued) await this.note('park', { title, text: title });
    if (!this.isOpen || !changesSubject(message, topicOf(this.queue.map(({ text }) => text).join(' ')))) return;
    const open = inState(this.queue, 'open');
    await this.countLeftOut(open);
    this.keep(leaveStep(this.queue, 'deferred'));
    for (const step of open) await this.note('park', step);
  }

  /** Takes the steps of a new reply, of which the first were shown. */
  async add(steps: readonly Step[], shown: number): Promise<void> {
    if (this.isDeferred) await this.parkRest();
    this.keep(enqueue(this.queue, steps, shown));
    await countSteps(this.turn.user, this.place.session, { given: steps.length });
  }

  /** Moves every step that is left to the parking lot, so that none is lost with the queue. */
  async parkRest(): Promise<void> {
    for (const step of remaining(this.queue).filter(({ noted }) => !noted)) await this.note('park', step);
    this.keep([]);
  }

  /** Says where the walk stands, with the buttons for it. */
  offerChoices(): void {
    const { queue, turn } = this;
    if (!this.hasSteps) return;
    const numbers = inState(queue, 'open').map((step) => queue.indexOf(step) + 1);
    const [first = 0] = numbers;
    const where =
      numbers.length === 0
        ? l10n.t('Steps that wait: {0}', remaining(queue).length)
        : numbers.length === 1
          ? l10n.t('Step {0} of {1}', first, queue.length)
          : l10n.t('Steps {0} to {1} of {2}', first, numbers.at(-1) ?? first, queue.length);
    turn.stream.markdown(`\n\n> ${where}\n\n`);
    const titles = this.isOpen ? [l10n.t('Done'), l10n.t('Skip'), l10n.t('Park')] : [l10n.t('Resume')];
    if (inState(queue, 'waiting').length > 0) titles.push(l10n.t('Show all'));
    offer(
      turn,
      titles.map((title) => [title, title]),
    );
  }

  /** The steps and their states, for "where are we?". */
  list(): string | undefined {
    const { format } = this.turn.host;
    const states = {
      waiting: l10n.t('waiting'),
      open: l10n.t('open'),
      deferred: l10n.t('deferred'),
      done: l10n.t('done'),
      skipped: l10n.t('skipped'),
      parked: l10n.t('parked'),
    };
    return titledList(
      format,
      l10n.t('Steps'),
      this.queue.map(({ title, state }) => `${format.text(title)} (${states[state]})`),
    );
  }

  /** What the model must know, since the chat's history lacks the steps that were held back. */
  linesForModel(): string[] {
    if (!this.hasSteps) return [];
    const steps = this.queue.map(({ title, state }) => `${shorten(title, 160)} (${state})`).join('; ');
    const rule = this.isDeferred
      ? 'The user has left them for now; do not lead back to them.'
      : 'Do not list them again.';
    return [`Your earlier steps are shown to the user in turn: ${steps}. Only those marked done are done. ${rule}`];
  }

  private async advance(cue: 'done' | 'skip' | 'park', atOnce: number): Promise<void> {
    const open = inState(this.queue, 'open');
    if (cue === 'done') await this.confirm();
    else {
      if (cue === 'park') for (const step of open) await this.note('park', step);
      await this.countLeftOut(open);
      this.keep(leaveStep(this.queue, cue === 'skip' ? 'skipped' : 'parked'));
    }
    this.show(atOnce);
  }

  private async countLeftOut(open: readonly QueuedStep[]): Promise<void> {
    const thirdLeftOut = open.some((step) => step === this.queue[2]);
    await countSteps(this.turn.user, this.place.session, { thirdLeftOut });
  }

  private async note(kind: 'park' | 'done', { title }: Step): Promise<void> {
    const { host, context, stream } = this.turn;
    if (!context) return;
    const operation = operationNamed('note');
    try {
      const { input, result } = await host.perform(
        operation,
        { kind, text: shorten(title, 300), session: this.place.session },
        context,
      );
      stream.markdown(`> ${operation.render(result, host.format, input)}\n\n`);
    } catch (error) {
      // The user may have removed the parked item since.
      if (explain(error).code !== 'no-task') throw error;
    }
  }

  private keep(queue: Queue): void {
    this.queue = queue;
    saveQueue(this.place, queue);
  }
}
