import type { Task, TaskList } from '../../core/document/tasks';
import { tasksWithQueued } from '../../core/handshake/changes';
import { type Health, judgeHealth } from '../../core/handshake/health';
import { readJournal } from '../../io/journal';
import { crewFiles, memberFile, type Project, tryLoadDocument } from '../../io/project';
import { dueChanges } from '../../io/writer';
import type { Context } from '../operation';
import { upkeepStatuses } from '../upkeep/cycle';
import { crewStatus, type FileStatus, watchedStatuses } from './freshness';
import { findSession, projectOf } from './session';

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
  /** Changes that wait in the journal. */
  readonly queued: number;
}

/** Where things stand. Changes no file of the user's. */
export async function status(input: { session?: string; as?: string }, context: Context): Promise<Status> {
  return statusOf(await projectOf(context), input);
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
  const files = [...crew, ...(await upkeepStatuses(project)), ...watchedStatuses(project)];
  const { score, losses } = judgeHealth(files);
  return {
    ...{ now: project.environment.now().toISOString(), root: project.root, file },
    tasks: { active: of('inflight', 'blocked', 'next'), deferred: of('parked'), done: of('done') },
    ...{ files, health: score, losses, queued: state.pending.length },
  };
}
