import { matchesIn } from '../text/matches';
import { listSome } from '../text/words';
import { type Candidate, claimAt, type Finder, type Proof, quote, spanAt, unknown } from './candidate';
import { EDGE, lookUp, namesIn, withoutMarkup } from './glossary';
import { findMember, type Known } from './known';
import type { Passage } from './passages';
import { stanceAt } from './stance';

/** Callsigns, against the roster. */
export const findCallsigns: Finder = (passages, { known, genre }) => {
  if (genre !== 'message' && known.roster.length === 0) return [];
  return passages.filter(({ code }) => !code).flatMap((passage) => callsignsIn(passage, known, genre === 'message'));
};

const CALLSIGN = new RegExp(
  String.raw`\b(?:[Cc]all ?sign|[Dd]esignator)(?: is)?[: ]{1,4}([\p{Lu}\p{Script=Greek}][\p{L}\d_-]{0,30})|${EDGE.before}(\p{Script=Greek})${EDGE.after}`,
  'gu',
);
const ADDRESSES =
  /\b(?:i am|i'm|this is|from|ask|tell|ping|notify|cc|contact|(?:assigned|sent|send|handed|hand|forward|report|over|off)(?: \w+)? to|owner:?|crew member|brain|agent) +$|@$/i;
const ACTS = /^ +(?:says|said|reports|reported|confirms|confirmed|asks|asked|owns|will|has|wrote|sent|here)\b/i;

function callsignsIn(passage: Passage, known: Known, isMessage: boolean): Candidate[] {
  const plain = withoutMarkup(passage.text);
  const candidate = (start: number, text: string, outcome: Proof): Candidate => ({
    claim: claimAt('callsign', passage, start, text),
    verifiers: ['gloss'],
    outcome,
  });
  const members = namesIn(plain, known, 'roster').flatMap(({ start, text }) => {
    const member = known.roster.find(({ callsign }) => callsign === text);
    return member
      ? [candidate(start, text, { kind: 'match', evidence: `${text} is in the roster (${member.source}).` })]
      : [];
  });

  const strangers = matchesIn(plain, CALLSIGN).flatMap(({ index, 0: whole, 1: cued, 2: letter }) => {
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
        rule: 'roster',
        evidence,
        known: roster,
        source: first.source,
        info: passage.section?.historical,
      }),
    ];
  });
  return [...members, ...strangers];
}
