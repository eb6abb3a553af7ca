import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { matters } from '../../core/check/candidate';
import type { Diagnostic } from '../../core/check/diagnostic';
import { onDisk } from '../../io/private';
import type { Report } from '../../operations/check/check';
import { operationNamed } from '../../operations/registry';
import { isChecked, isEnabled } from '../checked';
import type { Host } from '../host';
import { commandUri } from '../links';

const SEVERITIES = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

/** A checkout or a build changes many files in a row. */
const DEBOUNCE = 1000;

/** The findings of a whole check in the Problems panel. An open file that the language server checks is left to it, so none shows twice. */
export class Problems {
  private readonly collection = vscode.languages.createDiagnosticCollection('handshake-check');
  /** By folder, then by file. */
  private readonly found = new Map<string, Map<string, readonly Diagnostic[]>>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly host: Host) {
    let turn: Promise<unknown> = Promise.resolve();
    const again = () => (turn = turn.then(() => this.checkAgain()).catch((error: unknown) => host.logged(error)));
    const soon = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void again(), DEBOUNCE);
    };
    const isListed = ({ fsPath }: vscode.Uri) => [...this.found.values()].some((files) => files.has(fsPath));
    // A finding is put right as often by a change to what it names as by one to its own file.
    const changed = ({ fsPath }: vscode.Uri) => matters(fsPath) && soon();
    const watcher = vscode.workspace.createFileSystemWatcher('**/*');
    host.keep(
      this.collection,
      watcher,
      { dispose: () => clearTimeout(this.timer) },
      ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((on) => on(changed)),
      vscode.workspace.onDidOpenTextDocument(({ uri }) => isListed(uri) && this.publish()),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => isListed(uri) && soon()),
      vscode.workspace.onDidChangeWorkspaceFolders(soon),
    );
  }

  /** Opens the panel on a report's findings, and tells whether there were any. */
  async show(folder: string, report: Report): Promise<boolean> {
    this.keep(folder, report);
    const hasAny = report.files.some(({ diagnostics }) => diagnostics.length > 0);
    if (hasAny) await vscode.commands.executeCommand('workbench.panel.markers.view.focus');
    return hasAny;
  }

  private keep(folder: string, report: Pick<Report, 'root' | 'files'>): void {
    const faulty = report.files.filter(({ diagnostics }) => diagnostics.length > 0);
    const pathOf = (path: string) => vscode.Uri.file(onDisk(report.root, path)).fsPath;
    this.found.set(folder, new Map(faulty.map(({ path, diagnostics }) => [pathOf(path), diagnostics])));
    this.publish();
  }

  /** Only the files that are listed, so that a finding leaves the panel once it is put right. */
  private async checkAgain(): Promise<void> {
    const { host } = this;
    for (const [folder, files] of this.found) {
      const paths = host.folders().includes(folder) ? [...files.keys()].filter((path) => existsSync(path)) : [];
      const checked =
        paths.length > 0 && (await host.perform(operationNamed('check'), { paths }, host.context(folder)));
      this.keep(folder, checked ? (checked.result as Report) : { root: folder, files: [] });
    }
  }

  private publish(): void {
    const open = isEnabled() ? vscode.workspace.textDocuments.filter(isChecked) : [];
    this.collection.clear();
    for (const [path, diagnostics] of [...this.found.values()].flatMap((files) => [...files]))
      if (!open.some(({ uri }) => uri.fsPath === path))
        this.collection.set(vscode.Uri.file(path), diagnostics.map(toDiagnostic));
  }
}

function toDiagnostic({ line, column, endLine, endColumn, message, severity, code }: Diagnostic): vscode.Diagnostic {
  const range = new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
  const target = vscode.Uri.parse(commandUri('handshake.explain', code));
  return Object.assign(new vscode.Diagnostic(range, message, SEVERITIES[severity]), {
    source: 'handshake',
    code: { value: code, target },
  });
}
