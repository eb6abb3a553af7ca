import { type Conflict, type Overlap, overlapsOf } from '../../core/crew/collisions';
import { conflictLine, overlapLines } from '../../core/crew/lines';
import { type Change, isSameFile, type Presence } from '../../core/crew/presence';
import { shortHash } from '../../core/text/hash';
import { changePresence, readPresences } from '../../io/crew/presence';
import type { Location } from '../../io/location';
import { waitingMessages } from '../modemx/waiting';
import type { Context } from '../operation';
import { loadCrewSteps } from './load';

const MOST = { told: 1000, overlaps: 10, compared: 20, conflicts: 3 };

/** Lines for the model. */
export interface News {
  readonly collisions?: readonly string[];
  readonly messages?: readonly string[];
}

/**
 * What a session has not been told yet. Each session works this out for itself from the others' presence, so both
 * sides of a collision hear of it, and no hook writes another session's file.
 */
export async function newsFor(own: Presence, compares: boolean, location: Location, context: Context): Promise<News> {
  const now = context.now();
  const overlaps = own.changes.length === 0 ? [] : overlapsOf(own, readPresences(location), now);
  const untold = overlaps
    .filter((overlap) => !own.told.includes(overlapKey(overlap)) && !own.told.includes(harmlessKey(overlap)))
    .slice(0, MOST.overlaps);
  const edited = own.changes.filter(
    ({ worktree, planned, compared }) => worktree === own.worktree && !planned && !compared,
  );
  const compared = compares && location.repository ? edited.slice(0, MOST.compared) : [];
  const waiting = await waitingMessages({ ...location, environment: context }, own.assistant);
  const announced = waiting.length > 0 ? shortHash(waiting.join('\n')) : undefined;
  if (untold.length + compared.length === 0 && announced === own.announced) return {};

  const [harmless, found] = await Promise.all([
    Promise.all(untold.map((overlap) => loadCrewSteps(context).isHarmless(overlap, context))),
    conflictsOf(compared, overlaps, location, context),
  ]);
  // Hooks of one session run side by side, so what is new is decided under the lock.
  return changePresence(location, own, (presence) => {
    const isNew = (key: string) => !presence.told.includes(key) && presence.told.push(key) > 0;
    presence.told.push(...untold.filter((_, index) => harmless[index]).map(harmlessKey));
    const collisions = untold.filter((overlap, index) => !harmless[index] && isNew(overlapKey(overlap)));
    const conflicts = found.filter(({ branch, path }) => isNew(shortHash(`${branch} ${path}`)));
    const messages = presence.announced === announced ? [] : waiting;
    presence.announced = announced;
    presence.told = presence.told.slice(-MOST.told);
    presence.changes = presence.changes.map((change) =>
      compared.some((each) => isSameFile(each, change) && each.at === change.at)
        ? { ...change, compared: true }
        : change,
    );
    const branches = conflicts.slice(0, MOST.conflicts).map((conflict) => conflictLine(conflict, now));
    return { collisions: [...overlapLines(collisions, now), ...branches], messages };
  });
}

/** A branch on which another session has the same file is that session's collision, and is not told a second time. */
async function conflictsOf(
  changes: readonly Change[],
  overlaps: readonly Overlap[],
  location: Location,
  context: Context,
): Promise<Conflict[]> {
  if (changes.length === 0) return [];
  const paths = changes.map(({ path }) => path);
  const conflicts = await loadCrewSteps(context).findConflicts({ ...location, environment: context }, paths);
  return conflicts.filter(
    ({ branch, path }) => !overlaps.some(({ own, other }) => other.branch === branch && own.path === path),
  );
}

function overlapKey({ other, theirs }: Overlap): string {
  return shortHash(`${other.session} ${theirs.path}`);
}

/** An overlap is harmless only until the other changes the file again. */
function harmlessKey({ other, theirs }: Overlap): string {
  return shortHash(`${other.session} ${theirs.path} ${theirs.at}`);
}
