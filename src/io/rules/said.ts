import { parseJson, records } from '../../core/data';
import type { Remark } from '../../core/rules/remarks';
import { type Said, standing } from '../../core/rules/standing';
import { type Store, unwritten } from '../record/log';
import { viewFile } from '../record/views';
import { readDecisions } from './decisions';

/** `standing` is small, and all that a start reads. `remarks` is what it is worked out from. */
interface Files {
  standing: Said;
  remarks: Remark;
}

/** What the user said that still holds and was not turned down, the most weighty first. */
export function standingSaid(store: Store, now: Date): Said[] {
  const held = standing(readSaid(store, 'standing'), now);
  if (held.length === 0) return [];
  const { dismissed, retired } = readDecisions(store);
  return held.filter(({ ids, last }) => !ids.some((id) => id in dismissed || (retired[id] ?? '') >= last));
}

export function readSaid<Name extends keyof Files>(store: Store, name: Name): Files[Name][] {
  const text = unwritten(store).get(`said ${name}`) ?? viewFile(store, 'said', `${name}.json`).text() ?? '';
  return records(parseJson(text)).filter(({ terms }) => Array.isArray(terms)) as unknown as Files[Name][];
}

/** Needs the view's lock. */
export function writeSaid<Name extends keyof Files>(store: Store, name: Name, rows: readonly Files[Name][]): void {
  if (store.preview) unwritten(store).set(`said ${name}`, JSON.stringify(rows));
  else viewFile(store, 'said', `${name}.json`).write(JSON.stringify(rows));
}
