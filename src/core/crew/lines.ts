import { toCodeSpan, toInline, toQuoted } from '../text/inline';
import { ago, listSome, shorten } from '../text/words';
import type { Conflict, Overlap } from './collisions';
import type { Presence } from './presence';

// These lines reach a model, so they state facts and give no orders.

/** Another live session, as seen from `worktree`. */
export function sessionLine(other: Presence, worktree: string, now: Date): string {
  const files = [...new Set(other.changes.map(({ path }) => path))];
  const where = `${placeOf(other, other.worktree, worktree)} (last heard ${since(other.lastActive, now)}).`;
  // A killed session cannot say so, and the next one in its folder is often its successor, which sees its thread and files.
  const sentences =
    other.worktree === worktree
      ? [`has a session open ${where}`, goalOf(other, 50)]
      : [`is at work ${where}`, goalOf(other), files.length > 0 && `Files: ${listSome(files.map(toCodeSpan), 4)}.`];
  return [toInline(other.assistant), ...sentences].filter(Boolean).join(' ');
}

/** A line for each other session, with all the files that it has in common with this one. */
export function overlapLines(overlaps: readonly Overlap[], now: Date): string[] {
  const firsts = overlaps.filter(({ other }, index) => overlaps.findIndex((each) => each.other === other) === index);
  return firsts.map(({ own, theirs, other }) => {
    const paths = new Set(overlaps.filter((each) => each.other === other).map((each) => each.own.path));
    const risk =
      own.worktree === theirs.worktree
        ? 'Both sessions write to the same copy, so an earlier reading of it may be out of date.'
        : 'The two versions may conflict when they are merged.';
    return [
      `Another session (${toInline(other.assistant)}, ${placeOf(other, theirs.worktree, own.worktree)})`,
      `${theirs.planned ? 'is changing' : 'has changed'} ${listSome([...paths].map(toCodeSpan), 5)} too (${since(theirs.at, now)}).`,
      goalOf(other),
      risk,
    ]
      .filter(Boolean)
      .join(' ');
  });
}

export function conflictLine({ path, branch, subject, at }: Conflict, now: Date): string {
  const last = `last commit ${since(at, now)}: ${toQuoted(shorten(subject, 80))}`;
  return `${toCodeSpan(path)} now conflicts with the unmerged branch ${toCodeSpan(branch)} (${last}).`;
}

/** Why a git command is stopped. */
export function lossReason(command: string, losses: readonly { other: Presence; paths: readonly string[] }[]): string {
  const owners = losses.map(({ other, paths }) =>
    [`${toInline(other.assistant)} has changed ${listSome(paths.map(toCodeSpan), 5)}.`, goalOf(other)]
      .filter(Boolean)
      .join(' '),
  );
  return [
    `${toCodeSpan(shorten(command, 80))} would discard or hide uncommitted work of another live session in that folder.`,
    ...owners,
    'The same command passes when it names only other files.',
  ].join(' ');
}

function placeOf({ branch, worktree: home }: Presence, worktree: string, here: string): string {
  const folder =
    worktree === here ? 'in this folder' : `in worktree ${toCodeSpan(worktree.split(/[\\/]/).at(-1) ?? '')}`;
  return branch === undefined || worktree !== home ? folder : `on ${toCodeSpan(branch)} ${folder}`;
}

function goalOf({ goal }: Presence, length = 140): string | undefined {
  return goal && `Its goal: ${toQuoted(shorten(goal, length))}`;
}

function since(at: string, now: Date): string {
  return ago(now.getTime() - Date.parse(at));
}
