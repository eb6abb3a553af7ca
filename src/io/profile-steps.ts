import * as fs from 'node:fs';
import { join } from 'node:path';
import { isRecord, parseJson } from '../core/data';
import { type Queue, QUEUE_FORMAT, readQueue, remaining } from '../core/profile/queue';
import { DAY } from '../core/text/words';
import { listFolder, readSmallFile, replaceFile, shortHash } from './files';
import { refuseNewer } from './profile';

/** Whose queue it is. `storage` is a private folder of the editor's: steps are a model's words, and stay out of `~/.obi`. */
export interface QueuePlace {
  readonly storage: string;
  readonly project: string;
  readonly session: string;
}

const KEPT = 30 * DAY;

export function loadQueue(place: QueuePlace): Queue {
  return readQueue(readStored(pathOf(place)));
}

/** A queue with no step left is removed. */
export function saveQueue(place: QueuePlace, steps: Queue): void {
  const path = pathOf(place);
  const stored = readStored(path);
  if (remaining(steps).length === 0) return fs.rmSync(path, { force: true });
  replaceFile(path, JSON.stringify({ ...stored, version: QUEUE_FORMAT, steps }), 0o600);
}

/** Hands the project's latest queue to this session, for a chat that takes over from one that was closed. */
export function adoptQueue(place: QueuePlace, now: Date): Queue {
  const folder = join(place.storage, shortHash(place.project));
  const files = listFolder(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => ({ path: join(folder, name), age: now.getTime() - fs.statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => a.age - b.age);
  for (const { path } of files.filter(({ age }) => age > KEPT)) fs.rmSync(path, { force: true });
  const latest = files.find(({ age }) => age <= KEPT);
  if (latest && !fs.existsSync(pathOf(place)) && readStored(latest.path)) fs.renameSync(latest.path, pathOf(place));
  return loadQueue(place);
}

function pathOf({ storage, project, session }: QueuePlace): string {
  return join(storage, shortHash(project), `${shortHash(session)}.json`);
}

function readStored(path: string): Record<string, unknown> | undefined {
  const stored = parseJson(readSmallFile(path) ?? '');
  if (!isRecord(stored)) return undefined;
  refuseNewer(path, Number(stored.version), QUEUE_FORMAT);
  return stored;
}
