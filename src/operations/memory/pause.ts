import { isPausedAt } from '../../core/record/barrier';
import { changeBarrier, readBarrier } from '../../io/record/barrier';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { adoptTranscripts, catchUp } from '../record/catch-up';

export interface Paused {
  readonly paused: boolean;
  /** When the pause began; null if there was none. */
  readonly since: string | null;
}

/** Stops capture and delivery in this project, in all its worktrees. */
export async function pause(context: Context): Promise<Paused> {
  const project = await projectOf(context);
  // A row without a time cannot be told from the pause's own later.
  catchUp(project);
  const from = context.now().toISOString();
  await changeBarrier(project, (barrier) => (isPausedAt(barrier) ? {} : { pauses: [...barrier.pauses, { from }] }));
  return { paused: true, since: readBarrier(project).pauses.at(-1)?.from ?? from };
}

export async function unpause(context: Context): Promise<Paused> {
  const project = await projectOf(context);
  const since = readBarrier(project).pauses.find(({ until }) => !until)?.from;
  if (since === undefined) return { paused: false, since: null };
  // Rows with a time are barred whenever they are read. Cursor's have none, so they are passed over while the pause lasts.
  catchUp(project);
  await adoptTranscripts(project, { only: ({ by, modified }) => by === 'cursor' && modified.toISOString() >= since });
  const until = context.now().toISOString();
  await changeBarrier(project, ({ pauses }) => ({ pauses: pauses.map((each) => ({ until, ...each })) }));
  return { paused: false, since };
}
