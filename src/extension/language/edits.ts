import * as vscode from 'vscode';
import { difference } from '../../core/check/finding';

/** Changes a file through the editor, so that Undo takes it back. It is saved unless it had unsaved changes already. */
export async function changeFile(path: string, change: (text: string) => Promise<string>): Promise<void> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.file(path));
  const { version, isDirty } = document;
  const before = document.getText();
  const after = await change(before);
  if (document.version !== version) return changeFile(path, change);
  if (after === before) return;
  const { span, text } = difference(before, after);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(document.positionAt(span.start), document.positionAt(span.end)), text);
  if ((await vscode.workspace.applyEdit(edit)) && !isDirty) await document.save();
}
