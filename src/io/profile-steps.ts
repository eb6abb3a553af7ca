import * as fs from 'node:fs';
import { join } from 'node:path';
import { isRecord, parseJson } from '../core/data';
import { type Queue, QUEUE_FORMAT, readQueue, unfinished } from '../core/profile/queue';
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

/** False once another chat has taken the session's queue over. */
export function holdsQueue(place: QueuePlace): boolean {
  return fs.existsSync(pathOf(place));
}

/** An empty queue is removed, and so are the project's queues that nobody has touched for 30 days. */
export function saveQueue(place: QueuePlace, steps: Queue, now = new Date()): void {
  const path = pathOf(place);
  const stored = readStored(path);
  if (steps.length === 0) return fs.rmSync(path, { force: true });
  for (const old of queuesOf(place, now).filter(({ age }) => age > KEPT)) fs.rmSync(old.path, { force: true });
  replaceFile(path, JSON.stringify({ ...stored, version: QUEUE_FORMAT, steps }), 0o600);
}

/** Hands the project's latest unfinished queue to this session, for a chat that takes over from another. */
export function adoptQueue(place: QueuePlace, now: Date): Queue {
  const latest = queuesOf(place, now).find(
    ({ path, age }) => age <= KEPT && unfinished(readQueue(readStored(path))).length > 0,
  );
  if (latest) fs.renameSync(latest.path, pathOf(place));
  return loadQueue(place);
}

/** The latest first. */
function queuesOf({ storage, project }: QueuePlace, now: Date): { path: string; age: number }[] {
  const folder = join(storage, shortHash(project));
  return listFolder(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => ({ path: join(folder, name), age: now.getTime() - fs.statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => a.age - b.age);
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
