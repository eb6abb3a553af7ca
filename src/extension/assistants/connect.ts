import { existsSync } from 'node:fs';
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
import { hasMergeDriver } from '../../operations/project/merge-driver';
import { operationNamed } from '../../operations/registry';
import type { Host } from '../host';
import { asNotice } from '../notices';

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

  void workspaceState.update(OFFERED, true);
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
  name: 'connect' | 'disconnect',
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
  if (agents === undefined) return undefined;

  const operation = operationNamed(name);
  const { input, result } = await host.perform(operation, { agents, extension: true }, context);
  const report = operation.render(result, PLAIN, input);
  host.log.info(report);
  const notice = summary(name, result as Connected) ?? report;
  void vscode.window
    .showInformationMessage(asNotice(notice), 'Show Details')
    .then((answer) => answer && host.log.show());
  return result;
}

/** Undefined when no file changed. */
function summary(name: 'connect' | 'disconnect', { agents }: Connected): string | undefined {
  const paths = agents.flatMap(({ files }) =>
    files.filter((file) => file.change !== 'unchanged').map(({ path }) => path),
  );
  if (paths.length === 0) return undefined;
  return [
    `${name === 'connect' ? 'Connected' : 'Disconnected'} ${agents.map(({ title }) => title).join(', ')}.`,
    `Changed ${[...new Set(paths)].join(', ')}.`,
    ...agents.flatMap(({ approval }) => approval ?? []),
  ].join(' ');
}
