import { statSync } from 'node:fs';
import { HandshakeError } from '../../core/errors';
import { DAY } from '../../core/text/words';
import { changeBarrier, readBarrier } from '../../io/record/barrier';
import { liveLogs, SessionLog, type Store } from '../../io/record/log';
import { dropViews, viewFile } from '../../io/record/views';
import { listState } from '../../io/store/state';
import type { Context } from '../operation';
import { projectOf } from '../project/open';

/** Past the most, the oldest sessions go until the rest fit `trimmed`, so that views are seldom rebuilt. */
export const RECORD_BYTES = { most: 2 ** 30, trimmed: 0.9 * 2 ** 30 };

export interface Kept {
  /** Null: for good. */
  readonly days: number | null;
  readonly sessions: number;
  readonly bytes: number;
  readonly mostBytes: number;
  /** How many sessions this call deleted. */
  readonly expired: number;
}

/** Says how much is kept, or sets for how long. The setting is this clone's own, so that no pulled config deletes a record. */
export async function keep({ days: given }: { days?: string }, context: Context): Promise<Kept> {
  if (given !== undefined && !/^(?:[1-9]\d{0,4}|forever)$/i.test(given))
    throw new HandshakeError('usage', {
      problem: `"${given}" is not a number of days.`,
      remedy: 'Give a whole number from 1, or forever.',
    });
  const project = await projectOf(context);
  if (given !== undefined)
    await changeBarrier(project, () => ({ days: Number(given) || undefined, expired: undefined }));
  const expired = given === undefined ? 0 : await expire(project, context.now());
  const sizes = sizesIn(project);
  const bytes = sizes.reduce((sum, { size }) => sum + size, 0);
  return {
    days: readBarrier(project).days ?? null,
    sessions: sizes.length,
    bytes,
    mostBytes: RECORD_BYTES.most,
    expired,
  };
}

/** Applies the limits, at most once a day. */
export async function expireDaily(store: Store, now: Date): Promise<void> {
  const [mark, today] = [viewFile(store, 'expiry', 'day'), now.toISOString().slice(0, 10)];
  if (store.preview || mark.text() === today) return;
  await expire(store, now);
  mark.write(today);
}

/** Deletes the sessions that are past the user's time or the record's size, and gives their number. */
export async function expire(store: Store, now: Date, bytes = RECORD_BYTES): Promise<number> {
  const { days } = readBarrier(store);
  const sizes = sizesIn(store);
  let total = sizes.reduce((sum, { size }) => sum + size, 0);
  const room = total > bytes.most ? bytes.trimmed : Infinity;
  if (days === undefined && total <= room) return 0;
  const cutoff = days === undefined ? '' : new Date(now.getTime() - days * DAY).toISOString();
  const atWork = new Set(liveLogs(store).flatMap(({ key, head }) => (head.ended || head.at < cutoff ? [] : [key])));
  const gone = sizes
    .flatMap(({ key, size }) => (atWork.has(key) ? [] : [{ key, size, at: new SessionLog(store, key).head.at }]))
    .sort((a, b) => (a.at < b.at ? -1 : 1))
    .filter(({ at, size }) => (at < cutoff || total > room) && (total -= size) >= 0);
  const expired = gone.at(-1)?.at;
  if (expired === undefined) return 0;
  await changeBarrier(store, () => ({ expired }));
  for (const { key } of gone) new SessionLog(store, key).rewrite([]);
  dropViews(store);
  return gone.length;
}

function sizesIn(store: Store): { key: string; size: number }[] {
  return listState(store, 'record').map((file) => ({
    key: file.name,
    size: statSync(file.path() ?? '', { throwIfNoEntry: false })?.size ?? 0,
  }));
}
