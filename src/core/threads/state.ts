import type { Card } from './card';

export type ThreadState = 'open' | 'waiting' | 'committed' | 'merged' | 'discarded' | 'done';

/** What git shows of a thread's edits. `unknown`: it made none, or none that git can tell. */
export interface Fate {
  readonly is: 'uncommitted' | 'stashed' | 'committed' | 'merged' | 'discarded' | 'reverted' | 'unknown';
  /** Later work has replaced some of its lines. */
  readonly changedSince?: boolean;
}

/** A thread as it stands now. */
export interface Thread extends Omit<Card, 'terms'> {
  readonly state: ThreadState;
  readonly fate: Fate;
  /** Its branch under the name that it has now; undefined when it has none, or that is gone. */
  readonly branchNow: string | undefined;
}

export function stateOf({ done, ending, question, red, next }: Omit<Card, 'terms'>, { is }: Fate): ThreadState {
  if (done) return 'done';
  if (is === 'discarded' || is === 'reverted') return ending === 'finished' ? 'discarded' : 'open';
  if (is === 'merged') return 'merged';
  if (question && ending === 'finished') return 'waiting';
  if (ending !== 'finished' || is === 'uncommitted' || is === 'stashed') return 'open';
  if (is === 'committed') return 'committed';
  return (red ?? next) ? 'open' : 'done';
}

export function isOpen({ state }: Pick<Thread, 'state'>): boolean {
  return state === 'open' || state === 'waiting';
}

const FATES: Readonly<Record<Fate['is'], string | undefined>> = {
  uncommitted: 'uncommitted',
  stashed: 'in the stash',
  committed: 'committed',
  merged: 'merged',
  discarded: 'DISCARDED: they are not in the files or in any commit',
  reverted: 'DISCARDED: they were committed, and then reverted',
  unknown: undefined,
};

/** "committed, and changed since". Undefined where git cannot tell. */
export function describeFate({ is, changedSince }: Fate): string | undefined {
  return FATES[is] && FATES[is] + (changedSince ? ', and changed since' : '');
}
