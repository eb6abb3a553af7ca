import { AGENTS, type Connectable, CONNECTABLE_TITLES, HOOK_FILES, LAUNCHER_MARK } from '../../core/assistants/names';
import { addWire, gapIn, removeWire } from '../../core/assistants/settings';
import { VSCODE_MCP_FILE, WIRING } from '../../core/assistants/wiring';
import { HandshakeError } from '../../core/errors';
import { connectedForUser } from '../../io/crew/connected';
import { rootsInWorktrees } from '../../io/crew/worktrees';
import { peekProjectFile } from '../../io/files';
import { installLauncher, isUsualHome } from '../../io/launcher';
import { privateFolder, privatePath } from '../../io/private';
import type { Project } from '../../io/project';
import { isTracked } from '../../io/store/tracked';
import type { Context } from '../operation';
import { applyPlan, draftChanges, type FileChange, firstReceipt, type Plan } from './drafts';
import { keepOutOfGit, stopKeepingOutOfGit } from './exclude';
import { mainWorktreeRemedy, type Source, sourcesOf } from './health';
import { connectableNamed, usedAssistants, wiredAssistants, wiresOf } from './presence';
import { startPrivately } from './private';
import { projectSite, type Site, userSite } from './site';

export interface ConnectInput {
  readonly agents?: readonly string[];
  /** The user's own settings, and not the project's. */
  readonly user?: boolean;
  /** Add no file that git would show, and change none that it tracks. */
  readonly private?: boolean;
  readonly extension?: boolean;
}

export interface Connected {
  readonly root: string;
  readonly user?: boolean;
  readonly agents: readonly {
    readonly agent: Connectable;
    readonly title: string;
    readonly files: readonly FileChange[];
    readonly approval?: string;
    /** After a disconnect: the user's own settings still connect it. */
    readonly staysForUser?: true;
    /** After a disconnect: the main worktree's settings still connect it. */
    readonly staysForWorktrees?: true;
    /** After a connect: what the user must still do before any hook runs. */
    readonly remedy?: string;
    /** After a private connect: files that git tracks, and that were therefore left as they are. */
    readonly skipped?: readonly string[];
  }[];
  /** Where the private handshake is. */
  readonly privateFile?: string;
  readonly launcher?: string;
}

/** Adds the hooks and the MCP entry for the named assistants, or for those that the project uses, or updates them. */
export async function connect(input: ConnectInput, context: Context): Promise<Connected> {
  const { user } = input;
  const site = user ? userSite(context) : await projectSite(context);
  const { project } = site;
  const agents = named(input) ?? usedOrRefuse(site);
  const here = input.private ? await repositoryProject(context) : project;
  const isPrivate = project !== undefined && (input.private === true || privateFolder(project.root) !== undefined);
  const wanted = (agent: Connectable) =>
    wiresOf(agent, { user, hasUsualLauncher: isUsualHome(context) }).filter(
      ({ path }) => !input.extension || path !== VSCODE_MCP_FILE,
    );
  const skipped = (agent: Connectable) =>
    isPrivate ? [...new Set(wanted(agent).map(({ path }) => path))].filter((path) => isTracked(project, path)) : [];
  const wires = (agent: Connectable) => wanted(agent).filter(({ path }) => !skipped(agent).includes(path));
  const plan = () =>
    draftChanges(site, agents, wires, (draft, wire) => {
      const isFirst = !LAUNCHER_MARK.test(draft.text);
      const receipt = isFirst ? firstReceipt(site, draft) : (draft.receipt ?? {});
      const text = addWire(draft.text, wire, receipt);
      if (text === draft.text) return text;
      if (isFirst || draft.receipt) draft.receipt = receipt;
      if (gapIn(draft.text, wire)?.flaw !== 'absent') draft.upgraded = true;
      return text;
    });
  plan();
  const launcher = installLauncher(context);
  const changed = await applyPlan(site, plan);
  if (input.private && here) await startPrivately(here);
  const created = changed.flatMap(({ files }) => files.filter(({ change }) => change === 'created'));
  const hidden = [
    ...(agents.includes('claude') ? [HOOK_FILES.claude] : []),
    ...(isPrivate ? created.map(({ path }) => path) : []),
  ];
  for (const path of hidden) if (project) await keepOutOfGit(project, path);
  // Another checkout is not written to: a new file there would block the merge that brings the same file.
  const remedy = (agent: Connectable) => {
    if (agent === 'other')
      return wires(agent).length === 0 ? 'Git tracks AGENTS.md, so it is left as it is.' : undefined;
    if (!project || sourcesOf(project, agent).length > 0) return undefined;
    return skipped(agent).includes(HOOK_FILES[agent])
      ? `Git tracks ${HOOK_FILES[agent]}. Run \`handshake connect ${agent} --user\`, or install the plugin.`
      : mainWorktreeRemedy(project, agent);
  };
  return {
    root: site.root,
    user,
    agents: changed.map((entry) => ({
      ...entry,
      approval: WIRING[entry.agent].approval,
      remedy: remedy(entry.agent),
      skipped: isPrivate ? skipped(entry.agent) : undefined,
    })),
    privateFile: here && privatePath(here.root, here.file),
    launcher,
  };
}

/** Takes out what `connect` added, for the named assistants or for all. */
export async function disconnect(input: ConnectInput, context: Context): Promise<Connected> {
  const { user } = input;
  const site = user ? userSite(context) : await projectSite(context);
  const { project } = site;
  const forUser: readonly Connectable[] = connectedForUser(context);
  const wired = project ? wiredAssistants(project) : forUser;
  const agents = named(input) ?? wired;
  const stillNeeded = wired.filter((agent) => !agents.includes(agent)).flatMap((agent) => wiresOf(agent, { user }));
  const plan = removal(site, agents, (path) => !stillNeeded.some((wire) => wire.path === path));
  const { report, changed } = plan();
  const done = changed.length > 0 ? await applyPlan(site, plan) : report;
  for (const { path } of changed)
    if (project && rootsInWorktrees(project.root).every((root) => peekProjectFile(root, path) === undefined))
      stopKeepingOutOfGit(project, path);
  const stays = (agent: Connectable, source: Source) =>
    project && agent !== 'other' && sourcesOf(project, agent).includes(source) ? (true as const) : undefined;
  return {
    root: site.root,
    user,
    agents: done.map((entry) => ({
      ...entry,
      staysForUser: stays(entry.agent, 'user'),
      staysForWorktrees: stays(entry.agent, 'main-worktree'),
    })),
  };
}

/** The plan that takes the assistants' entries out of the files that `isMeant` admits. */
export function removal(site: Site, agents: readonly Connectable[], isMeant: (path: string) => boolean): () => Plan {
  const wires = (agent: Connectable) => wiresOf(agent, { user: !site.project }).filter(({ path }) => isMeant(path));
  return () => draftChanges(site, agents, wires, (draft, wire) => removeWire(draft.text, wire, draft.receipt));
}

async function repositoryProject(context: Context): Promise<Project> {
  const { project } = await projectSite(context);
  if (project.repository) return project;
  throw new HandshakeError('no-git', {
    problem: `${project.root} is not in a git repository, so there is nothing to keep a handshake from.`,
    remedy: 'Leave out --private.',
    refusal: true,
  });
}

function named({ agents: names, user }: ConnectInput): Connectable[] | undefined {
  const agents = [...new Set(names?.map(connectableNamed))];
  if (user && agents.includes('other')) {
    throw new HandshakeError('usage', {
      problem: "Other assistants get a pointer in a project's AGENTS.md, so they cannot be connected for all projects.",
      remedy: `Leave out --user, or name one of ${AGENTS.join(', ')}.`,
    });
  }
  return agents.length > 0 ? agents : undefined;
}

/** Those that the project uses, and those that are connected already and may need an update. */
function usedOrRefuse({ project }: Site): Connectable[] {
  const used = project ? [...new Set([...usedAssistants(project), ...wiredAssistants(project)])] : [];
  if (used.length > 0) return used;
  const names = project ? Object.keys(CONNECTABLE_TITLES) : AGENTS;
  throw new HandshakeError('no-assistant', {
    problem: project ? 'The project shows no sign of an assistant.' : 'Your own settings are changed only by name.',
    remedy: `Name one: \`handshake connect AGENT${project ? '' : ' --user'}\`, with ${names.join(', ')}.`,
    refusal: true,
  });
}
