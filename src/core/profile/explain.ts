import { dayOf, shorten } from '../text/words';
import { isAntiPattern } from './anti-patterns';
import { differs } from './changes';
import {
  DEFAULT_STYLE,
  type Dimension,
  DIMENSION_NAMES,
  DIMENSIONS,
  isDimension,
  type Phrase,
  PHRASES,
  pickName,
  type Value,
} from './dimensions';
import { FURTHER } from './directives';
import { type Adjustment, VOTES_LAST, VOTES_NEEDED } from './hearing';
import { habitLine, type Signal, standingChanges } from './learning';
import { type Book, type Change, type Edit, isWithin, type SessionState } from './ledger';
import { meanings, type Translate } from './meanings';

export type { Translate };

export const UNTRANSLATED: Translate = (message, ...values) =>
  message.replace(/\{(\d)\}/g, (_, index: string) => String(values[Number(index)]));

const MOST_CHANGES = 8;

/** Why the style is what it is: this session first, then the changes, the newest first. Plain sentences. */
export function explainStyle(book: Book, session: SessionState, now: Date, t: Translate): string[] {
  const { profile, byHand, ledger } = book;
  const adjusted = DIMENSION_NAMES.flatMap((name) => describeSaid(session, name, t) ?? []);
  const waiting = DIMENSION_NAMES.flatMap((name) => {
    const votes = ledger.votes.filter(
      ({ phrase, at }) => PHRASES[phrase].dimension === name && isWithin(at, VOTES_LAST, now),
    );
    if (votes.every(({ phrase }) => PHRASES[phrase].toward === profile[name])) return [];
    const more = t(
      '{0} more within seven days makes the change to {1} permanent.',
      Math.max(1, VOTES_NEEDED - votes.length),
      name,
    );
    const isTold = session.overrides[name] && votes.every(({ at }) => session.said.some((said) => said.at === at));
    return [isTold ? more : `${youSaid(votes, t)} ${more}`];
  });
  const told = standingChanges(ledger, now);
  const lastReset = told.findLastIndex(({ cause }) => cause === 'reset');
  const changes = told.slice(Math.max(0, lastReset)).slice(-MOST_CHANGES).reverse();
  const edited = DIMENSION_NAMES.filter((name) => {
    const recorded = ledger.history.flatMap(({ edits }) => edits).findLast(({ setting }) => setting === name);
    return byHand.has(name) && profile[name] !== (recorded?.to ?? DEFAULT_STYLE[name]);
  }).map((name) => t('Your profile file sets {0} to {1}.', name, profile[name]));
  return [...adjusted, ...waiting, ...edited, ...changes.map((made) => describeChange(made, t))];
}

/** What phrases have done to one dimension in this session. */
export function describeSaid(session: SessionState, dimension: Dimension, t: Translate): string | undefined {
  const said = session.said.filter(({ phrase }) => PHRASES[phrase].dimension === dimension);
  const [to, last] = [session.overrides[dimension], said.at(-1)];
  if (!to) return undefined;
  const effect = last?.further ? describeEnd(last.phrase, to, t) : t('In this session you get {0}.', meanings(t)[to]);
  return `${youSaid(said, t)} ${effect}`;
}

export function describeChange(made: Change, t: Translate): string {
  const { edits, habit } = made;
  const effects =
    habit === undefined
      ? (made.cause === 'phrase' ? edits : edits.filter(differs)).map((edit) => describeEdit(edit, t))
      : [t('The assistant gets a reminder for 30 days: {0}', habitLine(habit) ?? habit)];
  return [describeCause(made, t), ...effects].join(' ');
}

export function describeEdit(edit: Edit, t: Translate): string {
  const { setting, from, to } = edit;
  if (typeof from !== 'string' || typeof to !== 'string') return t('Your own phrases changed.');
  if (!differs(edit)) return t('The value of {0} stays {1}.', setting, to);
  const show = (value: string) => (setting === 'special' ? `"${shorten(value, 60)}"` : value);
  const changed = t('That changed {0} from {1} to {2}.', setting, show(from), show(to));
  const value = isDimension(setting) ? pickName<Value>(DIMENSIONS[setting], to) : undefined;
  return value ? `${changed} ${t('That means {0}.', meanings(t)[value])}` : changed;
}

export function describeAdjustment({ phrase, from, to, permanent }: Adjustment, t: Translate): string {
  if (from === to && !permanent) return describeEnd(phrase, to, t);
  return permanent
    ? t('That is the third time in seven days, so from now on you get {0}.', meanings(t)[to])
    : t('In this session you get {0}.', meanings(t)[to]);
}

function describeEnd(phrase: Phrase, value: Value, t: Translate): string {
  const end = t('You already get {0}, and the profile goes no further.', meanings(t)[value]);
  return phrase in FURTHER ? `${end} ${t('For this session, the assistant is asked to go beyond it.')}` : end;
}

function describeCause({ cause, at, evidence = [] }: Change, t: Translate): string {
  const day = dayOf(new Date(at));
  switch (cause) {
    case 'setup':
      return t('You answered the three questions on {0}.', day);
    case 'import':
      return t('You imported a profile on {0}.', day);
    case 'reset':
      return t('You reset the profile on {0}.', day);
    case 'phrase':
      return youSaid(
        evidence.map(({ name, at: said }) => ({ phrase: name, at: said })),
        t,
      );
    case 'signal':
      return `${describeSignal(evidence[0]?.name ?? '', t)} ${howOften(evidence, t)}.`;
    default:
      return t('You set it by hand on {0}.', day);
  }
}

function describeSignal(name: string, t: Translate): string {
  if (isAntiPattern(name)) return t('Replies showed the anti-pattern {0}', name);
  const texts: Partial<Record<string, string>> = {
    unfinished: t('A session ended with most of its tasks open'),
    status: t('You asked where things stand'),
    'subject-change': t('You changed the subject during a step'),
    'third-step': t('You left out the third step of a list'),
    'which-terminal': t('You asked where to run a command'),
    'wrong-terminal': t('You pasted an error from the wrong terminal or folder'),
    'already-known': t('You said that you knew it already'),
  } satisfies Partial<Record<Signal, string>>;
  return texts[name] ?? t('You said "{0}"', t(name));
}

function youSaid(said: readonly { phrase: string; at: string }[], t: Translate): string {
  const phrases = [...new Set(said.map(({ phrase }) => t(phrase)))].join('" / "');
  return `${t('You said "{0}"', phrases)} ${howOften(said, t)}.`;
}

function howOften(times: readonly { at: string }[], t: Translate): string {
  const days = [...new Set(times.map(({ at }) => dayOf(new Date(at))))].join(', ');
  return times.length === 1 ? t('once ({0})', days) : t('{0} times ({1})', times.length, days);
}
