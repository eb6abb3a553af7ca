import * as vscode from 'vscode';
import { onDisk } from '../../io/private';
import type { CurrentProject } from '../current';
import type { Host } from '../host';
import type { Sidebar } from './sidebar';

/** The trees are made after the first reading of the project, so that activation only registers commands. */
export function activate(host: Host, current: CurrentProject): void {
  let sidebar: Promise<Sidebar> | undefined;
  host.keep(
    current.onDidRead((reading) => {
      sidebar ??= import('./sidebar').then(({ Sidebar }) => new Sidebar(host));
      sidebar.then((made) => made.show(reading)).catch((error: unknown) => host.logged(error));
    }),
  );
  // A button in the view means the project that the view shows, whichever file is active.
  const shownFolder = async (given: unknown) =>
    host.folderOf({ folder: (await current.read()).folder, ...(given as object) });

  host.command('handshake.showView', () => vscode.commands.executeCommand('workbench.view.extension.handshake'));
  host.command('handshake.setUp', async (given) => (await import('./set-up')).setUp(host, await shownFolder(given)));
  host.command('handshake.addTask', async (given) => {
    const [{ askForText }, { act }] = await Promise.all([import('../palette/questions'), import('./act')]);
    const text = await askForText('The task, in one line');
    await act(host, await shownFolder(given), { operation: 'note', input: { kind: 'task', text } });
  });
  host.command('handshake.openHandshake', async () => {
    const { status } = await current.read();
    if (status) await vscode.window.showTextDocument(vscode.Uri.file(onDisk(status.root, status.file)));
  });
}
