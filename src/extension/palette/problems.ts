import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { Diagnostic } from '../../core/check/diagnostic';
import type { Report } from '../../operations/check/check';
import { operationNamed } from '../../operations/registry';
import type { Host } from '../host';
import { commandUri } from '../links';

const SEVERITIES = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

/** A checkout or a build changes many files in a row. */
const DEBOUNCE = 1000;

/** The findings of a whole check in the Problems panel. An open file is left to the language server, so none shows twice. */
export class Problems {
  private readonly collection = vscode.languages.createDiagnosticCollection('handshake-check');
  /** By folder, then by file. */
  private readonly found = new Map<string, Map<string, readonly Diagnostic[]>>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly host: Host) {
    const soon = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.checkAgain().catch((error: unknown) => host.logged(error)), DEBOUNCE);
    };
    const isListed = ({ fsPath }: vscode.Uri) => [...this.found.values()].some((files) => files.has(fsPath));
    const watcher = vscode.workspace.createFileSystemWatcher('**/*.{md,MD,yaml}');
    host.keep(
      this.collection,
      watcher,
      { dispose: () => clearTimeout(this.timer) },
      watcher.onDidChange((uri) => isListed(uri) && soon()),
      watcher.onDidDelete((uri) => isListed(uri) && soon()),
      vscode.workspace.onDidOpenTextDocument(({ uri }) => isListed(uri) && this.publish()),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => isListed(uri) && soon()),
      vscode.workspace.onDidRenameFiles(soon),
      vscode.workspace.onDidCreateFiles(soon),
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
    const pathOf = (path: string) => vscode.Uri.file(resolve(report.root, path)).fsPath;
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
    const isServed = vscode.workspace.getConfiguration('handshake.check').get<boolean>('enabled', true);
    const open = vscode.workspace.textDocuments.filter(({ uri }) => isServed && uri.scheme === 'file');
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
