import { delimiter, dirname } from 'node:path';
import * as vscode from 'vscode';
import type { Host } from '../host';

/** Makes `handshake` a command in the integrated terminal, so that what a message suggests can be typed there. */
export function activate(host: Host): void {
  const variables = host.extension.environmentVariableCollection;
  const update = async () => {
    if (!vscode.workspace.getConfiguration('handshake').get('terminalCommand')) return variables.clear();
    const value = delimiter + dirname(await editorLauncher(host));
    if (variables.get('PATH')?.value === value) return;
    variables.description = 'Adds the handshake command.';
    // A login shell may set the PATH anew, so it is added again once the shell has started.
    variables.append('PATH', value, { applyAtProcessCreation: true, applyAtShellIntegration: true });
  };
  const updateSafely = () => void update().catch((error: unknown) => host.logged(error));
  const timer = setTimeout(updateSafely);
  host.keep(
    { dispose: () => clearTimeout(timer) },
    vscode.workspace.onDidChangeConfiguration(
      (it) => it.affectsConfiguration('handshake.terminalCommand') && updateSafely(),
    ),
  );
}

/** A launcher of this very extension. It is in the editor's storage, since the one in the home folder means "connected". */
async function editorLauncher(host: Host): Promise<string> {
  const { writeLauncher } = await import('../../io/launcher');
  const { globalStorageUri, extensionPath } = host.extension;
  return writeLauncher({ ...host.context(extensionPath), home: globalStorageUri.fsPath });
}
