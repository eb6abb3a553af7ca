import { DAY } from '../text/words';
import type { CheckRun, Exchange, Remark, Request } from './model';
import { type Dismissed, isOverruled } from './overruled';
import type { Passage } from './passages';
import type { Round } from './work';

/** A turn, as seen from the thread's latest request. */
export interface Placed {
  readonly turn: Round;
  readonly session: string;
  readonly age: number;
  /** Milliseconds from it to the latest act. */
  readonly gap: number;
  /** Requests since then that asked for something new; "commit that" does not make a turn older. */
  readonly distance: number;
  /** A later turn changed files and was finished, so the faults that this one names are probably mended. */
  readonly isActedOn: boolean;
  /** The next request takes up what it proposed. */
  readonly isAgreed: boolean;
  /** What later requests did away with. */
  readonly dismissed: readonly Dismissed[];
}

/** A lighter piece is more likely to mislead than to help, however much room there is. */
export const LEAST_WEIGHT = 0.26;

/** Of a turn this many requests back, only what lasts is told. */
const FARTHEST = 12;

/** How much each kind of passage counts, and the least that it counts for however old it is. */
const WORTH: Readonly<Record<Passage['kind'], { now: number; lasting: number }>> = {
  decision: { now: 1.2, lasting: 0.42 },
  failed: { now: 1.2, lasting: 0.45 },
  finding: { now: 1.15, lasting: 0 },
  remaining: { now: 1.15, lasting: 0 },
  question: { now: 1, lasting: 0 },
  other: { now: 0.9, lasting: 0 },
  narration: { now: 0.55, lasting: 0 },
  aside: { now: 0.3, lasting: 0 },
};

/** The request that began the thread never fades. */
export function weighRequest(placed: Placed, isOrigin: boolean): Request[] {
  const { turn, session, age, distance } = placed;
  const { request, answers, at } = turn;
  if (request === '' || (age > 0 && turn.kind === 'go-on')) return [];
  const standing = turn.directions?.split(' … ').filter((each) => !isOverruled(each, placed.dismissed));
  const directions = standing?.length ? standing.join(' … ') : undefined;
  if (age === 0) return [{ text: request, directions, answers, at, session, age, weight: 1 }];
  // A fault that was reported and then worked on is no longer a fact.
  const isMended =
    turn.kind === 'complaint' && (placed.isActedOn || (turn.edits === true && turn.ending === 'finished'));
  const worth = {
    task: 1,
    complaint: isMended ? 0 : 0.85,
    assent: answers || request.length > 20 ? 0.7 : 0.4,
    routine: 0.4,
    'go-on': 0,
  }[turn.kind];
  const weight = isOrigin ? 0.95 : worth * 0.95 * 0.88 ** distance * fading(placed);
  const lasting = directions === undefined ? 0 : 0.6 * 0.985 ** distance * fading(placed);
  const text = weight < LEAST_WEIGHT && directions ? directions : request;
  return [
    {
      text,
      directions,
      answers: turn.kind === 'assent' ? answers : undefined,
      at,
      session,
      age,
      weight: Math.max(weight, lasting),
    },
  ];
}

/** How an earlier request turned out: the first thing of substance in the opening of its last reply. */
export function exchangeOf({ turn: { replies, ending }, age, distance }: Placed): Exchange[] {
  if (age === 0 || ending !== 'finished' || distance > FARTHEST) return [];
  const tells = ({ kind, claims }: Passage) => !claims && !['aside', 'narration', 'question'].includes(kind);
  const { passages = [] } = replies.at(-1) ?? {};
  // What follows a lead-in or stands in a list is a detail, and may even be of how things were before.
  const first = passages.find((each) => tells(each) || each.isListed === true || each.text.endsWith(':'));
  const isWhole = first && tells(first) && (!first.isListed || first.isLed === true || first === passages[0]);
  return isWhole ? [{ age, outcome: first.text }] : [];
}

/** The passages of a turn's replies, without those that a later run has outdated or a later request has answered or overruled. */
export function weighReplies(placed: Placed, checks: readonly CheckRun[]): Remark[] {
  const { turn, session, age, distance } = placed;
  return turn.replies.flatMap(({ at, passages }, index) => {
    const back = turn.replies.length - 1 - index;
    const later = checks.filter((run) => run.at > at && run.passed !== undefined);
    const isOutdated = ({ claims }: Passage) =>
      claims !== undefined && later.some(({ passed }) => claims === 'green' || passed);
    const isReport = back === 0 && (age === 0 || turn.ending === 'finished');
    const place = isReport
      ? 1
      : age === 0
        ? Math.max(0.5, 0.95 * 0.93 ** back)
        : turn.ending === 'finished'
          ? 0.48
          : 0.65;
    const standing = placed.isActedOn && !turn.edits ? 0.7 : 1;
    return passages.flatMap((passage, position): Remark[] => {
      const { text, kind } = passage;
      if (isOutdated(passage) || (kind === 'question' && age > 0)) return [];
      if (kind === 'decision' && isOverruled(text, placed.dismissed)) return [];
      // What was left to do in mid-turn has been done, or is in the report.
      if (kind === 'remaining' && back > 0 && turn.ending === 'finished') return [];
      // What the assistant was about to do matters only until it does the next thing.
      const isAnnounced = kind === 'narration' || kind === 'aside';
      if (kind === 'narration' && (back > (turn.ending === 'finished' ? 0 : 1) || (age > 0 && !isReport))) return [];
      const isNext = isAnnounced && age === 0 && back === 0;
      if (kind === 'aside' && !isReport && !isNext) return [];
      // What the user has said yes to stands at a reply's end.
      const away = isReport && placed.isAgreed ? Math.min(position, passages.length - 1 - position) : position;
      const depth = position === passages.length - 1 ? 0.95 : Math.max(0.6, 0.965 ** away);
      // In passing, only what was found or decided is worth much.
      const isPassing = kind === 'other' && !isReport && back > 3;
      const worth =
        (isNext ? 1 : isPassing ? 0.55 : WORTH[kind].now) * (passage.claims && later.length > 0 && back > 0 ? 0.3 : 1);
      const weight = Math.max(
        worth * place * depth * standing * 0.75 ** distance,
        WORTH[kind].lasting * 0.99 ** distance,
      );
      const named = isAnnounced ? 'other' : kind;
      return [{ text, kind: named, at, session, age, weight: Math.min(1, weight * fading(placed)) }];
    });
  });
}

function fading({ gap }: Placed): number {
  return 0.985 ** (gap / DAY);
}
