import * as vscode from 'vscode';
import { type CurrentProject, hasHandshake, type Reading } from '../current';
import { type Host, noFolder } from '../host';
import { appearanceOf } from './appearance';
import { tooltipOf } from './tooltip';

export function activate(host: Host, current: CurrentProject): void {
  const item = vscode.window.createStatusBarItem('handshake', vscode.StatusBarAlignment.Left, -10);
  item.name = 'Handshake';
  item.command = 'handshake.menu';
  host.keep(
    item,
    current.onDidRead((reading) => show(item, reading)),
  );
  host.command('handshake.menu', async () => {
    const { folder, status } = await current.read();
    if (folder === undefined) throw noFolder();
    await (await import('./menu')).showMenu(folder, status);
  });
  host.command('handshake.showLog', () => host.log.show());
}

const BACKGROUNDS = {
  high: 'statusBarItem.errorBackground',
  medium: 'statusBarItem.warningBackground',
  low: undefined,
};

function show(item: vscode.StatusBarItem, { folder, status, warnings }: Reading): void {
  const when = vscode.workspace.getConfiguration('handshake').get<string>('statusBar');
  if (folder === undefined || when === 'never' || (when === 'withHandshake' && status?.files.length === 0))
    return item.hide();
  const { text, label, alert, details } = status
    ? appearanceOf(status, new Date())
    : { text: '$(error) Handshake', label: 'Handshake: cannot read this project', alert: undefined, details: [] };
  const background = alert && BACKGROUNDS[alert];
  const none = status && !hasHandshake(status) ? ['This project has no handshake yet.'] : [];
  item.text = text;
  item.accessibilityInformation = { label, role: 'button' };
  item.tooltip = tooltipOf(folder, status, [...none, ...details, ...warnings]);
  item.backgroundColor = background ? new vscode.ThemeColor(background) : undefined;
  item.color = alert === 'low' ? new vscode.ThemeColor('editorWarning.foreground') : undefined;
  item.show();
}
