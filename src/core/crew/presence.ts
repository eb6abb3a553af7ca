import { IDLE_AFTER } from '../journal/state';
import type { Change } from '../record/entries';
import type { Head } from '../record/head';

/** What the other sessions of a repository can know of one. It is a view of its record. */
export interface Presence {
  readonly assistant: string;
  readonly session: string;
  /** The project's root in the worktree of its latest event. */
  readonly worktree: string;
  readonly branch?: string;
  readonly lastActive: string;
  readonly ended?: boolean;
  /** That of its thread. */
  readonly goal?: string;
  /** Newest first. */
  readonly changes: readonly Change[];
}

/** Undefined for a session that has only been opened, was read from disk, or has been taken over by another. */
export function presenceOf({
  by,
  session,
  worktree,
  branch,
  at,
  ended,
  retired,
  hooked,
  asked,
  busy,
  changes,
}: Head): Presence | undefined {
  if (!hooked || retired || (asked === undefined && !busy && changes.length === 0)) return undefined;
  return { assistant: by, session, worktree, branch: branch || undefined, lastActive: at, ended, changes };
}

export function isLive({ ended, lastActive }: Presence, now: Date): boolean {
  return !ended && Math.abs(now.getTime() - Date.parse(lastActive)) < IDLE_AFTER;
}
