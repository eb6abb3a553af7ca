import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { type Notice, parseNotice } from '../../core/modemx/notice';
import { shortHash } from '../../core/text/hash';
import { sharedRoot } from '../crew/worktrees';
import { listFolder, readSmallFile } from '../files';
import { LOCATIONS } from '../store/locations';

const FOLDER = 'modemx';
const NOTICE = 'waiting.json';

/** A project and its user. A `Project` is one. */
export interface Place {
  readonly root: string;
  readonly environment: { readonly home: string };
}

/** In the user's own folder, where nobody else can put words, and where it is found whichever state file is in use. */
export function placeFolder({ root, environment }: Place): string {
  return join(environment.home, FOLDER, shortHash(root));
}

/** The lasting snapshot, of which a state file is the copy. */
export function snapshotPath(home: string, state: string): string {
  return join(home, LOCATIONS.modemx.path.replace('{key}', shortHash(state)));
}

/** Undefined when MODEMX has never served the project, or its state has been removed. */
export function readNotice(place: Place): Notice | undefined {
  // Version 1 wrote a notice for each worktree, which holds until a later service has merged their ledgers.
  return noticeAt(place) ?? noticeAt(sharedPlace(place));
}

/** All worktrees of a repository share the main one's folder. */
export function sharedPlace({ root, environment }: Place): Place {
  return { root: sharedRoot(root), environment };
}

function noticeAt(place: Place): Notice | undefined {
  const path = noticePath(place);
  if (!fs.existsSync(path)) return undefined;
  // It is written in place, so a read can meet a write; the next one will not.
  const notice = parseNotice(readSmallFile(path) ?? '') ?? parseNotice(readSmallFile(path) ?? '');
  if (notice?.root !== place.root) return undefined;
  return [notice.state, snapshotPath(place.environment.home, notice.state)].some(fs.existsSync) ? notice : undefined;
}

/** Writes in place, padded to the old length: most commits pay for this, and a rename costs several times as much. */
export function writeNotice(place: Place, notice: Notice): void {
  const path = noticePath(place);
  const size = fs.statSync(path, { throwIfNoEntry: false })?.size;
  if (size === undefined) fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const text = JSON.stringify(notice);
  const padding = ' '.repeat(Math.max(0, (size ?? 0) - Buffer.byteLength(text)));
  fs.writeFileSync(path, text + padding, { flag: size === undefined ? 'w' : 'r+', mode: 0o600 });
}

/** Removes the notices about a state file's projects that it no longer holds, as after it was started afresh. */
export function withdrawNotices({ home }: Place['environment'], state: string, kept: readonly string[]): void {
  for (const name of listFolder(join(home, FOLDER))) {
    const path = join(home, FOLDER, name, NOTICE);
    const notice = parseNotice(readSmallFile(path) ?? '');
    if (notice?.state === state && !kept.includes(notice.root)) fs.rmSync(path, { force: true });
  }
}

function noticePath(place: Place): string {
  return join(placeFolder(place), NOTICE);
}
