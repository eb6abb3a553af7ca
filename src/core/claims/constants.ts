import { matchesIn } from '../text/matches';
import { type Candidate, claimAt, type Finder, spanAt, type Subject, unknown } from './candidate';
import { citedFiles, judgeCitedConstant } from './cited';
import { compare, EDGE, lookUp, namesIn, withoutMarkup } from './glossary';
import { NUMBER, toNumber } from './numbers';
import type { Passage } from './passages';

/** Constants, against the glossary or the file cited beside them. */
export const findConstants: Finder = (passages, subject) =>
  passages.filter(({ code, text }) => !code && /[\d=]/.test(text)).flatMap((passage) => constantsIn(passage, subject));

const LINK = String.raw` {0,4}(?:==?|:=?|≈|\||(?:is|equals|remains|stays)(?: (?:now|still|currently|exactly|about|roughly|set to|equal to))?|(?:is )?set to|defaults to|of|(?<= )\() {0,4}`;
const VALUE = String.raw`([-−]?(?:${NUMBER}))(?![\d_]|[.,:-]\d| {0,2}(?:[*×÷^/+]|[-x] ) {0,2}[\d(])`;
const KNOWN_VALUE = new RegExp(`^(?:${LINK}| {1,3}(?=\\d*\\.\\d))${VALUE}`, 'i');
const ANY_CONSTANT = new RegExp(
  String.raw`${EDGE.before}([A-Z][A-Z\d_]{1,60}|[a-z]{1,30}(?:[A-Z_][a-z\d]{1,30}){1,6}|\p{Script=Greek})${LINK}${VALUE}`,
  'gu',
);

function constantsIn(passage: Passage, subject: Subject): Candidate[] {
  const plain = withoutMarkup(passage.text);
  const locate = (start: number, end: number, text: string) => ({
    claim: claimAt('constant', passage, start, passage.text.slice(start, end)),
    value: { text, span: spanAt(passage, end - text.length, text) },
  });
  const isOperand = (start: number) => /[\p{L}\d)] ?[*×÷^/+] ?$/u.test(plain.slice(Math.max(0, start - 4), start));

  const declared = namesIn(plain, subject.known, 'values').flatMap(({ start, end, text: name }): Candidate[] => {
    const constant = lookUp(subject.known.constants, name);
    if (!constant || isOperand(start)) return [];
    const rest = plain.slice(end, end + 100);
    const stated = (toNumber(constant.value) === undefined ? /^ {0,4}= {0,4}([\w.+-]*\w)/ : KNOWN_VALUE).exec(rest);
    if (!stated?.[1] || (toNumber(constant.value) === undefined && /\s/.test(constant.value))) return [];
    const { claim, value } = locate(start, end + stated[0].length, stated[1]);
    return [
      {
        claim,
        verifiers: ['gloss', 'nexus'],
        outcome: compare(passage, claim, value, constant, `${constant.name} is`),
      },
    ];
  });

  const others = matchesIn(plain, ANY_CONSTANT).flatMap(
    ({ index, 0: whole, 1: name = '', 2: number = '' }): Candidate[] => {
      if (isOperand(index) || lookUp(subject.known.constants, name)) return [];
      const { claim, value } = locate(index, index + whole.length, number);
      const files = citedFiles(passage, claim.span);
      if (files.length > 0)
        return [
          { claim, test: (evidence) => judgeCitedConstant({ passage, claim, value, files, subject }, name, evidence) },
        ];
      const isStated = /[=≈]/.test(whole) || !/^[A-Z\d]+$/.test(name);
      return isStated ? [{ claim, verifiers: ['gloss'], outcome: unknown(`The glossary does not have ${name}.`) }] : [];
    },
  );
  return [...declared, ...others];
}
