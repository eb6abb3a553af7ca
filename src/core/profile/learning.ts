import { DAY } from '../text/words';
import { ANTI_PATTERNS, isAntiPattern } from './anti-patterns';
import { change, without } from './changes';
import { type Direction, stepToward } from './dimensions';
import { type Book, type Change, isWithin, type Ledger, type SessionState } from './ledger';

/** What a signal does once it has been seen `after` times: one step along a dimension, or a standing reminder. */
export type Lesson = { readonly after: number } & (Direction | { readonly habit: string });

/** Weighed when a session ends. */
const SESSION_SIGNALS = {
  unfinished: { after: 3, dimension: 'pacing', toward: 'serial' },
  status: { after: 3, dimension: 'memory', toward: 'full-history' },
  'subject-change': { after: 3, habit: 'This user often changes subject: name the step you leave open.' },
  'too much': { after: 4, dimension: 'depth', toward: 'action-first' },
  'too fast': { after: 4, dimension: 'pacing', toward: 'serial' },
  'you do it': { after: 4, dimension: 'delegation', toward: 'do-it-for-me' },
  'let me drive': { after: 4, dimension: 'delegation', toward: 'let-me-drive' },
} as const satisfies Record<string, Lesson>;

/** Weighed as they happen. */
const FRICTION = {
  'third-step': { after: 3, dimension: 'pacing', toward: 'serial' },
  'which-terminal': { after: 3, habit: 'Name the terminal and folder before every command.' },
  'wrong-terminal': { after: 3, habit: 'Commands land in the wrong shell: give the shell and a `cd` with each.' },
  'already-known': { after: 3, dimension: 'depth', toward: 'action-first' },
} as const satisfies Record<string, Lesson>;

export type Signal = keyof typeof SESSION_SIGNALS | keyof typeof FRICTION;
export const SIGNALS: Readonly<Record<Signal, Lesson>> = { ...SESSION_SIGNALS, ...FRICTION };

/** A signal is forgotten after this long, and so is a reminder. */
const REMEMBERED = 30 * DAY;
/** After any change, a dimension is left alone for this long. */
const COOLDOWN = 7 * DAY;
const FINDINGS_FOR_HABIT = 5;

export function isFriction(name: string): name is keyof typeof FRICTION {
  return Object.hasOwn(FRICTION, name);
}

/** Counts a signal or an anti-pattern, and makes its adjustment when it has been seen often enough. */
export function observe(book: Book, name: string, now: Date, times = 1): Change | undefined {
  const lesson = lessonOf(name);
  if (!lesson || times <= 0) return undefined;
  const { ledger } = book;
  const at = now.toISOString();
  const earlier = (ledger.tallies[name] ?? []).filter((seen) => isWithin(seen, REMEMBERED, now));
  const dates = [...earlier, ...Array<string>(Math.min(times, 20)).fill(at)].slice(-20);
  ledger.tallies[name] = dates;
  if (dates.length < lesson.after || !mayLearn(book, name, lesson, now)) return undefined;

  ledger.tallies = without(ledger.tallies, name);
  const reason = { cause: 'signal', at, evidence: dates.map((seen) => ({ name, at: seen })) } as const;
  return 'habit' in lesson
    ? change(book, {}, { ...reason, habit: name })
    : change(book, { [lesson.dimension]: stepToward(book.profile, lesson) }, reason);
}

/** Weighs the five end-of-session signals. `tasks` are those that the handshake saw opened and finished. */
export function learnAtEnd(
  book: Book,
  { counts }: SessionState,
  tasks: { readonly given: number; readonly done: number },
  now: Date,
): Change[] {
  const of = (name: string) => counts[name] ?? 0;
  const given = tasks.given + of('given');
  const seen: Record<keyof typeof SESSION_SIGNALS, number> = {
    unfinished: Number(given >= 4 && tasks.done + of('done') < given / 2),
    status: of('status'),
    'subject-change': of('subject-change'),
    'too much': of('too much') - of('too little'),
    'too fast': of('too fast') - of('too slow'),
    'you do it': of('you do it') - of('let me drive'),
    'let me drive': of('let me drive') - of('you do it'),
  };
  return Object.entries(seen).flatMap(([name, times]) => observe(book, name, now, times) ?? []);
}

/** The names of the reminders in force, the newest first. */
export function activeHabits({ habits }: Ledger, now: Date): string[] {
  return Object.keys(habits)
    .filter((name) => habitLine(name) !== undefined && isWithin(habits[name] ?? '', REMEMBERED, now))
    .reverse();
}

/** The history without the reminders that have lapsed, or that a reset has removed. */
export function standingChanges({ history, habits }: Ledger, now: Date): Change[] {
  return history.filter(
    ({ habit, at }) => habit === undefined || (habits[habit] === at && isWithin(at, REMEMBERED, now)),
  );
}

export function habitLine(name: string): string | undefined {
  const lesson = lessonOf(name);
  return lesson && 'habit' in lesson ? lesson.habit : undefined;
}

function lessonOf(name: string): Lesson | undefined {
  if (isAntiPattern(name)) return { after: FINDINGS_FOR_HABIT, habit: ANTI_PATTERNS[name].fix };
  return Object.hasOwn(SIGNALS, name) ? SIGNALS[name as Signal] : undefined;
}

function mayLearn({ profile, byHand, ledger }: Book, name: string, lesson: Lesson, now: Date): boolean {
  if ('habit' in lesson) return !activeHabits(ledger, now).includes(name);
  const { dimension, toward } = lesson;
  const isCoolingDown = ledger.history.some(
    ({ at, cause, edits }) =>
      (cause === 'signal' || cause === 'phrase') &&
      isWithin(at, COOLDOWN, now) &&
      edits.some(({ setting }) => setting === dimension),
  );
  return profile[dimension] !== toward && !byHand.has(dimension) && !isCoolingDown;
}
