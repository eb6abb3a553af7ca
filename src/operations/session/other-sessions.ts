import { hasActivity, type JournalState } from '../../core/journal/state';
import type { BootFacts } from '../../core/session/boot-context';

type Unfinished = BootFacts['unfinished'];

/**
 * The other sessions on a file that did something and never closed. Of one that stands in several `states`, the
 * first account counts: closing an idle session drops its details.
 */
export function unfinishedSessions(
  states: readonly JournalState[],
  own: { session: string; file: string },
): Unfinished {
  const all = states.flatMap(({ closed, sessions }) => [
    ...closed.filter(({ unfinished, reported }) => unfinished && !reported),
    ...sessions.filter(hasActivity),
  ]);
  const ids = all.map((other) => ('type' in other ? other.session : other.id));
  return all.filter(
    ({ file }, index) => file === own.file && ids[index] !== own.session && ids.indexOf(ids[index] ?? '') === index,
  );
}
