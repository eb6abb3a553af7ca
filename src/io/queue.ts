import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { quietly } from '../core/errors';
import type { Change } from '../core/journal/records';
import type { JournalState } from '../core/journal/state';
import { readSmallFile } from './files';
import { listJournals, readJournalAt } from './journal';
import type { Location } from './location';
import { currentBranch, type Repository, resolveRef } from './repository';

/** The queued changes that belong in the working tree now: this branch's, and those that have no branch any more. */
export function dueChanges({ repository }: Location, { pending }: JournalState): Change[] {
  // A crash while the spool is taken over can journal a change twice. No change is for any file but a handshake.
  const changes = [...new Map(pending.map((change) => [change.id, change])).values()].filter(({ file }) =>
    /(?:^|[/_])handshake\.md$/i.test(file),
  );
  if (!repository || changes.length === 0) return changes;
  const here = currentBranch(repository);
  return changes.filter(
    ({ branch, anyBranch }) =>
      anyBranch === true || !branch || branch === here || !resolveRef(repository, `refs/heads/${branch}`),
  );
}

/** What other worktrees queued and cannot write: its branch is checked out here, or the worktree has been removed. */
export function inheritedChanges(location: Location): Change[] {
  const { repository } = location;
  if (!repository) return [];
  return listJournals(location).flatMap((journal) => {
    const state = journal.own ? undefined : quietly(() => readJournalAt(journal.path));
    if (!state?.pending.length) return [];
    const here = currentBranch(repository);
    const isLeftBehind = ({ branch, anyBranch }: Change) => here && branch === here && !anyBranch && !state.attempt;
    const due = dueChanges(location, state);
    return isRemoved(repository, journal.worktree) ? due : due.filter(isLeftBehind);
  });
}

function isRemoved({ commonDir }: Repository, worktree: string): boolean {
  if (worktree === 'main') return false;
  const folder = join(commonDir, 'worktrees', worktree.slice('wt-'.length));
  const link = readSmallFile(join(folder, 'gitdir'))?.trim();
  return link === undefined || !existsSync(resolve(folder, link));
}
