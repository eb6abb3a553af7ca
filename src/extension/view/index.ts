import * as vscode from 'vscode';
import { onDisk } from '../../io/private';
import type { CurrentProject } from '../current';
import type { Host } from '../host';
import { once } from '../once';
import type { Sidebar } from './sidebar';
import type { Asked, ThreadCommands } from './threads';

const ON_THREADS = [
  'openThread',
  'continueThread',
  'showChanges',
  'showCommit',
  'showCopies',
  'renameThread',
  'forgetThread',
] as const;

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
  host.command('handshake.setUp', (given) =>
    once('set up', async () => (await import('./set-up')).setUp(host, await shownFolder(given))),
  );
  let threads: Promise<ThreadCommands> | undefined;
  for (const name of ON_THREADS)
    host.command(`handshake.${name}`, async (given) => {
      const asked = given as Asked;
      threads ??= import('./threads').then(({ ThreadCommands }) => new ThreadCommands(host, current));
      const folder = host.folders().includes(asked.folder) ? asked.folder : await shownFolder({});
      return (await threads)[name]({ ...asked, folder });
    });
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
