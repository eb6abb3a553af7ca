import MarkdownIt from 'markdown-it';
import { applyEdits, type Span, type TextEdit } from '../text/edits';
import { Lines } from '../text/lines';
import { readFrontmatter } from './frontmatter';
import { readHeading } from './headings';
import { readItem } from './items';
import { findConflicts, readMarkers } from './markers';
import type { Block, CodeBlock, Document, Item, Problem, Section } from './model';
import { buildSections, type Heading, sectionAt } from './sections';

/** Reads any Markdown text. Never throws: what is wrong is in `problems`, and the rest is still read. */
export function parseDocument(text: string): Document {
  const lines = new Lines(text);
  const wrapper = findWrapper(lines);
  const { frontmatter, problems: yamlProblems } = readFrontmatter(text, lines, wrapper ? wrapper.from + 1 : 0);
  const conflicts = text.includes('<<<<<<<') ? findConflicts(lines) : [];

  // Lines that are not Markdown are blanked, so that line numbers still hold.
  const hidden = new Set(wrapper ? [wrapper.from, wrapper.to] : []);
  if (frontmatter) {
    const end = lines.indexOf(frontmatter.span.end - 1);
    for (let index = lines.indexOf(frontmatter.span.start); index <= end; index++) hidden.add(index);
  }
  for (const { span, base, theirs } of conflicts) {
    const starts = [span.start, theirs.start - 1, span.end - 1, ...(base ? [base.start - 1] : [])];
    for (const offset of starts) hidden.add(lines.indexOf(offset));
  }
  const source = Array.from({ length: lines.count }, (_, index) => (hidden.has(index) ? '' : lines.at(index)));
  const tokens = tokenize(
    `${source
      .join('\n')
      .replace(/^\uFEFF/, '')
      .replace(/[\u00A0\u202F]/g, ' ')}\n`,
  );

  const sections = buildSections(readHeadings(tokens, lines), text.length);
  const content = readContent(text, lines, tokens, sections);
  const markers = readMarkers(lines, content.code);
  const quotedInCode = (span: Span) =>
    content.code.some(({ body }) => body.start <= span.start && span.end <= body.end && isExample(text, span, body));

  const problems: Problem[] = conflicts
    .filter(({ span }) => !quotedInCode(span))
    .map(({ span }) => ({
      code: 'merge-conflict',
      message: `has conflict markers on line ${lines.position(span.start).line}`,
      remedy: 'Run `handshake check --fix` to merge them by item, or resolve them by hand.',
      span,
    }));
  // A conflict breaks the frontmatter and doubles the markers; naming those too would only mislead.
  if (problems.length === 0) problems.push(...yamlProblems, ...markers.problems, ...content.problems);
  if (wrapper) {
    problems.push({
      code: 'wrapped',
      message: `is wrapped in one code fence, from line ${wrapper.from + 1} to line ${wrapper.to + 1}`,
      remedy: 'Delete those two fence lines, or run `handshake check --fix`.',
      span: lines.span(wrapper.from),
    });
  }
  const { items, blocks, code } = content;
  return { text, lines, frontmatter, sections, items, blocks, code, generated: markers.generated, problems };
}

/** The deepest list nesting that is read. */
export const MAX_LIST_DEPTH = 40;

type Token = ReturnType<InstanceType<typeof MarkdownIt>['parse']>[number];
let parser: InstanceType<typeof MarkdownIt> | undefined;

function tokenize(source: string): Token[] {
  if (!parser) {
    parser = new MarkdownIt({ html: true });
    parser.core.ruler.enableOnly(['normalize', 'block']);
    // A link definition then stays a paragraph, and so has a range like everything else.
    parser.block.ruler.disable('reference');
  }
  return parser.parse(source, {});
}

/** A conflict that fills its code block, or that the block has just called one, is there to be looked at. */
function isExample(text: string, span: Span, body: Span): boolean {
  if (text.slice(Math.max(body.start, span.start - 200), span.start).includes('conflict')) return true;
  return (
    /^\s*(?:```|~~~)/.test(text.slice(span.end, span.end + 20)) &&
    /(?:```|~~~)\w*\s*$/.test(text.slice(Math.max(0, span.start - 30), span.start))
  );
}

/** The two fence lines, when a model has put the whole file inside one code block. */
export function findWrapper(lines: Lines): { from: number; to: number } | undefined {
  let from = 0;
  let to = lines.count - 1;
  while (from < to && lines.at(from).trim() === '') from++;
  while (to > from && lines.at(to).trim() === '') to--;
  const fence = /^\uFEFF?(`{3,}|~{3,})\s*(markdown|md|text)?\s*$/i.exec(lines.at(from));
  if (
    !fence ||
    to <= from + 1 ||
    !lines
      .at(to)
      .trim()
      .startsWith(fence[1] ?? '')
  )
    return undefined;
  let first = from + 1;
  while (first < to && lines.at(first).trim() === '') first++;
  return fence[2] || /^(?:#+ |---)/.test(lines.at(first)) ? { from, to } : undefined;
}

const BOLD_LINE = /^(?:[^\p{L}\p{N}\s*_]{1,3} )?(\*\*|__)((?:(?!\1).){1,80})\1:?\s*$/u;

function readHeadings(tokens: readonly Token[], lines: Lines): Heading[] {
  const headings: Heading[] = [];
  for (const [index, { type, level, map, tag }] of tokens.entries()) {
    if (level !== 0 || !map) continue;
    const inline = tokens[index + 1]?.content ?? '';
    if (type === 'heading_open') {
      headings.push({ title: inline.trim(), level: Number(tag.slice(1)), span: lines.span(map[0], map[1]) });
    } else if (type === 'paragraph_open') {
      const first = inline.split('\n', 1)[0] ?? '';
      const bold = BOLD_LINE.exec(first)?.[2];
      const title = (bold ?? /^([^:]{1,40}):\s*$/.exec(first)?.[1])?.replace(/:$/, '');
      if (title === undefined) continue;
      // A label is a heading when it has a known meaning; any other bold line only ends such a section.
      const { role, list } = readHeading(title);
      const known = bold ? (role ?? list) : first === inline && tokens[index + 3]?.type.endsWith('list_open') && list;
      if (known || (bold && first === inline && headings.at(-1)?.level === 7)) {
        headings.push({ title, level: 7, span: lines.span(map[0]) });
      }
    }
  }
  return headings;
}

const BLOCK_KINDS: Record<string, Block['kind']> = {
  paragraph_open: 'paragraph',
  fence: 'code',
  code_block: 'code',
  table_open: 'table',
  blockquote_open: 'quote',
  html_block: 'html',
  hr: 'rule',
};

function readContent(text: string, lines: Lines, tokens: readonly Token[], sections: readonly Section[]) {
  const items: Item[] = [];
  const blocks: Block[] = [];
  const code: CodeBlock[] = [];
  const problems: Problem[] = [];
  const parents: Item[] = [];
  let quotes = 0;

  for (const [index, token] of tokens.entries()) {
    if (token.type === 'list_item_close') parents.pop();
    if (token.type.startsWith('blockquote')) quotes += token.nesting;
    if (!token.map || token.type === 'inline') continue;
    const from = token.map[0];
    let to = token.map[1];
    while (to > from + 1 && lines.at(to - 1).trim() === '') to--;
    const section = sectionAt(sections, lines.start(from));

    if (token.type === 'list_item_open') {
      const first = tokens[index + 1];
      const paragraphTo = first?.type === 'paragraph_open' && first.map ? first.map[1] : from + 1;
      const item = readItem(text, lines, {
        from,
        to,
        paragraphTo,
        parent: parents.at(-1),
        section,
        quoted: quotes > 0,
      });
      items.push(item);
      parents.push(item);
      if (token.level === 1) blocks.push({ kind: 'item', span: item.span, section, item });
    }
    if (token.level > MAX_LIST_DEPTH * 2 && !problems.some((problem) => problem.code === 'too-deep')) {
      const message = `is nested more than ${MAX_LIST_DEPTH} levels deep on line ${from + 1}`;
      problems.push({ code: 'too-deep', message, remedy: 'Flatten that list or quote.', span: lines.span(from) });
    }

    const kind = BLOCK_KINDS[token.type];
    const span = lines.span(from, to);
    const closed = token.type !== 'fence' || (to > from + 1 && closes(lines.at(to - 1), token.markup));
    if (kind === 'code') {
      const body = token.type === 'fence' ? lines.span(from + 1, closed ? to - 1 : to) : span;
      code.push({ span, body, language: token.info.trim().split(/\s/, 1)[0]?.toLowerCase() ?? '' });
    }
    if (kind === undefined || token.level !== 0) continue;
    const unclosed = closed ? unclosedHtml(token) : 'code fence';
    if (unclosed) {
      const message = `has a ${unclosed} on line ${from + 1} that is never closed`;
      problems.push({ code: 'unclosed', message, remedy: `Close the ${unclosed}.`, span: lines.span(from) });
    }
    const start = section?.heading.start === span.start ? section.heading.end : span.start;
    if (start < span.end) blocks.push({ kind, span: { start, end: span.end }, section });
  }
  return { items, blocks, code, problems };
}

function closes(line: string, opening: string): boolean {
  const fence = line.replace(/^[\s>]+/, '').trimEnd();
  return fence.startsWith(opening) && /^(?:`+|~+)$/.test(fence);
}

const HTML_ENDS: readonly (readonly [RegExp, RegExp])[] = [
  [/^\s*<!--/, /-->/],
  [/^\s*<(?:script|pre|style|textarea)\b/i, /<\/(?:script|pre|style|textarea)>/i],
  [/^\s*<\?/, /\?>/],
  [/^\s*<!\[CDATA\[/, /\]\]>/],
  [/^\s*<![a-z]/i, />/],
];

function unclosedHtml({ type, content }: Token): string | undefined {
  const open = type === 'html_block' && HTML_ENDS.some(([start, end]) => start.test(content) && !end.test(content));
  return open ? 'comment or HTML block' : undefined;
}

/** The document as it is after these edits. */
export function edited(document: Document, edits: readonly TextEdit[]): Document {
  return edits.length === 0 ? document : parseDocument(applyEdits(document.text, edits));
}
