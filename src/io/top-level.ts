import { basename, join } from 'node:path';
import type { TopLevel } from '../core/project/survey';
import { isFolder, listFolder, peekProjectFile, resolveInside } from './files';

/** A project's top level, for `survey`. */
export function topLevel(root: string): TopLevel {
  const names = listFolder(root);
  return {
    folder: basename(root),
    names,
    folders: names.filter((name) => isFolder(join(root, name))),
    read: (path) => peekProjectFile(root, path),
    list: (path) => listInside(root, path),
  };
}

function listInside(root: string, path: string): string[] {
  try {
    return isFolder(join(root, path)) ? listFolder(resolveInside(root, path)) : [];
  } catch {
    return [];
  }
}
