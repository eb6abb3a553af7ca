// What Handshake has put on a machine, and what of that is the user's.
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { AGENT_TITLES, PLUGGABLE, type Pluggable } from '../../core/assistants/names';
import { quietly } from '../../core/errors';
import { count } from '../../core/text/words';
import { CODE_CACHE } from '../../io/bundles';
import { generatedRootNote } from '../../io/continuations';
import { connectedForUser } from '../../io/crew/connected';
import { worktreesOf } from '../../io/crew/worktrees';
import { isFolder, listFolder, readSmallFile, relativePath } from '../../io/files';
import { git } from '../../io/git';
import { launcherFiles } from '../../io/launcher';
import { LOCAL_FOLDER } from '../../io/location';
import { addressPath, statePath } from '../../io/modemx/address';
import { readPrivate } from '../../io/modemx/private-file';
import { hasPlugin } from '../../io/plugins';
import { privateFolderOf } from '../../io/private';
import { crewFiles, openProject, type Project } from '../../io/project';
import { isOwnLocal, localFolder } from '../../io/store/local';
import { type Kind, LOCATIONS } from '../../io/store/locations';
import { isTracked, trackedUnder } from '../../io/store/tracked';
import { userPath } from '../../io/user-settings';
import { stop } from '../modemx/control';
import type { Context } from '../operation';
import { BRIEF_NAME, rootBrief } from '../project/generated-files';
import { hasMergeDriver, setMergeDriver } from '../project/merge-driver';
import { remove as removeTimer } from '../schedule/install';
import { scheduleStatus } from '../schedule/schedule';
import { forget } from '../session/forget';
import { removal } from './connect';
import { applyPlan } from './drafts';
import { stopKeepingAllOutOfGit } from './exclude';
import { wiredAssistants } from './presence';
import { filesUnder } from './private';
import { projectSite, type Site, userSite } from './site';

export interface Trace {
  readonly what: string;
  readonly remove: () => unknown;
}

export interface Survey {
  readonly traces: readonly Trace[];
  readonly leaves: readonly string[];
}

const REMOVED_BY: Readonly<Record<Pluggable, string>> = {
  claude: '`claude plugin uninstall handshake@handshake`',
  codex: '`codex plugin remove handshake@handshake`',
  gemini: '`gemini extensions uninstall handshake`',
  copilot: '`copilot plugin uninstall handshake@handshake`',
  cursor: 'Deleting ~/.cursor/plugins/local/handshake',
};

/** What the user's folder holds besides the kinds of state. */
const ALSO_AT_HOME = ['convention', 'modemx', 'schedule', 'no-node', CODE_CACHE];

export async function inClone(context: Context): Promise<Survey> {
  const { project } = await projectSite(context);
  const projects = await projectsOf(project, context);
  const parts = await Promise.all(projects.map((it) => inProject(it, project.root, { ...context, cwd: it.root })));
  const { repository, store } = project;
  const traces = parts.flatMap(({ settings }) => settings);
  if (hasMergeDriver(project)) traces.push({ what: 'The merge driver', remove: () => setMergeDriver(false, context) });
  if (repository && isFolder(privateFolderOf(repository))) {
    const what = 'Your private handshake, with its tasks and rules; `handshake share` keeps it';
    traces.push({ what, remove: () => erase(privateFolderOf(repository)) });
  }
  if (repository && isFolder(store)) {
    const held = count(filesUnder(store).length, 'file');
    traces.push({
      what: `${relativePath(project.root, store)}: the record of all sessions, what was learnt, and your personal rules (${held})`,
      async remove() {
        // This also reaches the copies of OpenCode's sessions, which lie outside the clone. Damaged state must not stop the rest.
        await forget({ all: true }, context).catch(() => undefined);
        stopKeepingAllOutOfGit(project);
        erase(store);
        for (const { root } of projects) eraseLocal({ ...project, root });
      },
    });
  }
  const forUser = connectedForUser(context).map((agent) => AGENT_TITLES[agent]);
  const leaves = [
    ...parts.flatMap(({ leaves }) => leaves),
    ...(forUser.length > 0 ? [`The hooks in your own settings for ${forUser.join(', ')}`] : []),
    ...(isFolder(context.home)
      ? [`${context.home}; \`handshake uninstall --user\` is for what is not the clone's`]
      : []),
    ...pluginsLeft(context),
  ];
  return { traces: [...traces, ...parts.flatMap(({ files }) => files)], leaves };
}

export function inHome(context: Context): Survey {
  const { home, variables } = context;
  const kinds: Kind[] = Object.values(LOCATIONS);
  const tops = kinds.flatMap(({ scope, path }) => (scope === 'home' ? path.replace(/\/.*/, '') : []));
  // OBI_HOME may name a folder that holds other things, so only known names go.
  const isOwn = (name: string) =>
    name === '.gitignore'
      ? readSmallFile(join(home, name))?.startsWith('/.gitignore\n')
      : name !== 'bin' && [...tops, ...ALSO_AT_HOME].includes(name.replace(/\.damaged-\w+$/, ''));
  const own = [...listFolder(home).flatMap((name) => (isOwn(name) ? join(home, name) : [])), ...launcherFiles(context)];
  const others = (isFolder(home) ? listFolder(home) : []).filter((name) => !isOwn(name) && name !== 'bin');
  const state = statePath(context);
  const messages = [state, `${state}.log`, addressPath(state)].filter((path) => quietly(() => readPrivate(path)));
  const copies = join(variables.XDG_DATA_HOME ?? userPath('~/.local/share', variables), 'opencode', 'handshake');
  const traces = [
    ...settingsIn(userSite(context), connectedForUser(context), (path) => path).traces,
    messages.length > 0 && {
      what: `${state}: the messages, and their service`,
      remove: () => stop({}, context).then(() => messages.forEach(erase)),
    },
    isFolder(copies) && { what: `${copies}: copies of OpenCode's sessions`, remove: () => erase(copies) },
    own.length > 0 && {
      what: `In ${home}: your profile, rules for all projects, approvals, caches, and the launcher that hooks and timers start`,
      remove() {
        own.forEach(erase);
        for (const bin of new Set(own.map(dirname)))
          [bin, dirname(bin)].filter((it) => it !== dirname(home)).forEach(eraseIfEmpty);
      },
    },
  ];
  const leaves = [
    ...others.map((name) => join(home, name)),
    'What each clone holds; run `handshake uninstall` in it',
    ...pluginsLeft(context),
    "The steps of chats in a window without a folder, in the editor's own storage",
    'The program itself, which npm or your editor removes',
  ];
  return { traces: traces.filter((trace) => trace !== false), leaves };
}

/** The project in each worktree, and every other project in the clone that has state. */
async function projectsOf(project: Project, context: Context): Promise<Project[]> {
  const roots = new Set([project.root]);
  for (const repository of project.repository ? worktreesOf(project.repository) : []) {
    const mark = `${LOCAL_FOLDER}/.gitignore`;
    const worktree = { root: repository.root, repository, environment: context };
    const found = await git(worktree, ['ls-files', '-z', '--others', '--', `:(glob)**/${mark}`], { timeout: 60_000 });
    const inner = found?.split('\0').filter((path) => path.endsWith(mark)) ?? [];
    for (const path of [mark, ...inner]) roots.add(join(repository.root, path, '..', '..', '..'));
  }
  return Promise.all([...roots].map((root) => openProject(root, context, true)));
}

async function inProject(project: Project, from: string, context: Context) {
  const { root } = project;
  const name = (path: string) => relativePath(from, join(root, path));
  const isUntracked = (path: string) => isTracked(project, path) === false;
  const wired = settingsIn(await projectSite(context), wiredAssistants(project), name, isUntracked);
  const timer = quietly(() => scheduleStatus(project).installed);
  const generated = [rootBrief(project) === 'ours' ? BRIEF_NAME : undefined, generatedRootNote(project)];
  const files: Trace[] = generated.flatMap((path) =>
    path !== undefined && isUntracked(path) ? { what: name(path), remove: () => erase(join(root, path)) } : [],
  );
  if (isFolder(join(root, LOCAL_FOLDER)) && isOwnLocal(project, join(root, LOCAL_FOLDER, '.gitignore'))) {
    const held = localFolder(project) === project.store ? 'the record of all sessions' : 'caches and the brief';
    files.push({ what: `${name(LOCAL_FOLDER)}: ${held}`, remove: () => eraseLocal(project) });
  }
  const kept = listFolder(join(root, '.handshake')).flatMap((it) => (it === 'local' ? [] : `.handshake/${it}`));
  return {
    settings: [
      ...wired.traces,
      ...(timer ? [{ what: `The timer in ${timer}`, remove: () => removeTimer(context) }] : []),
    ],
    files,
    leaves: [
      ...[...new Set([...crewFiles(project), ...kept])].filter((path) => fs.existsSync(join(root, path))).map(name),
      ...wired.tracked.map(
        (path) => `The entries in ${name(path)}, which git tracks; \`handshake disconnect\` takes them out`,
      ),
    ],
  };
}

function settingsIn(
  site: Site,
  agents: Parameters<typeof removal>[1],
  name: (path: string) => string,
  mayChange: (path: string) => boolean = () => true,
) {
  const paths = removal(site, agents, () => true)().changed.map(({ path }) => path);
  const traces = paths.filter(mayChange).map((path) => ({
    what: `Handshake's entries in ${name(path)}`,
    remove: () =>
      applyPlan(
        site,
        removal(site, agents, (it) => site.nameOf(it) === path),
      ),
  }));
  return { traces: traces as Trace[], tracked: paths.filter((path) => !mayChange(path)) };
}

function pluginsLeft(context: Context): string[] {
  return PLUGGABLE.filter((agent) => hasPlugin(context, agent)).map(
    (agent) =>
      `${AGENT_TITLES[agent]}'s plugin, which starts anew with its next session. ${REMOVED_BY[agent]} removes it`,
  );
}

function eraseLocal(project: Project): void {
  const folder = join(project.root, LOCAL_FOLDER);
  if (!isFolder(folder) || !isOwnLocal(project, join(folder, '.gitignore'))) return;
  for (const path of listFolder(folder).map((name) => join(folder, name)))
    if (!holdsTracked(project, path)) erase(path);
  [folder, dirname(folder)].forEach(eraseIfEmpty);
}

function holdsTracked({ root, repository }: Project, path: string): boolean {
  const route = relativePath(root, path).toLowerCase();
  return repository !== undefined && trackedUnder(repository, root, route)?.length !== 0;
}

function erase(path: string): void {
  fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}

function eraseIfEmpty(folder: string): void {
  if (isFolder(folder) && listFolder(folder).length === 0) fs.rmdirSync(folder);
}
