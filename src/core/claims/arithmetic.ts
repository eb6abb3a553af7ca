import { matchesIn } from '../text/matches';
import { type Candidate, claimAt, type Finder, type Proof, quote, spanAt, unknown } from './candidate';
import { type Known, nameKey } from './known';
import { isRounded, isSameNumber, NUMBER, showNumber, toNumber } from './numbers';
import type { Passage } from './passages';
import { stanceAt } from './stance';

/** Equations of numbers and glossary constants: "2 + 2 = 4", "Φ × 100 ≈ 4.2". */
export const findArithmetic: Finder = (passages, { known }) =>
  passages
    .filter(({ code, text }) => !code && /[=≈]|\bequals\b|[+*×÷^] ?[\d.]{1,20} is /.test(text))
    .flatMap((passage) => runsOf(passage, known).flatMap((run) => equationsIn(passage, run)));

interface Token {
  readonly kind: 'number' | 'constant' | 'operator' | 'equals' | 'other';
  readonly text: string;
  readonly start: number;
  readonly value?: number;
}

const TOKEN = new RegExp(
  String.raw`(?<number>(?:${NUMBER})(?![\d_]|\.\d)%?)|(?<equals>==?(?![=>])|≈|\bequals\b|\bis\b)|(?<operator>(?<=[\w)])\*\*(?=[\d(])|(?<= )\*\*(?= )|(?<!\*)\*(?!\*)|[-+/×÷·−^()]|(?<=[\d ])x(?=[\d ]))|\*\*|[\p{L}\p{N}_]+(?:\.\d+)*|[^\s\x60]`,
  'gu',
);

/** The stretches of a passage that hold nothing but numbers, operators and equals signs. */
function runsOf({ text }: Passage, { constants }: Known): Token[][] {
  const values = new Map(constants.map(({ name, value }) => [nameKey(name), toNumber(value)]));
  const runs: Token[][] = [[]];
  for (const { index: start, 0: word, groups = {} } of matchesIn(text, TOKEN)) {
    const constant = values.get(nameKey(word));
    const add = (kind: Token['kind'], value?: number) => runs.at(-1)?.push({ kind, text: word, start, value });
    if (groups.number) add('number', (toNumber(word.replace('%', '')) ?? NaN) / (word.endsWith('%') ? 100 : 1));
    else if (constant !== undefined) add('constant', constant);
    else if (groups.equals ?? groups.operator) add(groups.equals ? 'equals' : 'operator');
    else if (word !== '**') runs.push([]);
  }
  return runs.filter((run) => run.length >= 5 && run.length <= 200);
}

function equationsIn(passage: Passage, run: readonly Token[]): Candidate[] {
  const sides: Token[][] = [[]];
  for (const token of run) {
    if (token.kind === 'equals') sides.push([]);
    else sides.at(-1)?.push(token);
  }
  const signs = run.filter(({ kind }) => kind === 'equals');
  return signs.flatMap((sign, index) => {
    const [left, right] = [leftSide(passage, sides[index] ?? []), rightSide(sides[index + 1] ?? [])];
    const [first, last] = [left[0], right.at(-1)];
    const [a, b] = [evaluate(left), evaluate(right)];
    if (!first || !last || a === undefined || b === undefined || !(isSum(left) || isSum(right))) return [];
    // Two sizes, as in "120×24 is 72×9", are no equation.
    if (sign.text === 'is' && right.length > 1) return [];
    // In "`size=3` = 2 + 2", the first number is the value of a setting.
    if (!isSum(left) && /\w=$/.test(passage.text.slice(Math.max(0, first.start - 2), first.start))) return [];
    const end = last.start + last.text.length;
    const text = passage.text.slice(first.start, end);
    if (!standsAlone(passage.text, first.start, end) || isNotation(text, sign)) return [];
    const claim = claimAt('arithmetic', passage, first.start, text);
    const [exact, result] = left.length >= 3 ? [a, right] : [b, left];
    const test = (): Proof => {
      if (!Number.isFinite(a) || !Number.isFinite(b)) return unknown('It has no finite value.');
      if (holds(exact, result, sign)) return { kind: 'match', evidence: `It comes to ${showNumber(exact)}.` };
      const isScaled = [100, 1e3, 1024, 1e6, 2 ** 20, 1e9, 2 ** 30, 60, 3600].some((unit) =>
        [exact / unit, exact * unit].some((scaled) => holds(scaled, result, sign)),
      );
      if (isScaled && /^ ?(?:[kmgt]i?b?|ms|s|sec\w*|min\w*|h|hours?|percent)\b/i.test(passage.text.slice(end)))
        return unknown('The two sides are in different units.');
      if (stanceAt(passage, claim.span).denied) return unknown('The text does not say that it holds.');
      const isPercent = result.at(-1)?.text.endsWith('%');
      const known = isPercent ? `${showNumber(exact * 100)}%` : showNumber(exact);
      const only = result.length === 1 && result[0]?.kind === 'number' ? result[0] : undefined;
      const fix = only && { span: spanAt(passage, only.start, only.text), text: known, safe: false };
      return {
        kind: 'mismatch',
        rule: 'arithmetic',
        evidence: `${quote(text)} is wrong: it comes to ${known}.`,
        known,
        source: 'arithmetic',
        fix,
      };
    };
    const usesGlossary = [...left, ...right].some(({ kind }) => kind === 'constant');
    return [{ claim, outcome: test(), verifiers: usesGlossary ? ['gloss', 'nexus'] : ['nexus'] }];
  });
}

function isSum(side: readonly Token[]): boolean {
  return side.filter(({ value }) => value !== undefined).length > 1;
}

function holds(exact: number, result: readonly Token[], sign: Token): boolean {
  const stated = evaluate(result) ?? NaN;
  if (isSameNumber(exact, stated) || (sign.text === '≈' && Math.abs(exact - stated) <= Math.abs(exact) * 0.1))
    return true;
  const written = result.map(({ text }) => text).join('');
  if (!written.endsWith('%')) return isRounded(written, exact);
  // "3 / 4 × 100 = 75%" has done the scaling itself.
  return [exact * 100, exact].some((value) => isRounded(written.slice(0, -1), value));
}

/** Without a bullet, an opening bracket of the sentence, or a number that only precedes the sum. */
function leftSide({ text }: Passage, tokens: readonly Token[]): readonly Token[] {
  const [first] = tokens;
  const isBullet =
    first?.kind === 'operator' && text[first.start + 1] === ' ' && text.slice(0, first.start).trim() === '';
  const side = isBullet ? tokens.slice(1) : tokens;
  const open = side.findLastIndex(({ text: word }, index) => word === '(' && depthOf(side.slice(index)) > 0);
  return side.slice(open + 1);
}

/** Without the bracket or dash that the sentence goes on with. */
function rightSide(tokens: readonly Token[]): readonly Token[] {
  const stop = tokens.findIndex(
    ({ text }, index) =>
      depthOf(tokens.slice(0, index + 1)) < 0 ||
      (text === '(' && tokens[index - 1]?.value !== undefined) ||
      (text === '-' && index === tokens.length - 1),
  );
  return stop < 0 ? tokens : tokens.slice(0, stop);
}

function depthOf(tokens: readonly Token[]): number {
  return tokens.reduce((depth, { text }) => depth + Number(text === '(') - Number(text === ')'), 0);
}

/** False for the tail of a longer expression, whose other terms are words or have units. */
function standsAlone(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 2), start);
  const after = text.slice(end, end + 40);
  return (
    !/[\p{L}\d#$€£_\\]$|\d[.:,]$|[%√&^<>] ?$/u.test(before.replace(/^> $/, '')) &&
    !/^[-+−] /.test(text.slice(start, start + 2)) &&
    !/^(?:[:,]\d|[!²³]\S| ?\p{L}{1,20} ?[+*×] ?\d| ?\(?mod\b| remainder| ?[-+*×] ?\p{L}(?!\p{L}))/u.test(after)
  );
}

/** Dates, ranges, scores and sizes: "2026-06-03 = 5", "1-5 = 2", "24/7 is 1". */
function isNotation(text: string, sign: Token): boolean {
  return (
    /\d{4}-\d\d|\b0\d|\b0x|^\d+-\d+ /.test(text.replace(/[.,]\d+/g, '')) ||
    (sign.text === 'is' && !/[+*×÷^]/.test(text))
  );
}

const OPERATORS: Record<string, { rank: number; apply: (a: number, b: number) => number }> = {
  '+': { rank: 1, apply: (a, b) => a + b },
  '-': { rank: 1, apply: (a, b) => a - b },
  '*': { rank: 2, apply: (a, b) => a * b },
  '/': { rank: 2, apply: (a, b) => a / b },
  '^': { rank: 3, apply: (a, b) => a ** b },
};
const SPELLINGS: Record<string, string> = { '−': '-', '×': '*', '·': '*', x: '*', '÷': '/', '**': '^' };

/** By precedence climbing. Undefined when the tokens are not one expression. */
function evaluate(tokens: readonly Token[]): number | undefined {
  let position = 0;
  const peek = () => SPELLINGS[tokens[position]?.text ?? ''] ?? tokens[position]?.text ?? '';
  const operand = (): number | undefined => {
    const symbol = peek();
    const value = tokens[position++]?.value;
    if (value !== undefined || (symbol !== '-' && symbol !== '(')) return value;
    const inner = expression(symbol === '-' ? 3 : 1);
    if (symbol === '-') return inner === undefined ? undefined : -inner;
    return tokens[position++]?.text === ')' ? inner : undefined;
  };
  const expression = (lowest: number): number | undefined => {
    let value = operand();
    while (value !== undefined && tokens[position]?.kind === 'operator') {
      const operator = OPERATORS[peek()];
      if (!operator || operator.rank < lowest) break;
      position++;
      const right = expression(Math.min(operator.rank + 1, 3));
      value = right === undefined ? undefined : operator.apply(value, right);
    }
    return value;
  };
  const value = expression(1);
  return position === tokens.length ? value : undefined;
}
