import * as vscode from 'vscode';
import { mayDeclareKind } from '../core/check/candidate';
import { CONFIG_PATH } from '../core/config/model';
import { assistantFileKind, kindByName } from '../core/document/classify';

/** Whether the language server checks an open file. It cannot tell a file that another only imports. */
export function isChecked(document: vscode.TextDocument): boolean {
  const { scheme, path } = document.uri;
  if (scheme !== 'file') return false;
  if (path.endsWith(CONFIG_PATH) || kindByName(path) !== 'other' || assistantFileKind(path)) return true;
  return /\.md$/i.test(path) && mayDeclareKind(document.getText(new vscode.Range(0, 0, 40, 0)));
}

export function isEnabled(): boolean {
  return vscode.workspace.getConfiguration('handshake.check').get('enabled', true);
}
