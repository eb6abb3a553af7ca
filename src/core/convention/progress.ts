import { type Amount, formatAmount } from './amount';
import { type Criterion, namesOf } from './catalogue';
import {
  type Answer,
  type Entry,
  type MeetingEnd,
  otherSide,
  type Phase,
  type Round,
  ROUNDS,
  type Said,
  type Side,
  type Transcript,
} from './messages';

/** What one side has validly said. A return clears the rounds from `frame` on. */
export type Statements = { readonly [Kind in Round | 'knock' | 'ask-assumptions']?: Said<Kind> };

/** Where a run stands. */
export interface Progress {
  readonly mine: Statements;
  readonly theirs: Statements;
  /** The phase of the latest message. */
  readonly phase: Phase;
  readonly last: Entry | undefined;
  /** The latest message had no place in the procedure, and counts for nothing. */
  readonly strayed: boolean;
  readonly returns: readonly Entry[];
  readonly end: (Said<'end'> & { readonly from: Side }) | undefined;
  /** Set once the run is over. */
  readonly outcome: MeetingEnd | undefined;
}

export const START: Progress = {
  mine: {},
  theirs: {},
  phase: 'disclose',
  last: undefined,
  strayed: false,
  returns: [],
  end: undefined,
  outcome: undefined,
};

export function progressOf(transcript: Transcript): Progress {
  return transcript.reduce(advance, START);
}

/** The transition function. Both parties apply it to the same messages, so they agree on where the run stands. */
export function advance(before: Progress, entry: Entry): Progress {
  if (before.outcome) return before;
  const { from, message } = entry;
  if (!isInOrder(before, entry)) return { ...before, last: entry, strayed: true };
  const after = { ...before, last: entry, strayed: false };
  switch (message.kind) {
    case 'end':
      return { ...after, end: { ...message, from }, outcome: message.outcome };
    case 'return': {
      const [mine, theirs] = [disclosures(before.mine), disclosures(before.theirs)];
      return { ...after, mine, theirs, phase: 'frame', returns: [...before.returns, entry] };
    }
    case 'assumptions':
    case 'aside':
      return after;
    case 'knock':
    case 'ask-assumptions':
      return { ...after, [from]: { ...before[from], [message.kind]: message } };
    default: {
      const outcome = message.kind === 'close' && before[otherSide(from)].close ? 'close' : undefined;
      return { ...after, [from]: { ...before[from], [message.kind]: message }, phase: ROUNDS[message.kind], outcome };
    }
  }
}

/** The round that a side has yet to say. */
export function nextRound(statements: Statements): Round | undefined {
  return namesOf(ROUNDS).find((round) => !statements[round]);
}

/** The criteria that a side has asked for. */
export function askedIn({ open, knock }: Statements): Criterion[] {
  return open ? namesOf(open.asks) : knock?.asksIdentity ? ['identity'] : [];
}

/** What a side has told about one criterion. */
export function answerIn({ open, answers }: Statements, id: Criterion): Answer | undefined {
  return open?.answers[id] ?? answers?.answers[id];
}

export function isPastDisclose({ mine, theirs }: Progress): boolean {
  return mine.answers !== undefined && theirs.answers !== undefined;
}

export function sameAmount(a: Amount | undefined, b: Amount | undefined): boolean {
  return (a && formatAmount(a)) === (b && formatAmount(b));
}

function isInOrder(progress: Progress, { from, message }: Entry): boolean {
  if (message.kind === 'end') return true;
  if (progress.last?.from === from) return false;
  const [speaker, listener] = [progress[from], progress[otherSide(from)]];
  const owesAssumptions = progress.last?.message.kind === 'ask-assumptions' && !progress.strayed;
  if (owesAssumptions || message.kind === 'assumptions') return owesAssumptions && message.kind === 'assumptions';
  switch (message.kind) {
    case 'aside':
      return false;
    case 'knock':
      return !progress.last;
    case 'return':
      return isPastDisclose(progress);
    case 'ask-assumptions':
      return speaker.open !== undefined && listener.open !== undefined && !speaker['ask-assumptions'];
    // Past the gate, no amount may differ from the one that was announced.
    case 'consent':
      return nextRound(speaker) === 'consent' && sameAmount(message.commits, listener.announce?.offer);
    case 'specify':
      return (
        nextRound(speaker) === 'specify' &&
        sameAmount(message.commits, listener.announce?.offer) &&
        sameAmount(message.expects, speaker.announce?.offer)
      );
    default:
      return nextRound(speaker) === message.kind;
  }
}

function disclosures({ open, declines, answers }: Statements): Statements {
  return { open, declines, answers };
}
