import { unwatchFile, watchFile } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { CONFIG_PATH } from '../core/config/model';
import type { Location } from '../io/location';
import { privateFolderOf } from '../io/private';
import { placesOfState } from '../io/store/state';

/** What the hooks and the command line record, and the view shows. */
const SHOWN = [
  'journal',
  'live',
  'index',
  'personalRules',
  'reviewDecisions',
  'lessonDecisions',
  'barred',
  'delivery',
] as const;
const INTERVAL = 1500;

/** Calls `changed` when a handshake, its config, git's HEAD or what the hooks record changes in a project. */
export function watchProject(project: Location, changed: () => void): vscode.Disposable {
  const { root, repository } = project;
  const patterns: [string, string][] = [
    [root, '{*[hH][aA][nN][dD][sS][hH][aA][kK][eE].md,CAPTAIN_BRIEF.md}'],
    [root, '.handshake/{*.md,config.yaml,handover/*,local/*.md}'],
  ];
  if (repository) patterns.push([repository.gitDir, '{HEAD,COMMIT_EDITMSG,ORIG_HEAD}']);
  // The editor's watcher misses changes in these folders, which are made while it runs, so their times are polled.
  const places = [...new Set(SHOWN.flatMap((kind) => placesOfState(project, kind)))];
  if (repository) places.push(...['HANDSHAKE.md', CONFIG_PATH].map((name) => join(privateFolderOf(repository), name)));
  for (const path of places) watchFile(path, { interval: INTERVAL, persistent: false }, changed);
  return vscode.Disposable.from(
    { dispose: () => places.forEach((path) => unwatchFile(path, changed)) },
    ...patterns.flatMap(([base, glob]) => {
      const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(vscode.Uri.file(base), glob));
      return [watcher, watcher.onDidChange(changed), watcher.onDidCreate(changed), watcher.onDidDelete(changed)];
    }),
  );
}
