import { basename } from 'node:path';
import * as vscode from 'vscode';
import { listSome } from '../../core/text/words';
import { changesAfterRenames, followRenames } from '../../operations/check/renames';
import type { Host } from '../host';
import { asNotice } from '../notices';
import { approveChange } from '../preview';
import { changeFile } from './edits';

/** After a rename in the Explorer, offers to correct the context files that name the old path. */
export async function offerToFollow(host: Host, { files }: vscode.FileRenameEvent): Promise<void> {
  const [first] = files;
  const folder = first && vscode.workspace.getWorkspaceFolder(first.newUri)?.uri.fsPath;
  if (!first || folder === undefined) return;
  const renames = files.map(({ oldUri, newUri }) => ({ from: oldUri.fsPath, to: newUri.fsPath }));
  const context = host.context(folder);
  const changes = await changesAfterRenames(renames, context);
  if (changes.length === 0) return;

  const names = listSome(
    changes.map(({ path }) => vscode.workspace.asRelativePath(path)),
    3,
  );
  const what = files.length === 1 ? `the old path of ${basename(first.newUri.fsPath)}` : 'the old paths';
  const message = `${names} still ${changes.length === 1 ? 'has' : 'have'} ${what}.`;
  const answer = await vscode.window.showInformationMessage(asNotice(message), 'Update', 'Show Changes');
  if (answer === undefined) return;
  for (const change of changes)
    if (answer === 'Update' || (await approveChange(host, change, 'Rename')))
      await changeFile(change.path, (text) => followRenames(change.path, text, renames, context));
}
