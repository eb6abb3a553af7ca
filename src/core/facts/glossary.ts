import type { Span } from '../text/edits';
import { listSome } from '../text/words';
import { type Candidate, claimAt, type Finder, type Outcome, quote, spanAt, type Subject, unknown } from './candidate';
import { citedFile, judgeCitedConstant, judgeCitedPort } from './cited';
import { findMember, type Known, nameKey, type Value } from './known';
import type { Claim } from './model';
import { escapeRegExp, isRounded, isSameNumber, NUMBER, toNumber } from './numbers';
import type { Passage } from './passages';
import { sentenceAround, stanceAt } from './stance';

/** Ports and constants, against the glossary or the file cited beside them. */
export const findValues: Finder = (passages, subject) =>
  passages
    .filter(({ code, text }) => !code && /\d/.test(text))
    .flatMap((passage) => {
      const plain = withoutMarkup(passage.text);
      const ports = portsIn(passage, plain, subject);
      const taken = new Set(ports.map(({ claim }) => claim.span.end));
      return [...ports, ...constantsIn(passage, plain, subject).filter(({ claim }) => !taken.has(claim.span.end))];
    });

/** Callsigns, against the roster. */
export const findCallsigns: Finder = (passages, { known, genre }) => {
  if (genre !== 'message' && known.roster.length === 0) return [];
  return passages.filter(({ code }) => !code).flatMap((passage) => callsignsIn(passage, known, genre === 'message'));
};

/** Of the same length, so that offsets hold. */
function withoutMarkup(text: string): string {
  return text.replace(/\*\*|[`"“”\r\n\t]/g, (mark) => ' '.repeat(mark.length));
}

const EDGE = { before: String.raw`(?<![\p{L}\p{N}_/.-])`, after: String.raw`(?![\p{L}\p{N}_/]|[.-][\p{L}\p{N}])` };

const namePatterns = new WeakMap<Known, Record<'values' | 'roster', RegExp>>();

function namesIn(text: string, known: Known, list: 'values' | 'roster'): (Span & { text: string })[] {
  const patternOf = (names: readonly string[]) => {
    const choices = names.toSorted((a, b) => b.length - a.length).map(escapeRegExp);
    return new RegExp(names.length === 0 ? '^(?!)' : `${EDGE.before}(?:${choices.join('|')})${EDGE.after}`, 'giu');
  };
  const patterns = namePatterns.get(known) ?? {
    values: patternOf([...known.ports, ...known.constants].map(({ name }) => name)),
    roster: patternOf(known.roster.map(({ callsign }) => callsign)),
  };
  namePatterns.set(known, patterns);
  return [...text.matchAll(patterns[list])].map(({ index, 0: name }) => ({
    start: index,
    end: index + name.length,
    text: name,
  }));
}

function lookUp(values: readonly Value[], name: string): Value | undefined {
  return values.find((value) => nameKey(value.name) === nameKey(name));
}

const PORT_CUE =
  /(?:\bports?(?: {1,3}(?:number|is|to|of|now))*[ :=#|]{0,6}|(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]):|(?:^|[ (]):)$/i;
/** What may stand between a service's name and its port. */
const NAME_THEN_PORT =
  /^(?:'s|’s|[\s:=(|,@→–—-]|\b(?:is|are|now|still|currently|also|runs?|running|listens?|listening|lives|serves?|served|serving|answers|uses?|using|binds?|bound|exposed|exposes|available|reachable|up|found|hosted|started|starts|moved|has|been|should|must|be|can|reached|on|at|to|its|the|default|local|locally|service|server|api|engine|tcp|http|port|number|localhost)\b|\/\/|127\.0\.0\.1)*$/i;
const PORT_THEN_NAME = /^(?:[\s:=(|→–—-]|\b(?:is|for|belongs|to|used|by|serves|hosts|runs|the|where)\b)*$/i;

function portsIn(passage: Passage, plain: string, subject: Subject): Candidate[] {
  const { known } = subject;
  const names = namesIn(plain, known, 'values');
  const spoken = new Set<Span>();
  return [...plain.matchAll(/(?<![\p{L}\d.,_])\d{2,6}(?![\p{L}\d%]|[.,-]\d)/gu)].flatMap(
    ({ index, 0: number }): Candidate[] => {
      const end = index + number.length;
      const isCued = PORT_CUE.test(plain.slice(Math.max(0, index - 30), index));
      const joins = (pattern: RegExp, from: number, to: number) =>
        to - from <= 60 && pattern.test(plain.slice(from, to));
      const previous = names.findLast((name) => name.end <= index);
      const next = names.find((name) => name.start >= end);
      const owner =
        previous && !spoken.has(previous) && joins(NAME_THEN_PORT, previous.end, index)
          ? previous
          : next && isCued && joins(PORT_THEN_NAME, end, next.start)
            ? next
            : undefined;
      const port =
        owner && (lookUp(known.ports, owner.text) ?? (isCued ? lookUp(known.constants, owner.text) : undefined));
      const looksLikePort =
        number.length >= 4 && !/^ (?!and\b|but\b|now\b|not\b)[a-z]+s\b/.test(plain.slice(end, end + 20));
      if (!isCued && !(port && looksLikePort)) return [];

      const value = { text: number, span: spanAt(passage, index, number) };
      if (owner && port) {
        spoken.add(owner);
        const start = Math.min(owner.start, index);
        const claim = claimAt('port', passage, start, passage.text.slice(start, Math.max(owner.end, end)));
        return [
          { claim, verifiers: ['gloss'], outcome: compare(passage, claim, value, port, `${port.name} is on port`) },
        ];
      }
      const cue = /\bport\W{1,4}$/i.exec(passage.text.slice(Math.max(0, index - 8), index))?.[0] ?? '';
      const claim = claimAt('port', passage, index - cue.length, cue + number);
      const file = citedFile(passage, claim.span);
      if (file)
        return [{ claim, test: (evidence) => judgeCitedPort({ passage, claim, value, file, subject }, evidence) }];
      return [{ claim, verifiers: ['gloss'], outcome: judgeLonePort(passage, claim, number, known) }];
    },
  );
}

/** A port that is not said to be a known service's. The glossary confirms it only if no other service is named. */
function judgeLonePort(passage: Passage, claim: Claim, number: string, known: Known): Outcome {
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

const LINK = String.raw` {0,4}(?:==?|:=?|≈|\||(?:is|equals|remains|stays)(?: (?:now|still|currently|exactly|about|roughly|set to|equal to))?|(?:is )?set to|defaults to|of|\() {0,4}`;
const VALUE = String.raw`([-−]?(?:${NUMBER}))(?![\d_]|[.,:-]\d| {0,2}(?:[*×÷^/+]|[-x] ) {0,2}[\d(])`;
const KNOWN_VALUE = new RegExp(`^(?:${LINK}| {1,3}(?=\\d*\\.\\d))${VALUE}`, 'i');
const ANY_CONSTANT = new RegExp(
  String.raw`${EDGE.before}([A-Z][A-Z\d_]{1,60}|[a-z]{1,30}(?:[A-Z_][a-z\d]{1,30}){1,6}|\p{Script=Greek})${LINK}${VALUE}`,
  'gu',
);

function constantsIn(passage: Passage, plain: string, subject: Subject): Candidate[] {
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

  const others = [...plain.matchAll(ANY_CONSTANT)].flatMap(
    ({ index, 0: whole, 1: name = '', 2: number = '' }): Candidate[] => {
      if (isOperand(index) || lookUp(subject.known.constants, name)) return [];
      const { claim, value } = locate(index, index + whole.length, number);
      const file = citedFile(passage, claim.span);
      if (file)
        return [
          { claim, test: (evidence) => judgeCitedConstant({ passage, claim, value, file, subject }, name, evidence) },
        ];
      const isStated = /[=≈]/.test(whole) || !/^[A-Z\d]+$/.test(name);
      return isStated ? [{ claim, verifiers: ['gloss'], outcome: unknown(`The glossary does not have ${name}.`) }] : [];
    },
  );
  return [...declared, ...others];
}

function compare(
  passage: Passage,
  claim: Claim,
  stated: { text: string; span: Span },
  known: Value,
  lead: string,
): Outcome {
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
    ...{ kind: 'mismatch', evidence: `${quote(claim.text.replace(/\*\*|`/g, ''))} is wrong: ${truth}` },
    ...{ known: known.value, source: known.source, info: passage.section?.historical },
    fix: { span: stated.span, text: known.value, safe: false },
  };
}

const CALLSIGN = new RegExp(
  String.raw`\b(?:[Cc]all ?sign|[Dd]esignator)(?: is)?[: ]{1,4}([\p{Lu}\p{Script=Greek}][\p{L}\d_-]{0,30})|${EDGE.before}(\p{Script=Greek})${EDGE.after}`,
  'gu',
);
const ADDRESSES =
  /\b(?:i am|i'm|this is|from|ask|tell|ping|notify|cc|contact|(?:assigned|sent|send|handed|hand|forward|report|over|off)(?: \w+)? to|owner:?|crew member|brain|agent) +$|@$/i;
const ACTS = /^ +(?:says|said|reports|reported|confirms|confirmed|asks|asked|owns|will|has|wrote|sent|here)\b/i;

function callsignsIn(passage: Passage, known: Known, isMessage: boolean): Candidate[] {
  const plain = withoutMarkup(passage.text);
  const candidate = (start: number, text: string, outcome: Outcome): Candidate => ({
    ...{ claim: claimAt('callsign', passage, start, text), verifiers: ['gloss'], outcome },
  });
  const members = namesIn(plain, known, 'roster').flatMap(({ start, text }) => {
    const member = known.roster.find(({ callsign }) => callsign === text);
    return member
      ? [candidate(start, text, { kind: 'match', evidence: `${text} is in the roster (${member.source}).` })]
      : [];
  });

  const strangers = [...plain.matchAll(CALLSIGN)].flatMap(({ index, 0: whole, 1: cued, 2: letter }) => {
    const text = cued ?? letter ?? '';
    const start = index + whole.length - text.length;
    const [before, after] = [plain.slice(Math.max(0, start - 30), start), plain.slice(start + text.length, start + 40)];
    if (findMember(known, text) || lookUp(known.constants, text) || known.terms.some(({ name }) => name === text))
      return [];
    const isPerson = cued !== undefined || ADDRESSES.test(before) || ACTS.test(after);
    if (!isPerson && (!isMessage || /^ *[=≈]/.test(after))) return [];
    const [first] = known.roster;
    if (!isPerson || !first || stanceAt(passage, spanAt(passage, start, text)).denied)
      return [candidate(start, text, unknown(`Neither the roster nor the glossary has ${text}.`))];
    const roster = listSome(
      known.roster.map(({ callsign }) => callsign),
      12,
    );
    const evidence = `${quote(text)} is not in the roster, which has ${roster} (${first.source}).`;
    return [
      candidate(start, text, {
        kind: 'mismatch',
        evidence,
        known: roster,
        source: first.source,
        info: passage.section?.historical,
      }),
    ];
  });
  return [...members, ...strangers];
}
