import { HOUR } from '../../core/text/words';
import { type Project } from '../../io/project';
import { ageLimit } from '../freshness/age';
import { briefBuilt } from '../project/generated-files';

/** Rebuilds a brief that is past its age limit. */
export async function renewBrief(project: Project): Promise<void> {
  const built = briefBuilt(project);
  const age = built ? project.environment.now().getTime() - built.getTime() : 0;
  // Without git, as in Restricted Mode, a new brief would say that nothing was committed.
  if (age <= ageLimit(project.config, 'brief').hours * HOUR || project.preview || !project.environment.trusted) return;
  await (await import('./brief')).rebuildBrief(project, false);
}
