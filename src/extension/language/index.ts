import * as vscode from 'vscode';
import { loadBundle } from '../../io/bundles';
import { isChecked, isEnabled } from '../checked';
import type { Host } from '../host';
import type * as Client from './client';

/** Starts the language server when the first file that it checks is open, and again when its options change. */
export function activate(host: Host): void {
  let client: { dispose(): Promise<void> } | undefined;
  let isWanted = false;
  // Starting and stopping take time, and must not overtake each other.
  let queue = Promise.resolve();
  const inTurn = (step: () => Promise<void>) =>
    (queue = queue.then(step).catch((error: unknown) => void host.logged(error)));

  const stop = async () => {
    const running = client;
    client = undefined;
    await running?.dispose();
  };
  const restart = async () => {
    await stop();
    if (isWanted && isEnabled()) client = await clientBundle().startClient(host);
  };
  const consider = (document: vscode.TextDocument) => {
    if (isWanted || !isChecked(document)) return;
    isWanted = true;
    void inTurn(restart);
  };

  host.keep(
    vscode.workspace.onDidOpenTextDocument(consider),
    vscode.workspace.onDidSaveTextDocument(consider),
    vscode.workspace.onDidRenameFiles(async (event) => {
      try {
        if (isEnabled()) await (await import('./renames')).offerToFollow(host, event);
      } catch (error) {
        host.logged(error);
      }
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => inTurn(restart)),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration('handshake.check') && inTurn(restart),
    ),
    { dispose: () => inTurn(stop) },
  );
  vscode.workspace.textDocuments.forEach(consider);
}

/** The protocol's library is large, so it is a bundle of its own that activation does not load. */
function clientBundle(): typeof Client {
  return loadBundle(__dirname, 'client') as typeof Client;
}
