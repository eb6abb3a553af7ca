import { findAnchors } from './anchors';
import { findArithmetic } from './arithmetic';
import { findScriptBodies } from './bodies';
import { findCallsigns } from './callsigns';
import { type Candidate, type Finder, type Proof, type Subject, unknown } from './candidate';
import { withoutSecrets } from './conceal';
import { findConstants } from './constants';
import { isProgram } from './definitions';
import { findDeparted } from './departed';
import { type Evidence, isSample, NoAnswer } from './evidence';
import { CLAIM_CODES, type ClaimKind, type Judged, type JudgedMessage, type Verifier } from './model';
import type { Passage } from './passages';
import { findPaths } from './paths';
import { findPlacements } from './placements';
import { findPorts } from './ports';
import { findProgramWords } from './programs';
import { findRefs } from './refs';
import { findOwnVersion } from './release';
import { findManagers, findTasks } from './runners';
import { findScripts } from './scripts';
import { findSettings } from './settings';
import { findSymbols } from './symbols';
import { findSymlinks } from './symlinks';
import { findVersions } from './versions';

/** Where two find a claim in the same words, the earlier one counts. */
const FINDERS: readonly Finder[] = [
  findArithmetic,
  findPorts,
  findSettings,
  findConstants,
  findCallsigns,
  findScriptBodies,
  findScripts,
  findTasks,
  findManagers,
  findProgramWords,
  findRefs,
  findOwnVersion,
  findVersions,
  findSymlinks,
  findPaths,
  findAnchors,
  findPlacements,
  findSymbols,
  findDeparted,
];

/** What a text may claim, from its words alone. */
export function findCandidates(passages: readonly Passage[], subject: Subject): Candidate[] {
  return FINDERS.flatMap((find) => find(passages, subject));
}

/** The verdict on each claim, in order. Those still open at the deadline, which is set only if any must wait, are unknown. */
export async function judge(
  candidates: readonly Candidate[],
  subject: Subject,
  evidence: () => Evidence,
  deadline: () => Promise<unknown>,
): Promise<Judged[]> {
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
    // Any word may turn out to be one of these, so it is no claim until the project says so.
    if (outcome?.kind === 'unknown' && outcome.late && GUESSED.includes(claim.kind)) continue;
    // A value is known by where it ends, so that the name before it can be a claim of its own.
    const place = VALUES.includes(claim.kind) || claim.kind === 'setting' ? -claim.span.end : claim.span.start;
    if (!outcome || taken.has(place)) continue;
    taken.add(place);
    const verdict =
      outcome.kind === 'mismatch'
        ? { ...outcome, code: CLAIM_CODES[claim.kind], ...(subject.isRecord && { info: true, fix: undefined }) }
        : outcome;
    judged.push(await withoutSecrets({ claim, verdict, verifiers }));
  }
  judged.sort((a, b) => a.claim.span.start - b.claim.span.start);
  // What one line makes, or places in another repository, is no fault on the text's other lines.
  const excuses = new Map(
    judged.flatMap(({ claim, verdict }) =>
      verdict.kind === 'unknown' && FAR_REACHING.includes(verdict.rule ?? '') ? [[claim.text, verdict] as const] : [],
    ),
  );
  const own = judged.map((each) => ({
    ...each,
    verdict: (each.verdict.kind === 'mismatch' && excuses.get(each.claim.text)) || each.verdict,
  }));
  // A template is for the projects that are made from it, whatever paths this one shares with them.
  if (subject.genre === 'guide' && isSample(subject.path)) return own.map(asLikely);
  const isForeign = subject.mayBeBorrowed
    ? !isAnchored(own, subject)
    : subject.genre === 'context' && isMostlyUnheld(own);
  return isForeign ? own.map((each) => (isFormerPath(each) ? each : asLikely(each))) : own;
}

const FAR_REACHING = ['output-of-a-command', 'in-another-repository'];
const LEAST_ANCHORS = 2;

function isFormerPath({ claim, verdict }: Judged): boolean {
  return (
    verdict.kind === 'mismatch' &&
    !verdict.info &&
    ['deleted', 'moved'].includes(verdict.rule) &&
    /\w\/\w/.test(claim.text)
  );
}

/** Whether a text shows that it is about this project, by spelling out paths that it has or had. */
function isAnchored(judged: readonly Judged[], { folder }: Subject): boolean {
  const isAnchor = ({ claim, verdict }: Judged) =>
    verdict.kind === 'match' && /\w\/\w/.test(claim.text) && verdict.path?.startsWith(folder) === false;
  const anchors = judged.filter((each) => isAnchor(each) || isFormerPath(each));
  return new Set(anchors.map(({ claim }) => claim.text)).size >= LEAST_ANCHORS;
}

const LEAST_UNHELD = 8;

/** A text is about some other project when this one never had most of its source files. */
function isMostlyUnheld(judged: readonly Judged[]): boolean {
  const files = new Map(judged.map(({ claim, verdict }) => [claim.text, verdict]));
  const verdicts = [...files].flatMap(([text, verdict]) => (isProgram(text) ? verdict : []));
  const unheld = verdicts.filter((it) => it.kind !== 'match' && ['never-there', 'not-there'].includes(it.rule ?? ''));
  return unheld.length >= LEAST_UNHELD && unheld.length > verdicts.length * 0.75;
}

function asLikely(judged: Judged): Judged {
  const { verdict } = judged;
  return verdict.kind !== 'mismatch' ? judged : { ...judged, verdict: { ...verdict, info: true } };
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
const GUESSED: readonly ClaimKind[] = ['dependency', 'option', 'module'];
const LATE: Proof = { kind: 'unknown', reason: 'There was no time to check it.', late: true };

function toUnknown(error: unknown): Proof {
  if (error instanceof NoAnswer) return { kind: 'unknown', reason: 'Git gave no answer in time.', late: true };
  throw error;
}
