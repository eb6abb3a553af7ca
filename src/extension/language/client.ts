import { join } from 'node:path';
import * as vscode from 'vscode';
import { LanguageClient, RevealOutputChannelOn, TransportKind } from 'vscode-languageclient/node';
import { CONFIG_PATH } from '../../core/config/model';
import { relativePath } from '../../io/files';
import type { Host } from '../host';

/** Runs `handshake lsp --stdio` on the editor's own Node, so that every editor gets the very same server. */
export async function startClient(host: Host): Promise<LanguageClient> {
  const client = new LanguageClient(
    'handshake',
    'Handshake',
    { module: join(host.extension.extensionPath, 'dist', 'cli.js'), args: ['lsp'], transport: TransportKind.stdio },
    {
      // By name, since the editor gives some instruction files a language of their own.
      documentSelector: [
        { scheme: 'file', pattern: '**/*.{md,MD}' },
        { scheme: 'file', pattern: `**/${CONFIG_PATH}` },
        { scheme: 'untitled', language: 'markdown' },
      ],
      initializationOptions: {
        trusted: vscode.workspace.isTrusted,
        tokenLens: vscode.workspace.getConfiguration('handshake.check').get('tokenLens', true),
      },
      middleware: {
        provideCodeActions: async (document, range, context, token, next) => [
          ...((await next(document, range, context, token)) ?? []),
          ...context.diagnostics.flatMap((diagnostic) => commandFix(host, document, diagnostic)),
        ],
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
  { code: 'stale', command: 'handshake.refresh', title: 'Refresh the handshake and its metrics' },
  { code: 'over-budget', command: 'handshake.compress', title: 'Move history to the archive…' },
];

function commandFix(host: Host, { uri }: vscode.TextDocument, diagnostic: vscode.Diagnostic): vscode.CodeAction[] {
  const folder = host.activeFolder(uri);
  const fix = diagnostic.source === 'handshake' && COMMAND_FIXES.find(({ code }) => code === diagnostic.code);
  // The operations work on the folder's own handshake, not on a nested project's.
  if (!fix || !folder || !/^(?:\.handshake\/)?handshake\.md$/i.test(relativePath(folder, uri.fsPath))) return [];
  const action = new vscode.CodeAction(fix.title, vscode.CodeActionKind.QuickFix);
  action.command = { ...fix, arguments: [{ folder }] };
  action.diagnostics = [diagnostic];
  return [action];
}
