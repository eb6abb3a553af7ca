import type { Task, TaskList } from '../../core/document/tasks';
import { explain } from '../../core/errors';
import { type Health, judgeHealth } from '../../core/freshness/health';
import type { Handover } from '../../core/threads/model';
import type { ThreadState } from '../../core/threads/state';
import { openSteps } from '../../core/threads/plans';
import { tasksWithQueued } from '../../core/project/changes';
import { readJournal } from '../../io/journal';
import { crewFiles, memberFile, type Project, tryLoadDocument } from '../../io/project';
import { isPaused } from '../../io/record/barrier';
import { dueChanges } from '../../io/writer';
import { renewBrief } from '../brief/renew';
import { crewStatus, type FileStatus, watchedStatuses } from '../freshness/age';
import { workInHand } from '../threads/current';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { findSession } from '../project/session-id';

export interface TaskStatus {
  readonly text: string;
  readonly list: TaskList;
  /** Absent while the task is queued. */
  readonly line?: number;
}

export interface Status {
  readonly now: string;
  readonly root: string;
  /** The crew handshake whose tasks these are. */
  readonly file: string;
  readonly tasks: Readonly<Record<'active' | 'deferred' | 'done', readonly TaskStatus[]>>;
  readonly files: readonly FileStatus[];
  readonly health: number;
  readonly losses: Health['losses'];
  /** The work in hand here. */
  readonly work?: Pick<Handover, 'goal' | 'by' | 'at' | 'questions'> & {
    readonly thread: string;
    readonly state: ThreadState;
    readonly steps: readonly string[];
    readonly failing: readonly string[];
    /** Files have changed since each of those failed. */
    readonly isOutdated: boolean;
  };
  /** Changes that wait in the journal. */
  readonly queued: number;
  /** Nothing is captured or told. */
  readonly paused: boolean;
}

/** Where things stand. Changes no file of the user's. */
export async function status(input: { session?: string; as?: string }, context: Context): Promise<Status> {
  const project = await projectOf(context);
  const [known, inHand] = await Promise.all([statusOf(project, input), workInHand(project)]);
  if (!inHand) return known;
  const { handover, thread } = inHand;
  const { goal, by, at, questions, checks } = handover;
  const red = checks.filter(({ passed }) => passed === false);
  return {
    ...known,
    work: {
      thread: thread.id,
      state: thread.state,
      goal,
      by,
      at,
      questions,
      steps: openSteps(handover).map(({ text }) => text),
      failing: red.flatMap((run) => (run.failing.length > 0 ? run.failing : [run.command])),
      isOutdated: red.length > 0 && red.every(({ changedSince }) => changedSince),
    },
  };
}

export async function statusOf(project: Project, input: { session?: string; as?: string } = {}): Promise<Status> {
  const state = readJournal(project);
  const file =
    input.as === undefined ? (findSession(state, input.session)?.file ?? project.file) : memberFile(project, input.as);
  const document = tryLoadDocument(project, file).loaded?.document;
  const tasks = tasksWithQueued(
    document,
    dueChanges(project, state).filter((change) => change.file === file),
  );
  const describe = ({ text, list, item }: Task) => ({
    text,
    list,
    line: item && document?.lines.position(item.span.start).line,
  });
  const of = (...lists: TaskList[]) =>
    lists.flatMap((list) => tasks.filter((task) => task.list === list).map(describe));

  const crew = await Promise.all(crewFiles(project).map((path) => crewStatus(project, path, state)));
  const files = [...crew, ...(await generatedStatuses(project)), ...watchedStatuses(project)];
  const { score, losses } = judgeHealth(files);
  return {
    now: project.environment.now().toISOString(),
    root: project.root,
    file,
    tasks: { active: of('inflight', 'blocked', 'next'), deferred: of('parked'), done: of('done') },
    files,
    health: score,
    losses,
    queued: state.pending.length,
    paused: isPaused(project),
  };
}

/** Files besides the crew's and the watched ones whose age `status` reports. The brief is stale only if it cannot be rebuilt. */
async function generatedStatuses(project: Project): Promise<FileStatus[]> {
  const problems = await renewBrief(project).then(
    () => [],
    (error: unknown) => [`It could not be rebuilt. ${explain(error).problem}`],
  );
  const { briefStatus, writtenStatuses } = await import('../freshness/statuses');
  return [...briefStatus(project, problems), ...(await writtenStatuses(project))];
}
