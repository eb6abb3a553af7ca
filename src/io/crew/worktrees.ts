import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isInside, listFolder, readSmallFile } from '../files';
import type { Location } from '../location';
import { currentBranch, findRepository, type Repository } from '../repository';

/** The repository's worktrees that still exist, the main one first. Read from git's files. */
export function worktreesOf(repository: Repository): Repository[] {
  const { commonDir } = repository;
  const linked = listFolder(join(commonDir, 'worktrees')).flatMap((name) => {
    const gitDir = join(commonDir, 'worktrees', name);
    const pointer = readSmallFile(join(gitDir, 'gitdir'))?.trim();
    if (!pointer || !existsSync(resolve(gitDir, pointer))) return [];
    return [{ root: realpathSync.native(dirname(resolve(gitDir, pointer))), gitDir, commonDir }];
  });
  const main = mainFolder(repository);
  return main === commonDir ? linked : [{ root: main, gitDir: commonDir, commonDir }, ...linked];
}

/** The same project in each worktree of its repository; itself alone outside git. */
export function rootsInWorktrees(root: string): string[] {
  const repository = findRepository(root);
  if (!repository) return [root];
  return worktreesOf(repository).map((worktree) => join(worktree.root, relative(repository.root, root)));
}

/** The one path by which all worktrees know a project: its root in the main worktree. */
export function sharedRoot(root: string): string {
  const repository = existsSync(root) ? findRepository(root) : undefined;
  return repository ? join(mainFolder(repository), relative(repository.root, root)) : root;
}

/** What tells a worktree's sessions from the others': its branch, or on a detached HEAD its folder's name. */
export function branchOrFolder(repository: Repository): string {
  return currentBranch(repository) ?? basename(repository.root);
}

/** A bare repository has no main worktree, so its own folder stands in. */
function mainFolder({ root, gitDir, commonDir }: Repository): string {
  if (gitDir === commonDir) return root;
  if (basename(commonDir) === '.git') return realpathSync.native(dirname(commonDir));
  // A submodule's repository is kept in its parent's, and names its working tree.
  const named = /^\s*worktree = (.+)/m.exec(readSmallFile(join(commonDir, 'config')) ?? '')?.[1];
  return named ? resolve(commonDir, named.trim()) : commonDir;
}

/** The project's root in the worktree that holds a path, which may lie inside another; undefined for a path outside the project. */
export function rootHolding({ root, repository }: Location, path: string): string | undefined {
  if (!repository) return isInside(root, path) ? root : undefined;
  const holder = findRepository(path);
  if (holder?.root === repository.root) return isInside(root, path) ? root : undefined;
  const same = holder && realpathSync.native(holder.commonDir) === realpathSync.native(repository.commonDir);
  const found = same ? join(holder.root, relative(repository.root, root)) : undefined;
  return found !== undefined && isInside(found, path) ? found : undefined;
}
