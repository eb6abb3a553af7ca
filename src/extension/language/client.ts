import { join } from 'node:path';
import * as vscode from 'vscode';
import { LanguageClient, RevealOutputChannelOn, TransportKind } from 'vscode-languageclient/node';
import { CONFIG_PATH } from '../../core/config/model';
import { relativePath } from '../../io/files';
import type { Host } from '../host';
import { commandUri } from '../links';

/** Runs `handshake lsp --stdio` on the editor's own Node, so that every editor gets the very same server. */
export async function startClient(host: Host): Promise<LanguageClient> {
  const client = new LanguageClient(
    'handshake',
    'Handshake',
    { module: join(host.extension.extensionPath, 'dist', 'cli.js'), args: ['lsp'], transport: TransportKind.stdio },
    {
      // By name, since the editor gives some instruction files a language of their own.
      documentSelector: [
        { scheme: 'file', pattern: '**/*.{md,MD,mdc}' },
        { scheme: 'file', pattern: '**/.{cursor,windsurf,cline}rules' },
        { scheme: 'file', pattern: `**/${CONFIG_PATH}` },
        { scheme: 'untitled', language: 'markdown' },
      ],
      initializationOptions: {
        trusted: vscode.workspace.isTrusted,
        tokenLens: vscode.workspace.getConfiguration('handshake.check').get('tokenLens', true),
      },
      middleware: {
        // The server links each code to the manual's file; here it gets a rendered page.
        handleDiagnostics(uri, diagnostics, next) {
          for (const diagnostic of diagnostics) {
            const value = codeOf(diagnostic) ?? '';
            diagnostic.code = { value, target: vscode.Uri.parse(commandUri('handshake.explain', value)) };
          }
          next(uri, diagnostics);
        },
        async provideCodeActions(document, range, context, token, next) {
          const own = context.diagnostics.flatMap((diagnostic) => commandFix(host, document, diagnostic));
          const served = (await next(document, range, context, token)) ?? [];
          // The Refresh command sets the date too, so the server's fix for that would be a second way to one end.
          const refreshes = own.some(({ command }) => command?.command === 'handshake.refresh');
          return [...own, ...served.filter(({ title }) => !refreshes || !title.startsWith('Refresh the date'))];
        },
      },
      outputChannel: host.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    },
  );
  await client.start();
  return client;
}

/** Fixes that are whole operations. The server cannot offer them, since it runs no configured command. */
const COMMAND_FIXES = [
  { code: 'stale', command: 'handshake.refresh', title: 'Refresh the date and metrics: the file is still right' },
  { code: 'over-budget', command: 'handshake.compress', title: 'Move history to the archive…' },
];

function codeOf({ code }: vscode.Diagnostic): string | number | undefined {
  return typeof code === 'object' ? code.value : code;
}

function commandFix(host: Host, { uri }: vscode.TextDocument, diagnostic: vscode.Diagnostic): vscode.CodeAction[] {
  const folder = host.activeFolder(uri);
  const fix = diagnostic.source === 'handshake' && COMMAND_FIXES.find(({ code }) => code === codeOf(diagnostic));
  // The operations work on the folder's own handshake, not on a nested project's.
  if (!fix || !folder || !/^(?:\.handshake\/)?handshake\.md$/i.test(relativePath(folder, uri.fsPath))) return [];
  const action = new vscode.CodeAction(fix.title, vscode.CodeActionKind.QuickFix);
  action.command = { ...fix, arguments: [{ folder }] };
  action.diagnostics = [diagnostic];
  return [action];
}
