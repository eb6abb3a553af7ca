import { formatAmount } from './amount';
import { assess, assessAll, type Assessment, assumptionsFrom, isUnmet } from './assessment';
import { type Criterion, CRITERION_IDS } from './catalogue';
import { GATE_FAULTS, gateFault } from './gate';
import type { Mandate } from './instance';
import { type Entry, type MeetingEnd, otherSide, type Phase, type Side, SIDES, type Transcript } from './messages';
import { MAX_RETURNS } from './party';
import { advance, type Progress, progressOf, START } from './progress';
import { spoken } from './wording';

/** A run as its party is told it. It is made from the messages, so it holds nothing that was withheld. */
export interface Account {
  /** Undefined while the run goes on. */
  readonly outcome: MeetingEnd | undefined;
  readonly phase: Phase;
  /** Why it ended so; then the mandatory answers that a close assumes, and each desired one that was missing. */
  readonly reasons: readonly string[];
  /** `mine` is my requirement and their answer; `theirs` the reverse. */
  readonly criteria: readonly (Record<Side, Assessment> & { readonly criterion: Criterion })[];
  readonly assumptions: readonly string[];
  /** What is agreed. Empty unless the run closed. */
  readonly terms: readonly string[];
  /** Offers and proposals that a return replaced. */
  readonly variants: readonly string[];
  /** For the person who takes over at my gate. */
  readonly brief?: Brief;
  readonly transcript: readonly Line[];
}

export interface Brief {
  readonly offer: string;
  readonly assumptions: readonly string[];
  readonly cost: string;
  readonly recommendation: string;
}

export interface Line extends Entry {
  readonly phase: Phase;
  readonly text: string;
}

/** `mandate` is my own. It only names the reason for a stop at my gate, and is never quoted. */
export function accountOf(transcript: Transcript, now: Date, mandate?: Mandate): Account {
  const progress = progressOf(transcript);
  const findings = { mine: assessAll(progress, 'mine', now), theirs: assessAll(progress, 'theirs', now) };
  const missing = (wanted: (finding: Assessment) => boolean) =>
    SIDES.flatMap((side) => findings[side].filter(wanted).map((finding) => whyMissing(progress, side, finding)));
  const offer = progress.theirs.announce?.offer;
  const stoppedHere = progress.end?.cause === 'gate' && progress.end.from === 'mine';
  const fault = stoppedHere && offer && mandate ? gateFault(mandate, offer, now) : undefined;
  const { reason, recommendation } = fault ? GATE_FAULTS[fault] : UNKNOWN_FAULT;
  const assumptions = SIDES.flatMap((side) =>
    assumptionsFrom(findings[side]).map((text) => `About ${NAMES[otherSide(side)]}, ${text}`),
  );

  return {
    outcome: progress.outcome,
    phase: progress.phase,
    reasons: [
      ...missing(isUnmet),
      ...whyEnded(progress, reason),
      ...(progress.outcome === 'close' ? whatWasAssumed(findings.mine) : []),
      ...missing((finding) => finding.missing && !isUnmet(finding)).map((text) => `Noted: ${text}`),
    ],
    criteria: CRITERION_IDS.map((criterion) => ({
      criterion,
      mine: assess(progress, 'mine', criterion, now),
      theirs: assess(progress, 'theirs', criterion, now),
    })),
    assumptions,
    terms: progress.outcome === 'close' ? termsOf(progress) : [],
    variants: variantsOf(transcript),
    brief:
      stoppedHere && offer
        ? { offer: offerText(progress, 'theirs'), assumptions, cost: formatAmount(offer), recommendation }
        : undefined,
    transcript: linesOf(transcript),
  };
}

/** What a side has put forward since the last return. Its own words are quoted, so that they end where they seem to. */
export function offerText(progress: Progress, side: Side): string {
  const { announce, frame } = progress[side];
  const price = announce?.offer && formatAmount(announce.offer);
  return [price, frame?.proposal && JSON.stringify(frame.proposal)].filter(Boolean).join(' for ');
}

const NAMES = { mine: 'your side', theirs: 'the other side' } as const;
const SUBJECTS = { mine: 'Your side', theirs: 'The other side' } as const;
const UNKNOWN_FAULT = { reason: 'no mandate covers it', recommendation: 'Decide on this offer yourself.' };

function whyMissing(progress: Progress, asker: Side, { criterion, requirement, answer }: Assessment): string {
  const teller = NAMES[otherSide(asker)];
  const days = progress[asker].open?.minCurrencyDays;
  const shortfalls: Partial<Record<Assessment['answer'], string>> = {
    withheld: `${teller} never discloses that`,
    stale: `${teller} has one that is older than ${days} days, or whose date cannot be read`,
    undated: `${teller} has one without a date`,
  };
  const verb = requirement === 'mandatory' ? 'requires' : 'desires';
  return `${SUBJECTS[asker]} ${verb} ${criterion}, and ${shortfalls[answer] ?? `${teller} declares none`}.`;
}

function whyEnded(progress: Progress, myGateReason: string): string[] {
  const { end, outcome } = progress;
  if (!end) return outcome ? [whyClosed(progress)] : [];
  const who = SUBJECTS[end.from];
  const offer = progress[otherSide(end.from)].announce?.offer;
  const amount = offer ? formatAmount(offer) : 'the offer';
  const cause = {
    'cannot-start': `${who} is an agent that may not say whom it represents, so it does not start.`,
    'unnamed-agent': `${SUBJECTS[otherSide(end.from)]} is an agent and did not say whom it represents.`,
    'missing-answer': `${who} stops without a mandatory answer.`,
    gate: `${who} cannot commit to ${amount}: ${end.from === 'mine' ? myGateReason : UNKNOWN_FAULT.reason}.`,
    pause: `${who} asks for a pause. That is no sign of distrust.`,
    'second-opinion': `${who} asks for a second opinion. That is no sign of distrust.`,
    no: `${who} says no${offer ? ` to ${amount}` : ''}.`,
    silence: 'No answer came in time, so there is no yes.',
    dispersion: `The run left the procedure, or came back to Frame more than ${MAX_RETURNS} times.`,
  }[end.cause];
  const next = `The next step is with ${end.to ?? 'a person'} on ${NAMES[end.from]}.`;
  return [cause, end.outcome === 'escalate' ? next : 'Nothing binds either side.'];
}

function whyClosed(progress: Progress): string {
  const isBinding = SIDES.some((side) => progress[side].consent?.commits);
  return `No mandatory answer is missing, and ${isBinding ? 'a mandate covers the offer' : 'no commitment was asked for'}.`;
}

/** A close must not read as if the other side had told all that was required of it. */
function whatWasAssumed(findings: readonly Assessment[]): string[] {
  const empty = findings.filter(({ requirement, answer }) => requirement === 'mandatory' && answer === 'undeclared');
  if (empty.length === 0) return [];
  const names = empty.map(({ criterion }) => criterion).join(', ');
  return [
    `Noted: Your side requires ${names}, and the other side declared nothing there. A strict run does not close on that.`,
  ];
}

function termsOf(progress: Progress): string[] {
  return SIDES.flatMap((side) => {
    const { consent, frame } = progress[side];
    return [
      ...(frame?.proposal === undefined ? [] : [`${SUBJECTS[side]} proposed ${JSON.stringify(frame.proposal)}.`]),
      ...(consent?.commits ? [`${SUBJECTS[side]} commits to ${formatAmount(consent.commits)}.`] : []),
    ];
  });
}

function variantsOf(transcript: Transcript): string[] {
  const replaced = transcript.flatMap(({ message }, index) =>
    message.kind === 'return' ? [progressOf(transcript.slice(0, index))] : [],
  );
  const texts = (progress: Progress) =>
    SIDES.filter((side) => offerText(progress, side)).map((side) => `${SUBJECTS[side]}: ${offerText(progress, side)}`);
  const final = texts(progressOf(transcript));
  return [...new Set(replaced.flatMap(texts))].filter((text) => !final.includes(text));
}

function linesOf(transcript: Transcript): Line[] {
  let progress = START;
  return transcript.map((entry) => {
    progress = advance(progress, entry);
    return { from: entry.from, phase: progress.phase, text: spoken(entry.message), message: entry.message };
  });
}
