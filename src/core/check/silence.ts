import { inCode } from '../document/markers';
import type { Document } from '../document/model';
import { contains, insertAt, type Span, type TextEdit } from '../text/edits';
import { type Code, CODES, isCode } from './codes';
import { type Finding, type Fix, lineSpan } from './finding';

/**
 * Tells whether a comment silences a finding. `<!-- handshake-ignore CODE -->` covers its own line, or when it stands
 * alone the next line or code block; `handshake-ignore-file` covers the file. In frontmatter it is a YAML comment.
 * `only "TEXT"` after the code narrows it to the finding on that text; `only "…END"` gives just the text's end.
 */
export function silencer(document: Document): (code: Code, span: Span) => boolean {
  const comments = readComments(document);
  return (code, { start, end }) =>
    comments.some(
      ({ codes, covers, only }) =>
        covers.start <= start &&
        start <= covers.end &&
        (only === undefined || isQuoted(only, document.text.slice(start, end))) &&
        // A secret is silenced only by name, so that an old comment cannot hide a new one.
        (codes.length === 0 ? code !== 'secret' : codes.includes(code)),
    );
}

/** The fix that silences this finding and no other, now or later; none where the file must be repaired instead. */
export function silenceFix(document: Document, found: Finding): Fix | undefined {
  const { code, span } = found;
  if (CODES[code].about === 'file' || MUST_BE_REPAIRED.includes(code)) return silenceFileFix(document, code);
  const only = quote(code, document.text.slice(span.start, span.end));
  return {
    title: `Ignore ${code} ${only ? `for "${only}"` : 'here'}`,
    safe: false,
    edits: () => [lineComment(document, only ? `${code} only "${only}"` : code, span.start)],
  };
}

/** The fix that silences a code in the whole file. Not for secrets, since it would hide the next one too. */
export function silenceFileFix(document: Document, code: Code): Fix | undefined {
  if (MUST_BE_REPAIRED.includes(code) || code === 'secret') return undefined;
  return { title: `Ignore ${code} in this file`, safe: false, edits: () => [fileComment(document, code)] };
}

const MUST_BE_REPAIRED: readonly Code[] = ['merge-conflict', 'frontmatter', 'structure', 'config', 'unreadable'];

const ONLY = /\bonly "([^"]+)"/;

/** As much of a text's end as a comment can hold. Of what must not be repeated, four characters. */
function quote(code: Code, flagged: string): string {
  const most = CODES[code].severity === 'error' && code !== 'schema' ? 4 : 120;
  const end = /[^"<>`\p{C}]*$/u.exec(flagged.slice(-most))?.[0] ?? '';
  return end === flagged || end === '' ? end : `…${end}`;
}

function isQuoted(quoted: string, flagged: string): boolean {
  return quoted.startsWith('…') ? flagged.endsWith(quoted.slice(1)) : flagged === quoted;
}

// Other linters' spellings are taken too, since people type them from habit.
const COMMENT =
  /(?<!`)(?:(?<html><!--)|#)[ \t]{0,4}handshake[-: ](?:ignore|disable)(?<reach>-file|-next-line|-line)?(?![\w-])(?<rest>(?:(?!-->)[^\r\n]){0,300})(?:-->)?/gi;

function readComments(document: Document): { codes: string[]; covers: Span; only?: string }[] {
  const { text, frontmatter, code } = document;
  return [...text.matchAll(COMMENT)].flatMap((match) => {
    const span = { start: match.index, end: match.index + match[0].length };
    const { html, reach, rest = '' } = match.groups ?? {};
    if (html ? inCode(code, span.start) : !(frontmatter && contains(frontmatter.body, span))) return [];
    const narrowed = ONLY.exec(rest);
    const only = narrowed && !/--|:/.test(rest.slice(0, narrowed.index)) ? narrowed : undefined;
    const covers = coverage(document, span, reach?.toLowerCase());
    return [{ codes: readCodes(rest.slice(0, only?.index)), covers, only: only?.[1] }];
  });
}

/** The words before the reason. A misspelt code is kept, so that it silences nothing instead of everything. */
function readCodes(rest: string): string[] {
  const words = rest.toLowerCase().match(/[a-z][\w-]*|--|(?<=\w):/g) ?? [];
  const reason = words.findIndex((word) => word === '--' || word === ':');
  const named = reason < 0 ? words : words.slice(0, reason);
  return named.some(isCode) ? named.filter(isCode) : named;
}

/** The blank lines and other comments that may stand between a comment and its line. */
const MOST_SKIPPED = 100;

function coverage({ text, lines, code }: Document, comment: Span, reach: string | undefined): Span {
  if (reach === '-file') return { start: 0, end: text.length };
  let index = lines.indexOf(comment.start);
  const own = lineSpan(lines, index);
  const beside = text.slice(own.start, comment.start) + text.slice(comment.end, own.end);
  if (reach === '-line' || (reach === undefined && !/^[\s>]*$/.test(beside))) return own;
  const last = Math.min(index + MOST_SKIPPED, lines.count);
  do index++;
  while (index < last && /^[\s>]*(?:<!--(?:(?!-->).)*-->\s*)?$/.test(lines.at(index)));
  const block = code.find(({ span }) => span.start === lines.start(index));
  return block ? { start: block.span.start, end: block.span.end - 1 } : lineSpan(lines, index);
}

function lineComment({ lines, frontmatter, code: blocks }: Document, what: string, offset: number): TextEdit {
  const above = (index: number, comment: string) =>
    insertAt(lines.start(index), `${/^[\s>]*/.exec(lines.at(index))?.[0] ?? ''}${comment}${lines.eol}`);
  const index = lines.indexOf(offset);
  if (frontmatter && offset >= frontmatter.body.start && offset < frontmatter.body.end)
    return above(index, `# handshake-ignore ${what}`);
  const comment = `<!-- handshake-ignore ${what} -->`;
  const block = blocks.find(({ span }) => span.start <= offset && offset < span.end);
  if (!block) return insertAt(lines.start(index) + lines.at(index).trimEnd().length, ` ${comment}`);
  const isFenced = block.body.start > block.span.start;
  // At an indented block's own depth the comment would be more code.
  return isFenced ? above(lines.indexOf(block.span.start), comment) : insertAt(block.span.start, comment + lines.eol);
}

function fileComment({ lines, frontmatter, text }: Document, code: Code): TextEdit {
  const offset = frontmatter?.span.end ?? 0;
  const lead = offset > 0 && !/[\r\n]/.test(text.charAt(offset - 1)) ? lines.eol : '';
  return insertAt(offset, `${lead}<!-- handshake-ignore-file ${code} -->${lines.eol}`);
}
