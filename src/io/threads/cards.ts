import { statSync } from 'node:fs';
import { version } from '../../../package.json';
import { isRecord, parseJson, records, valueAt } from '../../core/data';
import type { Card } from '../../core/threads/card';
import type { Handover } from '../../core/threads/model';
import { appendLines, readLines } from '../files';
import { type Store, unwritten } from '../record/log';
import { viewFile } from '../record/views';
import { readRange } from '../transcripts/lines';

/** The latest cards are one small file, which is all that a start reads. Older ones are appended to another. */
export const RECENT = 30;
/** A request is held against this much of the older ones, about a thousand threads. */
export const SEARCHED_BYTES = 2_500_000;

const recentFile = (store: Store) => viewFile(store, 'threads', 'recent.json');
const handoverFile = (store: Store) => viewFile(store, 'threads', 'handover.json');
const earlierFile = (store: Store) => viewFile(store, 'threads', 'earlier.jsonl');

/** The cards of the latest threads, the latest first. */
export function recentCards(store: Store): Card[] {
  return storedRecent(store).filter(isCard);
}

/** The latest first. `bytes` bounds how far back it reads. */
export function listCards(store: Store, bytes = Infinity): Card[] {
  const path = earlierFile(store).path();
  const from = path ? Math.max(0, statSync(path).size - bytes) : 0;
  const earlier = path ? records(readLines(path, from).text.split('\n').map(parseJson)) : [];
  const byId = new Map([...earlier, ...storedRecent(store)].map((card) => [card.id, card]));
  return [...byId.values()].filter(isCard).sort(latestFirst);
}

export function findCard(store: Store, id: string): Card | undefined {
  const recent = storedRecent(store).find((card) => card.id === id);
  const path = recent ? undefined : earlierFile(store).path();
  const [start, end] = (path && placesIn(path).get(id)) || [];
  const card = recent ?? (path && start !== undefined && end && parseJson(readRange(path, start, end).toString()));
  return isCard(card) && card.id === id ? card : undefined;
}

let indexed: { file: string; offset: number; places: Map<string, [number, number]> } | undefined;

/** Where each thread's latest line is. An import asks for thousands, so only what the file has gained is read. */
function placesIn(path: string): ReadonlyMap<string, [number, number]> {
  const { size, ino, birthtimeMs } = statSync(path);
  const file = `${path} ${ino} ${birthtimeMs}`;
  if (indexed?.file !== file || indexed.offset > size) indexed = { file, offset: 0, places: new Map() };
  const { offset, places } = indexed;
  const bytes = readRange(path, offset, size);
  for (let start = 0, end; (end = bytes.indexOf(10, start)) >= 0; start = end + 1) {
    places.set(bytes.toString('latin1', start, start + 30).split('"')[3] ?? '', [offset + start, offset + end]);
    indexed.offset = offset + end + 1;
  }
  return places;
}

/** Stores cards, each in the place of the one with its id. A thread that is no more has only its id. Needs the view's lock. */
export function saveCards(store: Store, changed: ReadonlyMap<string, Card | undefined>): void {
  if (changed.size === 0) return;
  const kept = recentCards(store).filter(({ id }) => !changed.has(id));
  const cards = [...kept, ...[...changed.values()].filter(isCard)].sort(latestFirst);
  const gone = [...changed].flatMap(([id, card]) => (card ? [] : [{ id }]));
  if (store.preview) return void unwritten(store).set('cards', JSON.stringify({ cards: [...cards, ...gone] }));
  const lines = [...cards.slice(RECENT).reverse(), ...gone].map((card) => `${JSON.stringify(card)}\n`);
  if (lines.length > 0) appendLines(earlierFile(store).prepare(), lines.join(''), false);
  recentFile(store).write(JSON.stringify({ cards: cards.slice(0, RECENT) }));
  viewFile(store, 'threads', 'clock').write(cards[0]?.at ?? '');
}

/** Keeps the handover of the thread that changed last, which the next session is the likeliest to want. */
export function saveHandover(store: Store, handover: Handover | undefined): void {
  if (store.preview) return;
  if (handover) handoverFile(store).write(JSON.stringify({ release: version, handover }));
  else handoverFile(store).remove();
}

export function preparedHandover(store: Store, id: string): Handover | undefined {
  const { release, handover } = store.preview ? {} : handoverFile(store).read();
  return release === version && valueAt(handover, 'thread') === id ? (handover as Handover) : undefined;
}

/** The time of the latest work in the project. */
export function latestTime(store: Store): string | undefined {
  return viewFile(store, 'threads', 'clock').text();
}

let parsed = { text: '', cards: [] as readonly Record<string, unknown>[] };

function storedRecent(store: Store) {
  const text = unwritten(store).get('cards') ?? recentFile(store).text() ?? '';
  if (text !== parsed.text) parsed = { text, cards: records(valueAt(parseJson(text), 'cards')) };
  return parsed.cards;
}

function isCard(value: unknown): value is Card & Record<string, unknown> {
  return isRecord(value) && typeof value.terms === 'string' && Array.isArray(value.sessions);
}

function latestFirst(a: Card, b: Card): number {
  return a.at < b.at ? 1 : -1;
}
