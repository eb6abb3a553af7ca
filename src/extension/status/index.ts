import * as vscode from 'vscode';
import { type CurrentProject, hasHandshake, type Reading } from '../current';
import { type Host, noFolder } from '../host';
import { appearanceOf } from './appearance';
import { tooltipOf } from './tooltip';

const TOLD = 'What Was the Assistant Told?';

export function activate(host: Host, current: CurrentProject): void {
  const item = vscode.window.createStatusBarItem('handshake', vscode.StatusBarAlignment.Left, -10);
  item.name = 'Handshake';
  item.command = 'handshake.menu';
  const told = vscode.window.createStatusBarItem('told', vscode.StatusBarAlignment.Left, -10.1);
  [told.name, told.text, told.tooltip] = [`Handshake: ${TOLD}`, '$(eye)', TOLD];
  told.accessibilityInformation = { label: TOLD, role: 'button' };
  host.keep(
    item,
    told,
    current.onDidRead((reading) => {
      const { folder, status } = reading;
      void vscode.commands.executeCommand('setContext', 'handshake.paused', status?.paused ?? false);
      told.command = { command: 'handshake.told', title: TOLD, arguments: [{ folder }] };
      if (show(item, reading) && hasHandshake(status)) told.show();
      else told.hide();
    }),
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

/** False when the item is hidden. */
function show(item: vscode.StatusBarItem, { folder, status, warnings }: Reading): boolean {
  const when = vscode.workspace.getConfiguration('handshake').get<string>('statusBar');
  if (folder === undefined || when === 'never' || (when === 'withHandshake' && status?.files.length === 0)) {
    item.hide();
    return false;
  }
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
  return true;
}
