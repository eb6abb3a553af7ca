import { isRecord } from '../data';
import { toCodeSpan } from '../text/inline';
import { flatten, shorten } from '../text/words';
import { linesOf } from './blocks';
import type { Step } from './steps';

/** In characters: a step that holds a whole file does not go into the handshake. */
const LONGEST_ITEM = 600;

export interface QueuedStep extends Step {
  /** `open` is before the user; `deferred` was, when the user changed the subject. */
  readonly state: 'waiting' | 'open' | 'deferred' | 'done' | 'skipped' | 'parked';
  /** It has an item in the parking lot, which is ticked when the step is done after all. */
  readonly noted?: boolean;
  /** That item's text. Where it is absent, the item is the title. */
  readonly item?: string;
}

export type Queue = readonly QueuedStep[];
type State = QueuedStep['state'];

const STATES: readonly unknown[] = ['waiting', 'open', 'deferred', 'done', 'skipped', 'parked'] satisfies State[];

export function inState(queue: Queue, ...states: State[]): QueuedStep[] {
  return queue.filter(({ state }) => states.includes(state));
}

export function remaining(queue: Queue): QueuedStep[] {
  return inState(queue, 'open', 'deferred', 'waiting');
}

/** The steps that "resume" can still lead to. */
export function unfinished(queue: Queue): QueuedStep[] {
  return inState(queue, 'open', 'deferred', 'waiting', 'parked');
}

/** Goes back to the steps that were left for another subject, or else to those that were parked. */
export function resume(queue: Queue, atOnce: number): Queue {
  if (inState(queue, 'deferred').length > 0) return deal(queue, atOnce);
  return deal(
    queue.map((step) => (step.state === 'parked' ? { ...step, state: 'waiting' } : step)),
    atOnce,
  );
}

/** A step as one line of the parking lot: its title, its commands and its warning. */
export function itemOf({ title, text, warning }: Step): string {
  const blocks = [...linesOf(text)].filter(({ line, code }) => code && !/^\s*(?:$|```|~~~)/.test(line));
  const prose = [...linesOf(text)].map(({ line, code }) => (code ? '' : line)).join('\n');
  const spans = (prose.match(/`[^`\n]+`/g) ?? []).filter((span) => !title.includes(span));
  const lines = blocks
    .map(({ line }) => line)
    .join('\n')
    .replace(/\s*\\\n\s*/g, ' ')
    .split('\n')
    .filter(Boolean);
  const commands = [...new Set(spans), ...lines.map(toCodeSpan)].join(', ');
  const lead = shorten(title, 300);
  // Half a command is worse than none.
  const detail = commands.length > LONGEST_ITEM ? 'too long for this list; say "resume" to @handshake' : commands;
  const item = detail === '' ? lead : `${lead.replace(/[.:]$/, '')}: ${detail}`;
  return warning ? `${item} (${shorten(flatten(warning), 300)})` : item;
}

/** Puts the next steps before the user, and takes back any that a slower pace no longer allows. */
export function deal(queue: Queue, atOnce: number): Queue {
  const left = remaining(queue);
  return queue.map((step) =>
    left.includes(step) ? { ...step, state: left.indexOf(step) < atOnce ? 'open' : 'waiting' } : step,
  );
}

export function leaveStep(queue: Queue, state: 'done' | 'skipped' | 'parked' | 'deferred'): Queue {
  return queue.map((step) => (step.state === 'open' ? { ...step, state } : step));
}

/** New steps, such as the fix for one that failed, go before those that are left. One given again is not doubled. */
export function enqueue(queue: Queue, steps: readonly Step[], shown: number): Queue {
  const left = remaining(queue);
  const kept = left.filter(({ title }) => !steps.some((step) => step.title === title));
  const past = left.length > 0 ? queue.filter((step) => !left.includes(step)) : [];
  return deal([...past, ...steps.map((step) => ({ ...step, state: 'waiting' as const })), ...kept], shown);
}

/** The steps of a stored queue; those that are malformed are dropped. */
export function readQueue(stored: unknown): Queue {
  const steps: unknown[] = isRecord(stored) && Array.isArray(stored.steps) ? stored.steps : [];
  return steps.filter(
    (step): step is QueuedStep =>
      isRecord(step) && typeof step.title === 'string' && typeof step.text === 'string' && STATES.includes(step.state),
  );
}
