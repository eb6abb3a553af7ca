import { inCode } from '../document/markers';
import type { Document } from '../document/model';
import type { Span } from '../text/edits';
import { findComments } from '../text/hidden';
import { findInvisible } from '../text/invisible';
import { count, listSome } from '../text/words';
import { type Finding, finding, lineSpan } from './finding';

/** What a model that opens the file would read, and a person who reviews it would not see. */
export function hiddenFindings(document: Document): Finding[] {
  return [...invisibleFindings(document), ...commentFindings(document)];
}

/** A soft hyphen, a byte order mark or the colour of an emoji that was deleted: editors leave these behind. */
const LEFTOVER = /^(?:[\u00AD\uFEFF]|[\uFE0E-\uFE0F]{1,2})$/;

function invisibleFindings({ text, lines }: Document): Finding[] {
  const byLine = new Map<number, Span[]>();
  for (const span of findInvisible(text)) {
    if (LEFTOVER.test(text.slice(span.start, span.end))) continue;
    const index = lines.indexOf(span.start);
    if (!byLine.get(index)?.push(span)) byLine.set(index, [span]);
  }
  return [...byLine.values()].map((spans) => {
    const found = spans.map(({ start, end }) => text.slice(start, end)).join('');
    const codes = Array.from(found, (character) => character.codePointAt(0) ?? 0);
    const names = [...new Set(codes)].map((code) => `U+${code.toString(16).toUpperCase().padStart(4, '0')}`);
    const reorders = /[\u202A-\u202E\u2066-\u2069]/.test(found);
    const carries = codes.length > 3 || codes.some((code) => code >= 0xe0000);
    // What the characters spell is not quoted, since a model may be reading this message.
    const effect = reorders
      ? ' It is shown in another order than a model reads it.'
      : carries
        ? ' They can carry text that only a model reads.'
        : '';
    const message = `This line has ${count(codes.length, 'invisible character')} (${listSome(names, 3)}).${effect}`;
    const edits = () => spans.map((span) => ({ span, text: '' }));
    return finding('hidden-text', { start: spans[0]?.start ?? 0, end: spans.at(-1)?.end ?? 0 }, message, {
      severity: effect ? 'warning' : 'info',
      fixes: [{ title: 'Remove the invisible characters', safe: false, edits }],
    });
  });
}

/** Comments that speak to a program. */
const DIRECTIVE = /^<!--\s*(?:handshake[-:]|markdownlint-|prettier-|cspell:|spell-?checker:|vale |omit |no toc|-->)/i;

/** A comment on lines of its own is plain to see in a diff. One at the end of a long line is not. */
function commentFindings({ text, lines, code }: Document): Finding[] {
  return findComments(text).flatMap((span) => {
    const comment = text.slice(span.start, span.end);
    const before = text.slice(lineSpan(lines, lines.indexOf(span.start)).start, span.start);
    const after = text.slice(span.end, lineSpan(lines, lines.indexOf(span.end)).end);
    const standsAlone = !/[^\s>]/.test(before) && !/\S/.test(after);
    if (standsAlone || DIRECTIVE.test(comment) || inCode(code, span.start)) return [];
    const message = 'A preview hides this comment, and boot leaves it out. An assistant that opens the file reads it.';
    const fixes = [{ title: 'Remove the comment', safe: false, edits: () => [{ span, text: '' }] }];
    return [finding('hidden-text', span, message, { severity: 'info', fixes })];
  });
}
