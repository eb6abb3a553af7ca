import * as vscode from 'vscode';
import { findRepository } from '../io/repository';

/** Calls `changed` when a handshake, its config, git's HEAD or what the hooks record changes in a project. */
export function watchProject(root: string, changed: () => void): vscode.Disposable {
  const repository = findRepository(root);
  const patterns: [string, string][] = [
    [root, '{*[hH][aA][nN][dD][sS][hH][aA][kK][eE].md,CAPTAIN_BRIEF.md}'],
    [root, '.handshake/{*.md,config.yaml,handover/*,local/*.md,local/*.jsonl}'],
    [root, '.handshake/local/*/**/*.{json,jsonl}'],
  ];
  // The editor watches these when asked to, even though it leaves most of .git alone.
  if (repository)
    patterns.push(
      [repository.gitDir, '{HEAD,COMMIT_EDITMSG,ORIG_HEAD}'],
      [`${repository.commonDir}/handshake`, '**/*.{json,jsonl}'],
    );
  return vscode.Disposable.from(
    ...patterns.flatMap(([base, glob]) => {
      const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(vscode.Uri.file(base), glob));
      return [watcher, watcher.onDidChange(changed), watcher.onDidCreate(changed), watcher.onDidDelete(changed)];
    }),
  );
}
