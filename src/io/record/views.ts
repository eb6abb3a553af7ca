import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode } from '../../core/errors';
import { type Stage, stageOf, unchangedUntil } from '../../core/record/growth';
import type { Session } from '../../core/record/weave';
import { appendLines, isInside, readLines } from '../files';
import { isDenied } from '../location';
import { isOwnLocal } from '../store/local';
import { placesOfState, type StateFile, stateFile } from '../store/state';
import { allKeys, liveLogs, SessionLog, type Store } from './log';
import { sessionIn } from './session';

/** Something that is worked out from all sessions and kept for speed, in `index/NAME/`. It can always be rebuilt. */
export interface View {
  readonly name: string;
  /** Raise it when the view's files or its way of working them out change. It is then rebuilt. */
  readonly version: number;
  /** Called under the view's lock, for a batch of sessions. */
  open(store: Store): {
    /**
     * Takes the place of what the view had of this session. What that was from before `since` still holds, so a long
     * session need not be worked through at each turn. It may come again unchanged, after a kill.
     */
    add(session: Session, log: SessionLog, since: string): void;
    save(): void;
  };
}

/** How far a view has got. */
interface Progress {
  /** In the list of sessions that have come to rest. */
  offset: number;
  /** The revision of each live session. */
  seen: Record<string, number>;
  stages: Record<string, Stage>;
  /** The keys of the sessions that wait. */
  todo: string[];
}

export interface Refreshing {
  readonly budget?: number;
  readonly onProgress?: (left: number) => void;
  /** The key of a live session that is left for a later call. */
  readonly except?: string;
}

/** The lock is given up after this many milliseconds, so that hooks get their turn. */
const BATCH = 400;
const RESTED = 'rested.log';

/** A file of a view. */
export function viewFile(store: Store, view: string, name: string): StateFile {
  return stateFile(store, 'index', `${view}/${name}`);
}

/**
 * Brings a view up to date, within `budget` milliseconds; the next call goes on from there. False if some of it still
 * waits, or it cannot be written. With nothing new it writes nothing and takes no lock.
 */
export async function refresh(
  store: Store,
  view: View,
  { budget = Infinity, onProgress, except }: Refreshing = {},
): Promise<boolean> {
  const deadline = performance.now() + budget;
  const file = viewFile(store, view.name, 'progress.json');
  const batch = () => {
    const { progress, live, isNew } = planFor(store, view, except);
    if (isNew && !store.preview) rmSync(dirname(file.prepare()), { recursive: true, force: true });
    const writer = view.open(store);
    const end = store.preview ? Infinity : Math.min(deadline, performance.now() + BATCH);
    let done = 0;
    for (const key of progress.todo) {
      if (done > 0 && performance.now() > end) break;
      const log = new SessionLog(store, key);
      const session = sessionIn(log);
      if (session.head.session !== '') writer.add(session, log, unchangedUntil(session, progress.stages[key]));
      if (live.has(key)) [progress.seen[key], progress.stages[key]] = [session.head.revision, stageOf(session)];
      else if (log.hasAppended) {
        // Adding to a log lists it as live, and an import would leave thousands there for each batch and hook to read.
        putToRest(store, log);
        progress.seen[key] = log.head.revision;
      }
      done++;
    }
    writer.save();
    progress.todo = progress.todo.slice(done);
    if (!store.preview) file.write(JSON.stringify({ format: view.version, ...progress }));
    return progress.todo.length;
  };
  try {
    for (let left = planFor(store, view, except).progress.todo.length; left > 0;) {
      if (performance.now() > deadline) return false;
      left = store.preview ? batch() : await stateFile(store, 'index', `${view.name}.json`).locked(batch, 2000);
      onProgress?.(left);
      if (left > 0) await new Promise((resume) => setTimeout(resume, 5));
    }
    return true;
  } catch (error) {
    if (errorCode(error) === 'locked' || isDenied(error)) return false;
    throw error;
  }
}

/**
 * The store to read a view from, once it has had its budget to catch up. Where nothing can be written, that is a
 * preview which holds the news; `prepare` may add to it.
 */
export async function upToDate<S extends Store>(
  store: S,
  view: View,
  options: Refreshing,
  prepare?: (preview: S) => void,
): Promise<S> {
  const started = performance.now();
  if ((await refresh(store, view, options)) || performance.now() - started > (options.budget ?? Infinity)) return store;
  const preview = { ...store, preview: true };
  prepare?.(preview);
  await refresh(preview, view, options);
  return preview;
}

/** The keys of the sessions whose news a view has not had yet. */
export function waitingIn(store: Store, view: View): string[] {
  return planFor(store, view).progress.todo;
}

/** Takes a session off the live list. The views hear of it first, so that a kill in between loses nothing. */
export function putToRest(store: Store, log: SessionLog): void {
  if (store.preview) return;
  appendLines(stateFile(store, 'index', RESTED).prepare(), `${log.key} ${log.head.revision}\n`, false);
  log.rest();
}

/** Removes every view, after something was taken out of the record. */
export function dropViews(store: Store): void {
  for (const folder of placesOfState(store, 'index'))
    if ((store.repository && isInside(store.store, folder)) || isOwnLocal(store, folder))
      rmSync(folder, { recursive: true, force: true });
}

function planFor(store: Store, view: View, except?: string): { progress: Progress; live: Set<string>; isNew: boolean } {
  const stored = viewFile(store, view.name, 'progress.json').read();
  const path = stateFile(store, 'index', RESTED).path();
  const rested = readLines(path ?? '', Number(stored.offset) || 0);
  const isNew = stored.format !== view.version || !Array.isArray(stored.todo) || rested.offset < Number(stored.offset);
  const { seen = {}, stages = {}, todo = allKeys(store) } = (isNew ? {} : stored) as Partial<Progress>;
  const live = liveLogs(store).map(({ key, head }) => [key, String(head.revision)]);
  const changed = [...(isNew ? [] : rested.text.split('\n').map((line) => line.split(' '))), ...live].flatMap(
    ([key, revision]) => (key && String(seen[key] ?? 0) !== revision ? [key] : []),
  );
  const keys = new Set(live.map(([key = '']) => key));
  const ofLive = <T>(all: Record<string, T>) =>
    Object.fromEntries(Object.entries(all).filter(([key]) => keys.has(key)));
  const progress = {
    offset: rested.offset,
    seen: ofLive(seen),
    stages: ofLive(stages),
    todo: [...new Set([...todo, ...changed])].filter((key) => key !== except || !keys.has(key)),
  };
  return { progress, live: keys, isNew };
}
