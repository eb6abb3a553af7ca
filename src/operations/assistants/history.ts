import { explain } from '../../core/errors';
import { DAY } from '../../core/text/words';
import { isOpen } from '../../core/threads/state';
import { hasHandshake, openProject, type Project } from '../../io/project';
import { listCards } from '../../io/threads/cards';
import { bestLessons, type ListedLesson } from '../memory/lessons';
import type { Context } from '../operation';
import { adoptTranscripts } from '../record/catch-up';
import { repeatedCorrections } from '../rules/said';
import { refreshViews } from '../session/turn';
import { Threads } from '../threads/current';
import { type ListedThread, listIn } from '../threads/list';

export interface History {
  /** The assistant of each transcript that was read from disk for the first time. */
  readonly read: readonly string[];
  /** Absent when the history was not read, or there is none. */
  readonly found?: FoundHistory;
}

/** What the project's record holds. */
export interface FoundHistory {
  readonly now: string;
  readonly sessions: number;
  readonly threads: number;
  /** When the first thread began. */
  readonly since: string;
  readonly open: readonly ListedThread[];
  readonly lessons: readonly ListedLesson[];
  /** What the user has said in several sessions. `review` takes these ids. */
  readonly corrections: Awaited<ReturnType<typeof repeatedCorrections>>;
}

const CURRENT = 21 * DAY;

/** Reads the project's transcripts that are on disk. A fault in that is said, and stops nothing. */
export async function readHistory(
  { noHistory, user }: { noHistory?: boolean; user?: boolean },
  context: Context,
): Promise<History> {
  const { progress, signal } = context;
  try {
    if (noHistory) return { read: [] };
    const project = await openProject(context.cwd, context);
    if (user && !hasHandshake(project)) return { read: [] };
    progress?.("Looking for this project's earlier sessions…");
    const read = await adoptTranscripts(project, {
      signal,
      onProgress: (done, all, share) =>
        progress?.(`Reading earlier sessions: ${done} of ${all} (${Math.floor(100 * share)}%)`),
    });
    if (signal?.aborted) return { read };
    await refreshViews(project, context);
    return { read, found: await foundIn(project) };
  } catch (error) {
    context.warn(`Not all earlier sessions were read; the next \`connect\` goes on. ${explain(error).message}`);
    return { read: [] };
  } finally {
    progress?.('');
  }
}

async function foundIn(project: Project): Promise<FoundHistory | undefined> {
  const threads = await Threads.of(project);
  const cards = listCards(threads.project);
  if (cards.length === 0) return undefined;
  const { now, threads: listed } = await listIn(threads);
  // Work that was left long ago is no news, unless its edits still wait.
  const isCurrent = ({ lastActive, edits }: ListedThread) =>
    edits === 'uncommitted' || Date.parse(now) - Date.parse(lastActive) < CURRENT;
  return {
    now,
    sessions: new Set(cards.flatMap(({ sessions }) => sessions)).size,
    threads: cards.length,
    since: cards.reduce((first, { began }) => (began < first ? began : first), now),
    open: listed.filter(isOpen).filter(isCurrent),
    lessons: await bestLessons(project),
    corrections: await repeatedCorrections(project),
  };
}
