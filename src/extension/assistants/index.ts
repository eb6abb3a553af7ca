import * as vscode from 'vscode';
import type { Host } from '../host';
import { registerMcpServer } from './mcp-server';
import { registerTools } from './tools';

/** Lets the editor finish starting before any file is read. */
const DEBOUNCE = 1000;

export function activate(host: Host): void {
  const connecting = () => import('./connect');
  host.command('handshake.connect', async (given) => (await connecting()).connectChosen(host, given));
  host.command('handshake.disconnect', async (given) => (await connecting()).disconnectChosen(host, given));
  for (const name of ['connect', 'disconnect'] as const)
    host.command(`handshake.${name}User`, async () => (await connecting()).changeForUser(host, name));

  const later = (work: (module: Awaited<ReturnType<typeof connecting>>) => unknown) =>
    void connecting()
      .then(work)
      .catch((error: unknown) => host.logged(error));
  const offer = () => later(({ offerToConnect }) => offerToConnect(host));
  const timer = setTimeout(() => {
    later(({ renewLauncher, offerToConnect }) => renewLauncher(host).finally(() => offerToConnect(host)));
  }, DEBOUNCE);
  host.keep(
    { dispose: () => clearTimeout(timer) },
    host.onDidChange(offer),
    vscode.workspace.onDidGrantWorkspaceTrust(offer),
  );

  // Last, because a fork may lack these parts of the API.
  registerTools(host);
  registerMcpServer(host);
}
