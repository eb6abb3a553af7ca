import type { Place } from '../../core/journal/records';
import { privateFolder } from '../../io/private';
import { type Project } from '../../io/project';
import { currentBranch, defaultBranch } from '../../io/repository';
import type { Recorded } from '../../io/writer';
import type { Context } from '../operation';

export function placeOf(project: Project, file: string): Place {
  return {
    at: project.environment.now().toISOString(),
    file,
    branch: project.repository && currentBranch(project.repository),
  };
}

/** Whether the date, metrics and summaries go into the file. On a side branch they would conflict in every merge. */
export function keepsHistoryInFile({ root, config, repository }: Project, branch: string | undefined): boolean {
  if (config.history && config.history !== 'auto') return config.history === 'file';
  return (
    !repository ||
    privateFolder(root) !== undefined ||
    (branch !== undefined && branch === (defaultBranch(repository) ?? branch))
  );
}

/** Says why something waits in the journal. */
export function warnIfQueued({ obstacle }: Recorded, context: Context, what: string): void {
  if (obstacle)
    context.warn(`${obstacle.problem}\n${obstacle.remedy} ${what} is queued, and reaches the file after that.`);
}
