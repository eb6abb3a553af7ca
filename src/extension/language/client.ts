import { join } from 'node:path';
import * as vscode from 'vscode';
import { LanguageClient, RevealOutputChannelOn, TransportKind } from 'vscode-languageclient/node';
import { CONFIG_PATH } from '../../core/config/model';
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
      outputChannel: host.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    },
  );
  await client.start();
  return client;
}
