import { applyEdits, type Span } from '../text/edits';
import type { Lines } from '../text/lines';
import type { Code, Severity } from './codes';
import { type Finding, lineSpan } from './finding';
import { fixableNow } from './fix';

/** A finding as `check` reports it. Lines and columns count from 1, columns in UTF-16 units; the end is exclusive. */
export interface Diagnostic {
  readonly code: Code;
  readonly severity: Severity;
  readonly message: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  /** For a claim: the id of the rule that found it false. */
  readonly rule?: string;
  /** What `--fix` would do. */
  readonly fix?: string;
  /** The line around the flagged text, with secrets masked. */
  readonly excerpt: Excerpt;
}

export interface Excerpt {
  readonly before: string;
  readonly flagged: string;
  readonly after: string;
}

export interface Source {
  readonly text: string;
  readonly lines: Lines;
  readonly secrets: readonly { readonly span: Span }[];
}

export function toDiagnostics(findings: readonly Finding[], source: Source): Diagnostic[] {
  const canFix = fixableNow(findings).length > 0;
  const masked = applyEdits(
    source.text,
    source.secrets.map(({ span }) => ({ span, text: '*'.repeat(span.end - span.start) })),
  );
  return findings.map(({ code, severity, message, span, fixes, rule }) => {
    const end = source.lines.position(span.end);
    return {
      code,
      severity,
      message,
      ...source.lines.position(span.start),
      endLine: end.line,
      endColumn: end.column,
      rule,
      fix: canFix ? fixes.find(({ safe }) => safe)?.title : undefined,
      excerpt: excerpt(span, masked, source.lines),
    };
  });
}

/** The most characters that an excerpt keeps of each of its three parts. */
const REACH = 60;

function excerpt(span: Span, masked: string, lines: Lines): Excerpt {
  const line = lineSpan(lines, lines.indexOf(span.start));
  const part = (start: number, end: number) =>
    masked
      .slice(start, end)
      .replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, '')
      .replace(/[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, ' ');
  const from = Math.max(line.start, span.start - REACH);
  const end = Math.max(span.start, Math.min(span.end, line.end, span.start + 2 * REACH));
  const to = Math.min(line.end, end + REACH);
  return {
    before: (from > line.start ? '…' : '') + part(from, span.start),
    flagged: part(span.start, end),
    after: part(end, to) + (to < line.end ? '…' : ''),
  };
}
