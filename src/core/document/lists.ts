import { applyEdits, contains, insertAt, type Span, type TextEdit } from '../text/edits';
import { marker } from './markers';
import {
  type Document,
  type Item,
  LIST_TITLES,
  type ListRole,
  type Section,
  SECTION_TITLES,
  type SectionRole,
} from './model';
import { FOOTER } from './stamp';

/** An item without its bullet: the first line, then any further lines without the item's own indent. */
export type ItemLines = readonly [first: string, ...rest: string[]];

/** Adds an item at the end of a list, in the list's own style. A list that the file lacks gets a heading. */
export function appendItem(document: Document, list: ListRole, item: ItemLines): TextEdit[] {
  const section = document.sections.find((it) => it.named.list === list && it.list === list && !isProtected(it));
  return [section ? appendToSection(document, section, item) : addList(document, list, withBullet('- ', item))];
}

/** Adds an item after a section's own items, in their style. */
export function appendToSection(document: Document, section: Section, item: ItemLines): TextEdit {
  const last = document.blocks.findLast(
    (block) => block.section === section && block.item && !isGenerated(document, block.span),
  )?.item;
  if (!last) return insertParagraph(document, ownEnd(document, section), withBullet('- ', item));
  const { text, lines } = document;
  const lead = text.slice(last.span.start, last.checkbox?.span.start ?? last.content.start);
  const bullet = (/\s$/.test(lead) ? lead : `${lead} `).replace(/\d+/, (number) => String(Number(number) + 1));
  const spaced =
    lines.at(lines.indexOf(last.span.start) - 1).trim() === '' && previousItem(document, last) !== undefined;
  return insertLines(document, last.span.end, [...(spaced ? [''] : []), ...withBullet(bullet, item)]);
}

/** Takes a whole item out. One blank line goes with it where two would meet, and comes where two blocks would join. */
export function removeItem(document: Document, item: Item): TextEdit {
  const { lines } = document;
  const before = lines.indexOf(item.span.start) - 1;
  const after = lines.indexOf(item.span.end - 1) + 1;
  const meets = before >= 0 && lines.at(before).trim() === '' && lines.at(after).trim() === '';
  const isFirst = !document.items.some(({ span }) => span.end === item.span.start);
  const followsProse = item.parent ? isFirst && lines.at(before).trim() !== '' : endsProse(document, item.span.start);
  return {
    span: { start: meets ? lines.start(before) : item.span.start, end: item.span.end },
    text: followsProse && needsGap(lines.at(after)) ? lines.eol : '',
  };
}

/** Whether a paragraph, or a bold line that serves as a heading, ends at an offset. */
export function endsProse({ blocks, sections }: Document, offset: number): boolean {
  return (
    blocks.some(({ kind, span }) => kind === 'paragraph' && span.end === offset) ||
    sections.some(({ level, heading }) => level === 7 && heading.end === offset)
  );
}

/** Directly under prose, a list that starts at 2 is more prose, and a rule makes the prose a heading. */
export function needsGap(line: string): boolean {
  return /^\s*(?:(?!1[.)])\d+[.)]\s|-+\s*$)/.test(line);
}

/** An item's lines after `edits` within it, ready to be added to another list. */
export function liftItem(document: Document, item: Item, edits: readonly TextEdit[] = []): ItemLines {
  const start = item.checkbox?.span.start ?? item.content.start;
  const local = edits.map(({ span, text }) => ({ span: { start: span.start - start, end: span.end - start }, text }));
  const [first = '', ...rest] = applyEdits(document.text.slice(start, item.span.end), local)
    .replace(/(?:\r\n|\r|\n)$/, '')
    .split(/\r\n|\r|\n/);
  const indent = new RegExp(`^(?: {0,${start - item.span.start}}\\t| {0,${start - item.span.start}})`);
  return [first, ...rest.map((line) => line.replace(indent, ''))];
}

/** The items nested in an item, at any depth. */
export function itemsIn(document: Document, outer: Item): Item[] {
  return document.items.filter((item) => item !== outer && contains(outer.span, item.span));
}

/** Replaces the content of a generated block, or adds the block under the section where it belongs. */
export function setGeneratedBlock(
  document: Document,
  name: string,
  home: SectionRole | ListRole,
  body: readonly string[],
): TextEdit[] {
  const content = body.length > 0 ? ['', ...body, ''] : [];
  const block = document.generated.find((candidate) => candidate.name === name);
  if (block) {
    const words = (text: string) =>
      text
        .replace(/^\s*[-*+] /gm, '')
        .replace(/\\(?=\W|_)/g, '')
        .replace(/[\s*_]+/g, ' ')
        .trim();
    // A formatter may have rewrapped the block; the same words need no change.
    if (words(document.text.slice(block.body.start, block.body.end)) === words(body.join('\n'))) return [];
    return [{ span: block.body, text: content.map((line) => line + document.lines.eol).join('') }];
  }
  const whole = [marker('begin', name), ...content, marker('end', name)];
  const section = document.sections.find(
    ({ named, parent }) => (named.role ?? named.list) === home && !parent?.historical,
  );
  if (section) return [insertParagraph(document, ownEnd(document, section), whole)];
  if (isListRole(home)) return [addList(document, home, whole)];
  return [insertSection(document, home, whole)];
}

/** Adds a universal section at the end of the file. */
export function insertSection(document: Document, role: SectionRole, body: readonly string[]): TextEdit {
  const heading = `${'#'.repeat(topLevel(document))} ${SECTION_TITLES[role]}`;
  return insertParagraph(document, endOfFile(document), [heading, '', ...body]);
}

/** The lines inside a generated block, without the blank ones around them. */
export function generatedLines(document: Document, name: string): string[] {
  const body = document.generated.find((block) => block.name === name)?.body;
  const text = body ? document.text.slice(body.start, body.end).trim() : '';
  return text === '' ? [] : text.split(/\r\n|\r|\n/);
}

export function isGenerated(document: Document, span: Span): boolean {
  return document.generated.some((block) => contains(block.span, span));
}

/** Inserts lines at a line start, with a blank line on each side where there is none. */
export function insertParagraph(document: Document, offset: number, added: readonly string[]): TextEdit {
  const { lines, text } = document;
  const before = offset > 0 && lines.at(lines.indexOf(offset - 1)).trim() !== '';
  const after = offset < text.length && lines.at(lines.indexOf(offset)).trim() !== '';
  return insertLines(document, offset, [...(before ? [''] : []), ...added, ...(after ? [''] : [])]);
}

/** The heading level of the file's main sections. */
export function topLevel({ sections }: Document): number {
  const levels = sections
    .filter(({ named, level }) => (named.role ?? named.list) && level < 7)
    .map(({ level }) => level);
  return Math.min(2, ...levels);
}

/** Notes can come from a model, and a model never writes into Identity or Rules. */
function isProtected({ named, parent }: Section): boolean {
  const isOwn = !named.weak && (named.role === 'rules' || named.role === 'identity');
  return isOwn || (parent !== undefined && isProtected(parent));
}

function isListRole(role: SectionRole | ListRole): role is ListRole {
  return role in LIST_TITLES;
}

function addList(document: Document, list: ListRole, body: readonly string[]): TextEdit {
  const home = document.sections.find(
    ({ named, level, historical }) => named.role === 'context' && level < 6 && !historical,
  );
  const order = Object.keys(LIST_TITLES);
  const later = document.sections.find(
    ({ parent, named, level }) =>
      home &&
      parent === home &&
      level === home.level + 1 &&
      named.list &&
      order.indexOf(named.list) > order.indexOf(list),
  );
  const heading = `${'#'.repeat(home ? home.level + 1 : topLevel(document))} ${LIST_TITLES[list]}`;
  const end = later?.heading.start ?? home?.span.end ?? document.text.length;
  return insertParagraph(document, contentEnd(document, end), [heading, '', ...body]);
}

/** Where a section's own content ends, before any subsection. */
function ownEnd(document: Document, section: Section): number {
  const next = document.sections[document.sections.indexOf(section) + 1];
  return Math.max(section.heading.end, contentEnd(document, next?.heading.start ?? document.text.length));
}

function endOfFile(document: Document): number {
  return contentEnd(document, document.text.length);
}

/** Backs up from `offset` over blank lines, a closing rule, and a "Last updated" footer. */
function contentEnd(document: Document, offset: number): number {
  const { lines, blocks, text } = document;
  let end = offset;
  for (let index = blocks.findLastIndex(({ span }) => span.start < offset); ; index--) {
    while (end > 0 && lines.at(lines.indexOf(end - 1)).trim() === '') end = lines.start(lines.indexOf(end - 1));
    const block = blocks[index];
    if (!block || block.span.end !== end) return end;
    const isFooter = offset === text.length && !block.item && FOOTER.test(text.slice(block.span.start, end));
    if (block.kind !== 'rule' && !isFooter) return end;
    end = block.span.start;
  }
}

function previousItem(document: Document, item: Item): Item | undefined {
  const previous = document.blocks[document.blocks.findIndex((block) => block.item === item) - 1];
  return previous?.section === item.section ? previous?.item : undefined;
}

function withBullet(bullet: string, [first, ...rest]: ItemLines): string[] {
  const indent = bullet.replace(/\S/g, ' ');
  return [bullet + first, ...rest.map((line) => (line === '' ? line : indent + line))];
}

function insertLines({ text, lines }: Document, offset: number, added: readonly string[]): TextEdit {
  const unfinished = offset > 0 && !/[\r\n]/.test(text.charAt(offset - 1));
  return insertAt(offset, (unfinished ? lines.eol : '') + added.map((line) => line + lines.eol).join(''));
}
