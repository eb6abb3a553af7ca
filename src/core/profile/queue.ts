import { isRecord } from '../data';
import type { Step } from './steps';

export const QUEUE_FORMAT = 1;

export interface QueuedStep extends Step {
  /** `open` is before the user; `deferred` was, when the user changed the subject. */
  readonly state: 'waiting' | 'open' | 'deferred' | 'done' | 'skipped' | 'parked';
  /** It has an item in the parking lot, which is ticked when the step is done after all. */
  readonly noted?: boolean;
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

/** Puts the next steps before the user, and takes back any that a slower pace no longer allows. */
export function deal(queue: Queue, atOnce: number): Queue {
  const left = remaining(queue);
  return queue.map((step) =>
    left.includes(step) ? { ...step, state: left.indexOf(step) < atOnce ? 'open' : 'waiting' } : step,
  );
}

export function leaveStep(queue: Queue, state: 'done' | 'skipped' | 'parked' | 'deferred'): Queue {
  const noted = state === 'parked' || state === 'deferred';
  return queue.map((step) => (step.state === 'open' ? { ...step, state, ...(noted && { noted }) } : step));
}

/** New steps, such as the fix for one that failed, go before those that are left. One given again is not doubled. */
export function enqueue(queue: Queue, steps: readonly Step[], shown: number): Queue {
  const left = remaining(queue);
  const kept = left.filter(({ title }) => !steps.some((step) => step.title === title));
  const settled = left.length > 0 ? queue.filter((step) => !left.includes(step)) : [];
  return deal([...settled, ...steps.map((step) => ({ ...step, state: 'waiting' as const })), ...kept], shown);
}

/** The steps of a stored queue; those that are malformed are dropped. */
export function readQueue(stored: unknown): Queue {
  const steps: unknown[] = isRecord(stored) && Array.isArray(stored.steps) ? stored.steps : [];
  return steps.filter(
    (step): step is QueuedStep =>
      isRecord(step) && typeof step.title === 'string' && typeof step.text === 'string' && STATES.includes(step.state),
  );
}
