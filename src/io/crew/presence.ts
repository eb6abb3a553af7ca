import { IDLE, type Presence } from '../../core/crew/presence';
import { isRecord } from '../../core/data';
import { DAY } from '../../core/text/words';
import type { Location } from '../location';
import { listState, stateFile } from '../store/state';

/** A hook has 12 seconds in all. */
const PATIENCE = 5000;

/** Every session that has been seen lately in any worktree of the project, live or not. */
export function readPresences(location: Location): Presence[] {
  return listState(location, 'presence')
    .map((file): unknown => file.read())
    .filter(isPresence);
}

/** Lets `work` change a session's presence in place. Under a lock, since an assistant may call tools side by side. */
export function changePresence<T>(location: Location, fresh: Presence, work: (own: Presence) => T): Promise<T> {
  return stateFile(location, 'presence', fresh.session).change(
    (stored) => work(isPresence(stored) ? stored : Object.assign(stored, fresh)),
    PATIENCE,
  );
}

export function forgetPresences(location: Location, isMeant: (session: string) => boolean): void {
  for (const file of listState(location, 'presence')) if (isMeant(String(file.read().session))) file.remove();
}

/** Every hook reads them all, so few are kept. One that is only idle may come back to its uncommitted files. */
export function prunePresences(location: Location, now: Date): void {
  for (const file of listState(location, 'presence')) {
    const age = now.getTime() - (file.modified() ?? 0);
    if (age > (file.read().ended ? IDLE : DAY)) file.remove();
  }
}

function isPresence(value: unknown): value is Presence {
  const isText = (field: unknown) => typeof field === 'string';
  return (
    isRecord(value) &&
    [value.assistant, value.session, value.worktree, value.lastActive, value.goal ?? '', value.branch ?? ''].every(
      isText,
    ) &&
    Array.isArray(value.told) &&
    Array.isArray(value.changes) &&
    value.changes.every((change) => isRecord(change) && [change.worktree, change.path, change.at].every(isText))
  );
}
