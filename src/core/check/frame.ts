import type { Diagnostic } from './diagnostic';

/** The flagged line with its number, and carets under the flagged text. */
export function codeFrame({ line, excerpt: { before, flagged, after } }: Diagnostic): string {
  const gutter = ' '.repeat(String(line).length);
  const carets = ' '.repeat(width(before)) + '^'.repeat(Math.max(1, width(flagged)));
  return `  ${line} | ${`${before}${flagged}${after}`.trimEnd()}\n  ${gutter} | ${carets}`;
}

/** Terminal cells: emoji and East Asian characters take two, combining marks none. */
function width(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  const isWide = /\p{Emoji_Presentation}|\uFE0F|[\u1100-\u115F\u2E80-\uA4CF\uAC00-\uD7A3\uF900-\uFAFF\uFF00-\uFF60]/u;
  return [...new Intl.Segmenter().segment(text)].reduce((sum, { segment }) => sum + (isWide.test(segment) ? 2 : 1), 0);
}
