import * as fs from 'node:fs';
import { errorCode, explain, HandshakeError } from '../../core/errors';

export const OWNER_ONLY = 0o600;

/**
 * Opens a file that only its owner may use. The state lives in a folder that every user can write to, so a link or
 * another user's file is refused; the check is made on the open file, which cannot be swapped.
 */
export function openPrivate(path: string, flags: number): number {
  const found = fs.lstatSync(path, { throwIfNoEntry: false });
  if (found) checkOwn(path, found);
  const descriptor = fs.openSync(path, flags | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK, OWNER_ONLY);
  try {
    checkOwn(path, fs.fstatSync(descriptor));
    return descriptor;
  } catch (error) {
    fs.closeSync(descriptor);
    throw error;
  }
}

/** Undefined when there is no such file. */
export function readPrivate(path: string): Buffer | undefined {
  let descriptor;
  try {
    descriptor = openPrivate(path, fs.constants.O_RDONLY);
    return fs.readFileSync(descriptor);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw explain(error, path);
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

function checkOwn(path: string, stats: fs.Stats): void {
  const fault = faultOf(stats);
  if (fault === undefined) return;
  throw new HandshakeError('unsafe-state', {
    problem: `${path} ${fault}, so MODEMX will not use it.`,
    remedy: 'Remove it, or choose another state file with --state or MODEMX_STATE.',
    refusal: true,
  });
}

function faultOf(stats: fs.Stats): string | undefined {
  if (stats.isSymbolicLink()) return 'is a link';
  if (!stats.isFile()) return stats.isDirectory() ? 'is a folder' : 'is not a regular file';
  if (stats.nlink > 1) return 'is a hard link';
  return process.getuid && stats.uid !== process.getuid() ? 'belongs to another user' : undefined;
}
