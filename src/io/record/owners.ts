import { appendLines, readLines } from '../files';
import { stateFile } from '../store/state';
import type { Store } from './log';

/** Stands for the owner of what must never be stored: it was forgotten, or said while capture was off. */
export const NOBODY = '-';

const loaded = new Map<string, { offset: number; owners: Map<string, string> }>();

/** The key of the session in which an act first stood. A fork repeats the act's id under another session's name. */
export function ownerOf(store: Store, id: string): string | undefined {
  const path = stateFile(store, 'owners').path();
  if (!path) return undefined;
  const known = loaded.get(path) ?? { offset: 0, owners: new Map<string, string>() };
  const { text, offset } = readLines(path, known.offset);
  if (offset < known.offset) {
    loaded.delete(path);
    return ownerOf(store, id);
  }
  for (const [each = '', owner] of text.split('\n').map((line) => line.split(' ')))
    if (owner && (owner === NOBODY || !known.owners.has(each))) known.owners.set(each, owner);
  loaded.set(path, { offset, owners: known.owners });
  return known.owners.get(id);
}

export function own(store: Store, ids: readonly string[], owner: string): void {
  if (store.preview || ids.length === 0) return;
  const lines = ids.map((id) => `${id} ${owner}\n`).join('');
  appendLines(stateFile(store, 'owners').prepare(), lines, owner === NOBODY);
}
