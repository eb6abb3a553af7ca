import { SENTENCE_END, sentencesOf } from '../../language/sentences';
import { BLANK } from '../../document/inline';
import type { Section } from '../../document/model';
import type { Span } from '../../text/edits';
import { matchesIn } from '../../text/matches';
import type { Passage } from '../passages';

/**
 * What stands around a claim. The texts are in lower case, and every other name in them is one `BLANK`, which the
 * patterns write as `§`.
 */
export interface Around {
  /** The rest of the sentence, on each side. */
  readonly before: string;
  readonly after: string;
  readonly sentence: string;
  /** What introduces the passage: its parent items or its table's header, and its two nearest headings. */
  readonly labels: readonly string[];
  readonly headings: readonly string[];
  readonly passage: Passage;
  readonly span: Span;
}

/** Holds when every part that it gives does. */
export interface Condition {
  readonly before?: RegExp;
  readonly after?: RegExp;
  readonly sentence?: RegExp;
  readonly label?: RegExp;
  readonly heading?: RegExp;
  readonly test?: (around: Around) => boolean;
}

/** One way of saying something about a claim. A test runs both samples, in which the claim is `X`. */
export interface Rule<Meaning extends string = string> extends Condition {
  readonly id: string;
  readonly says: Meaning;
  readonly unless?: readonly Condition[];
  readonly example: string;
  readonly counter: string;
}

/** For each meaning that the words around a claim have, the id of the first rule that finds it. */
export function readWording<Meaning extends string>(
  rules: readonly Rule<Meaning>[],
  passage: Passage,
  span: Span,
): Partial<Record<Meaning, string>> {
  const around = aroundOf(passage, span);
  const found: Partial<Record<Meaning, string>> = {};
  for (const rule of rules)
    if (!found[rule.says] && holds(rule, around) && !rule.unless?.some((exception) => holds(exception, around)))
      found[rule.says] = rule.id;
  return found;
}

function holds({ before, after, sentence, label, heading, test }: Condition, around: Around): boolean {
  return (
    (before?.test(around.before) ?? true) &&
    (after?.test(around.after) ?? true) &&
    (sentence?.test(around.sentence) ?? true) &&
    (!label || around.labels.some((text) => label.test(text))) &&
    (!heading || around.headings.some((text) => heading.test(text))) &&
    (test?.(around) ?? true)
  );
}

/** Any of a list of whole words, and then `rest`. */
export function words(list: string, rest = ''): RegExp {
  return pattern(String.raw`\b(?:${list})\b${rest}`);
}

export function pattern(source: string): RegExp {
  return new RegExp(source.replaceAll('§', BLANK));
}

const REACH = 240;
const STATEMENT_END = new RegExp(`${SENTENCE_END.source}|[;；]`, 'g');

function aroundOf(passage: Passage, span: Span): Around {
  const { before, after } = sentenceAround(passage, span);
  const headings = titlesOf(passage.section);
  const labels = [...leadsOf(passage), ...headings.slice(0, 2)];
  return { before, after, sentence: `${before}${BLANK}${after}`, labels, headings, passage, span };
}

/** The rest of the sentence on each side of a span of the document, in lower case, with other names blanked. */
export function sentenceAround({ prose, start }: Passage, span: Span): { before: string; after: string } {
  const [from, to] = [span.start - start, span.end - start];
  const head = tidy(prose.slice(Math.max(0, from - REACH), from));
  const tail = tidy(prose.slice(to, to + REACH));
  const opening = matchesIn(head, STATEMENT_END).at(-1);
  const closing = tail.search(STATEMENT_END);
  return {
    before: head.slice(opening ? opening.index + opening[0].length : 0).replace(/\uFFFC$/, ''),
    after: (closing < 0 ? tail : tail.slice(0, closing)).replace(/^\uFFFC/, ''),
  };
}

/** The last sentence of each passage that introduces this one, the nearest first. */
function leadsOf(passage: Passage): string[] {
  const leads: string[] = [];
  for (let lead = passage.lead; lead && leads.length < 3; lead = lead.lead) {
    const text = tidy(lead.prose.slice(-REACH)).trim();
    if (lead.item || /[:：|]$/.test(text) || text.length < 60) leads.push(sentencesOf(text).at(-1) ?? '');
  }
  return leads;
}

function titlesOf(section: Section | undefined): string[] {
  const titles: string[] = [];
  for (let at = section; at; at = at.parent) titles.push(tidy(at.title.slice(0, REACH)));
  return titles;
}

function tidy(text: string): string {
  return text
    .toLowerCase()
    .replace(/\*+/g, '')
    .replace(/’/g, "'")
    .replace(/\s+/g, ' ')
    .replace(/(?<![\w./-])[\w.-]{1,60}[/_][\w./-]{1,120}\w/g, BLANK)
    .replace(/\uFFFC+/g, BLANK);
}
