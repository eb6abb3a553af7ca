import type { Span } from '../text/edits';
import { matchesIn } from '../text/matches';
import { type Candidate, claimAt, type Finder, type Proof, spanAt, type Subject, unknown } from './candidate';
import { citedFiles, judgeCitedPort } from './cited';
import { compare, lookUp, namesIn, withoutMarkup } from './glossary';
import type { Known } from './known';
import type { Claim } from './model';
import type { Passage } from './passages';
import { sentenceAround } from './wording/rule';

/** Ports, against the glossary or the file cited beside them. */
export const findPorts: Finder = (passages, subject) =>
  passages.filter(({ code, text }) => !code && /\d/.test(text)).flatMap((passage) => portsIn(passage, subject));

const PORT_CUE =
  /(?:\bports?(?: {1,3}(?:number|is|to|of|now))*[ :=#|]{0,6}|(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]):|(?:^|[ (]):)$/i;
/** What may stand between a service's name and its port. */
const NAME_THEN_PORT =
  /^(?:'s|’s|[\s:=(|,@→–—-]|\b(?:is|are|now|still|currently|also|runs?|running|listens?|listening|lives|serves?|served|serving|answers|uses?|using|binds?|bound|exposed|exposes|available|reachable|up|found|hosted|started|starts|moved|has|been|should|must|be|can|reached|on|at|to|its|the|default|local|locally|service|server|api|engine|tcp|http|port|number|localhost)\b|\/\/|127\.0\.0\.1)*$/i;
const PORT_THEN_NAME = /^(?:[\s:=(|→–—-]|\b(?:is|for|belongs|to|used|by|serves|hosts|runs|the|where)\b)*$/i;

const WHOLE_NUMBER = /(?<![\w.,])\d{1,6}(?![A-Za-z\d%]|[.,-]\d)/g;
const COUNTED = /^ (?!is\b|as\b|was\b|has\b|does\b|unless\b)[a-z]+s\b/;

function portsIn(passage: Passage, subject: Subject): Candidate[] {
  const { known } = subject;
  const hasGlossary = known.ports.length + known.constants.length > 0;
  if (!hasGlossary && !/port|:\d/i.test(passage.text)) return [];
  const plain = withoutMarkup(passage.text);
  const names = hasGlossary ? namesIn(plain, known, 'values') : [];
  const spoken = new Set<Span>();

  return matchesIn(plain, WHOLE_NUMBER).flatMap(({ index, 0: number }): Candidate[] => {
    const span = { start: index, end: index + number.length };
    const isCued = PORT_CUE.test(plain.slice(Math.max(0, index - 30), index));
    const isCount = COUNTED.test(plain.slice(span.end, span.end + 20));
    if (isCued ? isCount && number.length < 3 : isCount || number.length < 4) return [];
    const owner = ownerOf(plain, span, names, isCued);
    const port =
      owner &&
      !spoken.has(owner) &&
      (lookUp(known.ports, owner.text) ?? (isCued && lookUp(known.constants, owner.text)));
    const value = { text: number, span: spanAt(passage, index, number) };
    if (owner && port) {
      spoken.add(owner);
      const start = Math.min(owner.start, index);
      const claim = claimAt('port', passage, start, passage.text.slice(start, Math.max(owner.end, span.end)));
      return [
        { claim, verifiers: ['gloss'], outcome: compare(passage, claim, value, port, `${port.name} is on port`) },
      ];
    }
    if (!isCued) return [];
    const cue = /\bport\W{1,4}$|localhost:$/i.exec(passage.text.slice(Math.max(0, index - 10), index))?.[0] ?? '';
    const claim = claimAt('port', passage, index - cue.length, cue + number);
    const files = citedFiles(passage, claim.span);
    return files.length > 0
      ? [{ claim, test: (evidence) => judgeCitedPort({ passage, claim, value, files, subject }, evidence) }]
      : [{ claim, verifiers: ['gloss'], outcome: judgeLonePort(passage, claim, number, known) }];
  });
}

/** The name that a number is said to be the port of. */
function ownerOf<Name extends Span>(
  plain: string,
  number: Span,
  names: readonly Name[],
  isCued: boolean,
): Name | undefined {
  const joins = (pattern: RegExp, from: number, to: number) => to - from <= 60 && pattern.test(plain.slice(from, to));
  const previous = names.findLast(({ end }) => end <= number.start);
  if (previous && joins(NAME_THEN_PORT, previous.end, number.start)) return previous;
  const next = names.find(({ start }) => start >= number.end);
  if (next && isCued && joins(PORT_THEN_NAME, number.end, next.start)) return next;
  // "GLOSS has been restarted and answers on port 9292": the subject, when nothing else in the sentence could be.
  const isSubject =
    previous &&
    /(?:^|[.:;!?]) *(?:[-*] +)?(?:the +)?$/i.test(plain.slice(Math.max(0, previous.start - 10), previous.start));
  return isSubject &&
    isCued &&
    number.start - previous.end <= 100 &&
    SAME_SUBJECT.test(plain.slice(previous.end, number.start))
    ? previous
    : undefined;
}

const SAME_SUBJECT =
  /^(?!.*\b(?:not|never|was|were|from|to (?!port)|with|via|through|calls?|connects?|talks?|reach(?:es)?|forwards?|while|but|the|a|an|our)\b)[a-z ,()]*\b(?:on|at|to) +port[ :]*$/;

/** A port that is not said to be a known service's. The glossary confirms it only if no other service is named. */
function judgeLonePort(passage: Passage, claim: Claim, number: string, known: Known): Proof {
  const owner = known.ports.find(({ value }) => value === number);
  const { before, after } = sentenceAround(passage, claim.span);
  const isBare = /^(?:\W|\b(?:use|try|check|see|open|on|at|to|is|the|it|up|connect|port|localhost|http)\b|\d)*$/.test(
    before + after,
  );
  if (!owner) return unknown(`The glossary does not have port ${number}.`);
  const evidence = `${owner.name} is on port ${number} (${owner.source})`;
  return isBare
    ? { kind: 'match', evidence: `${evidence}.` }
    : unknown(`${evidence}; the glossary says no more of that port.`);
}
