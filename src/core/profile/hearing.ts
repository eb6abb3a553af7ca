import { DAY } from '../text/words';
import { HOLDING_UP } from './anti-patterns';
import { BASELINE, type Gear, gearOf, nextHeat } from './baseline';
import { change, dropOverride, without } from './changes';
import { type Dimension, type Phrase, PHRASE_NAMES, PHRASES, stepToward, type Value } from './dimensions';
import { correctionsFor, DIRECTIVES, FURTHER, styleOf } from './directives';
import { habitLine, isFriction, observe } from './learning';
import { addCount, type Book, type Change, isWithin, keepSession, sessionOf, type SessionState } from './ledger';
import type { Said } from './listen';
import { changesSubject } from './topic';

export interface Adjustment {
  readonly dimension: Dimension;
  readonly to: Value;
  readonly permanent: boolean;
  readonly phrase: Phrase;
  /** The same as `to` when the dimension was at its end already. */
  readonly from: Value;
}

export interface Heard extends Pick<Said, 'cues' | 'only' | 'abusive'> {
  readonly adjustments: readonly Adjustment[];
  /** What to tell the model on this turn. */
  readonly lines: readonly string[];
  readonly gear: Gear;
}

export const VOTES_NEEDED = 3;
export const VOTES_LAST = 7 * DAY;

/** Takes one message of the user's into the book. */
export function hear(book: Book, id: string, message: { text: string; said: Said }, now: Date): Heard {
  const { phrases, cues, only, abusive } = message.said;
  const session = sessionOf(book.ledger, id, now);
  const adjustments = phrases.map((phrase) => adjust(book, session, phrase, now));
  const learnt = cues.filter(isFriction).flatMap((cue) => observe(book, cue, now) ?? []);
  if (cues.includes('status')) addCount(session, 'status');
  followSteps(session, message.text, message.said);

  const before = gearOf(session.heat);
  session.heat = nextHeat(session.heat, abusive);
  const gear = gearOf(session.heat);
  const style = [
    ...adjustments.map(adjustmentLine),
    ...learnt.flatMap(learntLines),
    ...correctionsFor(session.findings.filter((name) => !(wantsNoStops(session) && HOLDING_UP.includes(name)))),
  ];
  session.findings = [];
  keepSession(book.ledger, session, now);
  const lines = [
    ...(gear > 1 || before > 1 ? [BASELINE[gear]] : []),
    ...(book.profile.directives === 'on' ? style : []),
  ];
  return { adjustments, lines, gear, cues, only, abusive };
}

/** The user's last word on pace or delegation in this session was to get on with it. */
export function wantsNoStops({ said }: SessionState): boolean {
  const last = said.findLast(({ phrase }) => PHRASES[phrase].dimension !== 'depth');
  return last !== undefined && ['do-it-for-me', 'parallel'].includes(PHRASES[last.phrase].toward);
}

function adjust(book: Book, session: SessionState, phrase: Phrase, now: Date): Adjustment {
  const direction = PHRASES[phrase];
  const { dimension, toward, jumps } = direction;
  const style = styleOf(book, session);
  const to = jumps ? toward : stepToward(style, direction);
  const at = now.toISOString();
  const votes = vote(book, phrase, now);
  const permanent = votes.length >= VOTES_NEEDED && to !== book.profile[dimension];
  if (permanent) {
    const evidence = votes.map((cast) => ({ name: cast.phrase, at: cast.at }));
    change(book, { [dimension]: to }, { cause: 'phrase', at, evidence });
    book.ledger.votes = book.ledger.votes.filter((cast) => !votes.includes(cast));
    dropOverride(session, dimension);
    // These phrases have had their effect, and must not count again when their sessions end.
    for (const spent of PHRASE_NAMES.filter((name) => PHRASES[name].dimension === dimension)) {
      book.ledger.tallies = without(book.ledger.tallies, spent);
      for (const open of [session, ...book.ledger.sessions]) open.counts = without(open.counts, spent);
    }
  } else {
    session.overrides = { ...session.overrides, [dimension]: to };
    session.said = [...session.said.slice(-19), { phrase, at, further: to === style[dimension] }];
    addCount(session, phrase);
  }
  return { dimension, to, permanent, phrase, from: style[dimension] };
}

/** Casts a vote, or cancels the latest opposite one. Gives the votes that now stand in the phrase's direction. */
function vote({ ledger, profile }: Book, phrase: Phrase, now: Date) {
  const { dimension, toward } = PHRASES[phrase];
  const live = ledger.votes.filter(({ at }) => isWithin(at, VOTES_LAST, now));
  const opposite = live.findLast(
    (cast) => PHRASES[cast.phrase].dimension === dimension && PHRASES[cast.phrase].toward !== toward,
  );
  // At the end of its scale, a vote could change nothing.
  const own = profile[dimension] === toward ? [] : [{ phrase, at: now.toISOString() }];
  ledger.votes = opposite ? live.filter((cast) => cast !== opposite) : [...live, ...own];
  return ledger.votes.filter((cast) => PHRASES[cast.phrase].toward === toward);
}

/** Records what became of the steps that the last reply left with the user. */
function followSteps(session: SessionState, text: string, { cues, phrases, abusive }: Said): void {
  const { open } = session;
  session.left = undefined;
  if (!open) return;
  if (cues.includes('done') || cues.includes('skip')) {
    if (cues.includes('done')) addCount(session, 'done', open.steps);
    session.open = undefined;
  } else if (cues.length === 0 && phrases.length === 0 && !abusive && changesSubject(text, open.topic)) {
    addCount(session, 'subject-change');
    Object.assign(session, { open: undefined, left: 'deferred' });
  } else if (text.trimEnd().endsWith('?') || cues.length > 0 || phrases.length > 0) {
    session.left = 'unconfirmed';
  }
}

function adjustmentLine({ phrase, from, to }: Adjustment): string {
  return [`The user said "${phrase}". From now on:`, DIRECTIVES[to], from === to && FURTHER[phrase]]
    .filter(Boolean)
    .join(' ');
}

function learntLines({ edits, habit }: Change): string[] {
  const line = habit === undefined ? undefined : habitLine(habit);
  return line === undefined ? edits.map(({ to }) => `From now on: ${DIRECTIVES[to as Value]}`) : [line];
}
