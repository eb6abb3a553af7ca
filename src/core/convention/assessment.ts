import { CRITERIA, type Criterion, CRITERION_IDS, type Requirement } from './catalogue';
import { isBlank } from './fields';
import { otherSide, type Side } from './messages';
import { answerIn, type Progress } from './progress';
import { currencyOf } from './sources';
import { ANSWER_WORDS } from './wording';

/** How one side's requirement fared. */
export interface Assessment {
  readonly criterion: Criterion;
  /** Undefined when the run ended before that side had spoken. */
  readonly requirement: Requirement | undefined;
  /** `unsent`: not asked, or the run has not come that far. */
  readonly answer: keyof typeof ANSWER_WORDS;
  readonly missing: boolean;
  readonly value?: unknown;
}

/** Each of `asker`'s requirements against what the other side has said, from the messages alone. */
export function assessAll(progress: Progress, asker: Side, now: Date): Assessment[] {
  return CRITERION_IDS.map((criterion) => assess(progress, asker, criterion, now));
}

export function assess(progress: Progress, asker: Side, criterion: Criterion, now: Date): Assessment {
  const { open } = progress[asker];
  const requirement = open && (open.asks[criterion] ?? 'optional');
  const { answer, value } = judgeAnswer(progress, asker, criterion, now);
  // Somebody must stand behind a commitment, so an identity cannot be assumed.
  const canAssume = !open?.strict && criterion !== 'identity';
  const falls = answer === 'withheld' || answer === 'stale' || (UNPROVEN.includes(answer) && !canAssume);
  return { criterion, requirement, answer, missing: falls && open?.asks[criterion] !== undefined, value };
}

export function isUnmet({ requirement, missing }: Assessment): boolean {
  return missing && requirement === 'mandatory';
}

/** What the asker has to assume about the other side, where an answer left it open. */
export function assumptionsFrom(findings: readonly Assessment[]): string[] {
  return findings.flatMap((finding) => {
    const { criterion, requirement, answer, missing } = finding;
    if (requirement === undefined || requirement === 'optional' || isUnmet(finding)) return [];
    if (!missing && !UNPROVEN.includes(answer)) return [];
    const isDated = answer === 'stale' || answer === 'undated';
    const assumed = isDated ? 'its claims may be out of date' : CRITERIA[criterion].undeclared;
    return [`${criterion}: ${ANSWER_WORDS[answer]}, so assume that ${assumed}.`];
  });
}

const UNPROVEN: readonly Assessment['answer'][] = ['undeclared', 'undated'];

function judgeAnswer(progress: Progress, asker: Side, id: Criterion, now: Date): Pick<Assessment, 'answer' | 'value'> {
  const teller = progress[otherSide(asker)];
  const asking = progress[asker].open;
  const told = answerIn(teller, id);
  if (!told) {
    const declined = teller.declines?.declined ?? (progress.end?.from === asker ? [] : progress.end?.declined);
    const passedOver = teller.answers !== undefined && asking?.asks[id] !== undefined;
    return { answer: passedOver || declined?.includes(id) ? 'withheld' : 'unsent' };
  }
  const fromParty = id === 'identity' ? (told.id ?? teller.open?.represents) : undefined;
  const value = [fromParty, told.value, id === 'counterpart-form' ? teller.open?.role : undefined].find(
    (candidate) => !isBlank(candidate),
  );
  if (value === undefined) return { answer: 'undeclared' };
  if (id !== 'sources' || asking?.minCurrencyDays === undefined) return { answer: 'given', value };
  const currency = currencyOf(value, asking.minCurrencyDays, now);
  return { answer: currency === 'current' ? 'given' : currency, value };
}
