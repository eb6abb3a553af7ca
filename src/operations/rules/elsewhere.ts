import { basename } from 'node:path';
import { rootsInWorktrees } from '../../io/crew/worktrees';
import { openProject } from '../../io/project';
import { currentBranch } from '../../io/repository';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { rulesOf } from './list';

export interface GuardsElsewhere {
  /** The worktree's branch, or else its folder. */
  readonly place: string;
  /** The ids of the rules that have a guard there. */
  readonly guarded: readonly string[];
}

/** The guards of each other worktree. A shared rule travels with its branch, so they may lack one that holds here. */
export async function guardsElsewhere(context: Context): Promise<GuardsElsewhere[]> {
  const { root } = await projectOf(context);
  const others = rootsInWorktrees(root).filter((other) => other !== root);
  return Promise.all(
    others.map(async (other) => {
      const project = await openProject(other, context, true);
      return {
        place: (project.repository && currentBranch(project.repository)) ?? basename(other),
        guarded: rulesOf(project).flatMap(({ id, guard }) => (guard ? [id] : [])),
      };
    }),
  );
}
