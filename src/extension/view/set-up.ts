import * as vscode from 'vscode';
import { errorCode } from '../../core/errors';
import { listSome } from '../../core/text/words';
import { onDisk } from '../../io/private';
import { hasHandshake, openProject } from '../../io/project';
import { type History, readHistory } from '../../operations/assistants/history';
import { installedAssistants } from '../../operations/assistants/resume';
import type { Imported } from '../../operations/history/import';
import { operationNamed } from '../../operations/registry';
import { candidates, withdrawOffer } from '../assistants/connect';
import type { Host } from '../host';
import { notify } from '../notices';
import { freeColumn } from '../page';
import { showFound } from './found';

/**
 * The welcome button: makes the handshake from what the project has, opens it, connects the assistants that are found,
 * and shows what their earlier sessions hold.
 */
export async function setUp(host: Host, folder: string): Promise<void> {
  const context = host.context(folder, { warn: (message) => notify('warning', message, folder) });
  const project = await openProject(folder, context, true);
  const run = async (name: string, input: Record<string, unknown>) =>
    (await host.perform(operationNamed(name), input, context)).result;
  withdrawOffer(host);

  await vscode.window.withProgress({ location: { viewId: 'handshake.start' } }, async () => {
    if (hasHandshake(project)) return;
    try {
      const { sources } = (await run('import', {})) as Imported;
      if (sources.length > 0) notify('info', `Started from ${listSome(sources, 3)}. The originals are unchanged.`);
    } catch (error) {
      if (errorCode(error) !== 'nothing-to-import') throw error;
      await run('new', { type: 'crew' });
    }
  });
  await vscode.window.showTextDocument(vscode.Uri.file(onDisk(project.root, project.file)), {
    preview: false,
    viewColumn: freeColumn(),
  });

  const agents = [...new Set([...candidates(project), ...installedAssistants(context)])];
  if (!vscode.workspace.isTrusted)
    return notify('info', 'Trust this folder, and then your assistants can be connected.');
  if (agents.length === 0)
    notify('info', 'No assistant was found here. Choose yours with `handshake connect`.', folder);
  const history = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Reading this project's earlier sessions" },
    async () =>
      agents.length > 0
        ? vscode.commands.executeCommand<History | undefined>('handshake.connect', { folder, input: { agents } })
        : readHistory({}, context),
  );
  if (history?.found) await showFound(host, folder, history.found);
}
