import type { Span } from '../text/edits';
import { matchesIn } from '../text/matches';
import { type Proof, quote, unknown } from './candidate';
import { type Known, nameKey, type Value } from './known';
import type { Claim } from './model';
import { escapeRegExp, isRounded, isSameNumber, toNumber } from './numbers';
import type { Passage } from './passages';
import { sentenceAround } from './wording/rule';

/** A stated value, against the glossary's. `lead` starts the sentence that gives the true one. */
export function compare(
  passage: Passage,
  claim: Claim,
  stated: { text: string; span: Span },
  known: Value,
  lead: string,
): Proof {
  const [a, b] = [toNumber(stated.text), toNumber(known.value)];
  const isLoose = /≈|about|roughly/.test(claim.text);
  const isSame =
    a === undefined || b === undefined
      ? stated.text.toLowerCase() === known.value.toLowerCase()
      : isSameNumber(a, b) || (isLoose && isRounded(stated.text, b));
  const truth = `${lead} ${known.value} (${known.source}).`;
  if (isSame) return { kind: 'match', evidence: truth };
  const { before } = sentenceAround(passage, claim.span);
  if (/\b(?:not|if|previously|formerly|wrong(?:ly)?|instead of)\W*$/.test(before))
    return unknown('The text does not say that it holds.');
  return {
    kind: 'mismatch',
    rule: 'glossary',
    evidence: `${quote(claim.text.replace(/\*\*|`/g, ''))} is wrong: ${truth}`,
    known: known.value,
    source: known.source,
    info: passage.section?.historical,
    fix: { span: stated.span, text: known.value, safe: false },
  };
}

/** Of the same length, so that offsets hold. */
export function withoutMarkup(text: string): string {
  return text.replace(/\*\*|[`"“”\r\n\t]/g, (mark) => ' '.repeat(mark.length));
}

/** What may not touch a name. */
export const EDGE = {
  before: String.raw`(?<![\p{L}\p{N}_/.-])`,
  after: String.raw`(?![\p{L}\p{N}_/]|[.-][\p{L}\p{N}])`,
};

const namePatterns = new WeakMap<Known, Record<'values' | 'roster', RegExp>>();

/** Where a text names the glossary's values, or the roster's callsigns. */
export function namesIn(text: string, known: Known, list: 'values' | 'roster'): (Span & { text: string })[] {
  let patterns = namePatterns.get(known);
  if (!patterns) {
    const values = patternOf([...known.ports, ...known.constants].map(({ name }) => name));
    patterns = { values, roster: patternOf(known.roster.map(({ callsign }) => callsign)) };
    namePatterns.set(known, patterns);
  }
  return matchesIn(text, patterns[list]).map(({ index, 0: name }) => ({
    start: index,
    end: index + name.length,
    text: name,
  }));
}

function patternOf(names: readonly string[]): RegExp {
  const choices = names.toSorted((a, b) => b.length - a.length).map(escapeRegExp);
  return new RegExp(names.length === 0 ? '^(?!)' : `${EDGE.before}(?:${choices.join('|')})${EDGE.after}`, 'giu');
}

export function lookUp(values: readonly Value[], name: string): Value | undefined {
  const key = nameKey(name);
  return values.find((value) => nameKey(value.name) === key);
}
