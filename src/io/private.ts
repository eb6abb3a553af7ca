// A private handshake is kept in git's common folder, where git never shows it, `git clean` leaves it and every
// worktree finds it. Its files keep the names that they would have in the project, so sharing them only moves them.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findRepository, type Repository } from './repository';

/** Where the project's handshake goes when another file has its name. */
export const FALLBACK_FILE = '.handshake/HANDSHAKE.md';

const KEPT_PRIVATE =
  /^(?:(?:[^/\\]+_|\.handshake\/)?HANDSHAKE\.md|\.handshake\/(?:config\.yaml|archive(?:\/[^/\\]+\.md)?))$/;

/** It need not exist. */
export function privateFolderOf({ commonDir }: Repository): string {
  return join(commonDir, 'handshake', 'private');
}

/** The folder of a project's private handshake. Undefined when it has none, or a file in the project has taken over. */
export function privateFolder(root: string): string | undefined {
  const repository = findRepository(root);
  if (repository?.root !== root) return undefined;
  const folder = privateFolderOf(repository);
  const name = ['HANDSHAKE.md', FALLBACK_FILE].find((it) => existsSync(join(folder, it)));
  return name && !existsSync(join(root, name)) && !existsSync(join(root, FALLBACK_FILE)) ? folder : undefined;
}

/** Where a file is that stands in for one of the project's; undefined for any other. `path` is from the root. */
export function privatePath(root: string, path: string): string | undefined {
  const folder = KEPT_PRIVATE.test(path) && !existsSync(join(root, path)) ? privateFolder(root) : undefined;
  return folder && join(folder, path);
}

/** The absolute path of a project's file, which may be one of a private handshake's. */
export function onDisk(root: string, path: string): string {
  return privatePath(root, path) ?? resolve(root, path);
}
