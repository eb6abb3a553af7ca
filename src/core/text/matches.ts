import type { Span } from './edits';

/** Where a global pattern matches, in the matches that count. */
export function spansOf(
  text: string,
  pattern: RegExp,
  counts: (match: RegExpExecArray) => boolean = () => true,
): Span[] {
  return [...text.matchAll(pattern)]
    .filter(counts)
    .map((match) => ({ start: match.index, end: match.index + match[0].length }));
}
