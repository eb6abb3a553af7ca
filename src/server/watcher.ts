import { type FSWatcher, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Examined } from '../operations/check/examiner';
import type { View } from './view';

const MOST_FOLDERS = 200;

/**
 * The folders that the server watches itself for a file. Editors leave out git's own folder, so that is always
 * among them; a client that watches nothing also needs each folder on the way to a file that a claim names.
 */
export function watchedFolders({ checker }: View, { kind, claims }: Examined, clientWatches: boolean): string[] {
  const { root, repository, store } = checker.project;
  if (kind === 'other') return [];
  const own = repository ? [repository.gitDir, join(repository.commonDir, 'refs', 'heads')] : [];
  const folders = new Set([...own, join(store, 'journal')]);
  if (clientWatches) return [...folders];
  folders.add(root).add(join(root, '.handshake'));
  for (const { claim, verdict } of claims) {
    const isPath = claim.kind === 'path' || claim.kind === 'link';
    const path =
      verdict.kind === 'match' ? verdict.path : isPath && verdict.kind === 'mismatch' ? claim.text : undefined;
    if (path === undefined || path.includes('..')) continue;
    for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder))
      folders.add(join(root, folder));
  }
  return [...folders].slice(0, MOST_FOLDERS);
}

/** Watches folders, without their subfolders, for as long as an open file needs them. */
export class FolderWatcher {
  private readonly wanted = new Map<string, readonly string[]>();
  private readonly watchers = new Map<string, FSWatcher>();

  constructor(private readonly changed: (path: string) => void) {}

  /** Replaces the folders that are watched for one file. */
  watch(uri: string, folders: readonly string[]): void {
    if (folders.length > 0) this.wanted.set(uri, folders);
    else this.wanted.delete(uri);
    const all = new Set([...this.wanted.values()].flat());
    for (const folder of this.watchers.keys()) if (!all.has(folder)) this.stop(folder);
    for (const folder of all) if (!this.watchers.has(folder)) this.start(folder);
  }

  private start(folder: string): void {
    try {
      const watcher = watch(folder, { persistent: false }, (_event, name) => {
        const path = join(folder, name ?? '');
        // A folder that was deleted and made again is another folder, which the next check watches anew.
        this.stop(path);
        this.changed(path);
      });
      this.watchers.set(
        folder,
        watcher.on('error', () => this.stop(folder)),
      );
    } catch {
      // The folder is not there, or the system has no watch left. A save still checks again.
    }
  }

  private stop(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }
}
