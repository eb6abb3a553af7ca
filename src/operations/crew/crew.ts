import { overlapsOf } from '../../core/crew/collisions';
import { sessionLine } from '../../core/crew/lines';
import { isLive, type Presence } from '../../core/crew/presence';
import { readPresences } from '../../io/crew/presence';
import { isFolder } from '../../io/files';
import type { Location } from '../../io/location';
import type { Context } from '../operation';
import { projectOf } from '../project/open';

export interface Crew {
  readonly at: string;
  /** The latest activity first. */
  readonly sessions: readonly LiveSession[];
  readonly collisions: readonly Collision[];
}

export interface LiveSession {
  readonly assistant: string;
  readonly session: string;
  readonly branch: string | null;
  /** The project's root in its worktree. */
  readonly worktree: string;
  readonly goal: string | null;
  /** From that root, newest first. */
  readonly files: readonly string[];
  readonly lastActive: string;
}

/** A file that several live sessions have changed. */
export interface Collision {
  readonly path: string;
  /** Their ids. */
  readonly sessions: readonly string[];
}

const MOST_LINES = 8;

/** The live sessions of all worktrees. Git is started only when two of them have changed one file. */
export async function crew(_input: unknown, context: Context): Promise<Crew> {
  const now = context.now();
  const live = liveSessions(await projectOf(context), now);
  const colliding = new Map<string, Set<string>>();
  // Each pair is looked at from the side that changed the file last.
  for (const own of live) {
    for (const overlap of overlapsOf(own, live, now).filter((each) => each.own.at >= each.theirs.at)) {
      if (await (await import('./steps')).isHarmless(overlap, context)) continue;
      const sessions = colliding.get(overlap.own.path) ?? new Set();
      colliding.set(overlap.own.path, sessions.add(own.session).add(overlap.other.session));
    }
  }
  return {
    at: now.toISOString(),
    sessions: live.map(({ assistant, session, branch = null, worktree, goal = null, changes, lastActive }) => {
      const files = [...new Set(changes.map(({ path }) => path))];
      return { assistant, session, branch, worktree, goal, files, lastActive };
    }),
    collisions: [...colliding].map(([path, sessions]) => ({ path, sessions: [...sessions] })),
  };
}

/** For a boot: a line for each other live session. */
export function crewLines(location: Location, session: string, now: Date): string[] {
  const others = liveSessions(location, now).filter((other) => other.session !== session);
  const more = others.length > MOST_LINES ? [`\`handshake crew\` lists ${others.length - MOST_LINES} more.`] : [];
  return [...others.slice(0, MOST_LINES).map((other) => sessionLine(other, location.root, now)), ...more];
}

function liveSessions(location: Location, now: Date): Presence[] {
  return readPresences(location)
    .filter((presence) => isLive(presence, now) && isFolder(presence.worktree))
    .sort((a, b) => b.lastActive.localeCompare(a.lastActive));
}
