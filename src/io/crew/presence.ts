import { type Presence, presenceOf } from '../../core/crew/presence';
import { liveLogs, type SessionLog, type Store } from '../record/log';

/** Every session that has been at work lately in any worktree of the project, live or not. */
export function readPresences(store: Store, own?: SessionLog): Presence[] {
  return liveLogs(store, own).flatMap(({ head }) => presenceOf(head) ?? []);
}
