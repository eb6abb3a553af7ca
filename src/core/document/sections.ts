import { NO_LETTER } from '../language/letters';
import type { Span } from '../text/edits';
import { compiled } from '../text/patterns';
import { DAY_AND_MONTH } from './dates';
import { readHeading } from './headings';
import type { Section } from './model';
import { isTaskList } from './tasks';

export interface Heading {
  readonly title: string;
  readonly level: number;
  readonly span: Span;
}

const DATED =
  /^\W*(?:(?:session|day|week|update|thread)\W*(?:#?\d|[a-z]{3,9} \d)|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})/i;
const WRITTEN_DATE = new RegExp(`^\\W*(?:[a-z]{3,9},? )?${DAY_AND_MONTH}[,.]? \\d{4}`, 'i');

/** Nests headings into sections, and works out the role and list that apply in each. */
export function buildSections(headings: readonly Heading[], end: number): Section[] {
  const sections: Section[] = [];
  const open: { section: Section; span: { start: number; end: number } }[] = [];
  // A lone top heading is the file's title: "Progress Log" must not turn the whole file into history.
  const titled = headings.length > 1 && headings.slice(1).every(({ level }) => level > 1) && headings[0]?.level === 1;
  // One date in words may be a deadline; a run of them is a diary.
  const isDiary = headings.filter(({ title }) => isWrittenDate(title)).length >= 3;

  for (const [index, { title, level, span: heading }] of headings.entries()) {
    for (let last = open.at(-1); last && last.section.level >= level; last = open.at(-1)) {
      last.span.end = heading.start;
      open.pop();
    }
    const parent = open.at(-1)?.section;
    const named = titled && index === 0 ? {} : readHeading(title);
    const isLoose = !parent || (titled && parent === sections[0]) || parent.named.role === 'context';
    const dated = (DATED.test(title) || (isDiary && isLoose && isWrittenDate(title))) && !(titled && index === 0);
    const historical = (dated && !isPlan(parent)) || named.list === 'history' || (parent?.historical ?? false);
    const list = historical ? 'history' : (named.list ?? (named.role ? undefined : parent?.list));
    const role = named.role && !historical ? named.role : (parent?.role ?? (list && 'context'));
    const span = { start: heading.start, end };
    const section: Section = { title, level, heading, span, parent, named, role, list, historical };
    sections.push(section);
    open.push({ section, span });
  }
  return sections;
}

/** The months take milliseconds to compile, and most titles have no year. */
function isWrittenDate(title: string): boolean {
  return / \d{4}/.test(title) && compiled(WRITTEN_DATE).test(title);
}

/** Whether a section tells what is to come, so that a week or a date under it is a target and not a record. */
export function isPlan(section: Section | undefined): boolean {
  if (!section || section.historical) return false;
  if (section.list) return isTaskList(section.list) && section.list !== 'done';
  return (
    section.level > 1 &&
    new RegExp(String.raw`\b(?:upcoming|planned|plan|roadmap|schedule)${NO_LETTER}*$`, 'i').test(section.title)
  );
}

/** The innermost section that holds an offset. */
export function sectionAt(sections: readonly Section[], offset: number): Section | undefined {
  let low = 0;
  let high = sections.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sections[middle]?.heading.start ?? Infinity) <= offset) low = middle + 1;
    else high = middle;
  }
  return sections[low - 1];
}
