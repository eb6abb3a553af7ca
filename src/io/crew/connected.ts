import { type Agent, AGENTS, HOOK_FILES, LAUNCHER_MARK } from '../../core/assistants/names';
import { peekProjectFile } from '../files';
import type { Location } from '../location';
import { rootsInWorktrees } from './worktrees';

/** The assistants whose hooks run Handshake in any worktree of a project. */
export function connectedAssistants({ root }: Location): Agent[] {
  const roots = rootsInWorktrees(root);
  return AGENTS.filter((agent) =>
    roots.some((folder) => LAUNCHER_MARK.test(peekProjectFile(folder, HOOK_FILES[agent]) ?? '')),
  );
}
