import { type Agent, AGENT_TITLES, HOOK_FILES, LAUNCHER_MARK } from '../../core/assistants/names';
import { type Gap, gapIn } from '../../core/assistants/settings';
import { VSCODE_MCP_FILE, WIRING } from '../../core/assistants/wiring';
import { explain } from '../../core/errors';
import { lastDelivery } from '../../io/agent-state';
import { connectedForUser, hookRoots, onlyHookRoot } from '../../io/crew/connected';
import { sharedRoot } from '../../io/crew/worktrees';
import { peekProjectFile, readProjectFile, readTextFile } from '../../io/files';
import { hasUsualLauncher, isOnPath, launcherTarget } from '../../io/launcher';
import { hasPlugin } from '../../io/plugins';
import { privateFolder } from '../../io/private';
import type { Project } from '../../io/project';
import { isTracked } from '../../io/store/tracked';
import { userPath } from '../../io/user-settings';
import { hooksSwitchedOff } from '../rules/enforcers';
import { usedAssistants, wiresOf } from './presence';

/** Whose settings hold an assistant's hooks. Claude Code and Codex read the main worktree's in the others. */
export type Source = 'project' | 'main-worktree' | 'user' | 'plugin';

export interface AgentHealth {
  readonly agent: Agent;
  readonly title: string;
  /** Its settings hold hooks that can start on this system. */
  readonly connected: boolean;
  readonly through: readonly Source[];
  /** The project has this assistant's own files. */
  readonly used: boolean;
  /** When it was last given a boot context, by a hook or a tool. */
  readonly lastBoot: string | null;
  readonly problem?: string;
  readonly remedy?: string;
}

export function agentHealth(project: Project, agent: Agent): AgentHealth {
  const through = sourcesOf(project, agent);
  const known = { agent, title: AGENT_TITLES[agent], through, used: usedAssistants(project).includes(agent) };
  try {
    const state = { ...known, connected: through.length > 0, lastBoot: lastDelivery(project, agent) ?? null };
    // Settings that cannot be read are worth knowing of before `connect` refuses them.
    if (through.length === 0) faultIn(project, agent, 'project');
    const fault = through.map((source) => faultIn(project, agent, source)).find(Boolean);
    return { ...state, ...(fault ?? advice(project, state)) };
  } catch (error) {
    const { problem, remedy } = explain(error);
    return { ...known, connected: false, lastBoot: null, problem, remedy };
  }
}

export function sourcesOf({ root, environment }: Project, agent: Agent): Source[] {
  const folder = hookRoots(root, agent).find((it) => hasHooks(it, agent));
  const own: Source[] = folder === undefined ? [] : [folder === root ? 'project' : 'main-worktree'];
  if (connectedForUser(environment).includes(agent)) own.push('user');
  return hasPlugin(environment, agent) ? [...own, 'plugin'] : own;
}

/** What is left to do when an assistant takes its hooks from the main worktree, and that has none. */
export function mainWorktreeRemedy({ root }: Project, agent: Agent): string | undefined {
  const main = onlyHookRoot(root, agent);
  if (main === undefined || hasHooks(main, agent)) return undefined;
  const connect = `handshake connect ${agent}`;
  return `${AGENT_TITLES[agent]} takes a worktree's hooks from the main one. Run \`${connect}\` in ${main} as well as here, or \`${connect} --user\`.`;
}

function hasHooks(root: string, agent: Agent): boolean {
  return LAUNCHER_MARK.test(peekProjectFile(root, HOOK_FILES[agent]) ?? '');
}

function faultIn(project: Project, agent: Agent, source: Source) {
  if (source === 'plugin') return undefined;
  const { root, environment } = project;
  const user = source === 'user';
  // Codex takes only the hooks from the main worktree.
  const folderOf = (path: string) =>
    source === 'main-worktree' && (agent !== 'codex' || path === HOOK_FILES.codex) ? sharedRoot(root) : root;
  const read = (path: string) =>
    user ? readTextFile(userPath(path, environment.variables), path) : readProjectFile(folderOf(path), path);
  // The extension stands in for VS Code's MCP entry, and `connect --private` leaves a tracked file alone.
  const mayLack = (path: string) =>
    path === VSCODE_MCP_FILE || (!user && privateFolder(root) !== undefined && isTracked(project, path));
  const gaps = wiresOf(agent, { user, hasUsualLauncher: hasUsualLauncher(environment) }).flatMap((wire) => {
    const gap = gapIn(read(wire.path)?.text ?? '', wire);
    return !gap || (gap.flaw === 'absent' && mayLack(wire.path)) ? [] : [{ ...gap, path: wire.path }];
  });
  const gap = gaps.find(({ flaw }) => flaw === 'foreign') ?? gaps[0];
  if (!gap) return undefined;
  const folder = folderOf(gap.path);
  const remedy = `Run \`handshake connect ${agent}${user ? ' --user' : ''}\`${folder === root ? '' : ` in ${folder}`}.`;
  return { connected: gap.flaw !== 'foreign', problem: `${gap.path} ${describe(gap)}.`, remedy };
}

function describe({ flaw, events = [] }: Gap): string {
  if (flaw === 'foreign') return 'was written on another system, and its commands cannot start on this one';
  if (events.length > 0) return `lacks the hooks for ${events.join(', ')}, which this release needs`;
  return flaw === 'earlier' ? 'holds the commands of an earlier release' : 'lacks some of its entries';
}

function advice(project: Project, { agent, connected, through, lastBoot }: AgentHealth) {
  const { root, environment } = project;
  const connect = `Run \`handshake connect ${agent}${through[0] === 'user' ? ' --user' : ''}\``;
  if (!connected) {
    const inMain = mainWorktreeRemedy(project, agent);
    if (inMain)
      return { problem: hasHooks(root, agent) ? `${HOOK_FILES[agent]} is not read here.` : undefined, remedy: inMain };
    const isMainConnected = hasHooks(sharedRoot(root), agent);
    return {
      remedy: isMainConnected
        ? `This worktree lacks its hooks. ${connect}, with --user for all worktrees.`
        : `${connect}.`,
    };
  }
  const off = hooksSwitchedOff(project, agent);
  if (off)
    return { problem: `Its hooks are switched off by ${off.key} in ${off.file}.`, remedy: 'Change that setting.' };
  if (through[0] !== 'plugin' && !launcherTarget(environment.home) && !isOnPath(environment))
    return { remedy: `${connect}.` };
  return { remedy: lastBoot ? undefined : `Start a new session of it here. ${WIRING[agent].approval ?? ''}`.trim() };
}
