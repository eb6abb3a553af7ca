import * as vscode from 'vscode';
import { MINUTE } from '../core/text/words';
import type { Location } from '../io/location';
import { openProject } from '../io/project';
import { readBarrier } from '../io/record/barrier';
import { operationNamed } from '../operations/registry';
import type { Status } from '../operations/session/status';
import type { Host } from './host';
import { watchProject } from './watch';

export interface Reading {
  /** Undefined in an empty window. */
  readonly folder: string | undefined;
  /** Undefined when the project cannot be read; the warnings then say why. */
  readonly status: Status | undefined;
  readonly warnings: readonly string[];
}

/** One save or commit changes several files. */
const DEBOUNCE = 200;
/** Between two reads while files keep changing, as they do under an assistant's hooks. */
const PAUSE = 1500;

/** The project that holds the active file, read again whenever it may have changed. The status bar and the view show it. */
export class CurrentProject {
  private readonly emitter = new vscode.EventEmitter<Reading>();
  readonly onDidRead = this.emitter.event;
  private folder: string | undefined;
  private watching: { key: string; watcher: vscode.Disposable } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private due = Infinity;
  private lastRead = -Infinity;
  private reading: Promise<unknown> = Promise.resolve();
  private waiting: Promise<Reading> | undefined;
  private isDisposed = false;
  /** When each project last forgot something, as far as the pages have been told. */
  private readonly forgotten = new Map<string, string | undefined>();

  constructor(private readonly host: Host) {
    const soon = () => this.readWithin(DEBOUNCE);
    host.keep(
      this,
      host.onDidChange((operation) => {
        if (operation === 'forget') this.forgotten.clear();
        this.readWithin(0);
      }),
      vscode.window.onDidChangeActiveTextEditor(() => this.currentFolder() !== this.folder && this.readWithin(0)),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && soon()),
      vscode.workspace.onDidChangeWorkspaceFolders(soon),
      vscode.workspace.onDidGrantWorkspaceTrust(soon),
      vscode.workspace.onDidRenameFiles(soon),
      vscode.workspace.onDidDeleteFiles(soon),
      vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('handshake') && soon()),
    );
    this.readWithin(0);
  }

  /** One read runs at a time and at most one waits, however busy the assistants are. */
  read(): Promise<Reading> {
    this.waiting ??= this.reading.then(() => {
      this.waiting = undefined;
      return this.readNow();
    });
    this.reading = this.waiting;
    return this.waiting;
  }

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.timer);
    this.watching?.watcher.dispose();
    this.emitter.dispose();
  }

  /** A later request never puts off an earlier one, so a stream of changes cannot hold back the read. */
  private readWithin(milliseconds: number): void {
    if (performance.now() + milliseconds >= this.due) return;
    this.due = performance.now() + milliseconds;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.due = Infinity;
      void this.read();
    }, milliseconds);
  }

  /** An editor that belongs to no folder, such as a report, leaves the choice as it was. */
  private currentFolder(): string | undefined {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const stays = !(uri && vscode.workspace.getWorkspaceFolder(uri)) && this.host.folders().includes(this.folder ?? '');
    return stays ? this.folder : this.host.activeFolder();
  }

  private async readNow(): Promise<Reading> {
    const folder = (this.folder = this.currentFolder());
    const warnings: string[] = [];
    let status: Status | undefined;
    try {
      if (folder !== undefined) {
        const context = this.host.context(folder, { warn: (message) => warnings.push(message) });
        // Before the read, so that no change falls between the two.
        const project = await openProject(folder, context, true);
        this.watch(project);
        this.noticeForgetting(project);
        status = (await this.host.perform(operationNamed('status'), {}, context)).result as Status;
      }
    } catch (error) {
      warnings.push(this.host.logged(error).message);
    }
    const reading = { folder, status, warnings };
    if (this.isDisposed) return reading;
    this.lastRead = performance.now();
    this.emitter.fire(reading);
    const turns = (status?.files ?? [])
      .map(({ staleAt }) => Date.parse(staleAt ?? '') - Date.now())
      .filter((wait) => wait >= 0);
    this.readWithin(Math.min(MINUTE, ...turns.map((wait) => wait + 50)));
    return reading;
  }

  /** An open page may quote what the command line or another window has forgotten. */
  private noticeForgetting(project: Location): void {
    const { forgotten } = readBarrier(project);
    if (this.forgotten.has(project.root) && this.forgotten.get(project.root) !== forgotten)
      this.host.notifyChange('forget');
    this.forgotten.set(project.root, forgotten);
  }

  private watch(project: Location): void {
    const key = `${project.root}\n${project.store}`;
    if (this.isDisposed || this.watching?.key === key) return;
    this.watching?.watcher.dispose();
    const changed = () => this.readWithin(Math.max(DEBOUNCE, this.lastRead + PAUSE - performance.now()));
    this.watching = { key, watcher: watchProject(project, changed) };
  }
}

export function hasHandshake(status: Status | undefined): status is Status {
  return status?.files.some(({ type }) => type === 'crew') ?? false;
}
