import type { Handover } from '../../core/threads/model';
import { standingOf } from '../../core/threads/text';
import { readHandover } from '../../io/handovers';
import { readJournal } from '../../io/journal';
import { fateOf } from '../../io/merged';
import type { Project } from '../../io/project';
import { currentBranch } from '../../io/repository';
import { catchUp } from './catch-up';

/** The handover of the branch that is checked out, while its work is neither over nor old. */
export async function workInHand(project: Project): Promise<Handover | undefined> {
  const branch = project.repository && currentBranch(project.repository);
  const handover = readHandover(project, branch, await catchUp(project, readJournal(project)));
  if (!handover) return undefined;
  const isMerged =
    branch !== undefined && handover.ending === 'finished' && (await fateOf(project, branch)) === 'merged';
  return standingOf(handover, project.environment.now(), isMerged, []) === 'current' ? handover : undefined;
}
