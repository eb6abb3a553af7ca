import { appendLines, readLines } from '../files';
import { stateFile } from '../store/state';
import type { Store } from './log';

/** Stands for the owner of what must never be stored: it was forgotten, or said while capture was off. */
export const NOBODY = '-';

const loaded = new Map<string, Buffer>();

/** The key of the session in which an act first stood. A fork repeats the act's id under another session's name. */
export function ownerOf(store: Store, id: string): string | undefined {
  const path = stateFile(store, 'owners').path();
  const lines = path ? linesIn(path) : Buffer.alloc(0);
  const at = lines.indexOf(`${id} `);
  if (at < 0) return undefined;
  return lines.includes(`${id} ${NOBODY}\n`, at)
    ? NOBODY
    : lines.toString('latin1', at + id.length + 1, lines.indexOf(10, at)) || undefined;
}

/** An import asks for thousands, so only what the file has gained is read. */
function linesIn(path: string): Buffer {
  const known = loaded.get(path) ?? Buffer.alloc(0);
  const { text, offset } = readLines(path, known.length);
  const isCut = offset < known.length;
  const lines = isCut ? Buffer.from(readLines(path).text) : text ? Buffer.concat([known, Buffer.from(text)]) : known;
  loaded.set(path, lines);
  return lines;
}

export function own(store: Store, ids: readonly string[], owner: string): void {
  if (store.preview || ids.length === 0) return;
  const lines = ids.map((id) => `${id} ${owner}\n`).join('');
  appendLines(stateFile(store, 'owners').prepare(), lines, owner === NOBODY);
}
