import { DAY_AND_MONTH, MONTH, monthOf, readDate } from '../document/dates';
import type { Block, Document, Section } from '../document/model';
import { isPlan } from '../document/sections';
import { NO_LETTER } from '../language/letters';
import { dayOf } from '../text/words';

const NUMBERED = /\b(?:session|thread|sprint|iteration|week)s? ?#?\d+\b/i;
const LABEL_END = String.raw`(?=[^\w.]*$|[:,]| [-–—(])`;
const RELEASE = new RegExp(String.raw`^\W*(?:v|version |release v?)(\d+\.\d+(?:\.\d+)?)${LABEL_END}`, 'i');
const YEARLESS = new RegExp(
  String.raw`^\W*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?(${DAY_AND_MONTH})${LABEL_END}`,
  'i',
);
const EPISODES = [
  NUMBERED,
  /^\W*(?:session|thread|day|meeting|conversation|chat|round|entry|update|hand-?off)\b[^\d:]{0,12}\d/i,
  new RegExp(
    String.raw`^${NO_LETTER}*(?:old|older|previous|earlier|past|superseded|archived|historical|what happened|history of)\b`,
    'i',
  ),
  new RegExp(String.raw`\b(?:archive|journal|diary|retrospectives?|post-?mortems?|meeting notes)${NO_LETTER}*$`, 'i'),
  /\b(?:session|thread|project|development|version|release|change|work|activity|dev|daily) ?(?:history|logs?)\b/i,
  /\((?:old|superseded|obsolete|archived|historical)\)/i,
  new RegExp(String.raw`^\W*${MONTH} \d{4}\b`, 'i'),
  /\b(?:phase|milestone|stage) ?\d.*(?:[-–—(:[] ?(?:completed?|done|finished|shipped)\W*$|✅)|✅.*\b(?:phase|milestone|stage) ?\d/iu,
];
const CURRENT =
  /\b(?:current|active|latest|next|upcoming|planned|plan|goals?|due|deadline|tasks|backlog|to ?dos?|roadmap)\b/i;

/** Whether a section records the past. It knows more titles than the parser, which must be sure before it hides a task. */
export function isPast(section: Section | undefined): boolean {
  if (!section) return false;
  return section.historical || isEpisode(section) || isPast(section.parent);
}

function isEpisode({ title, named, level, parent }: Section): boolean {
  const isTitle = level === 1 && !/\d/.test(title);
  const hasMeaning = named.list !== undefined || (named.role !== undefined && named.role !== 'context');
  const isBound = parent?.list !== undefined || parent?.role === 'rules' || parent?.role === 'identity';
  const isPlanned = isPlan(parent) && !title.includes('✅');
  if (isTitle || hasMeaning || isBound || isPlanned || CURRENT.test(title)) return false;
  if (named.role) return NUMBERED.test(title);
  return (
    EPISODES.some((pattern) => pattern.test(title)) ||
    (level > 1 && (namesDay(title) || ordinalOf(title) !== undefined))
  );
}

/** 02.05.2025 is a day, whichever of the two it is. */
function namesDay(text: string): boolean {
  return dayIn(text) !== undefined || hasTwoReadings(text);
}

function hasTwoReadings(text: string): boolean {
  return /\d{4}/.test(text) && readDate(text)?.kind === 'ambiguous';
}

/** The place of "v1.4.0" or "March 3" among its like. */
function ordinalOf(text: string): number | undefined {
  const version = RELEASE.exec(text)?.[1]?.split('.').map(Number);
  if (version) return [0, 1, 2].reduce((sum, index) => sum * 10_000 + (version[index] ?? 0), 0);
  const day = YEARLESS.exec(text)?.[1];
  return day ? monthOf(/\p{L}{3,}/u.exec(day)?.[0]) * 31 + Number(/\d+/.exec(day)) : undefined;
}

/** Whether a section tells the state at one time, which a later one replaces. */
export function isSnapshot(section: Section): boolean {
  const { named, title } = section;
  return named.role === 'state' && !isPast(section) && (namesDay(title) || NUMBERED.test(title));
}

/** One record of the past: a dated section, or an entry directly under a heading such as "Session log". */
export function episodeOf(block: Block): Section | Block {
  const past = ancestry(block.section).filter(isPast);
  const numbered = past.find(({ title }) => /\d/.test(title));
  return numbered ?? past[1] ?? block;
}

/** Sorts by the date or else the number that each names, the newest last. Without either, the order is kept. */
export function byRecency<T>(entries: readonly T[], label: (entry: T) => string): T[] {
  const keyed = entries.map((entry) => {
    const text = label(entry);
    const head = text.slice(0, 80);
    const number = /\d+/.exec((NUMBERED.exec(head) ?? /^\W*[a-z]+\W{1,3}\d+\b/i.exec(text))?.[0] ?? '')?.[0];
    const day = dayIn(head) ?? '';
    const isAmbiguous = day === '' && hasTwoReadings(head);
    return { entry, day, isAmbiguous, number: Number(number ?? 0), ordinal: ordinalOf(head) };
  });
  const days = keyed.map(({ day }) => day).filter(Boolean);
  const ordinals = keyed.flatMap(({ ordinal }) => ordinal ?? []);
  if (days.length === 0 && ordinals.length > 1) {
    // A year may turn among them, so they show only which way the list runs.
    const trend = ordinals.reduce((sum, next, index) => sum + Math.sign(next - (ordinals[index - 1] ?? next)), 0);
    return trend < 0 ? entries.toReversed() : [...entries];
  }
  // In a list that runs from new to old, so do the entries of one day.
  if ((days[0] ?? '') > (days.at(-1) ?? '')) keyed.reverse();
  // A date with two readings cannot be sorted, so a list that has one is taken to be in order.
  if (keyed.some(({ isAmbiguous }) => isAmbiguous)) return keyed.map(({ entry }) => entry);
  return keyed.sort((a, b) => a.day.localeCompare(b.day) || a.number - b.number).map(({ entry }) => entry);
}

/** The first date in a text, as YYYY-MM-DD. */
export function dayIn(text: string): string | undefined {
  const iso = /(?<!\d)\d{4}-[01]\d-[0-3]\d(?!\d)/.exec(text.slice(0, 200))?.[0];
  const reading = iso === undefined && /\d\d/.test(text) ? readDate(text) : undefined;
  return iso ?? (reading?.kind === 'date' ? dayOf(reading.time) : undefined);
}

/** A section and those around it, the outermost first. */
export function ancestry(section: Section | undefined): Section[] {
  return section ? [...ancestry(section.parent), section] : [];
}

export function sourceOf({ text }: Document, { span }: Pick<Block, 'span'>): string {
  return text.slice(span.start, span.end).trimEnd();
}

/** The cells of each row below a table's head. */
export function rowsOf(document: Document, table: Block): string[][] {
  return sourceOf(document, table)
    .split(/\r\n|\r|\n/)
    .slice(2)
    .map((row) =>
      row
        .split(/(?<!\\)\|/)
        .map((cell) => cell.trim())
        .filter(Boolean),
    );
}
