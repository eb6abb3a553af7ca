import * as fs from 'node:fs';
import { join } from 'node:path';
import { type Evidence, folderOf, isVendored, lastPart } from '../../core/claims/evidence';
import { quietly } from '../../core/errors';
import { listEntries, peekProjectFile, resolveInside } from '../files';
import { once } from './answers';
import { stampOf } from './stamps';

type Entry = ReturnType<Evidence['entry']>;

type Listing = Map<string, fs.Dirent>;

/** What earlier looks have read, by path, each with the stamp that its file or folder then had. */
export class Remembered {
  readonly texts = new Map<string, { stamp: string; text: string | undefined }>();
  readonly listings = new Map<string, { stamp: string; listing: Listing }>();
}

const MOST_KEPT = 500;
/** Some file systems count in steps of two seconds, so a folder this young may change again under the same stamp. */
const SETTLED_AFTER = 2000;

/** The project's folder at one moment: each path is looked at once. */
export class Disk {
  private readonly entries = new Map<string, Entry>([['', 'folder']]);
  private readonly stamps = new Map<string, string>();
  private readonly listings = new Map<string, Listing>();
  private readonly submodules = once(() => submodulesIn(this.read('.gitmodules')));

  constructor(
    private readonly root: string,
    private readonly remembered = new Remembered(),
  ) {}

  entry(written: string): Entry {
    const path = written.endsWith('/') ? written.slice(0, -1) : written;
    if (!this.entries.has(path)) this.entries.set(path, this.look(path));
    return this.entries.get(path);
  }

  read(path: string): string | undefined {
    if (this.entry(path) !== 'file') return undefined;
    const stamp = this.stamps.get(path) ?? '';
    const { texts } = this.remembered;
    const known = texts.get(path);
    if (known?.stamp === stamp) return known.text;
    if (texts.size >= MOST_KEPT) texts.clear();
    const text = peekProjectFile(this.root, this.spelling(path));
    texts.set(path, { stamp, text });
    return text;
  }

  children(folder: string): string[] {
    return this.entry(folder) === 'folder' ? [...this.listing(folder).keys()] : [];
  }

  isLink(path: string): boolean {
    return this.entry(path) !== undefined && this.listed(path)?.isSymbolicLink() === true;
  }

  /** Whether something is at a path that leads up out of the project. It is never read. */
  isAbove(path: string): boolean {
    const stamp = stampOf(join(this.root, path));
    this.stamps.set(path, stamp);
    return stamp !== '';
  }

  /** Each path that was looked at, with its stamp. A folder that holds one of the others says nothing more. */
  seen(): [path: string, stamp: string][] {
    const parents = new Set([...this.stamps].flatMap(([path, stamp]) => (stamp === '' ? [] : folderOf(path))));
    return [...this.stamps].filter(([path]) => !parents.has(`${path}/`));
  }

  /** Paths are looked up in their folder's listing, so that letter case counts and Unicode form does not, on any system. */
  private listed(path: string): fs.Dirent | undefined {
    return this.listing(folderOf(path)).get(lastPart(path).normalize());
  }

  private listing(folder: string): Listing {
    const listing = this.listings.get(folder) ?? this.list(join(this.root, this.spelling(folder)));
    this.listings.set(folder, listing);
    return listing;
  }

  private list(folder: string): Listing {
    const { listings } = this.remembered;
    const stats = quietly(() => fs.statSync(folder));
    const stamp = `${stats?.ino} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
    const known = listings.get(folder);
    if (known?.stamp === stamp) return known.listing;
    const isSettled = stats && Date.now() - stats.mtimeMs > SETTLED_AFTER;
    const listing = new Map(listEntries(folder).map((entry) => [entry.name.normalize(), entry]));
    if (listings.size >= MOST_KEPT) listings.clear();
    if (isSettled) listings.set(folder, { stamp, listing });
    return listing;
  }

  /** A path as the disk spells it. */
  private spelling(path: string): string {
    if (!/[^ -~]/.test(path)) return path;
    return join(this.spelling(folderOf(path)), this.listed(path)?.name ?? lastPart(path));
  }

  private look(path: string): Entry {
    const folder = folderOf(path);
    const parent = this.entry(folder);
    if (parent !== 'folder') return parent === 'opaque' ? parent : undefined;
    try {
      const found = this.listed(path);
      this.stamps.set(path, stampOf(`${this.root}/${path}`));
      const stats = found?.isSymbolicLink() ? fs.statSync(resolveInside(this.root, path)) : found;
      if (stats) return stats.isDirectory() ? 'folder' : 'file';
      return folder !== '' && this.submodules().some((module) => path.startsWith(module)) ? 'opaque' : undefined;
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
    for (const entry of listEntries(join(root, folder))) {
      const path = folder + entry.name;
      if (entry.name === '.git' || isVendored(`${path}/`) || isIgnored(path)) continue;
      if (entry.isDirectory()) folders.push(`${path}/`);
      else files.push(path);
    }
  }
  return files;
}
