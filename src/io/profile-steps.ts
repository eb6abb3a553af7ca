import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { type Queue, readQueue, unfinished } from '../core/profile/queue';
import { type Digest, scrub } from '../core/record/barrier';
import { shortHash } from '../core/text/hash';
import { DAY } from '../core/text/words';
import { moveFile } from './files';
import { listState, type StateFile, stateFile } from './store/state';

/** Whose queue it is. `storage` is a private folder of the editor's: steps are a model's words, and stay out of `~/.obi`. */
export interface QueuePlace {
  readonly storage: string;
  readonly project: string;
  readonly session: string;
}

type Folder = Omit<QueuePlace, 'session'>;

const KEPT = 30 * DAY;

export function loadQueue(place: QueuePlace): Queue {
  return readQueue(fileOf(place).read());
}

/** False once another chat has taken the session's queue over. */
export function holdsQueue(place: QueuePlace): boolean {
  return fileOf(place).path() !== undefined;
}

/** An empty queue is removed, and so are the project's queues that nobody has touched for 30 days. */
export function saveQueue(place: QueuePlace, steps: Queue, now = new Date()): void {
  const own = fileOf(place);
  // One from a later release is refused before anything is removed.
  own.read();
  if (steps.length === 0) return own.remove();
  for (const { file, age } of queuesOf(place, now)) if (age > KEPT) file.remove();
  own.update({ steps });
}

/** Hands the project's latest unfinished queue to this session, for a chat that takes over from another. */
export function adoptQueue(place: QueuePlace, now: Date): Queue {
  const latest = queuesOf(place, now).find(
    ({ file, age }) => age <= KEPT && unfinished(readQueue(file.read())).length > 0,
  );
  const path = latest?.file.path();
  if (path) moveFile(path, fileOf(place).prepare());
  return loadQueue(place);
}

/** Takes forgotten texts out of a project's queues, which keep their age. */
export function scrubQueues(place: Folder, forgotten: readonly Digest[], now: Date): void {
  for (const { file, age } of queuesOf(place, now)) {
    const held = readQueue(file.read());
    const steps = scrub(held, forgotten);
    if (steps === held) continue;
    file.update({ steps });
    utimesSync(file.prepare(), now, new Date(now.getTime() - age));
  }
}

/** The latest first. */
function queuesOf(place: Folder, now: Date): { file: StateFile; age: number }[] {
  return listState(folderOf(place), 'steps')
    .map((file) => ({ file, age: now.getTime() - (file.modified() ?? 0) }))
    .sort((a, b) => a.age - b.age);
}

function fileOf(place: QueuePlace): StateFile {
  return stateFile(folderOf(place), 'steps', place.session);
}

function folderOf({ storage, project }: Folder): string {
  return join(storage, shortHash(project));
}
