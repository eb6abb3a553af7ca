import * as fs from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { type Connectable, CONNECTABLE_TITLES, HOOK_FILES, LAUNCHER_MARK } from '../../core/assistants/names';
import { addWire, type Before, removeWire } from '../../core/assistants/settings';
import { VSCODE_MCP_FILE, type Wire, WIRING } from '../../core/assistants/wiring';
import { isRecord } from '../../core/data';
import { explain, HandshakeError } from '../../core/errors';
import { encode, UTF8 } from '../../core/text/encoding';
import { ensureAgentFolder, readAgentState, writeAgentState } from '../../io/agent-state';
import {
  listFolder,
  peekProjectFile,
  readProjectFile,
  replaceFile,
  resolveInside,
  type TextFile,
} from '../../io/files';
import { installLauncher } from '../../io/launcher';
import { withLock } from '../../io/lock';
import { openProject, type Project } from '../../io/project';
import type { Context } from '../operation';
import { keepOutOfGit, stopKeepingOutOfGit } from './exclude';
import { connectableNamed, usedAssistants, wiredAssistants, wiresOf } from './presence';

export interface FileChange {
  readonly path: string;
  readonly change: 'created' | 'changed' | 'removed' | 'unchanged';
  /** What was added or taken out. */
  readonly entries: readonly string[];
}

export interface Connected {
  readonly root: string;
  readonly agents: readonly {
    readonly agent: Connectable;
    readonly title: string;
    readonly files: readonly FileChange[];
    readonly approval?: string;
  }[];
  readonly launcher?: string;
}

/** How a file stood before the first connect. It is private, so a teammate's disconnect does without it. */
interface Receipt extends Before {
  created?: boolean;
  /** The folders that were made for it, innermost first. */
  folders?: string[];
}

/** A settings file on its way from `file` to `text`. Nothing is written until every draft is ready. */
interface Draft {
  readonly path: string;
  readonly file: TextFile | undefined;
  text: string;
  receipt: Receipt | undefined;
}

const RECEIPTS = 'connections';

/** Adds the hooks and the MCP entry to the project's settings for the named assistants, or for those it uses. */
export async function connect(
  input: { agents?: readonly string[]; extension?: boolean },
  context: Context,
): Promise<Connected> {
  const project = await projectToWire(context);
  const agents = named(input.agents) ?? usedOrRefuse(project);
  const wires = (agent: Connectable) =>
    wiresOf(agent).filter(({ path }) => !input.extension || path !== VSCODE_MCP_FILE);
  const plan = () =>
    draftChanges(project, agents, wires, (draft, wire) => {
      const isFirst = !LAUNCHER_MARK.test(draft.text);
      const receipt = isFirst ? firstReceipt(project, draft) : (draft.receipt ?? {});
      const text = addWire(draft.text, wire, receipt);
      if (text !== draft.text && (isFirst || draft.receipt)) draft.receipt = receipt;
      return text;
    });
  plan();
  const launcher = installLauncher(context);
  const changed = await applyPlan(project, plan);
  if (agents.includes('claude')) await keepOutOfGit(project, HOOK_FILES.claude);
  return {
    root: project.root,
    agents: changed.map((entry) => ({ ...entry, approval: WIRING[entry.agent].approval })),
    launcher,
  };
}

/** Takes out what `connect` added, for the named assistants or for all. */
export async function disconnect(input: { agents?: readonly string[] }, context: Context): Promise<Connected> {
  const project = await projectToWire(context);
  const wired = wiredAssistants(project);
  const agents = named(input.agents) ?? wired;
  const stillNeeded = wired.filter((agent) => !agents.includes(agent)).flatMap(wiresOf);
  const wires = (agent: Connectable) =>
    wiresOf(agent).filter(({ path }) => !stillNeeded.some((wire) => wire.path === path));
  const plan = () => draftChanges(project, agents, wires, (draft, wire) => removeWire(draft.text, wire, draft.receipt));
  const { report, drafts } = plan();
  if (!drafts.some(isChanged)) return { root: project.root, agents: report };
  const changed = await applyPlan(project, plan);
  if (agents.includes('claude') && peekProjectFile(project.root, HOOK_FILES.claude) === undefined)
    stopKeepingOutOfGit(project, HOOK_FILES.claude);
  return { root: project.root, agents: changed };
}

function draftChanges(
  project: Project,
  agents: readonly Connectable[],
  wires: (agent: Connectable) => readonly Wire[],
  edit: (draft: Draft, wire: Wire) => string,
) {
  const receipts = storedReceipts(project);
  const drafts = new Map<string, Draft>();
  const open = (path: string): Draft => {
    const file = readProjectFile(project.root, path);
    return { path, file, text: file?.text ?? '', receipt: receipts[path] };
  };
  const report = agents.map((agent) => {
    const files = new Map<string, FileChange>();
    for (const wire of wires(agent)) {
      const draft = drafts.get(wire.path) ?? open(wire.path);
      drafts.set(wire.path, draft);
      const old = draft.text;
      draft.text = edit(draft, wire);
      const entries = [...(files.get(wire.path)?.entries ?? []), ...(draft.text === old ? [] : [describe(wire)])];
      const change =
        entries.length === 0 ? 'unchanged' : isSpent(draft) ? 'removed' : draft.file ? 'changed' : 'created';
      files.set(wire.path, { path: wire.path, change, entries });
    }
    return { agent, title: CONNECTABLE_TITLES[agent], files: [...files.values()] };
  });
  return { report, drafts: [...drafts.values()] };
}

/** Plans again under the lock, and writes. The receipts go first, so that a crash leaves none missing. */
function applyPlan(project: Project, plan: () => ReturnType<typeof draftChanges>) {
  const folder = ensureAgentFolder(project);
  return withLock(join(folder, `${RECEIPTS}.lock`), () => {
    const { report, drafts } = plan();
    const changed = drafts.filter(isChanged);
    const files = { ...storedReceipts(project), ...Object.fromEntries(changed.map((d) => [d.path, d.receipt])) };
    if (changed.length > 0) writeAgentState(folder, RECEIPTS, { ...readAgentState(project, RECEIPTS), files });
    for (const draft of changed) save(project, draft);
    for (const draft of changed.filter(isSpent))
      removeEmptyFolders(project, draft.receipt?.folders ?? foldersOf(draft.path));
    return report;
  });
}

function save({ root }: Project, draft: Draft): void {
  const path = resolveInside(root, draft.path);
  try {
    if (draft.file) fs.accessSync(path, fs.constants.W_OK);
    if (isSpent(draft)) fs.rmSync(path);
    else replaceFile(path, encode(draft.text, draft.file?.encoding ?? UTF8), draft.file?.mode);
  } catch (error) {
    throw explain(error, draft.path);
  }
}

function isChanged({ text, file }: Draft): boolean {
  return text !== (file?.text ?? '');
}

/** Nothing is left of a file that `connect` created. */
function isSpent({ text, receipt }: Draft): boolean {
  return text === '' && (receipt?.created ?? true);
}

function firstReceipt(project: Project, { path, file }: Draft): Receipt {
  // Another file's receipt may know that a folder which is here now was made by `connect` too.
  const made = Object.entries(storedReceipts(project)).flatMap(([other, receipt]) =>
    fs.existsSync(join(project.root, other)) ? (receipt?.folders ?? []) : [],
  );
  const isOurs = (folder: string) => made.includes(folder) || !fs.existsSync(join(project.root, folder));
  return { created: !file, folders: foldersOf(path).filter(isOurs) };
}

function storedReceipts(project: Project): Record<string, Receipt | undefined> {
  const { files } = readAgentState(project, RECEIPTS);
  return isRecord(files) ? (files as Record<string, Receipt>) : {};
}

function foldersOf(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' ? [] : [folder, ...foldersOf(folder)];
}

function removeEmptyFolders({ root }: Project, folders: readonly string[]): void {
  for (const path of folders.map((folder) => resolveInside(root, folder))) {
    if (fs.existsSync(path) && listFolder(path).length === 0) fs.rmdirSync(path);
  }
}

function describe(wire: Wire): string {
  if (wire.kind === 'hooks') return `hooks for ${Object.keys(wire.events).join(', ')}`;
  return wire.kind === 'pointer' ? 'a pointer to the handshake' : 'the MCP server "handshake"';
}

function named(names: readonly string[] | undefined): Connectable[] | undefined {
  return names?.length ? [...new Set(names.map(connectableNamed))] : undefined;
}

function usedOrRefuse(project: Project): Connectable[] {
  const used = usedAssistants(project);
  if (used.length > 0) return used;
  throw new HandshakeError('no-assistant', {
    problem: 'The project shows no sign of an assistant.',
    remedy: `Name one: \`handshake connect AGENT\`, with ${Object.keys(CONNECTABLE_TITLES).join(', ')}.`,
    refusal: true,
  });
}

/** In the home folder, a project's settings files are the global ones. */
async function projectToWire(context: Context): Promise<Project> {
  const project = await openProject(context.cwd, context);
  const homes = [context.variables.HOME, context.variables.USERPROFILE];
  const isHome = homes.some((home) => home && fs.existsSync(home) && fs.realpathSync.native(home) === project.root);
  if (!isHome && dirname(project.root) !== project.root) return project;
  throw new HandshakeError('not-a-project', {
    problem: `${project.root} is not a project: settings there would apply everywhere.`,
    remedy: "Run the command in a project's folder.",
    refusal: true,
  });
}
