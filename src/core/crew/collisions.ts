import type { Change } from '../record/entries';
import { isLive, type Presence } from './presence';

/** One file that two sessions have changed. */
export interface Overlap {
  readonly own: Change;
  readonly theirs: Change;
  readonly other: Presence;
}

/** An unmerged branch whose version of a file does not merge with the one on disk. */
export interface Conflict {
  readonly path: string;
  readonly branch: string;
  /** Of its last commit. */
  readonly subject: string;
  readonly at: string;
}

/** A session that has left still counts for a change made after this one's, since that is news. */
export function overlapsOf(own: Presence, all: readonly Presence[], now: Date): Overlap[] {
  const byPath = new Map(own.changes.map((change) => [change.path, change]));
  return all
    .filter(({ session }) => session !== own.session)
    .flatMap((other) =>
      other.changes.flatMap((theirs) => {
        const mine = byPath.get(theirs.path);
        return mine && (isLive(other, now) || theirs.at > mine.at) ? [{ own: mine, theirs, other }] : [];
      }),
    );
}
