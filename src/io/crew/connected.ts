import { basename, join } from 'node:path';
import { type Agent, AGENTS, HOOK_FILES, LAUNCHER_MARK, USER_HOOK_FILES } from '../../core/assistants/names';
import type { Environment } from '../environment';
import { isFolder, peekProjectFile } from '../files';
import type { Location } from '../location';
import { hasPlugin } from '../plugins';
import { findRepository } from '../repository';
import { peekUserFile } from '../user-settings';
import { rootsInWorktrees, sharedRoot } from './worktrees';

/** The assistants whose hooks run Handshake in any worktree of a project. */
export function connectedAssistants({ root, environment }: Location & { readonly environment: Environment }): Agent[] {
  const roots = rootsInWorktrees(root);
  const forUser = connectedForUser(environment);
  return AGENTS.filter(
    (agent) =>
      forUser.includes(agent) ||
      hasPlugin(environment, agent) ||
      roots.some((folder) => LAUNCHER_MARK.test(peekProjectFile(folder, HOOK_FILES[agent]) ?? '')),
  );
}

/** The assistants whose hooks run Handshake in every project of this user. */
export function connectedForUser({ variables }: Pick<Environment, 'variables'>): Agent[] {
  return AGENTS.filter((agent) => LAUNCHER_MARK.test(peekUserFile(USER_HOOK_FILES[agent], variables)));
}

/** Where an assistant finds a project's hooks. */
export function hookRoots(root: string, agent: Agent): string[] {
  // Except on Windows, Claude Code reads the main worktree's too.
  if (agent === 'claude' && process.platform !== 'win32') return [...new Set([root, sharedRoot(root)])];
  const main = onlyHookRoot(root, agent);
  if (main === undefined) return [root];
  return isFolder(join(root, '.codex')) ? [main] : [];
}

/** In a linked worktree that has a `.codex` folder, Codex reads the main worktree's hooks and never that folder's. */
export function onlyHookRoot(root: string, agent: Agent): string | undefined {
  const repository = agent === 'codex' ? findRepository(root) : undefined;
  const isLinked = repository && repository.gitDir !== repository.commonDir;
  return isLinked && basename(repository.commonDir) === '.git' ? sharedRoot(root) : undefined;
}
