import { join } from 'node:path';
import { quietly } from '../core/errors';
import { type Queue, readQueue, unfinished } from '../core/profile/queue';
import { isPausedAt, scrub } from '../core/record/barrier';
import { shortHash } from '../core/text/hash';
import { DAY } from '../core/text/words';
import { moveFile } from './files';
import type { Location } from './location';
import { readBarrier } from './record/barrier';
import { listState, namedState, type StateFile, stateFile } from './store/state';

/** Steps are kept with their project's state, where forgetting reaches them. Without a folder, the editor's storage has them. */
type Owner = Location | string;

export interface QueuePlace {
  readonly owner: Owner;
  readonly session: string;
}

const KEPT = 30 * DAY;

export function loadQueue(place: QueuePlace): Queue {
  return readQueue(fileOf(place).read());
}

/** False once another chat has taken the session's queue over, or it has been forgotten. */
export function holdsQueue(place: QueuePlace): boolean {
  return fileOf(place).path() !== undefined;
}

/** An empty queue is removed, and so are those that nobody has touched for 30 days. In a pause, the file holds no step. */
export function saveQueue(place: QueuePlace, steps: Queue, now = new Date()): void {
  const { owner, session } = place;
  const own = fileOf(place);
  // One from a later release is refused before anything is removed.
  own.read();
  if (steps.length === 0) return own.remove();
  for (const { file, age } of queuesOf(owner, now)) if (age > KEPT) file.remove();
  const ids = [...new Set([...sessionsOf(own), session])];
  if (typeof owner === 'string') return own.update({ steps, at: now });
  const barrier = readBarrier(owner);
  own.update({ steps: isPausedAt(barrier) ? [] : scrub(steps, barrier.texts), at: now, worktree: owner.root, ids });
}

/** Hands the worktree's latest unfinished queue to this session, for a chat that takes over from another. */
export function adoptQueue(place: QueuePlace, now: Date): Queue {
  const latest = queuesOf(place.owner, now).find(
    ({ file, age }) => age <= KEPT && unfinished(readQueue(file.read())).length > 0,
  );
  const path = latest?.file.path();
  if (path) moveFile(path, fileOf(place).prepare());
  return loadQueue(place);
}

/** Removes the queues that these sessions have held, in any worktree; without sessions, all. */
export function removeQueues(project: Location, sessions?: readonly string[]): void {
  const isOf = (file: StateFile, session: string) =>
    file.name === shortHash(session) || sessionsOf(file).includes(session);
  for (const file of listState(project, 'steps')) if (sessions?.some((id) => isOf(file, id)) ?? true) file.remove();
}

/** Where the editor's storage has the queues of a window's folder, which is '' in an empty one. */
export function queuesInEditor(storage: string, folder: string): string {
  return join(storage, 'steps', shortHash(folder));
}

/** The first release kept a project's queues in the editor's storage. */
export function migrateQueues(from: string, project: Location): void {
  for (const file of listState(from, 'editorSteps')) {
    const stored = scrub(file.read(), readBarrier(project).texts);
    const at = new Date(file.modified() ?? 0);
    namedState(project, 'steps', file.name).update({ ...stored, at, worktree: project.root });
    file.remove();
  }
}

/** Those of one worktree, the latest first. */
function queuesOf(owner: Owner, now: Date): { file: StateFile; age: number }[] {
  return listState(owner, kindOf(owner))
    .flatMap((file) => {
      const { at, worktree } = quietly(() => file.read()) ?? {};
      const age = now.getTime() - (Date.parse(String(at)) || (file.modified() ?? 0));
      return typeof owner === 'string' || worktree === owner.root || age > KEPT ? [{ file, age }] : [];
    })
    .sort((a, b) => a.age - b.age);
}

/** A queue passes from one chat to the next. */
function sessionsOf(file: StateFile): unknown[] {
  return [quietly(() => file.read())?.ids ?? []].flat();
}

function fileOf({ owner, session }: QueuePlace): StateFile {
  return stateFile(owner, kindOf(owner), session);
}

function kindOf(owner: Owner) {
  return typeof owner === 'string' ? 'editorSteps' : 'steps';
}
