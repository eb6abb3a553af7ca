import { l10n } from 'vscode';
import { explain } from '../../core/errors';
import type { Cue } from '../../core/profile/languages/language';
import {
  deal,
  enqueue,
  inState,
  itemOf,
  leaveStep,
  type Queue,
  type QueuedStep,
  remaining,
  resume,
  unfinished,
} from '../../core/profile/queue';
import type { Step } from '../../core/profile/steps';
import { changesSubject, topicOf } from '../../core/profile/topic';
import { scrub } from '../../core/record/barrier';
import { shorten } from '../../core/text/words';
import { adoptQueue, holdsQueue, loadQueue, type QueuePlace, queuesInEditor, saveQueue } from '../../io/profile-steps';
import { paragraphs, titledList } from '../../operations/format';
import { countSteps } from '../../operations/profile/style';
import { operationNamed } from '../../operations/registry';
import type { Noted } from '../../operations/session/note';
import type { Turn } from '../turn/turn';
import { type Button, offer } from '../turn/buttons';

/** After a change of subject, this many replies still show the way back to the steps. */
const REMINDERS = 3;
const TOPIC_MARKS = 200;

/**
 * One chat's way through the steps that were held back. The chat's memory says where the walk stands, so that Retry
 * goes back with it; the copy on disk is for another chat that takes over.
 */
export class Walk {
  private queue: Queue;
  private readonly place: QueuePlace;

  constructor(
    private readonly turn: Turn,
    session: string,
  ) {
    const { host, memory, project, forgotten } = turn;
    this.place = { owner: project ?? queuesInEditor(host.extension.globalStorageUri.fsPath, ''), session };
    this.queue = memory.steps = holdsQueue(this.place) ? scrub(memory.steps ?? loadQueue(this.place), forgotten) : [];
  }

  get isOpen(): boolean {
    return inState(this.queue, 'open').length > 0;
  }

  get hasSteps(): boolean {
    return remaining(this.queue).length > 0;
  }

  get canResume(): boolean {
    return unfinished(this.queue).length > 0;
  }

  private get isDeferred(): boolean {
    return inState(this.queue, 'deferred').length > 0;
  }

  /** Takes over the steps that another chat of this project left. */
  adopt(): void {
    this.queue = this.turn.memory.steps = adoptQueue(this.place, this.turn.user.now());
  }

  /** Acts on Done, Skip, Park, Resume or Show all. False for any other message. */
  async obey(cue: Cue | 'phrase' | undefined, atOnce: number): Promise<boolean> {
    if (cue === 'resume' && this.canResume) {
      this.keep(resume(this.queue, atOnce));
      this.show(atOnce);
    } else if (!this.hasSteps) return false;
    else if (cue === 'show-all') this.show(Infinity);
    // After a change of subject, "continue" is about the new one.
    else if (this.isDeferred) return false;
    else if (cue === 'done' || cue === 'skip' || cue === 'park') await this.advance(cue, atOnce);
    else return false;
    return true;
  }

  /** Puts the next steps before the user, after what the reply said of them elsewhere. */
  show(atOnce: number): void {
    this.keep(deal(this.queue, atOnce));
    const open = inState(this.queue, 'open');
    const warnings = new Set(open.map(({ warning }) => warning?.replace(/^/gm, '> ')));
    this.turn.stream.markdown(
      paragraphs(...warnings, ...open.map(({ text }) => text)) || l10n.t('That was the last step.'),
    );
    this.offerChoices();
  }

  /** Sets the open step aside when a message is about something else. The handshake is not written. */
  async deferIfLeft(message: string): Promise<void> {
    const { memory } = this.turn;
    const topic = [...this.queue.flatMap(({ text }) => topicOf(text)), ...(memory.topic ?? [])];
    if (!this.isOpen || !changesSubject(message, topic)) return;
    await this.countLeftOut(inState(this.queue, 'open'));
    this.keep(leaveStep(this.queue, 'deferred'));
    memory.away = 0;
  }

  /** Takes the steps of a new reply, of which the first were shown. */
  async add(steps: readonly Step[], shown: number): Promise<void> {
    if (this.isDeferred) {
      await this.park(remaining(this.queue));
      this.keep([]);
    }
    if (!this.hasSteps) this.turn.memory.topic = undefined;
    this.keep(enqueue(this.queue, steps, shown));
    await countSteps(this.turn.user, this.place.session, { given: steps.length });
  }

  /** Ends a reply of the model's with the buttons. While a step is open, what was said belongs to its subject. */
  follow(exchange: string): void {
    const { memory } = this.turn;
    if (this.isOpen) memory.topic = [...new Set([...(memory.topic ?? []), ...topicOf(exchange)])].slice(0, TOPIC_MARKS);
    if (this.isDeferred) memory.away = (memory.away ?? 0) + 1;
    if (this.hasSteps && (!this.isDeferred || (memory.away ?? 0) <= REMINDERS)) this.offerChoices();
  }

  /** At a session's close, the steps that are left go to the parking lot. They stay whole for a later "resume". */
  async parkRest(): Promise<void> {
    await this.park(remaining(this.queue));
    this.keep(leaveStep(this.queue, 'deferred'));
  }

  /** Says where the walk stands, with the buttons for it. A reload disables buttons, so it says that words do too. */
  offerChoices(): void {
    const { queue, turn } = this;
    const numberOf = (step: QueuedStep) => queue.indexOf(step) + 1;
    const [first, ...others] = inState(queue, 'open').map(numberOf);
    const [next] = remaining(queue);
    const parked = inState(queue, 'parked');
    if (!next && parked.length === 0) return;

    const where =
      first === undefined
        ? next && l10n.t('Step {0} of {1} waits: {2}', numberOf(next), queue.length, this.titleOf(next))
        : others.length === 0
          ? l10n.t('Step {0} of {1}', first, queue.length)
          : l10n.t('Steps {0} to {1} of {2}', first, others.at(-1) ?? first, queue.length);
    const sentences = [
      where && `${where}.`,
      ...parked.map((step) => l10n.t('Step {0} is parked.', numberOf(step))),
      l10n.t('Click a button, or type its word.'),
    ];
    turn.stream.markdown(`\n\n> ${sentences.filter(Boolean).join(' ')}\n\n`);

    const button = (title: string, lasting = false): Button => ({ title, words: title, lasting });
    offer(turn, [
      ...(this.isOpen ? [button(l10n.t('Done')), button(l10n.t('Skip')), button(l10n.t('Park'))] : []),
      ...(!this.isOpen || parked.length > 0 ? [button(l10n.t('Resume'), true)] : []),
      ...(this.isOpen && inState(queue, 'waiting').length > 0 ? [button(l10n.t('Show all'))] : []),
    ]);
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
    const steps = this.canResume ? this.queue : [];
    return titledList(
      format,
      l10n.t('Steps'),
      steps.map(({ title, state }) => `${format.text(title)} (${states[state]})`),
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

  private titleOf({ title }: Step): string {
    return this.turn.host.format.text(shorten(title, 120).replace(/\.$/, ''));
  }

  private async advance(cue: 'done' | 'skip' | 'park', atOnce: number): Promise<void> {
    if (cue === 'done') await this.confirm();
    else {
      await this.countLeftOut(inState(this.queue, 'open'));
      if (cue === 'park') await this.park(inState(this.queue, 'open'));
      this.keep(leaveStep(this.queue, cue === 'skip' ? 'skipped' : 'parked'));
    }
    this.show(atOnce);
  }

  private async confirm(): Promise<void> {
    const open = inState(this.queue, 'open');
    this.keep(leaveStep(this.queue, 'done'));
    for (const { noted, item, title } of open) if (noted) await this.note('done', item ?? shorten(title, 300));
    await countSteps(this.turn.user, this.place.session, { done: open.length });
  }

  private async countLeftOut(open: readonly QueuedStep[]): Promise<void> {
    const thirdLeftOut = open.some((step) => step === this.queue[2]);
    await countSteps(this.turn.user, this.place.session, { thirdLeftOut });
  }

  private async park(steps: readonly QueuedStep[]): Promise<void> {
    for (const step of steps.filter(({ noted }) => !noted)) {
      const item = await this.note('park', itemOf(step));
      if (item) this.keep(this.queue.map((other) => (other === step ? { ...step, noted: true, item } : other)));
    }
  }

  /** Gives the text as it was recorded. */
  private async note(kind: 'park' | 'done', text: string): Promise<string | undefined> {
    const { host, context, stream } = this.turn;
    if (!context) return undefined;
    const operation = operationNamed('note');
    try {
      const { input, result } = await host.perform(operation, { kind, text, session: this.place.session }, context);
      stream.markdown(`> ${operation.render(result, host.format, input)}\n\n`);
      return (result as Noted).text;
    } catch (error) {
      // The user may have removed the parked item since.
      if (explain(error).code !== 'no-task') throw error;
      return undefined;
    }
  }

  private keep(queue: Queue): void {
    this.queue = this.turn.memory.steps = queue;
    saveQueue(this.place, queue, this.turn.user.now());
  }
}
