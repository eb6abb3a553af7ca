import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { TopLevel } from '../core/handshake/survey';
import { listFolder, peekProjectFile } from './files';

/** A project's top level, for `survey`. */
export function topLevel(root: string): TopLevel {
  const names = listFolder(root);
  const isFolder = (name: string) => {
    try {
      return statSync(join(root, name)).isDirectory();
    } catch {
      return false;
    }
  };
  return {
    folder: basename(root),
    names,
    folders: names.filter(isFolder),
    read: (path) => peekProjectFile(root, path),
  };
}
