import { SENTENCE_END, sentencesOf } from '../../language/sentences';
import { BLANK } from '../../document/inline';
import type { Section } from '../../document/model';
import type { Span } from '../../text/edits';
import { matchesIn } from '../../text/matches';
import type { Passage } from '../passages';

/** The texts around a claim. Unless raw, they are in lower case, and every other name in them is one `BLANK`, which the patterns write as `§`. */
interface Texts {
  /** The rest of the sentence, on each side; all of it; and its 40 nearest characters on each side. */
  readonly before: string;
  readonly after: string;
  readonly sentence: string;
  readonly near: string;
  /** What introduces the passage: its parent items or its table's header, and its two nearest headings. */
  readonly label: readonly string[];
  readonly heading: readonly string[];
  /** The sentence and its labels. */
  readonly anywhere: readonly string[];
  /** In a table, the title of the claim's column. */
  readonly column: string;
  /** As written: the passage up to the claim, and from the mark before it on; in a code block, its line and the last. */
  readonly rawBefore: string;
  readonly rawFrom: string;
  readonly code: readonly string[];
}

export interface Around extends Texts {
  readonly passage: Passage;
  readonly span: Span;
}

/** Holds when every part that it gives does. Words go in the patterns, where a test finds each of them. */
export interface Condition extends Partial<Record<keyof Texts, RegExp>> {
  readonly test?: (around: Around) => boolean;
}

/** One way of saying something about a claim. A test runs both samples, in which the claim is `X`, and one for each word. */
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
  for (const rule of rules) if (!found[rule.says] && fires(rule, around)) found[rule.says] = rule.id;
  return found;
}

export function fires(rule: Rule, around: Around): boolean {
  return holds(rule, around) && !rule.unless?.some((exception) => holds(exception, around));
}

function holds(condition: Condition, around: Around): boolean {
  for (const [part, wanted] of Object.entries(condition)) {
    if (!(wanted instanceof RegExp)) continue;
    const texts = around[part as keyof Texts];
    if (!(typeof texts === 'string' ? wanted.test(texts) : texts.some((text) => wanted.test(text)))) return false;
  }
  return condition.test?.(around) ?? true;
}

/** Any of a list of whole words, and then `rest`. */
export function words(list: string, rest = ''): RegExp {
  return pattern(String.raw`\b(?:${list})\b${rest}`);
}

export function pattern(source: string): RegExp {
  // The build escapes the sign, and a raw string keeps that escape.
  return new RegExp(source.replace(/§|\\u00a7/g, BLANK));
}

const REACH = 240;
const STATEMENT_END = new RegExp(`${SENTENCE_END.source}|[;；]`, 'g');

export function aroundOf(passage: Passage, span: Span): Around {
  const { text, prose, start, lead, code, previous } = passage;
  const { before, after } = sentenceAround(passage, span);
  const [at, heading, sentence] = [span.start - start, titlesOf(passage.section), `${before}${BLANK}${after}`];
  const label = [...leadsOf(passage), ...heading.slice(0, 2)];
  const column = /^\s*\|/.test(prose) ? lead?.prose.split('|')[prose.slice(0, at).split('|').length - 1] : '';
  const near = `${before.slice(-40)}${BLANK}${after.slice(0, 40)}`;
  const raw = { rawBefore: text.slice(Math.max(0, at - 120), at), rawFrom: text.slice(Math.max(0, at - 1)) };
  const lines = code ? [text, previous?.code ? previous.text : ''] : [];
  return {
    before,
    after,
    sentence,
    near,
    label,
    heading,
    anywhere: [sentence, ...label],
    column: tidy(column ?? ''),
    ...raw,
    code: lines,
    passage,
    span,
  };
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
