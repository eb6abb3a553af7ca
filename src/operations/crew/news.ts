import { type Overlap, overlapsOf } from '../../core/crew/collisions';
import { conflictLine, overlapLines } from '../../core/crew/lines';
import { presenceOf } from '../../core/crew/presence';
import type { Change } from '../../core/record/entries';
import { shortHash } from '../../core/text/hash';
import { readPresences } from '../../io/crew/presence';
import type { Feature } from '../feature';
import { conflictsIn, harmless, withGoals } from './steps';

const MOST = { overlaps: 10, compared: 20, conflicts: 3 };

/** Each session works out for itself what it has in common with the others, so both sides of a collision hear of it. */
export const collisions: Feature = async ({ event, client, log, location, context }) => {
  const own = presenceOf(log.head);
  if (!own?.changes.length || event.kind === 'subagent' || !(client.hears || event.kind === 'before-tool'))
    return undefined;
  const isNew = (key: string) => !log.head.told.includes(key);
  const now = context.now();
  const overlaps = overlapsOf(own, readPresences(location, log), now);
  const untold = overlaps.filter((each) => isNew(overlapKey(each)) && isNew(harmlessKey(each))).slice(0, MOST.overlaps);
  // Comparing with branches needs the edit on disk, and more time than a tool should wait.
  const compares = event.kind !== 'before-tool' && location.repository !== undefined;
  const compared = own.changes
    .filter((change) => compares && change.worktree === own.worktree && !change.planned && isNew(comparedKey(change)))
    .slice(0, MOST.compared);
  if (untold.length + compared.length === 0) return undefined;

  const [excused, conflicts] = await Promise.all([
    untold.length > 0 ? harmless(untold, context) : ([] as Overlap[]),
    compared.length > 0
      ? conflictsIn(
          { ...location, environment: context },
          compared.map(({ path }) => path),
        )
      : [],
  ]);
  const real = untold.filter((each) => !excused.includes(each));
  const others = real.length > 0 ? await withGoals([...new Set(real.map(({ other }) => other))], context) : [];
  const sessions = others.flatMap((other) => {
    const shared = real.filter((each) => each.other.session === other.session).map((each) => ({ ...each, other }));
    return overlapLines(shared, now).map((text) => ({
      text,
      keys: shared.map(overlapKey),
      reason: 'another session has changed the same file',
    }));
  });
  // A branch on which another session has the same file is that session's collision.
  const branches = conflicts
    .filter(({ branch, path }) => !overlaps.some((each) => each.other.branch === branch && each.own.path === path))
    .slice(0, MOST.conflicts)
    .map((each) => ({
      text: conflictLine(each, now),
      keys: [shortHash(`${each.branch} ${each.path}`)],
      reason: 'an edit conflicts with a branch',
    }));
  return { offers: [...sessions, ...branches], passed: [...excused.map(harmlessKey), ...compared.map(comparedKey)] };
};

function overlapKey({ other, theirs }: Overlap): string {
  return shortHash(`${other.session} ${theirs.path}`);
}

/** An overlap is harmless only until the other changes the file again. */
function harmlessKey({ other, theirs }: Overlap): string {
  return shortHash(`${other.session} ${theirs.path} ${theirs.at}`);
}

function comparedKey({ path, at }: Change): string {
  return shortHash(`${path} ${at}`);
}
