import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type Change, isNewGoal, type Presence, withChanges } from '../../core/crew/presence';
import { quietly } from '../../core/errors';
import { changePresence, prunePresences } from '../../io/crew/presence';
import { rootHolding } from '../../io/crew/worktrees';
import { relativePath } from '../../io/files';
import type { Location } from '../../io/location';
import { currentBranch, currentHead } from '../../io/repository';
import type { Context } from '../operation';
import { type News, newsFor } from './news';

/** What one hook event shows of its session. Paths are real and absolute. */
export type Activity =
  | { readonly kind: 'start' | 'turn-end' | 'compaction' | 'end' }
  | { readonly kind: 'prompt'; readonly request: string }
  | { readonly kind: 'before-tool' | 'tool'; readonly files: readonly string[] };

/** A file's time comes from a coarser clock than ours. */
const CLOCK_SLACK = 20;

/**
 * Keeps a session's presence, and gives what it has not been told yet: collisions and waiting messages. Where the
 * answer to this event cannot reach the model (`isHeard` is false), that waits for the next one.
 */
export async function attend(
  { session, isHeard }: { session: string; isHeard: boolean },
  activity: Activity,
  location: Location,
  context: Context,
): Promise<News> {
  const { root: worktree, repository } = location;
  const at = context.now().toISOString();
  const seen = { worktree, branch: repository && currentBranch(repository), lastActive: at };
  const files = 'files' in activity ? activity.files : [];
  const changes = files.flatMap((file): Change[] => {
    const root = rootHolding(location, file);
    return root
      ? [{ worktree: root, path: relativePath(root, file), at, planned: activity.kind === 'before-tool' || undefined }]
      : [];
  });
  if (activity.kind === 'start') prunePresences(location, context.now());

  const fresh: Presence = { assistant: context.actor, session, ...seen, changes: [], told: [] };
  const own = await changePresence(location, fresh, (presence) => {
    // Some clients send a turn's end after the session's.
    const ended = activity.kind === 'end' || (activity.kind === 'turn-end' && presence.ended);
    const isTurnOver = activity.kind === 'turn-end' || activity.kind === 'end';
    const known = presence.changes.map(asItTurnedOut).filter(({ planned }) => !(planned && isTurnOver));
    Object.assign(presence, seen, { ended: ended || undefined, changes: withChanges(known, changes) });
    if (activity.kind === 'prompt') {
      const head = repository && currentHead(repository);
      if (isNewGoal(presence, activity.request, head))
        Object.assign(presence, { goal: activity.request, goalAt: head });
    }
    return presence;
  });
  // Comparing with branches needs the edit on disk, and more time than a tool should wait.
  return isHeard ? newsFor(own, activity.kind !== 'before-tool', location, context) : {};
}

/** No event follows a shell's write or an edit that the user refused, so the file's own time decides. */
function asItTurnedOut(change: Change): Change {
  const stats = change.planned ? quietly(() => statSync(join(change.worktree, change.path))) : undefined;
  return stats?.isFile() && stats.ctimeMs > Date.parse(change.at) - CLOCK_SLACK
    ? { ...change, planned: undefined }
    : change;
}
