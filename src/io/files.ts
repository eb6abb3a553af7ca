import * as fs from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { errorCode, explain, HandshakeError, quietly } from '../core/errors';
import { decode, type Encoding } from '../core/text/encoding';
import { isDisguised } from './links';
import { privatePath } from './private';

export const MAX_FILE_BYTES = 5 * 1024 * 1024;

export interface TextFile {
  readonly text: string;
  readonly encoding: Encoding;
  readonly bytes: Buffer;
  readonly mode: number;
  readonly modified: Date;
}

/** A text file in whatever encoding it was saved; undefined when there is none. `name` is what errors call it. */
export function readTextFile(path: string, name = path): TextFile | undefined {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) {
      const problem = `${name} is ${stats.isDirectory() ? 'a folder' : 'not a regular file'}.`;
      throw new HandshakeError('not-a-file', { problem, remedy: 'Move it out of the way, or name a text file.' });
    }
    if (stats.size > MAX_FILE_BYTES) {
      const problem = `${name} is too large: ${(stats.size / 2 ** 20).toFixed(1)} MB, and the limit is 5 MB.`;
      throw new HandshakeError('too-large', { problem, remedy: 'Move its history into another file.' });
    }
    const bytes = fs.readFileSync(path);
    const decoded = decode(bytes);
    if (decoded) return { ...decoded, bytes, mode: stats.mode & 0o7777, modified: stats.mtime };
    const remedy = 'Restore it from git or a backup, or move it out of the way.';
    throw new HandshakeError('binary', { problem: `${name} is a binary file, not text.`, remedy });
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw explain(error, name);
  }
}

/** A file of the project, by its path from the root. A link that leaves the project is refused. */
export function readProjectFile(root: string, path: string): TextFile | undefined {
  return readTextFile(resolveInside(root, path), path);
}

/** The text of a project's file, or undefined for any reason at all. */
export function peekProjectFile(root: string, path: string): string | undefined {
  return quietly(() => readProjectFile(root, path)?.text);
}

/** The real path of `path`, which need not exist. It must stay inside `root`, itself a real path, or be private. */
export function resolveInside(root: string, path: string): string {
  const kept = privatePath(root, path);
  if (kept) return kept;
  const real = realPath(isAbsolute(path) ? path : join(root, path));
  if (real !== undefined && isInside(root, real)) {
    if (!isDisguised(root, relativePath(root, resolve(root, path)), relativePath(root, real))) return real;
    throw new HandshakeError('outside-project', {
      problem: `${path} is a link to ${relativePath(root, real)}, which Handshake does not use in its place.`,
      remedy: 'Replace the link with a real file or folder.',
    });
  }
  throw new HandshakeError('outside-project', {
    problem: `${path} is ${real === undefined ? 'behind a broken link' : 'outside the project, or behind a link that leaves it'}.`,
    remedy: 'Use a real file or folder inside the project.',
  });
}

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** A path from `root`, with forward slashes on every system. */
export function relativePath(root: string, path: string): string {
  return relative(root, path).split(sep).join('/');
}

/** The names in a folder; none when it cannot be listed. */
export function listFolder(folder: string): string[] {
  return (fs.existsSync(folder) ? quietly(() => fs.readdirSync(folder).sort()) : undefined) ?? [];
}

/** The entries of a folder with their types, in the system's order; none when it cannot be listed. */
export function listEntries(folder: string): fs.Dirent[] {
  return quietly(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
}

export function isFolder(path: string): boolean {
  return quietly(() => fs.statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? false;
}

/** The text of one of the product's own small files, or of git's; undefined when it cannot be read. */
export function readSmallFile(path: string): string | undefined {
  return quietly(() => fs.readFileSync(path, 'utf8'));
}

/** Creates a folder and its parents. Node's own recursive call reports a read-only file system as a missing path. */
export function makeFolder(path: string, mode?: number): void {
  if (fs.existsSync(path)) return;
  if (dirname(path) !== path) makeFolder(dirname(path), mode);
  try {
    fs.mkdirSync(path, { mode });
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
}

/** Creates a file that must not exist yet, and returns once it is on disk. A failure leaves no file. */
export function writeDurably(path: string, data: Buffer | string, mode?: number, sync = true): void {
  const descriptor = fs.openSync(path, 'wx', mode);
  try {
    if (mode !== undefined) fs.fchmodSync(descriptor, mode);
    fs.writeFileSync(descriptor, data);
    if (sync) fs.fsyncSync(descriptor);
  } catch (error) {
    fs.rmSync(path, { force: true });
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Replaces a file in one step, creating its folder if need be. A reader sees the old content or the new. */
export function replaceFile(path: string, data: Buffer | string, mode?: number, sync = true): void {
  const temp = join(dirname(path), `.${basename(path)}.${uniqueName()}.tmp`);
  try {
    makeFolder(dirname(path), mode !== undefined && (mode & 0o077) === 0 ? 0o700 : undefined);
    writeDurably(temp, data, mode, sync);
    moveFile(temp, path);
  } catch (error) {
    if (fs.existsSync(temp)) fs.rmSync(temp);
    throw explain(error, path);
  }
}

/** Renames a file. Windows refuses while a reader or a virus scanner holds either name, so that is waited out. */
export function moveFile(from: string, to: string): void {
  const held = process.platform === 'win32' ? ['EBUSY', 'EPERM', 'EACCES'] : ['EBUSY'];
  for (let pause = 2; ; pause *= 2) {
    try {
      return fs.renameSync(from, to);
    } catch (error) {
      if (pause > 1024 || !held.includes(errorCode(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
}

/** Adds whole lines to a private file. A last line that a crash cut short is ended first. */
export function appendLines(path: string, lines: string, sync = true): void {
  const descriptor = fs.openSync(path, 'a+', 0o600);
  try {
    const { size } = fs.fstatSync(descriptor);
    const last = Buffer.from('\n');
    if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1);
    fs.writeFileSync(descriptor, last[0] === 10 ? lines : `\n${lines}`);
    if (sync) fs.fdatasyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Unique among processes, without loading node:crypto. Not a secret. */
export function uniqueName(): string {
  return Date.now().toString(36) + Math.random().toString(36).slice(2, 10).padEnd(8, '0');
}

/** Follows the links in as much of a path as exists. Undefined behind a broken one. */
export function realPath(path: string): string | undefined {
  // Asked first, since an error costs a hook more than the question.
  const exists = fs.existsSync(path);
  const real = exists ? quietly(() => fs.realpathSync.native(path)) : undefined;
  if (real !== undefined || dirname(path) === path) return real;
  if (!exists && quietly(() => fs.lstatSync(path, { throwIfNoEntry: false }))) return undefined;
  const parent = realPath(dirname(path));
  return parent === undefined ? undefined : join(parent, basename(path));
}

/** Like `realPath`, and a broken link stands for itself. */
export function nearestRealPath(path: string): string {
  return realPath(path) ?? (dirname(path) === path ? path : join(nearestRealPath(dirname(path)), basename(path)));
}

/** The whole lines of a file from a byte offset on, and the offset after them. */
export function readLines(path: string, from = 0): { text: string; offset: number } {
  const size = fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (size <= from) return { text: '', offset: Math.min(from, size) };
  const bytes = Buffer.allocUnsafe(size - from);
  const descriptor = fs.openSync(path, 'r');
  try {
    const read = fs.readSync(descriptor, bytes, 0, bytes.length, from);
    const end = bytes.subarray(0, read).lastIndexOf(10) + 1;
    return { text: bytes.toString('utf8', 0, end), offset: from + end };
  } finally {
    fs.closeSync(descriptor);
  }
}
