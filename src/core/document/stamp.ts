import { insertAt, type Span, type TextEdit } from '../text/edits';
import { type DateReading, readDate } from './dates';
import { inCode } from './markers';
import type { Document } from './model';

/** The date that a file gives for itself. */
export interface Stamp {
  readonly source: 'frontmatter' | 'line';
  readonly text: string;
  readonly span: Span;
  /** Undefined when the frontmatter's `updated` holds no date. */
  readonly reading: DateReading | undefined;
}

const FIELDS = 'updated|last_updated|last-updated|lastupdated|last updated|updated_at'.split('|');
const LEAD = String.raw`^(?:[^\p{L}\p{N}]{0,16})`;
const CHANGED = String.raw`last[\s_-]*(?:updated?|modified|edited|changed?)|zuletzt (?:aktualisiert|geändert)|letzte (?:aktualisierung|änderung)|última actualización|dernière mise à jour|最終更新日?|最后更新`;
const REVIEWED = String.raw`last[\s_-]*(?:reviewed|verified|checked)`;
const UPDATED = new RegExp(String.raw`(?:${LEAD}|[|·•(,.] ?[*_]{0,2})(?:${CHANGED}|updated|actualizado|更新日)`, 'iu');
const DATED = new RegExp(String.raw`${LEAD}(?:${REVIEWED}|date|datum|fecha|stand|as of)\b|^#.*\bas of\b`, 'iu');
/** At a file's end, such a line is about the whole file, whatever section it ends. */
export const FOOTER = new RegExp(String.raw`${LEAD}(?:${CHANGED}|${REVIEWED}).*[\d:：]`, 'iu');
const BEFORE_DATE = /^[\s*_:：|=–—-]*(?:(?:on|at|am|el|le)\b)?[\s*_:`[]*(?:\p{L}{3,10},?\s+)?$/u;

export function readStamp(document: Document): Stamp | undefined {
  const field = FIELDS.map((name) => document.frontmatter?.fields.get(name)).find(Boolean);
  if (field) {
    const text = document.text.slice(field.span.start, field.span.end);
    return { source: 'frontmatter', text, span: field.span, reading: readDate(text) };
  }
  return labelledLine(document, UPDATED) ?? labelledLine(document, DATED);
}

/** Sets the date in the frontmatter. A "Last updated" line is the author's, and stays as it is. */
export function setStamp(document: Document, time: Date): TextEdit[] {
  const iso = toStamp(time);
  const { frontmatter, lines, text } = document;
  const stamp = readStamp(document);
  if (stamp?.source === 'frontmatter') {
    const quote = /^["']/.exec(stamp.text)?.[0] ?? '';
    return [{ span: stamp.span, text: `${text[stamp.span.start - 1] === ':' ? ' ' : ''}${quote}${iso}${quote}` }];
  }
  if (!frontmatter) return [insertAt(0, ['---', `updated: ${iso}`, '---', '', ''].join(lines.eol))];
  const body = text.slice(frontmatter.body.start, frontmatter.body.end);
  const brace = /^\s*\{/.exec(body);
  if (brace) return [insertAt(frontmatter.body.start + brace[0].length, ` "updated": "${iso}",`)];
  const indent = /^[ \t]*(?=[^\s#])/m.exec(body)?.[0] ?? '';
  return [insertAt(frontmatter.body.end, `${indent}updated: ${iso}${lines.eol}`)];
}

/** ISO 8601 to the second. */
export function toStamp(time: Date): string {
  return `${time.toISOString().slice(0, 19)}Z`;
}

function labelledLine(document: Document, label: RegExp): Stamp | undefined {
  const { lines, code, sections } = document;
  for (let index = 0; index < lines.count; index++) {
    const line = lines.at(index).slice(0, 300);
    const match = /\d\d/.test(line) ? label.exec(line.replace(/\u00A0/g, ' ')) : null;
    if (!match) continue;
    const from = match.index + match[0].length;
    const reading = readDate(line.slice(from));
    if (!reading || !BEFORE_DATE.test(line.slice(from, from + reading.span.start))) continue;
    const start = lines.start(index) + from;
    // The date of one log entry or task is not the file's.
    const section = sections.findLast(({ heading }) => heading.start <= start);
    const isFooter =
      index >= lines.count - 3 && !/^\s*(?:[-+*]|\d+\.)\s/.test(line) && FOOTER.test(line.slice(match.index));
    if (inCode(code, start) || (section?.list !== undefined && !isFooter)) continue;
    const span = { start: start + reading.span.start, end: start + reading.span.end };
    return { source: 'line', text: document.text.slice(span.start, span.end), span, reading };
  }
  return undefined;
}
