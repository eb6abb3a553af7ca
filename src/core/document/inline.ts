import type { Span } from '../text/edits';
import { matchesIn } from '../text/matches';

export interface Inline {
  readonly kind: 'code' | 'link';
  /** With the backticks; for a link, from its `]`. */
  readonly span: Span;
  /** The code without its padding, or the link's target. */
  readonly content: Span;
}

/** The code spans and link targets in one block's raw text, in order. Link definitions and images count as links. */
export function readInline(text: string): Inline[] {
  const code = text.includes('`') ? codeSpans(text) : [];
  if (!text.includes('](') && !text.includes(']:')) return code;
  const prose = blank(
    text,
    code.map(({ span }) => span),
  );
  return [...code, ...links(prose)].sort((a, b) => a.span.start - b.span.start);
}

/** Stands for each character that `blank` hides. */
export const BLANK = '\uFFFC';

/** The text with ordered spans hidden, so that offsets still hold. */
export function blank(text: string, spans: readonly Span[]): string {
  let result = '';
  for (const { start, end } of spans) {
    if (start >= result.length) result += text.slice(result.length, start) + BLANK.repeat(end - start);
  }
  return result + text.slice(result.length);
}

function codeSpans(text: string): Inline[] {
  const runs = matchesIn(text, /`+/g).map(({ index, 0: ticks }) => ({ start: index, end: index + ticks.length }));
  // Found from the back, so that a run without a partner costs no search.
  const partners = new Map<Span, Span | undefined>();
  const nextOfLength = new Map<number, Span>();
  for (const run of runs.toReversed()) {
    partners.set(run, nextOfLength.get(run.end - run.start));
    nextOfLength.set(run.end - run.start, run);
  }

  const spans: Inline[] = [];
  for (const open of runs) {
    const close = partners.get(open);
    if (!close || open.start < (spans.at(-1)?.span.end ?? 0) || text[open.start - 1] === '\\') continue;
    const inner = text.slice(open.end, close.start);
    const start = close.start - inner.trimStart().length;
    const content = { start, end: start + inner.trim().length };
    spans.push({ kind: 'code', span: { start: open.start, end: close.end }, content });
  }
  return spans;
}

const TARGET = String.raw`<([^<>\r\n]{1,500})>|((?:[^\s()\][<]|\[[\w.-]{1,50}\]|\([^\s()]{0,100}\)){1,500})`;
const TITLE = String.raw`(?: {1,4}(?:"[^"\r\n]{0,200}"|'[^'\r\n]{0,200}'))?`;
const LINK = new RegExp(
  String.raw`(?<!\\)\]\( ?(?:${TARGET})${TITLE} ?\)|(?<=^ {0,3}\[[^^\][\r\n]{1,100})\]: {0,4}(?:${TARGET})${TITLE}$`,
  'gm',
);

function links(prose: string): Inline[] {
  return matchesIn(prose, LINK).flatMap((match): Inline[] => {
    const target = match[1] ?? match[2] ?? match[3] ?? match[4] ?? '';
    const start = match.index + match[0].indexOf(target, 2);
    const span = { start: match.index, end: match.index + match[0].length };
    return target.includes(BLANK) ? [] : [{ kind: 'link', span, content: { start, end: start + target.length } }];
  });
}
