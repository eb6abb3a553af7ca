import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { type Connection, TextDocuments } from 'vscode-languageserver/node';
import { matters } from '../core/check/candidate';
import { parseDocument } from '../core/document/parse';
import { explain, quietly } from '../core/errors';
import type { Environment } from '../io/environment';
import { MAX_FILE_BYTES } from '../io/files';
import type { Examined } from '../operations/check/examiner';
import { Projects, realFolder } from '../operations/check/projects';
import { linkedToManual, toLspDiagnostics, tooLarge } from './diagnostics';
import type { View } from './view';
import { FolderWatcher, watchedFolders } from './watcher';

/** After this many milliseconds the findings so far are shown, and the rest follow. */
const PATIENCE = 2000;
/** A checkout or a build changes many files in a row. */
const DEBOUNCE = 100;
const PAUSE = 1000;
const MOST_SHOWN = 1000;

/** The open files: checks each when it or the project changes, and publishes the result. */
export class Workspace {
  private readonly buffers = new TextDocuments(TextDocument);
  private readonly views = new Map<string, Promise<View | undefined>>();
  private readonly publishing = new Set<string>();
  /** What each file was last sent since its last edit or save. Sending it again can make an editor drop a quick fix. */
  private readonly sent = new Map<string, string>();
  private readonly watcher = new FolderWatcher((path) => this.pathsChanged([path]));
  private readonly checkers: Projects;
  private lastRound = -Infinity;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly connection: Connection,
    environment: Environment,
    private readonly options: {
      readonly folders: readonly string[];
      readonly clientWatches: boolean;
      readonly dist: string;
    },
  ) {
    this.checkers = new Projects(environment, options.folders.map(realFolder));
    this.buffers.onDidOpen(() => this.checkers.invalidate());
    this.buffers.onDidChangeContent(({ document: { uri } }) => {
      this.sent.delete(uri);
      this.recheck(uri);
    });
    this.buffers.onDidSave(({ document: { uri } }) => {
      this.sent.delete(uri);
      this.recheckAll();
    });
    this.buffers.onDidClose(({ document: { uri } }) => {
      this.views.delete(uri);
      this.sent.delete(uri);
      this.watcher.watch(uri, []);
      void connection.sendDiagnostics({ uri, diagnostics: [] });
    });
    this.buffers.listen(connection);
  }

  /** Undefined for a file that is not open, is left out by the config, or is past the size limit. */
  view(uri: string): Promise<View | undefined> {
    const buffer = this.buffers.get(uri);
    if (!buffer) return Promise.resolve(undefined);
    // The library changes a buffer in place, and a view must keep its own version.
    const view =
      this.views.get(uri) ?? this.open(TextDocument.create(uri, buffer.languageId, buffer.version, buffer.getText()));
    this.views.set(uri, view);
    return view;
  }

  filesChanged(uris: readonly string[]): void {
    this.pathsChanged(uris.flatMap((uri) => pathOf(uri) ?? []));
  }

  private pathsChanged(paths: readonly string[]): void {
    if (paths.some(matters)) this.recheckSoon();
  }

  /** While files keep changing, as under a build, each round of checks is finished and followed by a pause. */
  private recheckSoon(): void {
    const delay = Math.max(DEBOUNCE, this.lastRound + PAUSE - performance.now());
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      if (this.publishing.size > 0) return this.recheckSoon();
      this.lastRound = performance.now();
      this.recheckAll();
    }, delay);
  }

  private recheckAll(): void {
    this.checkers.invalidate();
    for (const uri of this.buffers.keys()) this.recheck(uri);
  }

  private recheck(uri: string): void {
    this.views.delete(uri);
    if (this.publishing.has(uri)) return;
    this.publishing.add(uri);
    this.publishLatest(uri).catch((error: unknown) => {
      this.publishing.delete(uri);
      this.connection.console.error(`${uri}: ${explain(error).message}`);
    });
  }

  /** One check of a file runs at a time, so typing never piles up processes, and an outdated result is dropped. */
  private async publishLatest(uri: string): Promise<void> {
    let latest, view, examined;
    do {
      latest = this.view(uri);
      view = await latest;
      examined = await view?.examined;
    } while (this.buffers.get(uri) && latest !== this.views.get(uri));
    this.publishing.delete(uri);
    this.publish(uri, view, examined);
    const isLate = examined?.claims.some(({ verdict }) => verdict.kind === 'unknown' && verdict.late);
    if (view && isLate) void this.finish(uri, view, latest);
  }

  /** Waits for the verdicts that there was no time for, without holding up the next edit. */
  private async finish(uri: string, view: View, shown: Promise<View | undefined>): Promise<void> {
    const examined = await view.checker.examine(view.path, view.document).catch(() => undefined);
    if (!examined || shown !== this.views.get(uri)) return;
    this.views.set(uri, Promise.resolve({ ...view, examined: Promise.resolve(examined) }));
    this.publish(uri, view, examined);
  }

  private publish(uri: string, view: View | undefined, examined: Examined | undefined): void {
    const buffer = this.buffers.get(uri);
    if (!buffer) return;
    const shown = view && examined && toLspDiagnostics(view.buffer, examined.findings.slice(0, MOST_SHOWN));
    const diagnostics = linkedToManual(shown ?? (isTooLarge(buffer) ? tooLarge(uri) : []), this.options.dist);
    const text = JSON.stringify(diagnostics);
    if (text !== this.sent.get(uri))
      void this.connection.sendDiagnostics({ uri, version: buffer.version, diagnostics });
    this.sent.set(uri, text);
    if (view && examined) this.watcher.watch(uri, watchedFolders(view, examined, this.options.clientWatches));
  }

  private async open(buffer: TextDocument): Promise<View | undefined> {
    const isUntitled = buffer.uri.startsWith('untitled:');
    const file = isUntitled ? join(this.options.folders[0] ?? '', 'Untitled.md') : pathOf(buffer.uri);
    if (file === undefined || isTooLarge(buffer)) return undefined;
    const { checker, path } = await this.checkers.place(file);
    if (await checker.ignores(path)) return undefined;
    const document = parseDocument(buffer.getText());
    const examined = checker.examine(path, document, { budget: PATIENCE });
    // Not every view is asked for its findings, and a failure that nobody awaits would end the process.
    examined.catch(() => undefined);
    return { buffer, document, checker, path, examined };
  }
}

function pathOf(uri: string): string | undefined {
  return quietly(() => fileURLToPath(uri));
}

function isTooLarge(buffer: TextDocument): boolean {
  return buffer.getText().length > MAX_FILE_BYTES;
}
