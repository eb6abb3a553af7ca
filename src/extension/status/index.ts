import * as vscode from 'vscode';
import { MINUTE } from '../../core/text/words';
import { operationNamed } from '../../operations/registry';
import type { Status } from '../../operations/session/status';
import { type Host, noFolder } from '../host';
import { appearanceOf } from './appearance';
import { showMenu } from './menu';
import { watchProject } from './watch';

export function activate(host: Host): void {
  const bar = new StatusBar(host);
  const soon = () => bar.readIn(200);
  host.keep(
    bar,
    host.onDidChange(soon),
    vscode.window.onDidChangeActiveTextEditor(() => bar.followEditor()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && soon()),
    vscode.workspace.onDidChangeWorkspaceFolders(soon),
    vscode.workspace.onDidGrantWorkspaceTrust(soon),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('handshake') && soon()),
  );
  host.command('handshake.menu', () => bar.showMenu());
  host.command('handshake.showLog', () => host.log.show());
  bar.readIn(0);
}

const BACKGROUNDS = {
  high: 'statusBarItem.errorBackground',
  medium: 'statusBarItem.warningBackground',
  low: undefined,
};

/** The status bar item for the folder that holds the active file. */
class StatusBar {
  private readonly item = vscode.window.createStatusBarItem('handshake', vscode.StatusBarAlignment.Left, -10);
  private folder: string | undefined;
  private status: Status | undefined;
  private watching: { root: string; watcher: vscode.Disposable } | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** Counts reads, so that a slow one cannot overwrite a later one. */
  private reads = 0;

  constructor(private readonly host: Host) {
    this.item.name = 'Handshake';
    this.item.command = 'handshake.menu';
  }

  readIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.read(), milliseconds);
  }

  followEditor(): void {
    if (this.currentFolder() !== this.folder) this.readIn(0);
  }

  async showMenu(): Promise<void> {
    await this.read();
    if (this.folder === undefined) throw noFolder();
    await showMenu(this.folder, this.status);
  }

  dispose(): void {
    this.reads++;
    clearTimeout(this.timer);
    this.watching?.watcher.dispose();
    this.item.dispose();
  }

  /** An editor that belongs to no folder, such as a report, leaves the choice as it was. */
  private currentFolder(): string | undefined {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const stays = !(uri && vscode.workspace.getWorkspaceFolder(uri)) && this.host.folders().includes(this.folder ?? '');
    return stays ? this.folder : this.host.activeFolder();
  }

  private async read(): Promise<void> {
    const read = ++this.reads;
    const folder = (this.folder = this.currentFolder());
    if (folder === undefined) return this.item.hide();
    const warnings: string[] = [];
    let status: Status | undefined;
    try {
      const context = this.host.context(folder, { warn: (message) => warnings.push(message) });
      status = (await this.host.perform(operationNamed('status'), {}, context)).result as Status;
    } catch (error) {
      warnings.push(this.host.logged(error).message);
    }
    if (read !== this.reads) return;
    this.status = status;
    this.watch(status?.root ?? folder);
    this.show(status, warnings);
    const turns = (status?.files ?? [])
      .map(({ staleAt }) => Date.parse(staleAt ?? '') - Date.now())
      .filter((wait) => wait >= 0);
    this.readIn(Math.min(MINUTE, ...turns.map((wait) => wait + 50)));
  }

  private watch(root: string): void {
    if (this.watching?.root === root) return;
    this.watching?.watcher.dispose();
    this.watching = { root, watcher: watchProject(root, () => this.readIn(200)) };
  }

  private show(status: Status | undefined, warnings: readonly string[]): void {
    const { text, label, alert, details } = status
      ? appearanceOf(status, new Date())
      : { text: '$(error) Handshake', label: 'Handshake: cannot read this project', alert: undefined, details: [] };
    const background = alert && BACKGROUNDS[alert];
    this.item.text = text;
    this.item.accessibilityInformation = { label, role: 'button' };
    this.item.tooltip =
      [...details, ...warnings].join('\n') || 'This project has no handshake yet. Click to create one.';
    this.item.backgroundColor = background ? new vscode.ThemeColor(background) : undefined;
    this.item.color = alert === 'low' ? new vscode.ThemeColor('editorWarning.foreground') : undefined;

    const when = vscode.workspace.getConfiguration('handshake').get<string>('statusBar');
    if (when === 'never' || (when === 'withHandshake' && status?.files.length === 0)) this.item.hide();
    else this.item.show();
  }
}
