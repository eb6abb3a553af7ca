import type { Worked } from '../../core/modemx/identity';
import { flatten, shorten } from '../../core/text/words';
import type { Location } from '../../io/location';
import { liveLogs, logOf } from '../../io/record/log';
import { sessionIn } from '../../io/record/session';
import { recentCards } from '../../io/threads/cards';

const REQUEST_LENGTH = 200;

/** Who worked last in any worktree, by the record. A session that has only started has not worked. */
export function lastWorked(location: Location): Worked | undefined {
  const [card] = recentCards(location);
  const live = liveLogs(location).findLast(({ head }) => head.asked !== undefined && head.at >= (card?.at ?? ''));
  const log = live ?? (card && logOf(location, card.sessions.at(-1) ?? ''));
  if (!log) return undefined;
  const { head, turns } = sessionIn(log);
  const request = turns.findLast((turn) => turn.request?.text)?.request?.text;
  const at = turns.at(-1)?.acts.at(-1)?.at ?? turns.at(-1)?.at ?? head.at;
  return { by: head.by, at, request: request ? shorten(flatten(request), REQUEST_LENGTH) : undefined };
}
