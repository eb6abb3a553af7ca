import { blank, type Inline, readInline } from '../document/inline';
import type { CodeBlock, Document, Item, Section } from '../document/model';
import { sectionAt } from '../document/sections';
import type { Span } from '../text/edits';
import { matchesIn } from '../text/matches';
import { lastPart } from './evidence';
import { escapeRegExp } from './numbers';

/** The unit in which claims are looked for: a paragraph, an item's text, a table's row, a heading or a line of code. */
export interface Passage {
  /** Where `text` starts in the document. Offsets in `prose` and `inlines` count from here too. */
  readonly start: number;
  readonly text: string;
  /** The text with code spans and link targets blanked. */
  readonly prose: string;
  readonly inlines: readonly Inline[];
  readonly code?: CodeBlock;
  readonly item?: Item;
  readonly section?: Section;
  /** What introduces it: the parent item, the table's header, or the paragraph before its list or code block. */
  readonly lead?: Passage;
  /** The passage before it in its section. */
  readonly previous?: Passage;
}

/** Longer text is cut into several passages, which bounds the work that any pattern can do. */
const LONGEST = 2000;

/** All of a document but its frontmatter and comments, in order. */
export function passagesOf(document: Document): Passage[] {
  const passages: Passage[] = [];
  const ofItem = new Map<Item | undefined, Passage>();
  let paragraph: Passage | undefined;
  let header: Passage | undefined;

  for (const { span, kind, code, item } of unitsOf(document)) {
    const section = sectionAt(document.sections, span.start);
    if (paragraph?.section !== section) paragraph = undefined;
    if (kind !== 'row') header = undefined;
    const introduction = kind === 'text' && !item ? undefined : paragraph;
    const lead = header ?? ofItem.get(item) ?? ofItem.get(item?.parent) ?? introduction;
    for (const piece of cut(document.text, span)) {
      const passage = passageOf(document.text.slice(piece.start, piece.end), piece.start, {
        code,
        item,
        section,
        lead,
        previous: passages.at(-1)?.section === section ? passages.at(-1) : undefined,
      });
      passages.push(passage);
      if (item && !ofItem.has(item)) ofItem.set(item, passage);
      if (kind === 'row') header ??= passage;
      if (kind === 'text' && !item) paragraph = passage;
    }
  }
  return passages;
}

/** A plain message, line by line. */
export function passagesOfMessage(text: string): Passage[] {
  return matchesIn(text, /[^\r\n]+/g)
    .flatMap(({ index, 0: line }) => cut(text, { start: index, end: index + line.length }))
    .map(({ start, end }) => passageOf(text.slice(start, end), start, {}));
}

const MOST_EARLIER = 12;

/** Whether a passage, the lines before it or its headings name a folder, so that its paths may count from there. */
export function namesFolder(passage: Passage, folder: string): boolean {
  const name = escapeRegExp(lastPart(folder));
  if (name === '') return false;
  const whole = escapeRegExp(folder.slice(0, -1));
  const asPath = new RegExp(
    String.raw`(?<![\w/-])(?:\./)?(?:${whole}|${name})/(?![\w.])|(?:\bcd |\x60)(?:\./)?(?:${whole}|${name})(?![\w/.-])`,
  );
  const texts = [passage.lead?.text ?? ''];
  for (let at: Passage | undefined = passage; at && texts.length <= MOST_EARLIER; at = at.previous) texts.push(at.text);
  const inTitle = new RegExp(String.raw`(?<![\w-])${name}(?![\w-])`, 'i');
  const inProse = new RegExp(
    String.raw`\b(?:in|under) ${name}(?![\w-])|(?<![\w-])${name} (?:package|crate|gem|app|folder|directory)`,
    'i',
  );
  const { section } = passage;
  const titles = [section, section?.parent].flatMap((each) => (each && each.level > 1 ? each.title : []));
  const isSpelledOut = folder.slice(0, -1).includes('/') && texts.slice(0, 2).some((text) => text.includes(folder));
  return (
    isSpelledOut ||
    texts.some((text) => asPath.test(text)) ||
    inProse.test(passage.prose) ||
    titles.some((title) => inTitle.test(title))
  );
}

function passageOf(raw: string, start: number, place: Partial<Passage>): Passage {
  const text = raw.replace(/[\u00A0\u202F]/g, ' ');
  const inlines = place.code ? [] : readInline(text);
  const hidden = inlines.map(({ kind, span, content }) => (kind === 'code' ? span : content));
  return { start, text, prose: blank(text, hidden), inlines, ...place };
}

interface Unit {
  readonly kind: 'text' | 'row' | 'heading' | 'code';
  readonly span: { start: number; end: number };
  readonly code?: CodeBlock;
  readonly item?: Item;
}

function unitsOf({ text, lines, frontmatter, items, code: blocks }: Document): Unit[] {
  const units: Unit[] = [];
  const spills = blocks.flatMap((block) => spillOf(block, text) ?? []);
  const comments = { open: false };
  let [nextItem, nextBlock] = [0, 0];
  let item: Item | undefined;
  let growing: Unit | undefined;

  for (let index = frontmatter ? lines.indexOf(frontmatter.span.end - 1) + 1 : 0; index < lines.count; index++) {
    const start = lines.start(index);
    const line = lines.at(index);
    while (item && item.span.end <= start) item = item.parent;
    while ((items[nextItem]?.span.start ?? Infinity) <= start) item = items[nextItem++];
    while ((blocks[nextBlock]?.span.end ?? Infinity) <= start) nextBlock++;
    const code = blocks[nextBlock];
    if (spills.some((spill) => spill.start <= start && start < spill.end)) continue;
    if (code && code.span.start <= start) {
      const isBody = code.body.start <= start && start < code.body.end;
      if (isBody) units.push({ kind: 'code', span: { start, end: start + line.length }, code, item });
      growing = undefined;
      continue;
    }
    const visible = outsideComments(line, comments);
    const shown = line.slice(visible.start, visible.end).trim();
    const kind = shown.startsWith('|') ? 'row' : /^#{1,6} /.test(shown) ? 'heading' : 'text';
    const span = { start: start + visible.start, end: start + visible.end };
    // A line that starts with a bold label is a statement of its own, though Markdown would join it to the last.
    const continues = kind === 'text' && growing?.item === item && !/^(?:> ?)?\*\*/.test(shown) && visible.start === 0;
    if (/^[\s>]*$/.test(shown)) growing = undefined;
    else if (growing && continues) growing.span.end = span.end;
    else {
      units.push({ kind, span, item });
      growing = kind === 'text' ? units.at(-1) : undefined;
    }
    if (visible.end < line.length) growing = undefined;
  }
  return units;
}

/** The first code block in a sample of Markdown closes the sample's own fence. This is the rest of the sample, as it was meant. */
function spillOf({ language, span, body }: CodeBlock, text: string): Span | undefined {
  if (!['markdown', 'md'].includes(language) || !/^ *```\w/m.test(text.slice(body.start, body.end))) return undefined;
  let depth = 0;
  const following = text.slice(span.start, span.end + 10 * LONGEST);
  for (const { index, 0: fence, 1: name } of matchesIn(following, /^ *```+(\w)?/gm)) {
    depth += name ? 1 : -1;
    if (depth === 0) return { start: span.end, end: span.start + index + fence.length };
  }
  return undefined;
}

/** The part of a line that a reader sees: what follows a leading comment, up to the next. */
function outsideComments(line: string, comments: { open: boolean }): Span {
  let start = 0;
  if (comments.open || line.trimStart().startsWith('<!--')) {
    const close = line.indexOf('-->');
    comments.open = close < 0;
    start = comments.open ? line.length : close + 3;
  }
  const open = line.indexOf('<!--', start);
  const isQuoted = open >= 0 && line.slice(0, open).split('`').length % 2 === 0;
  return { start, end: open < 0 || isQuoted ? line.length : open };
}

function cut(text: string, { start, end }: Span): Span[] {
  const pieces: Span[] = [];
  let from = start;
  while (end - from > LONGEST) {
    const head = text.slice(from, from + LONGEST);
    const stop = Math.max(head.lastIndexOf('\n'), head.lastIndexOf('. ') + 1);
    const at = [stop, head.lastIndexOf(' ')].find((offset) => offset > LONGEST / 4) ?? LONGEST;
    pieces.push({ start: from, end: from + at });
    from += at;
  }
  return [...pieces, { start: from, end }];
}
