import { pathToFileURL } from 'node:url';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { createMessageConnection } from 'vscode-languageserver/node';
import type { Sandbox } from '../support/sandbox';

const running = new Set<Client>();

export async function stopClients() {
  await Promise.all([...running].map((client) => client.stop()));
}

/** An editor's side of the protocol, talking to the built `handshake lsp --stdio`. */
export class Client {
  readonly process;
  readonly connection;
  /** What the server has asked the client to do for it. */
  readonly registered: string[] = [];
  private readonly buffers = new Map<string, TextDocument>();
  private readonly published = new Map();
  private wake = () => {};

  private constructor(
    readonly sandbox: Sandbox,
    env,
  ) {
    this.process = sandbox.start(['lsp', '--stdio'], env);
    this.connection = createMessageConnection(this.process.stdout, this.process.stdin);
    this.connection.onNotification('textDocument/publishDiagnostics', (params) => {
      this.published.set(params.uri, params);
      this.wake();
    });
    this.connection.onRequest('client/registerCapability', ({ registrations }) => {
      this.registered.push(...registrations.map(({ method }) => method));
    });
    this.connection.listen();
    running.add(this);
  }

  /** With `watches`, the client says that it reports changes on disk itself. */
  static async start(sandbox: Sandbox, { watches = true, options = {}, env = {} } = {}) {
    const client = new Client(sandbox, env);
    await client.connection.sendRequest('initialize', {
      processId: null,
      rootUri: client.uri(''),
      initializationOptions: options,
      capabilities: { workspace: { didChangeWatchedFiles: { dynamicRegistration: watches } } },
    });
    await client.notify('initialized', {});
    return client;
  }

  uri(name) {
    return pathToFileURL(this.sandbox.path(name)).href;
  }

  text(name) {
    return this.buffers.get(name).getText();
  }

  notify(method, params) {
    return this.connection.sendNotification(method, params);
  }

  /** Opens a buffer, and gives its first diagnostics. */
  async open(name, text = this.sandbox.read(name)) {
    const version = (this.buffers.get(name)?.version ?? 0) + 1;
    const uri = this.uri(name);
    this.buffers.set(name, TextDocument.create(uri, 'markdown', version, text));
    await this.notify('textDocument/didOpen', { textDocument: { uri, languageId: 'markdown', version, text } });
    return this.diagnostics(name);
  }

  /** Sends edits as an editor does, by range, and does not wait for their diagnostics. */
  async edit(name, edits) {
    const buffer = this.buffers.get(name);
    const contentChanges = edits
      .map(({ range, newText }) => ({ range, text: newText }))
      .sort((a, b) => buffer.offsetAt(b.range.start) - buffer.offsetAt(a.range.start));
    const { uri, version } = TextDocument.update(buffer, contentChanges, buffer.version + 1);
    await this.notify('textDocument/didChange', { textDocument: { uri, version }, contentChanges });
  }

  /** The diagnostics of the buffer's current version, once they satisfy `isReady`. */
  async diagnostics(name, isReady = (found) => Array.isArray(found)) {
    for (;;) {
      const { version, diagnostics } = this.published.get(this.uri(name)) ?? {};
      const isCurrent = version === undefined || version === this.buffers.get(name).version;
      if (diagnostics && isCurrent && isReady(diagnostics)) return diagnostics;
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
  }

  request(method, name, params = {}) {
    return this.connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: this.uri(name) }, ...params });
  }

  /** Asks about the place in `text` that is marked with "¦". */
  async at(method, name, text) {
    await this.open(name, text.replace('¦', ''));
    return this.request(method, name, { position: this.buffers.get(name).positionAt(text.indexOf('¦')) });
  }

  actions(name, diagnostic, only?) {
    return this.request('codeAction', name, { range: diagnostic.range, context: { diagnostics: [diagnostic], only } });
  }

  /** Applies the code action with this title, and gives the diagnostics that follow. */
  async fix(name, diagnostic, title, only?) {
    const actions = await this.actions(name, diagnostic, only);
    const action = actions.find((it) => title.test(it.title));
    if (!action) throw new Error(`No action ${title} among: ${actions.map((it) => it.title).join('; ')}`);
    await this.edit(name, action.edit.changes[this.uri(name)]);
    return this.diagnostics(name);
  }

  /** Shuts the server down as the protocol says, and gives its exit code. */
  async stop() {
    running.delete(this);
    if (this.process.exitCode !== null) return this.process.exitCode;
    const ended = new Promise((resolve) => this.process.once('exit', resolve));
    await this.connection.sendRequest('shutdown');
    await this.connection.sendNotification('exit');
    return ended.finally(() => this.connection.dispose());
  }
}
