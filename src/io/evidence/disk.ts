import * as fs from 'node:fs';
import { join } from 'node:path';
import { type Evidence, folderOf, isVendored } from '../../core/facts/evidence';
import { peekProjectFile, resolveInside } from '../files';
import { once } from './answers';

type Entry = ReturnType<Evidence['entry']>;

/** The project's folder at one moment: each path is looked at once. */
export class Disk {
  private readonly entries = new Map<string, Entry>([['', 'folder']]);
  private readonly texts = new Map<string, string | undefined>();
  private readonly submodules = once(() => submodulesIn(this.read('.gitmodules')));

  constructor(private readonly root: string) {}

  entry(written: string): Entry {
    const path = written.endsWith('/') ? written.slice(0, -1) : written;
    if (!this.entries.has(path)) this.entries.set(path, this.look(path));
    return this.entries.get(path);
  }

  read(path: string): string | undefined {
    if (!this.texts.has(path))
      this.texts.set(path, this.entry(path) === 'file' ? peekProjectFile(this.root, path) : undefined);
    return this.texts.get(path);
  }

  private look(path: string): Entry {
    const folder = folderOf(path);
    const parent = this.entry(folder);
    if (parent !== 'folder') return parent === 'opaque' ? parent : undefined;
    try {
      const found = fs.lstatSync(join(this.root, path), { throwIfNoEntry: false });
      if (!found)
        return folder !== '' && this.submodules().some((module) => path.startsWith(module)) ? 'opaque' : undefined;
      const stats = found.isSymbolicLink() ? fs.statSync(resolveInside(this.root, path)) : found;
      return stats.isDirectory() ? 'folder' : 'file';
    } catch {
      return 'opaque';
    }
  }
}

export function submodulesIn(gitmodules = ''): string[] {
  return [...gitmodules.matchAll(/^[ \t]*path ?= ?(.+)/gm)].map((match) => `${match[1]?.trim()}/`);
}

const MOST_FILES = 100_000;

/** A project's files without git's help. Links are not followed. */
export function walk(root: string, isIgnored: (path: string) => boolean): string[] {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    if (files.length + folders.length > MOST_FILES) break;
    for (const entry of entriesOf(join(root, folder))) {
      const path = folder + entry.name;
      if (entry.name === '.git' || isVendored(`${path}/`) || isIgnored(path)) continue;
      if (entry.isDirectory()) folders.push(`${path}/`);
      else files.push(path);
    }
  }
  return files;
}

function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
