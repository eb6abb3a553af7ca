import * as vscode from 'vscode';
import { shorten } from '../../core/text/words';
import { toolInput } from '../../operations/input';
import { OPERATIONS } from '../../operations/registry';
import { type Host, noFolder } from '../host';
import { editorTools, usableKey } from './manifest';

/** Agent mode is Copilot, whose hooks open their sessions under this name. */
const ACTOR = 'copilot';

export function registerTools(host: Host): void {
  for (const { name, operation, tool } of editorTools()) {
    const title = `Handshake: ${tool.name.replaceAll('_', ' ')}`;
    const implementation: vscode.LanguageModelTool<object> = {
      prepareInvocation({ input }) {
        const values = Object.values(toolInput(operation, input)).map(String).join(': ');
        const details = host.format.text(shorten(values, 120));
        return { invocationMessage: new vscode.MarkdownString(details ? `${title}, ${details}` : title) };
      },
      async invoke({ input }, token) {
        const folder = host.activeFolder();
        if (folder === undefined) throw noFolder();
        const abort = new AbortController();
        const cancellation = token.onCancellationRequested(() => abort.abort());
        const { callTool } = await import('../../operations/assistants/tools');
        const context = host.context(folder, { actor: ACTOR, signal: abort.signal });
        const { text, failed } = await callTool(operation, input, context, host.perform.bind(host));
        cancellation.dispose();
        if (failed) throw new Error(text);
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
      },
    };
    host.keep(vscode.lm.registerTool(name, implementation));
  }
  const renew = () => void showUsableTools(host).catch((error: unknown) => host.logged(error));
  // What a tool needs is mostly written in a terminal or an editor, so a save or a return to the window is the cue.
  host.keep(
    host.onDidChange(renew),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => /handshake/i.test(uri.path) && renew()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && renew()),
  );
  renew();
}

/** The editor has one list of tools for a window, so a tool is shown when any of its folders can use it. */
async function showUsableTools(host: Host): Promise<void> {
  const { usableTools } = await import('../../operations/assistants/usable');
  const usable = (
    await Promise.all(host.folders().map((folder) => usableTools(OPERATIONS, host.context(folder))))
  ).flat();
  for (const { name, operation } of editorTools().filter(({ tool }) => tool.isUsable))
    await vscode.commands.executeCommand('setContext', usableKey(name), usable.includes(operation));
}
