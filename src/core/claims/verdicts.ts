import { findArithmetic } from './arithmetic';
import { findCallsigns } from './callsigns';
import { type Candidate, type Finder, type Proof, type Subject, unknown } from './candidate';
import { findConstants } from './constants';
import { type Evidence, NoAnswer } from './evidence';
import { CLAIM_CODES, type ClaimKind, type Judged, type JudgedMessage, type Verifier } from './model';
import type { Passage } from './passages';
import { findPaths } from './paths';
import { findPorts } from './ports';
import { findRefs } from './refs';
import { findScripts } from './scripts';
import { findSymbols } from './symbols';
import { findVersions } from './versions';

/** Where two find a claim in the same words, the earlier one counts. */
const FINDERS: readonly Finder[] = [
  findArithmetic,
  findPorts,
  findConstants,
  findCallsigns,
  findScripts,
  findRefs,
  findVersions,
  findPaths,
  findSymbols,
];

/** The verdict on each claim, in order. Those still open at the deadline, which is set only if any must wait, are unknown. */
export async function judge(
  passages: readonly Passage[],
  subject: Subject,
  evidence: () => Evidence,
  deadline: () => Promise<unknown>,
): Promise<Judged[]> {
  const candidates: Candidate[] = [];
  for (const find of FINDERS) for (const candidate of find(passages, subject)) candidates.push(candidate);
  const outcomes = new Map<Candidate, Proof>();
  const tests: Promise<unknown>[] = [];
  for (const candidate of candidates) {
    if ('outcome' in candidate) outcomes.set(candidate, candidate.outcome);
    else if (tests.length >= MOST_TESTS) outcomes.set(candidate, unknown('The text has too many claims to check.'));
    else
      tests.push(
        candidate
          .test(evidence())
          .catch(toUnknown)
          .then((outcome) => outcomes.set(candidate, outcome)),
      );
  }
  if (tests.length > 0) await Promise.race([Promise.all(tests), deadline()]);

  const taken = new Set<number>();
  const judged: Judged[] = [];
  for (const candidate of candidates) {
    const { claim, verifiers = ['nexus'] } = candidate;
    const outcome = outcomes.has(candidate) ? outcomes.get(candidate) : LATE;
    // A value is known by where it ends, so that the name before it can be a claim of its own.
    const place = VALUES.includes(claim.kind) ? -claim.span.end : claim.span.start;
    if (!outcome || taken.has(place)) continue;
    taken.add(place);
    const verdict =
      outcome.kind === 'mismatch'
        ? { ...outcome, code: CLAIM_CODES[claim.kind], ...(subject.isRecord && { info: true, fix: undefined }) }
        : outcome;
    judged.push({ claim, verdict, verifiers });
  }
  return judged.sort((a, b) => a.claim.span.start - b.claim.span.start);
}

/** A message's claims, with each verifier's worst verdict. */
export function sumUp(claims: readonly Judged[]): JudgedMessage {
  const worst = (verifier: Verifier) =>
    (['mismatch', 'unknown', 'match'] as const).find((kind) =>
      claims.some(({ verdict, verifiers }) => verdict.kind === kind && verifiers.includes(verifier)),
    ) ?? 'none';
  const mandatory = claims.some(({ claim, verifiers }) => verifiers.includes('gloss') || VALUES.includes(claim.kind));
  return { claims, mandatory, gloss: worst('gloss'), nexus: worst('nexus') };
}

const MOST_TESTS = 10_000;
const VALUES: readonly ClaimKind[] = ['port', 'constant'];
const LATE: Proof = { kind: 'unknown', reason: 'There was no time to check it.', late: true };

function toUnknown(error: unknown): Proof {
  if (error instanceof NoAnswer) return { kind: 'unknown', reason: 'Git gave no answer in time.', late: true };
  throw error;
}
