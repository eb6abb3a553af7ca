import { HandshakeError } from '../../core/errors';
import type { Place } from '../../core/journal/records';
import type { JournalState, Session } from '../../core/journal/state';
import { uniqueName } from '../../io/files';
import { openProject, type Project } from '../../io/project';
import { currentBranch, defaultBranch } from '../../io/repository';
import type { Recorded } from '../../io/writer';
import type { Context } from '../operation';

/** The project for a call. A fault in its config is said, and the call goes on with the defaults. */
export async function projectOf(context: Context, preview = false): Promise<Project> {
  const project = await openProject(context.cwd, context, preview);
  if (project.configError) context.warn(project.configError.message);
  return project;
}

/** The open session that a call means: the one it names, or else the latest. */
export function findSession(state: JournalState, id: string | undefined): Session | undefined {
  return id === undefined ? state.sessions.at(-1) : state.sessions.find((session) => session.id === id);
}

export function checkSessionId(id: string | undefined): void {
  if (id === undefined || /^[^\p{Cc}]{1,200}$/u.test(id)) return;
  throw new HandshakeError('usage', {
    problem: 'The session id is empty, too long or not one line.',
    remedy: 'Use 1 to 200 characters.',
  });
}

export function newSessionId(): string {
  return `s-${uniqueName().slice(-8)}`;
}

export function placeOf(project: Project, file: string): Place {
  return {
    at: project.environment.now().toISOString(),
    file,
    branch: project.repository && currentBranch(project.repository),
  };
}

/** Whether the date, metrics and summaries go into the file. On a side branch they would conflict in every merge. */
export function keepsHistoryInFile({ config, repository }: Project, branch: string | undefined): boolean {
  if (config.history && config.history !== 'auto') return config.history === 'file';
  return !repository || (branch !== undefined && branch === (defaultBranch(repository) ?? branch));
}

/** Says why something waits in the journal. */
export function warnIfQueued({ obstacle }: Recorded, context: Context, what: string): void {
  if (obstacle)
    context.warn(`${obstacle.problem}\n${obstacle.remedy} ${what} is queued, and reaches the file after that.`);
}
