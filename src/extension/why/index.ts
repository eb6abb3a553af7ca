import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { HandshakeError } from '../../core/errors';
import { dayOf, shorten } from '../../core/text/words';
import { PLAIN } from '../../operations/format';
import { renderWhy } from '../../operations/why';
import type { WhyThread } from '../../operations/why/why';
import type { Host } from '../host';
import { commandUri } from '../links';
import { notify } from '../notices';

const OPEN_THREAD = 'handshake.openThread';

/** "Why Is This Here?" and its hover. Neither reads anything until it is asked. */
export function activate(host: Host): void {
  host.command('handshake.why', async () => {
    const editor = vscode.window.activeTextEditor;
    if (editor?.document.uri.scheme !== 'file')
      throw new HandshakeError('usage', { problem: 'No file is open.', remedy: 'Put the cursor on a line of code.' });
    const answer = await ask(host, editor.document, editor.selection.active.line, false);
    const [thread] = answer.threads;
    if (thread) await vscode.commands.executeCommand(OPEN_THREAD, opening(host, editor.document, thread));
    else notify('info', renderWhy(answer, PLAIN).replace(/\n+/g, ' '));
  });
  const provideHover = (document: vscode.TextDocument, { line }: vscode.Position) =>
    // What cannot be answered, such as a file that is too large, is no reason to disturb anybody.
    hover(host, document, line).catch((error: unknown) => {
      host.log.debug(String(error));
      return undefined;
    });
  host.keep(vscode.languages.registerHoverProvider({ scheme: 'file' }, { provideHover }));
}

async function hover(host: Host, document: vscode.TextDocument, line: number): Promise<vscode.Hover | undefined> {
  const isWanted = vscode.workspace.getConfiguration('handshake').get('whyHover') && vscode.workspace.isTrusted;
  if (!isWanted || !vscode.workspace.getWorkspaceFolder(document.uri)) return undefined;
  const [thread] = (await ask(host, document, line, true)).threads;
  if (!thread?.request) return undefined;
  const link = commandUri(OPEN_THREAD, opening(host, document, thread));
  const text = new vscode.MarkdownString()
    .appendText(`Asked on ${dayOf(new Date(thread.at))}: "${shorten(thread.request, 140)}"`)
    .appendMarkdown(`\n\n[Open thread](<${link}>)`);
  text.isTrusted = { enabledCommands: [OPEN_THREAD] };
  return new vscode.Hover(text);
}

function opening(host: Host, { uri }: vscode.TextDocument, { id, turn }: WhyThread): object {
  return { id, turn, folder: host.activeFolder(uri) };
}

async function ask(host: Host, document: vscode.TextDocument, line: number, quiet: boolean) {
  const [{ explain }, { openProject }] = await Promise.all([
    import('../../operations/why/why'),
    import('../../io/project'),
  ]);
  const file = document.uri.fsPath;
  const project = await openProject(dirname(file), host.context(dirname(file)));
  // An editor shows an empty line after the last line break, which git does not count.
  const isPastEnd = line > 0 && line === document.lineCount - 1 && document.lineAt(line).text === '';
  const unsaved = document.isDirty ? document.getText() : undefined;
  return explain(project, { file, line: isPastEnd ? line : line + 1, unsaved }, quiet);
}
