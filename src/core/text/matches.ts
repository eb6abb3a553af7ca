import type { Span } from './edits';

/** Where a global pattern matches, in the matches that count. */
export function spansOf(
  text: string,
  pattern: RegExp,
  counts: (match: RegExpExecArray) => boolean = () => true,
): Span[] {
  return matchesIn(text, pattern)
    .filter(counts)
    .map((match) => ({ start: match.index, end: match.index + match[0].length }));
}

/** What `[...text.matchAll(pattern)]` gives, several times as fast: that copies the pattern for each text. */
export function matchesIn(text: string, pattern: RegExp): RegExpExecArray[] {
  if (!pattern.global) throw new Error(`${String(pattern)} lacks the g flag.`);
  const matches = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    matches.push(match);
    if (match[0] === '') pattern.lastIndex += pattern.unicode && (text.codePointAt(match.index) ?? 0) > 0xffff ? 2 : 1;
  }
  return matches;
}
