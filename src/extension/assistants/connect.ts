import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { AGENTS, type Connectable, CONNECTABLE_TITLES } from '../../core/assistants/names';
import { isRecord } from '../../core/data';
import { HandshakeError } from '../../core/errors';
import { installLauncher, launcherTarget } from '../../io/launcher';
import { connectedForUser } from '../../io/crew/connected';
import { hasHandshake, openProject, type Project } from '../../io/project';
import { stateFile } from '../../io/store/state';
import type { Connected } from '../../operations/assistants/connect';
import { sourcesOf } from '../../operations/assistants/health';
import { usedAssistants, wiredAssistants } from '../../operations/assistants/presence';
import { PLAIN } from '../../operations/format';
import type { Context } from '../../operations/operation';
import { hasMergeDriver } from '../../operations/project/merge-driver';
import { operationNamed } from '../../operations/registry';
import type { Host } from '../host';
import { asNotice, notify } from '../notices';

type Change = 'connect' | 'disconnect';

const OFFERED = 'handshake.connectOffered';

/** Like the palette's other commands, this takes `{ folder, input }` and then asks nothing. */
export function connectChosen(host: Host, given: unknown): Promise<unknown> {
  return change(host, 'connect', given, (project) => {
    const all = Object.keys(CONNECTABLE_TITLES) as Connectable[];
    return choose('Which assistants should get the handshake by themselves?', all, candidates(project));
  });
}

export function disconnectChosen(host: Host, given: unknown): Promise<unknown> {
  return change(host, 'disconnect', given, async (project) => {
    const wired = wiredAssistants(project);
    return wired.length > 0 ? choose('Which assistants should be disconnected?', wired, []) : [];
  });
}

/** `connect --user` and `disconnect --user`, which need no open folder. */
export async function changeForUser(host: Host, name: Change): Promise<unknown> {
  const context = host.context(host.activeFolder() ?? homedir());
  const connected = connectedForUser(context);
  if (name === 'disconnect' && connected.length === 0)
    return notify('info', 'No assistant is connected for all projects.');
  const agents = await (name === 'connect'
    ? choose('Which assistants should get the handshake in every project that has one?', AGENTS, connected)
    : choose('Which assistants should be disconnected from all projects?', connected, []));
  return agents && apply(host, name, { agents, user: true }, context);
}

/** Asks once in a workspace, and only where the project has a handshake and an assistant that does not get it. */
export async function offerToConnect(host: Host): Promise<void> {
  const { workspaceState } = host.extension;
  const settings = vscode.workspace.getConfiguration('handshake');
  const folder = host.activeFolder();
  const isDue = () => vscode.workspace.isTrusted && settings.get('offerToConnect') && !workspaceState.get(OFFERED);
  if (folder === undefined || !isDue()) return;
  const context = host.context(folder);
  const project = await openProject(folder, context, true);
  const agents = hasHandshake(project) ? candidates(project).filter((agent) => agent !== 'other') : [];
  const wired = launcherTarget(context.home) ? AGENTS.filter((agent) => sourcesOf(project, agent).length > 0) : [];
  const waiting = agents.filter((agent) => !wired.includes(agent));
  if (waiting.length === 0 || !isDue()) return;

  withdrawOffer(host);
  const names = waiting.map((agent) => CONNECTABLE_TITLES[agent]).join(', ');
  const answer = await vscode.window.showInformationMessage(
    `Give this project's handshake to ${names} in every session? This adds hooks and an MCP entry to the project's settings.`,
    'Connect',
    'Never Ask',
  );
  if (answer === 'Never Ask') await settings.update('offerToConnect', false, vscode.ConfigurationTarget.Global);
  if (answer === 'Connect')
    await vscode.commands.executeCommand('handshake.connect', { folder, input: { agents: waiting } });
}

/** From now on, `offerToConnect` says nothing in this workspace. */
export function withdrawOffer(host: Host): void {
  void host.extension.workspaceState.update(OFFERED, true);
}

/**
 * Each release of the extension has a folder of its own, so a launcher that starts another release is pointed here.
 * One that is gone, as in a rebuilt container, is put back if this user had connected.
 */
export async function renewLauncher(host: Host): Promise<void> {
  const context = host.context(host.extension.extensionPath);
  const target = launcherTarget(context.home);
  if (!target) {
    if (connectedForUser(context).length > 0 || (await wasConnectedHere(host))) installLauncher(context);
    return;
  }
  const isOtherRelease = dirname(dirname(dirname(target.script))) === dirname(host.extension.extensionPath);
  if (isOtherRelease || !existsSync(target.script) || !existsSync(target.runtime)) installLauncher(context);
}

/** The receipts stay in the clone, so they tell the user's own `connect` from settings that a teammate committed. */
async function wasConnectedHere(host: Host): Promise<boolean> {
  const folders = vscode.workspace.isTrusted ? host.folders() : [];
  const projects = await Promise.all(folders.map((folder) => openProject(folder, host.context(folder), true)));
  return projects.some(
    (project) =>
      hasMergeDriver(project) || (stateFile(project, 'connections').path() && wiredAssistants(project).length > 0),
  );
}

/** The assistants that the project uses, and the one in this editor. */
export function candidates(project: Project): Connectable[] {
  const hasCopilot = vscode.extensions.getExtension('github.copilot-chat') !== undefined;
  const own: Connectable[] = /cursor/i.test(vscode.env.appName) ? ['cursor'] : hasCopilot ? ['copilot'] : [];
  return [...new Set([...usedAssistants(project), ...own])];
}

async function choose(title: string, agents: readonly Connectable[], picked: readonly Connectable[]) {
  const items = agents.map((agent) => ({
    agent,
    label: CONNECTABLE_TITLES[agent],
    description: agent === 'other' ? 'a pointer in AGENTS.md' : undefined,
    picked: picked.includes(agent),
  }));
  const chosen = await vscode.window.showQuickPick(items, { title, canPickMany: true, ignoreFocusOut: true });
  return chosen?.length ? chosen.map(({ agent }) => agent) : undefined;
}

async function change(
  host: Host,
  name: Change,
  given: unknown,
  ask: (project: Project) => Promise<readonly Connectable[] | undefined>,
): Promise<unknown> {
  if (!vscode.workspace.isTrusted) {
    throw new HandshakeError('untrusted', {
      problem: "Assistants' settings are not changed in Restricted Mode.",
      remedy: 'Trust the folder, then try again.',
    });
  }
  const known = isRecord(given) ? given : {};
  const folder = await host.folderOf(given);
  const context = host.context(folder);
  const agents = isRecord(known.input)
    ? (known.input.agents ?? [])
    : await ask(await openProject(folder, context, true));
  return agents === undefined ? undefined : apply(host, name, { agents }, context);
}

async function apply(host: Host, name: Change, given: Record<string, unknown>, context: Context): Promise<unknown> {
  const operation = operationNamed(name);
  const { input, result } = await host.perform(operation, { ...given, extension: true }, context);
  const report = operation.render(result, PLAIN, input);
  host.log.info(report);
  const notice = summary(name, result as Connected) ?? report;
  void vscode.window
    .showInformationMessage(asNotice(notice), 'Show Changed Files')
    .then((answer) => answer && host.log.show());
  return result;
}

/** Undefined when no file changed. */
function summary(name: Change, { agents, user }: Connected): string | undefined {
  if (agents.every(({ files }) => files.every(({ change }) => change === 'unchanged'))) return undefined;
  return [
    `${name === 'connect' ? 'Connected' : 'Disconnected'} ${agents.map(({ title }) => title).join(', ')}${user ? ' for all projects' : ''}.`,
    ...agents.flatMap(({ approval }) => approval ?? []),
  ].join(' ');
}
