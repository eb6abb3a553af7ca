import { overlapsOf } from '../../core/crew/collisions';
import { sessionLine } from '../../core/crew/lines';
import { isLive, type Presence } from '../../core/crew/presence';
import { readPresences } from '../../io/crew/presence';
import { isFolder } from '../../io/files';
import type { Project } from '../../io/project';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { withThreads } from '../threads/view';
import { goalsIn, harmless } from './steps';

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
  const live = liveSessions(await withThreads(await projectOf(context)));
  // Each pair is looked at from the side that changed the file last.
  const overlaps = live.flatMap((own) =>
    overlapsOf(own, live, now).flatMap((each) =>
      each.own.at >= each.theirs.at ? [{ ...each, session: own.session }] : [],
    ),
  );
  const excused = new Set(await harmless(overlaps, context));
  const colliding = new Map<string, Set<string>>();
  for (const { own, other, session } of overlaps.filter((each) => !excused.has(each)))
    colliding.set(own.path, (colliding.get(own.path) ?? new Set<string>()).add(session).add(other.session));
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
export function crewLines(project: Project, session: string): string[] {
  const now = project.environment.now();
  const others = liveSessions(project).filter((other) => other.session !== session);
  const more = others.length > MOST_LINES ? [`\`handshake crew\` lists ${others.length - MOST_LINES} more.`] : [];
  return [...others.slice(0, MOST_LINES).map((other) => sessionLine(other, project.root, now)), ...more];
}

function liveSessions(project: Project): Presence[] {
  const now = project.environment.now();
  const live = readPresences(project).filter((presence) => isLive(presence, now) && isFolder(presence.worktree));
  return goalsIn(project, live.reverse());
}
