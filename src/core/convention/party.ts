import { isRecord } from '../data';
import type { Amount } from './amount';
import { assessAll, assumptionsFrom, isUnmet } from './assessment';
import { type Criterion, CRITERION_IDS } from './catalogue';
import { isBlank } from './fields';
import { gateFault } from './gate';
import type { Instance } from './instance';
import type { Cause, Message, Round, Said } from './messages';
import { answerIn, askedIn, isPastDisclose, nextRound, type Progress, sameAmount } from './progress';
import { askedBy, mayLeave } from './projection';
import { valueText } from './wording';

/** After this many returns to Frame the run ends, so that no counterpart can keep it going. */
export const MAX_RETURNS = 3;

export type Move = 'yes' | 'no' | 'pause' | 'second-opinion' | 'assumptions';

/** What the party's agent or user wants. None of it can widen what the Instance allows. */
export interface Stance {
  /** What the other side is asked to commit to. */
  readonly offer?: Amount;
  /** What would be done, apart from the goal. */
  readonly proposal?: string;
  /** An answer that declares nothing counts as missing. */
  readonly strict?: boolean;
  readonly move?: Move;
}

/** The party cannot go on without a move: a yes to their offer, or to its own offer after their new input. */
export interface Decision {
  readonly kind: 'decision';
  readonly about: 'their-offer' | 'their-input';
}

/** What a party says on its turn. It knows its own Instance and the messages so far, and nothing else. */
export function respond(instance: Instance, progress: Progress, stance: Stance, now: Date): Message | Decision {
  const { mine, theirs, last } = progress;
  const exit = exitFor(instance, progress, stance.move);
  if (exit) return exit;
  if (!mine.open) return begin(instance, progress, stance);

  if (theirs.open?.role === 'agent' && isBlank(theirs.open.represents)) return end(instance, progress, 'unnamed-agent');
  if (assessAll(progress, 'mine', now).some(isUnmet)) return end(instance, progress, 'missing-answer');
  if (progress.returns.length > MAX_RETURNS) return end(instance, progress, 'dispersion');
  if (progress.strayed) return returnToFrame(instance, progress, 'dispersion');
  if (last?.message.kind === 'ask-assumptions') return { kind: 'assumptions', assumptions: assumed(progress, now) };

  // Checked on every turn past the announcement, since a mandate can expire or be revoked meanwhile.
  const offer = mine.announce && theirs.announce?.offer;
  if (offer && gateFault(instance.mandate, offer, now)) return end(instance, progress, 'gate');
  if (hasNewInput(progress, stance)) return returnToFrame(instance, progress, 'new-input');
  if (stance.move === 'assumptions' && theirs.open && !mine['ask-assumptions']) return { kind: 'ask-assumptions' };

  const round = nextRound(mine) ?? 'close';
  const about = stance.move === 'yes' ? undefined : decisionBefore(round, progress, stance);
  return about ? { kind: 'decision', about } : say(round, instance, progress, stance, now);
}

/** The ways out that are open at any time, also while the other side has the turn. */
export function exitFor(instance: Instance, progress: Progress, move: Move | undefined): Said<'end'> | undefined {
  const { role, represents, criteria } = instance;
  const isNameless = role === 'agent' && (represents === undefined || criteria.identity.disclosure === 'never');
  if (isNameless && !progress.mine.open) return end(instance, progress, 'cannot-start');
  return move === 'no' || move === 'pause' || move === 'second-opinion' ? end(instance, progress, move) : undefined;
}

function begin(instance: Instance, progress: Progress, stance: Stance): Message {
  const asked = askedBy(instance);
  const { role, represents, criteria, minCurrencyDays } = instance;
  if (role === 'agent' && !mayLeave(instance, 'identity', askedIn(progress.theirs))) {
    if (progress.last) return end(instance, progress, 'cannot-start');
    return { kind: 'knock', asksIdentity: asked.includes('identity') };
  }
  if (progress.strayed) return end(instance, progress, 'dispersion');
  const volunteered = CRITERION_IDS.filter((id) => mayLeave(instance, id, []));
  return {
    kind: 'open',
    role,
    represents,
    answers: answersTo(instance, volunteered),
    asks: Object.fromEntries(asked.map((id) => [id, criteria[id].requirement])),
    minCurrencyDays: asked.includes('sources') ? minCurrencyDays : undefined,
    strict: stance.strict,
  };
}

function say(round: Round, instance: Instance, progress: Progress, stance: Stance, now: Date): Message {
  const { mine, theirs } = progress;
  const commits = theirs.announce?.offer;
  switch (round) {
    case 'open':
      return begin(instance, progress, stance);
    case 'declines':
      return { kind: round, declined: declined(instance, progress) };
    case 'answers': {
      const asked = askedIn(theirs);
      const owed = asked.filter((id) => mayLeave(instance, id, asked) && !answerIn(mine, id));
      return { kind: round, answers: answersTo(instance, owed) };
    }
    case 'frame':
      return { kind: round, goal: answerIn(mine, 'intent')?.value, proposal: stance.proposal };
    case 'announce':
      return { kind: round, offer: stance.offer, assumptions: stance.offer ? assumed(progress, now) : [] };
    case 'consent':
      return { kind: round, commits };
    case 'specify':
      return { kind: round, commits, expects: mine.announce?.offer, assumptions: assumed(progress, now) };
    case 'close':
      return { kind: round };
  }
}

function decisionBefore(round: Round, { theirs, returns }: Progress, stance: Stance): Decision['about'] | undefined {
  if (round === 'consent' && theirs.announce?.offer) return 'their-offer';
  const latest = returns.at(-1);
  const theyReframed = latest?.from === 'theirs' && theirs.frame?.proposal !== undefined;
  return round === 'announce' && stance.offer && theyReframed ? 'their-input' : undefined;
}

function hasNewInput({ mine }: Progress, { offer, proposal }: Stance): boolean {
  if (mine.frame && mine.frame.proposal !== proposal) return true;
  return mine.announce !== undefined && !sameAmount(mine.announce.offer, offer);
}

function returnToFrame(instance: Instance, progress: Progress, cause: Said<'return'>['cause']): Message {
  const canReturn = isPastDisclose(progress) && progress.returns.length < MAX_RETURNS;
  return canReturn ? { kind: 'return', cause } : end(instance, progress, 'dispersion');
}

function end(instance: Instance, progress: Progress, cause: Cause): Said<'end'> {
  const { value } = instance.criteria.escalation;
  const person = isRecord(value) ? value.to : value;
  const escalates = ESCALATING.includes(cause) || (cause === 'missing-answer' && !isBlank(person));
  const mayName = progress.mine.open && mayLeave(instance, 'escalation', askedIn(progress.theirs));
  return {
    kind: 'end',
    outcome: escalates ? 'escalate' : 'clean-exit',
    cause,
    // Told at once, so that one run shows both sides everything that stands in the way.
    declined: cause === 'missing-answer' ? declined(instance, progress) : undefined,
    to: escalates && mayName && !isBlank(person) ? valueText(person) : undefined,
  };
}

const ESCALATING: readonly Cause[] = ['gate', 'pause', 'second-opinion'];

function declined(instance: Instance, { theirs }: Progress): Criterion[] {
  const asked = askedIn(theirs);
  return asked.filter((id) => !mayLeave(instance, id, asked));
}

function answersTo({ id, criteria }: Instance, ids: readonly Criterion[]): Said<'answers'>['answers'] {
  const answer = (name: Criterion) => ({ id: name === 'identity' ? id : undefined, value: criteria[name].value });
  return Object.fromEntries(ids.map((name) => [name, answer(name)]));
}

function assumed(progress: Progress, now: Date): string[] {
  return assumptionsFrom(assessAll(progress, 'mine', now));
}
