import type { Span, TextEdit } from '../text/edits';
import type { Lines } from '../text/lines';
import { type Code, CODES, type Severity } from './codes';

/** One thing that is wrong in a text. Hosts translate it into a diagnostic. */
export interface Finding {
  readonly code: Code;
  readonly severity: Severity;
  readonly message: string;
  readonly span: Span;
  readonly fixes: readonly Fix[];
  /** For a claim: the id of the rule that found it false. */
  readonly rule?: string;
}

export interface Fix {
  readonly title: string;
  /** It loses nothing and guesses nothing, so `check --fix` applies it unasked. */
  readonly safe: boolean;
  /** Worked out on demand, since most findings are only shown. */
  readonly edits: () => readonly TextEdit[];
}

export function finding(
  code: Code,
  span: Span,
  message: string,
  { severity = CODES[code].severity, fixes = [] }: Partial<Pick<Finding, 'severity' | 'fixes'>> = {},
): Finding {
  return { code, severity, message, span, fixes };
}

/** A line without its line end. */
export function lineSpan(lines: Lines, index: number): Span {
  const start = lines.start(index);
  return { start, end: start + lines.at(index).length };
}

/** The one edit that turns `before` into `after`, leaving their common first and last lines alone. */
export function difference(before: string, after: string): TextEdit {
  const shared = Math.min(before.length, after.length);
  let start = 0;
  while (start < shared && before[start] === after[start]) start++;
  // An editor cannot place an edit inside a CRLF or a surrogate pair.
  start = start === 0 ? 0 : before.lastIndexOf('\n', start - 1) + 1;
  let tail = 0;
  while (tail < shared - start && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  while (tail > 0 && tail < before.length && before.at(-1 - tail) !== '\n') tail--;
  return { span: { start, end: before.length - tail }, text: after.slice(start, after.length - tail) };
}
