import { normalise } from '../document/headings';
import { itemKey } from '../document/items';
import { appendItem, insertParagraph, type ItemLines, topLevel } from '../document/lists';
import { type Document, type ListRole, SECTION_TITLES, type SectionRole } from '../document/model';
import { edited } from '../document/parse';
import { insertAt } from '../text/edits';
import { fromInline } from '../text/inline';
import type { Piece, Placed } from './import';
import { sourceOf } from './past';

/** The pieces that the handshake does not hold yet, each once. A task counts as held whether it is open or done. */
export function newPieces(document: Document, pieces: readonly Piece[]): Piece[] {
  const held = keysIn(document);
  return pieces.filter((piece) => {
    if (!('topic' in piece)) return false;
    const key = keyOfPlaced(piece);
    return !held.has(key) && held.add(key);
  });
}

/** The handshake with the pieces added at the end of their lists and sections. */
export function adopt(document: Document, pieces: readonly Piece[]): Document {
  const lists = new Map<ListRole, ItemLines[]>();
  const groups = new Map<string, Extract<Piece, { to: 'section' }>[]>();
  for (const piece of pieces) {
    if (piece.to === 'list') lists.set(piece.list, [...(lists.get(piece.list) ?? []), piece.item]);
    if (piece.to !== 'section') continue;
    const key = `${piece.role} ${piece.heading ?? ''}`;
    groups.set(key, [...(groups.get(key) ?? []), piece]);
  }
  let result = document;
  for (const [first, ...rest] of groups.values()) {
    if (!first) continue;
    const body = [first, ...rest].flatMap(({ text, block }, index, all) => [
      ...(index === 0 || (block.item && markerOf(text) === markerOf(all[index - 1]?.text)) ? [] : ['']),
      ...text.split(/\r\n|\r|\n/),
    ]);
    result = addToSection(result, first.role, first.heading, body);
  }
  for (const [list, [first, ...rest]] of lists) {
    // The first item creates the list if need be; the others then share one edit.
    const started = first ? edited(result, appendItem(result, list, first)) : result;
    result = edited(
      started,
      rest.flatMap((item) => appendItem(started, list, item)),
    );
  }
  return result;
}

/** Adds lines to one of the six sections, or to a subsection of it. Either is created if it is missing. */
export function addToSection(
  document: Document,
  role: SectionRole,
  heading: string | undefined,
  body: readonly string[],
): Document {
  const { sections, text } = document;
  const home = sections.find(({ named, historical, level }) => named.role === role && !historical && level < 6);
  const title = (level: number, words: string | undefined) => (words ? [`${'#'.repeat(level)} ${words}`, ''] : []);
  const insert = (offset: number, lines: readonly string[]) =>
    edited(document, [insertParagraph(document, offset, lines)]);
  if (!home) {
    const level = topLevel(document);
    return insert(text.length, [...title(level, SECTION_TITLES[role]), ...title(level + 1, heading), ...body]);
  }
  const target = heading
    ? sections.find((it) => it.parent === home && normalise(it.title) === normalise(heading))
    : home;
  if (!target) return insert(home.span.end, [...title(home.level + 1, heading), ...body]);
  const last = document.blocks.findLast(({ section, kind }) => section === target && kind !== 'rule');
  if (!last?.item || !/^[-+*] /.test(body[0] ?? '')) return insert(last?.span.end ?? target.heading.end, body);
  const { eol } = document.lines;
  const added = (/[\r\n]/.test(text.charAt(last.span.end - 1)) ? '' : eol) + body.join(eol) + eol;
  return edited(document, [insertAt(last.span.end, added)]);
}

/** The pieces that the handshake does not hold in full. */
export function leftOut(document: Document, pieces: readonly Piece[]): Piece[] {
  const held = keysIn(document);
  const left = pieces.filter((piece) => !('topic' in piece) || piece.partial === true || !held.has(keyOfPlaced(piece)));
  // Each row of a table is a piece.
  return [...new Map(left.map((piece) => [piece.block, piece])).values()];
}

/** Items with the same marker are one list. */
function markerOf(text = ''): string | undefined {
  return /^\s*(?:([-+*])|\d+([.)])) /.exec(text)?.slice(1).join('');
}

function keyOfPlaced(piece: Placed): string {
  return keyOf(piece.to === 'list' ? `- ${piece.item.join('\n')}` : piece.text);
}

export function keysIn(document: Document): Set<string> {
  return new Set(document.blocks.map((block) => keyOf(sourceOf(document, block))));
}

/** What a block is known by, whatever its bullet or tick. */
export function keyOf(source: string): string {
  const text = fromInline(source.replace(/^\s*(?:[-+*]|\d+[.)])\s+(?:\[.\]\s*)?/gm, ''));
  return itemKey(text.replace(/ \(done \d{4}-\d\d-\d\d, said [^()]*\)/g, ''));
}
