import { endsProse, needsGap } from '../document/lists';
import type { Block, Document, Section } from '../document/model';
import { ancestry } from './past';

/** A document after some of its blocks have left it. */
export interface Move {
  readonly text: string;
  /** The indexes of the lines that left, in order. */
  readonly lines: readonly number[];
}

/** Takes whole blocks out, with the headings, rules and blank lines that are then left over. No other line changes. */
export function moveOut(document: Document, blocks: ReadonlySet<Block>): Move {
  const { lines, text } = document;
  const gone = new Set<number>();
  const take = ({ start, end }: Block['span']) => {
    for (let index = lines.indexOf(start); lines.start(index) < end; index++) gone.add(index);
  };
  const emptied = emptiedSections(document, blocks);
  for (const { heading } of emptied) take(heading);
  for (const block of document.blocks) {
    if (blocks.has(block) || (block.kind === 'rule' && block.section && emptied.has(block.section))) take(block.span);
  }

  const kept: number[] = [];
  const isBlank = (index: number | undefined) => index === undefined || lines.at(index).trim() === '';
  for (let index = 0; index < lines.count; index++) {
    if (gone.has(index - 1) && isBlank(index) && isBlank(kept.at(-1))) gone.add(index);
    if (!gone.has(index)) kept.push(index);
  }
  while (gone.has(lines.count - 1) && kept.length > 0 && isBlank(kept.at(-1))) gone.add(kept.pop() ?? 0);
  // Text that comes to follow other text directly would be read as part of it.
  const joins = (index: number, position: number) =>
    gone.has(index - 1) &&
    !isBlank(index) &&
    !isBlank(kept[position - 1]) &&
    (!/^(?:[-+*] |\d+[.)] |#|<!--)/.test(lines.at(index)) ||
      (needsGap(lines.at(index)) && endsProse(document, lines.start((kept[position - 1] ?? 0) + 1))));
  const keptLine = (index: number, position: number) =>
    (joins(index, position) ? lines.eol : '') + text.slice(lines.start(index), lines.start(index + 1));
  return {
    text: kept.map(keptLine).join(''),
    lines: [...gone].sort((a, b) => a - b),
  };
}

/** Lines of a document word for word, each under the headings that it stood under. */
export function excerpt(document: Document, indexes: readonly number[]): string {
  const { lines, sections } = document;
  const wanted = new Set(indexes);
  const paragraphs: string[][] = [];
  const headings = new Set<number>();
  for (const section of sections) {
    const [from, to] = [lines.indexOf(section.heading.start), lines.indexOf(section.span.end - 1)];
    if (!indexes.some((index) => from <= index && index <= to && lines.at(index).trim() !== '')) continue;
    for (let index = from; lines.start(index) < section.heading.end; index++) headings.add(index);
  }
  let previous = -2;
  for (const index of [...new Set([...wanted, ...headings])].sort((a, b) => a - b)) {
    if (index !== previous + 1) paragraphs.push([]);
    paragraphs.at(-1)?.push(lines.at(index));
    previous = index;
  }
  return paragraphs
    .map((paragraph) => paragraph.join('\n').replace(/^\n+|\n+$/g, ''))
    .filter(Boolean)
    .join('\n\n');
}

/** One heading of each standard section and list stays, since the file's shape and later notes rely on it. */
function emptiedSections(document: Document, blocks: ReadonlySet<Block>): Set<Section> {
  const [lost, holding] = [new Set<Section>(), new Set<Section>()];
  for (const block of document.blocks) {
    if (block.kind === 'rule') continue;
    for (const section of ancestry(block.section)) (blocks.has(block) ? lost : holding).add(section);
  }
  const meaningOf = (section: Section) =>
    section.parent?.historical ? undefined : (section.named.role ?? section.named.list);
  const present = new Set([...holding].map(meaningOf));
  for (const [index, section] of document.sections.entries()) {
    const isTitle = index === 0 && section.level === 1;
    const meaning = meaningOf(section);
    if (isTitle || (meaning && !present.has(meaning))) for (const outer of ancestry(section)) holding.add(outer);
    present.add(meaning);
  }
  const isEmptied = (section: Section) => lost.has(section) && !holding.has(section);
  return new Set(document.sections.filter((section) => ancestry(section).some(isEmptied)));
}
