import * as fs from 'node:fs';
import { join, sep } from 'node:path';
import { HandshakeError, quietly } from '../../core/errors';
import { makeFolder, relativePath } from '../files';
import { LOCAL_FOLDER, type Location } from '../location';
import { privateFolder } from '../private';
import { trackedUnder } from './tracked';

/**
 * The folder that local state is written to. That is `.handshake/local/`, unless the repository has put something
 * there or the handshake is private; then a folder in git's own, which no clone can reach, stands in for it. Creates nothing.
 */
export function localFolder(location: Location): string {
  const folder = join(location.root, LOCAL_FOLDER);
  if (!location.repository) return folder;
  if (privateFolder(location.root) && isWritable(location.store)) return standIn(location);
  const isOurs = isPlain(location.root, `${LOCAL_FOLDER}/tmp/`) && trackedInLocal(location)?.length === 0;
  return isOurs ? folder : standIn(location);
}

/** Whether Handshake has written anything in this working tree yet. */
export function hasLocalFolder(location: Location): boolean {
  return fs.existsSync(localFolder(location));
}

export function standIn({ store, id }: Location): string {
  return [store, 'local', id].join(sep);
}

/** Whether a path in `.handshake/local/` can be our own: it is behind no link, and git tracks nothing of it. */
export function isOwnLocal(location: Location, path: string): boolean {
  const route = relativePath(location.root, path);
  if (!isPlain(location.root, route)) return false;
  const name = `${route.toLowerCase()}/`;
  return (
    trackedInLocal(location)?.every((tracked) => !name.startsWith(`${tracked}/`) && !tracked.startsWith(name)) ?? false
  );
}

/** The path that a local file is written to, with the local folder made and hidden from git. */
export function prepareLocal(location: Location, name: string): string {
  const folder = localFolder(location);
  const path = join(folder, name);
  if (folder === standIn(location)) return path;
  const blocked = [name, '.gitignore'].map((it) => obstacleOn(location.root, `${LOCAL_FOLDER}/${it}`)).find(Boolean);
  if (blocked !== undefined) {
    throw new HandshakeError('linked-state', {
      problem: `${blocked} is a link or a file, and Handshake keeps no state behind one.`,
      remedy: 'Remove it.',
    });
  }
  makeFolder(folder);
  const ignore = join(folder, '.gitignore');
  if (!fs.statSync(ignore, { throwIfNoEntry: false })?.size) fs.writeFileSync(ignore, '*\n');
  return path;
}

/** In lower case, since some file systems ignore case. Undefined when git cannot say. */
function trackedInLocal({ root, repository }: Location): readonly string[] | undefined {
  return repository ? trackedUnder(repository, root, LOCAL_FOLDER) : [];
}

/** A sandbox may keep us out of `.git`. */
function isWritable(folder: string): boolean {
  return quietly(() => (fs.accessSync(folder, fs.constants.W_OK), true)) ?? false;
}

function isPlain(root: string, route: string): boolean {
  return obstacleOn(root, route) === undefined;
}

/** The start of a route that is a link, or a file where a folder is needed. */
function obstacleOn(root: string, route: string): string | undefined {
  const steps = route.split('/');
  let path = root;
  for (const [index, step] of steps.entries()) {
    path = join(path, step);
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (stats.isSymbolicLink() || (index < steps.length - 1 && !stats.isDirectory())) return relativePath(root, path);
  }
  return undefined;
}
