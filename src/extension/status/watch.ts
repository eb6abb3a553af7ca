import * as vscode from 'vscode';
import { findRepository } from '../../io/repository';

/** Calls `changed` when a handshake, its config, the journal or git's HEAD changes in a project. */
export function watchProject(root: string, changed: () => void): vscode.Disposable {
  const repository = findRepository(root);
  const patterns: [string, string][] = [
    [root, '{*[hH][aA][nN][dD][sS][hH][aA][kK][eE].md,CAPTAIN_BRIEF.md}'],
    [root, '.handshake/{*.md,config.yaml,local/*.md,local/journal/*.jsonl}'],
  ];
  // These are single folders, which the editor watches even though it leaves most of .git alone.
  if (repository)
    patterns.push(
      [repository.gitDir, '{HEAD,COMMIT_EDITMSG,ORIG_HEAD}'],
      [`${repository.commonDir}/handshake/journal`, '*.jsonl'],
    );
  return vscode.Disposable.from(
    ...patterns.flatMap(([base, glob]) => {
      const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(vscode.Uri.file(base), glob));
      return [watcher, watcher.onDidChange(changed), watcher.onDidCreate(changed), watcher.onDidDelete(changed)];
    }),
  );
}
