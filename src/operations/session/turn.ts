import { join } from 'node:path';
import { admit } from '../../core/record/admit';
import { isPausedAt } from '../../core/record/barrier';
import type { Session } from '../../core/record/weave';
import { uniqueName } from '../../io/files';
import { workingTree } from '../../io/git';
import type { Project } from '../../io/project';
import { readBarrier } from '../../io/record/barrier';
import type { SessionLog } from '../../io/record/log';
import { sessionIn } from '../../io/record/session';
import { surroundingsOf } from '../../io/record/surroundings';
import { refresh, type View } from '../../io/record/views';
import { LESSONS } from '../memory/lesson-view';
import { indexSessions } from '../memory/search';
import type { Context } from '../operation';
import { isBehind, readInto } from '../record/read';
import { SAID } from '../rules/said';
import { ownership } from '../threads/credit';
import { changedAt } from '../threads/current';
import { THREADS } from '../threads/view';
import { LINES } from '../why/view';

/** Refreshed at each turn's end, so that the next event finds them ready. Threads come first, since the others name them. */
const VIEWS: readonly View[] = [THREADS, SAID, LESSONS, LINES];

/** Milliseconds. A hook has twelve seconds in all, and the next event goes on where this one stops. */
const BUDGET = { reading: 4000, view: 1000 };
const MOST_FILES = 100;
/** A file system's clock may lag the process's by a tick. */
const CLOCK_TICK = 10;

/** Completes a turn's record from the transcript and from git. With `since`, files that changed after it may be its work. */
export async function endTurn(project: Project, log: SessionLog, since: string | undefined): Promise<Session> {
  const now = project.environment.now();
  const tree = since === undefined || log.head.off ? undefined : workingTree(project);
  if (isBehind(log.head)) readInto(log, project, now, { deadline: performance.now() + BUDGET.reading });
  const session = sessionIn(log);
  const barrier = readBarrier(project);
  const dirty = ((await tree)?.changed ?? [])
    .map((path) => ({ path, time: changedAt(join(project.root, path)) }))
    .filter(
      ({ time }) => time >= Date.parse(since ?? '') - CLOCK_TICK && !isPausedAt(barrier, new Date(time).toISOString()),
    )
    .sort((a, b) => a.time - b.time)
    .slice(-MOST_FILES);
  const isOwn = dirty.length > 0 && ownership(project, session, since ?? '');
  const around = surroundingsOf(project);
  const id = uniqueName();
  const acts = dirty
    .filter(({ path }) => isOwn && isOwn(path))
    .flatMap(({ path, time }, index) =>
      admit({ kind: 'changed', files: [path], changedAt: new Date(time).toISOString() }, `${id}-${index}`, {}, around),
    );
  const { by, worktree, branch } = log.head;
  if (acts.length > 0)
    log.append({
      type: 'event',
      at: now.toISOString(),
      moment: 'turn-end',
      id,
      session: log.head.session,
      by,
      worktree,
      branch,
      acts,
    });
  for (const view of VIEWS) await refresh(project, view, { budget: BUDGET.view });
  log.save();
  return session;
}

/** Brings every view up to date, however long that takes, after the record has changed in bulk. */
export async function refreshViews(project: Project, { progress }: Pick<Context, 'progress'>): Promise<void> {
  const shown = (name: string) => ({
    onProgress: (left: number) => progress?.(left > 0 ? `Working out ${name}: ${left} sessions to go` : ''),
  });
  for (const view of VIEWS) await refresh(project, view, shown(view.name));
  await indexSessions(project, shown('the search index'));
}
