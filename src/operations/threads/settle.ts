import type { Card } from '../../core/threads/card';
import { markOf } from '../../core/threads/settled';
import type { Project } from '../../io/project';
import { logOf } from '../../io/record/log';
import { Threads } from './current';
import { readThread } from './view';

/** The latest threads here whose steps `note done` can tick, and the milliseconds for catching up. */
const LOOKED = { threads: 10, time: 2000 };

/** The steps that the plans of the latest threads here have left, the latest thread's first. */
export async function openStepsOf(project: Project): Promise<{ thread: Card; text: string }[]> {
  const threads = await Threads.of(project, { budget: LOOKED.time });
  const cards = await threads.here(threads.recent().slice(0, LOOKED.threads));
  return cards
    .filter(({ done }) => !done)
    .flatMap((thread) =>
      (readThread(threads.project, thread.id, thread.sessions).handover?.plan?.steps ?? [])
        .filter(({ state }) => state !== 'done')
        .map(({ text }) => ({ thread, text })),
    );
}

/** Ticks a step of a thread's plan, or drops a step or a question, so that it is no longer handed over. */
export function settle(
  project: Project,
  thread: Pick<Card, 'id' | 'at' | 'sessions'>,
  { ticked, dropped }: { ticked?: string; dropped?: string },
): void {
  const at = [project.environment.now().toISOString(), thread.at].sort()[1] ?? thread.at;
  const marks = { ticked: ticked && markOf(ticked), dropped: dropped && markOf(dropped) };
  logOf(project, thread.sessions.at(-1) ?? '').append({ type: 'steered', at, thread: thread.id, ...marks });
}
