import * as vscode from 'vscode';
import { shorten } from '../../core/text/words';
import { toolInput } from '../../operations/input';
import { type Host, noFolder } from '../host';
import { editorTools } from './manifest';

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
}
