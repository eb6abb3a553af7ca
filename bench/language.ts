import MarkdownIt from 'markdown-it';
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createMessageConnection } from 'vscode-languageserver/node';
import { CLI, type Sandbox } from '../test/support/sandbox';
import { compare, type Measurement, peer, sideBySide } from './measuring';
import { handshakeOf, projectOf } from './projects';

export async function editing(): Promise<Measurement[]> {
  const project = projectOf(20_000, 370);
  const markdownServer = join(peer('vscode-langservers-extracted', '4.10.0'), 'bin', 'vscode-markdown-language-server');
  const measurements = [];
  for (const lines of [370, 2335]) {
    const [ours, theirs] = [
      await open(project, [CLI, 'lsp', '--stdio'], lines),
      await open(project, [markdownServer, '--stdio'], lines),
    ];
    const toDiagnostics = () =>
      timed(
        () =>
          new Promise((resolve) => {
            const version = ours.type();
            ours.connection.onNotification('textDocument/publishDiagnostics', (published) => {
              if (published.version === version && published.diagnostics.some(({ code }) => code === 'dead-path'))
                resolve(published);
            });
          }),
      );
    const toOutline = () =>
      timed(async () => {
        theirs.type();
        const symbols: unknown[] = await theirs.connection.sendRequest('textDocument/documentSymbol', {
          textDocument: { uri: theirs.uri },
        });
        if (symbols.length === 0) throw new Error('The peer gave no outline.');
      });
    measurements.push(
      compare(
        `an edit to its diagnostics, ${lines} lines`,
        1,
        await sideBySide([toDiagnostics, toOutline], 41, 20),
        'the Markdown server',
      ),
    );
    for (const { server } of [ours, theirs]) server.kill();
  }
  return measurements;
}

async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Starts a language server with the handshake open. `type` adds a letter to a line of prose. */
async function open(project: Sandbox, args: string[], lines: number) {
  const server = spawn(process.execPath, args, { cwd: project.root, env: project.env });
  const connection = createMessageConnection(server.stdout, server.stdin);
  const uri = pathToFileURL(project.path('HANDSHAKE.md')).href;
  const rootUri = pathToFileURL(project.root).href;
  const rows = handshakeOf(lines).split('\n');
  const line = rows.findIndex((row) => row.startsWith('- Keep'));
  const parser = new MarkdownIt();
  connection.onRequest((method) => (method === 'markdown/parse' ? parser.parse(rows.join('\n'), {}) : []));
  connection.listen();
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri,
    workspaceFolders: [{ uri: rootUri, name: 'bench' }],
    capabilities: {},
    initializationOptions: {},
  });
  await connection.sendNotification('initialized', {});
  await connection.sendNotification('textDocument/didOpen', {
    textDocument: { uri, languageId: 'markdown', version: 1, text: rows.join('\n') },
  });
  let version = 1;
  const type = () => {
    const at = { line, character: rows[line].length };
    rows[line] += 'a';
    void connection.sendNotification('textDocument/didChange', {
      textDocument: { uri, version: ++version },
      contentChanges: [{ range: { start: at, end: at }, text: 'a' }],
    });
    return version;
  };
  return { server, connection, uri, type };
}
