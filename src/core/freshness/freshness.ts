import type { Stamp } from '../document/stamp';
import type { Update } from '../journal/records';
import { ago, count, DAY, dayOf, HOUR, MINUTE } from '../text/words';

export type AlertLevel = 'low' | 'medium' | 'high';

export interface AgeLimit {
  readonly hours: number;
  readonly level: AlertLevel;
}

export interface DateEvidence {
  readonly stamp?: Stamp;
  /** The last commit that touched the file. At the edge of a shallow clone its date is only an upper bound. */
  readonly commit?: { readonly id: string; readonly time: Date; readonly shallow: boolean };
  readonly modified: Date;
  /** The last close or refresh that counts for this branch, from the journal. */
  readonly renewal?: Update;
}

export interface Freshness {
  readonly updated: Date;
  readonly source: 'frontmatter' | 'line' | 'commit' | 'mtime' | 'local';
  /** HEAD at that time, where it is known. */
  readonly head?: string;
  /** The true date may be earlier, so the file is never called fresh. */
  readonly uncertain: boolean;
  /** Doubts about the date; each continues the file's name. */
  readonly doubts: readonly string[];
}

/** When a file was last brought up to date: by its own word, else by git, else by the file system. */
export function judgeFreshness({ stamp, commit, modified, renewal }: DateEvidence, now: Date): Freshness {
  const stated = stamp?.reading?.kind === 'date' ? stamp.reading.time : undefined;
  const doubts = stamp ? doubtsAbout(stamp, commit, now) : [];
  const believed = stated && stated.getTime() - now.getTime() < DAY ? stated : undefined;

  if (renewal) {
    const at = new Date(renewal.at);
    const isTheStamp = renewal.write && believed && Math.abs(believed.getTime() - at.getTime()) <= MINUTE;
    const stillHolds =
      !renewal.write && renewal.stamp === (stamp?.text ?? '') && at >= (believed ?? commit?.time ?? at);
    const source = isTheStamp && stamp ? stamp.source : 'local';
    if (isTheStamp || stillHolds) return { updated: at, source, head: renewal.head, uncertain: false, doubts };
  }
  if (stamp && believed) return { updated: believed, source: stamp.source, uncertain: false, doubts };
  if (!commit) return { updated: modified, source: 'mtime', uncertain: false, doubts };
  if (commit.shallow) doubts.push('has no date, and this shallow clone lacks the history to give one: it may be older');
  return { updated: commit.time, source: 'commit', head: commit.id, uncertain: commit.shallow, doubts };
}

export function isStale(freshness: Freshness, limit: AgeLimit, now: Date): boolean {
  return freshness.uncertain || now.getTime() - freshness.updated.getTime() > limit.hours * HOUR;
}

/** Git is asked for at most this many commits. */
export const MOST_COMMITS = 500;

/** "3 days ago, 4 commits since, 1 false claim". */
export function describeAge(updated: Date, now: Date, commits: number, rotted = 0): string {
  return [
    ago(now.getTime() - updated.getTime()),
    ...(commits > 0 ? [`${commits >= MOST_COMMITS ? 'at least ' : ''}${count(commits, 'commit')} since`] : []),
    ...(rotted > 0 ? [count(rotted, 'false claim')] : []),
  ].join(', ');
}

function doubtsAbout({ reading, text }: Stamp, commit: DateEvidence['commit'], now: Date): string[] {
  const advice = 'write it as YYYY-MM-DD';
  if (!reading) return [`has "${text.slice(0, 40)}" as its date, which is not a date: ${advice}`];
  if (reading.kind === 'impossible') return [`has an impossible date, "${text}": ${advice}`];
  if (reading.kind === 'ambiguous')
    return [`has an ambiguous date, "${text}" (${reading.readings.join(' or ')}): ${advice}`];
  if (reading.time.getTime() - now.getTime() >= DAY)
    return [`has an impossible date, "${text}", which is in the future`];
  const disagrees = commit && !commit.shallow && commit.time.getTime() - reading.time.getTime() > 180 * DAY;
  return disagrees
    ? [`is dated ${dayOf(reading.time)}, but git says it last changed on ${dayOf(commit.time)}: the date may be wrong`]
    : [];
}
