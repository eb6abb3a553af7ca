import { compiled } from '../text/patterns';

/**
 * Ways to say something: each example, with the pattern that it stands for. A test shows that each example needs its row.
 *
 * A pattern is tried on a sentence's plain form, and one that starts with `^` at the start of each clause. Its group
 * `key` lists plain texts. It is compiled only for a sentence that holds one of them, which keeps a prompt's hook quick.
 */
export type Wordings = Readonly<Record<string, string>>;

const KEY = '(?<key>';
const CLAUSE = /^[-*•] |[,;:(，、：] ?| [-–—]+ |[–—]| (?:and|but|so(?! we)) /g;
const LEAD_IN =
  /^(?:please|pls|also|and|but|so|just|ok|okay|oh|no|nope|yes|yeah|hey|btw|fyi|then|again|actually|i think|(?:remember|be (?:sure|careful)) to|lets),? /;

interface Row {
  readonly keys: readonly string[];
  pattern?: RegExp;
}

const rows = new Map<string, Row>();

/** Where in a plain sentence the first wording that fits starts. Undefined if none does. */
export function wordingAt(wordings: Wordings, plain: string): number | undefined {
  let starts: number[] | undefined;
  for (const source of Object.values(wordings)) {
    const row = rowOf(source);
    if (!row.keys.some((key) => holds(plain, key))) continue;
    const pattern = (row.pattern ??= compiled(new RegExp(source)));
    const at = source.startsWith('^')
      ? (starts ??= clauseStarts(plain)).find((start) => pattern.test(plain.slice(start)))
      : pattern.exec(plain)?.index;
    if (at !== undefined) return at;
  }
  return undefined;
}

export function fits(wordings: Wordings, plain: string): boolean {
  return wordingAt(wordings, plain) !== undefined;
}

/** Whether a text holds the key of some wording. It compiles no pattern. */
export function mayFit(wordings: Wordings, plain: string): boolean {
  return Object.values(wordings).some((source) => rowOf(source).keys.some((key) => holds(plain, key)));
}

/** In lower case, without apostrophes or emphasis. */
export function plainOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/['’*]|(?<!\w)_|_(?!\w)/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** A key in Latin letters starts a word. */
function holds(plain: string, key: string): boolean {
  const isLetter = (char = '') => char >= 'a' && char <= 'z';
  for (let at = plain.indexOf(key); at >= 0; at = plain.indexOf(key, at + 1))
    if (!isLetter(key[0]) || !isLetter(plain[at - 1])) return true;
  return false;
}

function rowOf(source: string): Row {
  const known = rows.get(source);
  if (known) return known;
  const start = source.indexOf(KEY) + KEY.length;
  const row = { keys: source.slice(start, source.indexOf(')', start)).split('|') };
  rows.set(source, row);
  return row;
}

/** Each clause's start, and the place after each word that only leads into it. */
function clauseStarts(plain: string): number[] {
  const from = (start: number): number[] => {
    const lead = LEAD_IN.exec(plain.slice(start));
    return lead ? [start, ...from(start + lead[0].length)] : [start];
  };
  return [0, ...[...plain.matchAll(CLAUSE)].map(({ 0: { length }, index }) => index + length)].flatMap(from);
}
