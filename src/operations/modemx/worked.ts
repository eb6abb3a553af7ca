import type { Worked } from '../../core/modemx/identity';
import { flatten, shorten } from '../../core/text/words';
import { listCaptures } from '../../io/captures';
import { workOf } from '../../io/handovers';
import type { Location } from '../../io/location';

const REQUEST_LENGTH = 200;

/** Who worked last in any worktree, by the captured sessions. One that has only started has not worked. */
export function lastWorked(location: Location): Worked | undefined {
  const captures = listCaptures(location);
  const [latest] = captures
    .flatMap((capture) => {
      const times = [...Object.values(capture.branches ?? {}), ...(capture.held ?? []).flatMap(({ at }) => at ?? [])];
      return times.map((at) => ({ capture, at }));
    })
    .sort((a, b) => b.at.localeCompare(a.at));
  if (!latest) return undefined;
  const { by, session, held = [] } = latest.capture;
  const request =
    held.findLast((act) => act.kind === 'said')?.text ??
    workOf(location, session, { captures, works: new Map() })?.turns.at(-1)?.request;
  return { by, at: latest.at, request: request ? shorten(flatten(request), REQUEST_LENGTH) : undefined };
}
