import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorCode, HandshakeError } from '../core/errors';
import { shortHash } from '../core/text/hash';
import { isFolder, listFolder, relativePath } from './files';
import { findRepository, type Repository } from './repository';

/** Where a project and its private state are. Finding it parses nothing and creates nothing. */
export interface Location {
  /** A real path. */
  readonly root: string;
  readonly repository: Repository | undefined;
  /** Journals and continuation notes: in git's common folder, or the local folder without git. */
  readonly store: string;
  /** Names this worktree's part of the store: "WORKTREE.PROJECT". */
  readonly id: string;
}

export const LOCAL_FOLDER = '.handshake/local';

/**
 * The nearest folder upward with a crew handshake or `.handshake/`, no higher than the git root; else the git root;
 * else the folder itself. `isCrew` judges a file named HANDSHAKE.md, and is asked only below the git root.
 */
export function locate(folder: string, isCrew: (root: string, name: string) => boolean): Location {
  if (!isFolder(folder)) {
    throw new HandshakeError('no-folder', {
      problem: `${folder} is not a folder.`,
      remedy: 'Check the path given to -C.',
    });
  }
  const start = fs.realpathSync.native(folder);
  const repository = findRepository(start);
  let root = start;
  while (root !== repository?.root) {
    const here = root;
    if (
      isFolder(join(here, '.handshake')) ||
      (basename(here) !== '.handshake' && handshakeNames(here).some((name) => isCrew(here, name)))
    )
      break;
    root = dirname(here);
    if (root === here) {
      root = start;
      break;
    }
  }
  if (!repository) return { root, repository, store: join(root, LOCAL_FOLDER), id: 'main.root' };

  const worktree = repository.gitDir === repository.commonDir ? 'main' : `wt-${basename(repository.gitDir)}`;
  const project = root === repository.root ? 'root' : shortHash(relativePath(repository.root, root));
  return { root, repository, store: join(repository.commonDir, 'handshake'), id: `${worktree}.${project}` };
}

/** The files in a folder that are called HANDSHAKE.md in any letter case, upper case first. */
export function handshakeNames(folder: string): string[] {
  return listFolder(folder).filter((name) => name.toLowerCase() === 'handshake.md');
}

/** Whether an error means that a sandbox keeps us out of `.git`. */
export function isDenied(error: unknown): boolean {
  return ['EROFS', 'EACCES', 'EPERM'].includes(errorCode(error) ?? '');
}

/** Whether a path is one that Handshake itself keeps. */
export function isOwnPath(path: string): boolean {
  return /(?:^|\/)(?:(?:[^/]+_)?HANDSHAKE\.md|Handshake\.md|CAPTAIN_BRIEF\.md|CONTINUATION\.md)$|(?:^|\/)\.handshake\//.test(
    path,
  );
}
