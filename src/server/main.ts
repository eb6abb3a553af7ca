import { fileURLToPath } from 'node:url';
import {
  CodeActionKind,
  type Connection,
  createConnection,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  type ServerCapabilities,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { version } from '../../package.json';
import { isRecord } from '../core/data';
import { explain } from '../core/errors';
import type { Context } from '../operations/operation';
import { codeActions, FIX_ALL } from './actions';
import { completions, TRIGGERS } from './completion';
import { hover } from './hover';
import { tokenLenses } from './lenses';
import { documentLinks } from './links';
import { Workspace } from './workspace';
import { type View } from './view';

/** Serves the language server protocol on standard input and output, until the client leaves. */
export function run(_input: unknown, context: Context): void {
  const connection = createConnection(process.stdin, process.stdout);
  connection.onInitialize((params) => {
    serve(connection, params, context);
    return { capabilities: CAPABILITIES, serverInfo: { name: 'Handshake', version } };
  });
  connection.listen();
}

const ANY_FILE = { filters: [{ scheme: 'file', pattern: { glob: '**/*' } }] };

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] },
  completionProvider: { triggerCharacters: TRIGGERS },
  hoverProvider: true,
  documentLinkProvider: {},
  codeLensProvider: {},
  workspace: { fileOperations: { didCreate: ANY_FILE, didRename: ANY_FILE, didDelete: ANY_FILE } },
};

function serve(connection: Connection, params: InitializeParams, context: Context): void {
  const options: unknown = params.initializationOptions;
  const isOff = (name: string) => isRecord(options) && options[name] === false;
  const clientWatches = params.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
  const environment = { ...context, trusted: context.trusted && !isOff('trusted') };
  const workspace = new Workspace(connection, environment, {
    folders: foldersOf(params, context.cwd),
    clientWatches,
    dist: context.dist,
  });

  connection.onInitialized(() => {
    if (!clientWatches) return;
    const watchers = [{ globPattern: '**/*' }];
    connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }).catch(log);
  });
  const changed = (uris: readonly string[]) => workspace.filesChanged(uris);
  connection.onDidChangeWatchedFiles(({ changes }) => changed(changes.map(({ uri }) => uri)));
  connection.workspace.onDidCreateFiles(({ files }) => changed(files.map(({ uri }) => uri)));
  connection.workspace.onDidDeleteFiles(({ files }) => changed(files.map(({ uri }) => uri)));
  connection.workspace.onDidRenameFiles(({ files }) =>
    changed(files.flatMap(({ oldUri, newUri }) => [oldUri, newUri])),
  );

  function log(error: unknown): void {
    connection.console.error(explain(error).message);
  }
  /** A request about a file that is not open, or that fails, gets an empty answer: an error would open a pop-up. */
  const answer =
    <Params extends { textDocument: { uri: string } }, Result>(
      handle: (view: View, params: Params) => Result | Promise<Result>,
    ) =>
    async (request: Params) => {
      try {
        const view = await workspace.view(request.textDocument.uri);
        return view ? await handle(view, request) : null;
      } catch (error) {
        log(error);
        return null;
      }
    };
  connection.onCodeAction(answer(codeActions));
  connection.onCompletion(answer(completions));
  connection.onHover(answer(hover));
  connection.onDocumentLinks(answer(documentLinks));
  connection.onCodeLens(answer((view) => (isOff('tokenLens') ? [] : tokenLenses(view))));
}

function foldersOf(params: InitializeParams, cwd: string): string[] {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- several editors still send only the root
  const uris = params.workspaceFolders?.map(({ uri }) => uri) ?? [params.rootUri ?? ''];
  const folders = uris.filter((uri) => uri.startsWith('file:')).map((uri) => fileURLToPath(uri));
  return folders.length > 0 ? folders : [cwd];
}
