import { applyEdits, type Span } from './edits';
import { dropInvisible } from './invisible';
import { matchesIn } from './matches';

/**
 * Markdown without what its reader does not see: comments outside code, and invisible characters. Everything that goes
 * to a model passes through here, so that a file cannot tell the model more than it tells the person who reviews it.
 */
export function dropHidden(markdown: string): string {
  const edits = findComments(markdown).map((comment) => ({ span: withMargin(markdown, comment), text: '' }));
  return dropInvisible(applyEdits(markdown, edits));
}

/** HTML comments, and link definitions that serve as comments, outside code spans and fenced code. */
export function findComments(markdown: string): Span[] {
  if (!/<!--|\]: {0,4}(?:#|<>)[ \t]/.test(markdown)) return [];
  const marks = matchesIn(markdown, MARKS);
  const closers = closersOf(marks);
  const comments: Span[] = [];
  let skipTo = 0;
  for (const mark of marks) {
    const { fence, ticks, open, definition } = mark.groups ?? {};
    const closer = closers.get(mark);
    if (mark.index < skipTo) continue;
    if (definition) comments.push({ start: mark.index, end: endOf(mark) });
    else if (fence) skipTo = closer ? endOf(closer) : markdown.length;
    else if ((ticks ?? open) && closer && markdown[mark.index - 1] !== '\\') {
      skipTo = endOf(closer);
      if (open) comments.push({ start: mark.index, end: skipTo });
    }
  }
  return comments;
}

const MARKS = new RegExp(
  [
    /^[ \t>]{0,12}(?:[-+*] |\d{1,3}[.)] )?(?<fence>`{3,}(?=[^`\r\n]*$)|~{3,})/,
    /^(?<definition> {0,3}\[[^\]\r\n]{1,40}\]: {0,4}(?:#|<>)[ \t]+[("'].*)/,
    // A code span and a comment within a line end with their paragraph or item.
    /(?<end>\n(?=[ \t]{0,12}(?:\r?\n|#{1,6} |[-+*] |\d{1,3}[.)] )))/,
    /(?<ticks>`+)|(?<open><!(?=--))|(?<close>-->)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);

type Mark = RegExpExecArray;

const endOf = (mark: Mark) => mark.index + mark[0].length;

/** What would close each mark. Found from the back, so that a mark without a partner costs no search. */
function closersOf(marks: readonly Mark[]): Map<Mark, Mark | undefined> {
  const closers = new Map<Mark, Mark | undefined>();
  const inFile = new Map<string, Mark>();
  const inParagraph = new Map<string, Mark>();
  for (const mark of marks.toReversed()) {
    const { fence, ticks, open, close, end } = mark.groups ?? {};
    if (end ?? fence) inParagraph.clear();
    if (fence) {
      closers.set(mark, inFile.get(fence));
      for (let length = 3; length <= Math.min(fence.length, 12); length++) inFile.set(fence.slice(0, length), mark);
    } else if (ticks) {
      closers.set(mark, inParagraph.get(ticks));
      inParagraph.set(ticks, mark);
    } else if (close) {
      inFile.set(close, mark);
      inParagraph.set(close, mark);
    } else if (open) {
      const before = mark.input.slice(Math.max(0, mark.index - 20), mark.index);
      const startsBlock = /(?:^|[\r\n])[ \t>]*(?:[-+*] |\d+[.)] )?$/.test(before);
      closers.set(mark, (startsBlock ? inFile : inParagraph).get('-->'));
    }
  }
  return closers;
}

/** A comment goes with the spaces before it where another space follows, and with its line where it stands alone. */
function withMargin(text: string, { start, end }: Span): Span {
  let from = start;
  while (text[from - 1] === ' ' || text[from - 1] === '\t') from--;
  const lineEnd = /^[ \t]*(?:\r?\n|$)/.exec(text.slice(end, end + 80))?.[0];
  if (from === 0 || text[from - 1] === '\n')
    return lineEnd === undefined ? { start, end } : { start: from, end: end + lineEnd.length };
  return { start: /\S/.test(text.charAt(end)) ? start : from, end };
}
