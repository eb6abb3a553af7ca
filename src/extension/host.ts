import { basename, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { isRecord } from '../core/data';
import { explain, HandshakeError } from '../core/errors';
import { processEnvironment } from '../io/environment';
import { markdownFormat } from '../operations/format';
import { perform } from '../operations/input';
import type { Context, Operation } from '../operations/operation';
import { notify } from './notices';
import { launch } from './launch';

/** Milliseconds between the tries of a save, which together outlast the time that the editor gives an extension before one. */
const SAVE_PAUSES = [250, 750, 2000];

/** What every feature of the extension is given: the way to call an operation, and to report a failure. */
export class Host {
  readonly log = vscode.window.createOutputChannel('Handshake', { log: true });
  readonly format = markdownFormat((path, line) =>
    vscode.Uri.file(path)
      .with({ fragment: line ? `L${line}` : '' })
      .toString(),
  );
  private readonly changed = new vscode.EventEmitter<string | undefined>();
  /** Fires after an operation that may have written something, with its name. */
  readonly onDidChange = this.changed.event;

  constructor(readonly extension: vscode.ExtensionContext) {
    this.keep(this.log, this.changed);
  }

  /** Disposes these when the extension ends. */
  keep(...disposables: { dispose(): unknown }[]): void {
    this.extension.subscriptions.push(...disposables);
  }

  /** The paths of the window's folders that are on disk. */
  folders(): string[] {
    return (vscode.workspace.workspaceFolders ?? [])
      .filter(({ uri }) => uri.scheme === 'file')
      .map(({ uri }) => uri.fsPath);
  }

  /** The folder that holds `hint` or the active file; else the first. Undefined in an empty window. */
  activeFolder(hint = vscode.window.activeTextEditor?.document.uri): string | undefined {
    const holder = hint && vscode.workspace.getWorkspaceFolder(hint);
    return holder?.uri.scheme === 'file' ? holder.uri.fsPath : this.folders()[0];
  }

  /** Like `activeFolder`, but asks when there are several and no file decides. Undefined when the user declines. */
  async chooseFolder(): Promise<string | undefined> {
    const active = vscode.window.activeTextEditor?.document.uri;
    if (this.folders().length === 0) throw noFolder();
    if (this.folders().length === 1 || (active && vscode.workspace.getWorkspaceFolder(active)))
      return this.activeFolder();
    return (await vscode.window.showWorkspaceFolderPick({ placeHolder: 'Which project?' }))?.uri.fsPath;
  }

  /** The folder that a command's argument, `{ folder }`, names; else the chosen one. */
  async folderOf(given: unknown): Promise<string> {
    const folder =
      this.folders().find((open) => isRecord(given) && open === given.folder) ?? (await this.chooseFolder());
    if (folder === undefined) throw new vscode.CancellationError();
    return folder;
  }

  context(folder: string, overrides: Partial<Context> = {}): Context {
    return {
      ...processEnvironment(),
      trusted: vscode.workspace.isTrusted,
      cwd: folder,
      actor: 'user',
      dist: join(this.extension.extensionPath, 'dist'),
      warn: (message) => this.log.warn(message),
      launch: vscode.workspace.isTrusted ? launch : undefined,
      ...overrides,
    };
  }

  /** Runs an operation on the files as the user sees them: unsaved changes to a handshake are saved first. */
  async perform(operation: Operation, input: Readonly<Record<string, unknown>>, context: Context) {
    if (context.actor === 'user') requireInput(operation, input);
    if (operation.effect === 'read') return perform(operation, input, context);
    const unsaved = vscode.workspace.textDocuments.filter(
      ({ isDirty, uri }) => isDirty && /handshake\.md$/i.test(uri.path),
    );
    for (const document of unsaved.filter(({ uri }) => this.activeFolder(uri) === context.cwd)) {
      // The editor's next save would otherwise overwrite the change.
      if (!(await save(document))) {
        const problem = `${basename(document.fileName)} has changes that could not be saved, so nothing was done.`;
        throw new HandshakeError('unsaved', { problem, remedy: 'Save or revert it, then try again.' });
      }
    }
    try {
      return await perform(operation, input, context);
    } finally {
      this.changed.fire(operation.name);
    }
  }

  /** Tells the status bar and others that something was written without `perform`. */
  notifyChange(operation?: string): void {
    this.changed.fire(operation);
  }

  /** Registers a command whose failure is shown as its two-line message. A cancellation is no failure. */
  command(id: string, run: (...args: unknown[]) => unknown): void {
    const guarded = async (...args: unknown[]) => {
      try {
        return await run(...args);
      } catch (error) {
        if (!(error instanceof vscode.CancellationError)) notify('error', this.logged(error));
        return undefined;
      }
    };
    this.keep(vscode.commands.registerCommand(id, guarded));
  }

  /** Writes a failure to the log, and gives it as a two-line error. */
  logged(error: unknown): HandshakeError {
    const failure = explain(error);
    this.log.error(
      failure.code === 'internal' && error instanceof Error ? error : `${failure.code}: ${failure.remedy}`,
    );
    // The usage of a command line is no help to someone who did not type one.
    return failure.remedy.startsWith('Usage:')
      ? new HandshakeError(failure.code, { problem: failure.problem, remedy: 'Correct that, and try again.' })
      : failure;
  }
}

export function noFolder(): HandshakeError {
  return new HandshakeError('no-folder', {
    problem: 'No folder is open.',
    remedy: 'Open a project folder, then try again.',
  });
}

/** The editor refuses a save while auto save is in the middle of its own, as it is a second after typing. */
async function save(document: vscode.TextDocument): Promise<boolean> {
  const isSaved = async () => !document.isDirty || (await document.save()) || !document.isDirty;
  for (const pause of SAVE_PAUSES) {
    if (await isSaved()) return true;
    await setTimeout(pause);
  }
  return isSaved();
}

/** Asks for what is missing in the words of the operation's own question. */
function requireInput({ params, chat = [] }: Operation, input: Readonly<Record<string, unknown>>): void {
  const isBlank = (value: unknown) => value === undefined || (typeof value === 'string' && value.trim() === '');
  const [, missing] = Object.entries(params).find(([name, { required }]) => required && isBlank(input[name])) ?? [];
  if (!missing) return;
  const meant = chat.find((command) =>
    Object.entries(command.input('')).every(([name, value]) => isBlank(value) || value === input[name]),
  );
  const wanted = (meant?.prompt ?? missing.description).replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase());
  throw new HandshakeError('usage', {
    problem: `This needs ${wanted.replace(/\.$/, '')}.`,
    remedy: 'Type it after the command.',
  });
}
