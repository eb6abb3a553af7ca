import { type Dimension, isDimension, PHRASES } from './dimensions';
import type { Book, Change, Edit, SessionState } from './ledger';
import { DEFAULT_PROFILE, type Profile, type Setting } from './profile';

const KEPT_CHANGES = 50;

/** Changes the profile, and records why. Only `set` and `import` mark a value as set by hand; `reset` unmarks it. */
export function change(book: Book, values: Partial<Profile>, reason: Omit<Change, 'edits'>): Change {
  const edits = (Object.entries(values) as [Setting, Profile[Setting]][]).map(([setting, to]): Edit => ({
    setting,
    from: book.profile[setting],
    to,
    wasByHand: isDimension(setting) && book.byHand.has(setting),
  }));
  const { cause } = reason;
  for (const { setting, to, wasByHand } of edits) {
    put(book, setting, to, cause === 'set' || cause === 'import' || (wasByHand && cause !== 'reset'));
    if (isDimension(setting) && cause !== 'signal' && cause !== 'phrase') forget(book, setting);
  }
  const made = { ...reason, edits };
  if (reason.habit) book.ledger.habits[reason.habit] = reason.at;
  // Answers that happen to be the defaults are still a choice.
  if (hasEffect(made) || (cause === 'setup' && edits.length > 0))
    book.ledger.history = [...book.ledger.history.slice(1 - KEPT_CHANGES), made];
  return made;
}

/** Takes a change back. */
export function revert(book: Book, made: Change): void {
  const { ledger } = book;
  ledger.history = ledger.history.filter((other) => other !== made);
  ledger.habits = without(ledger.habits, made.habit);
  for (const { setting, from, wasByHand } of made.edits) {
    put(book, setting, from, wasByHand);
    if (isDimension(setting)) forget(book, setting);
  }
}

/** Back to the defaults, with nothing learnt. Whether a model may be told is a matter of privacy, and stays. */
export function reset(book: Book, now: Date): Change {
  const { directives, ...defaults } = DEFAULT_PROFILE;
  Object.assign(book.ledger, { tallies: {}, habits: {}, history: book.ledger.history.filter(hasEffect) });
  for (const session of book.ledger.sessions) Object.assign(session, { counts: {}, findings: [] });
  return change(book, defaults, { cause: 'reset', at: now.toISOString() });
}

export function hasEffect({ edits, habit }: Change): boolean {
  return habit !== undefined || edits.some(differs);
}

export function differs({ from, to }: Edit): boolean {
  return JSON.stringify(from) !== JSON.stringify(to);
}

export function dropOverride(session: SessionState, dimension: Dimension): void {
  session.overrides = without(session.overrides, dimension);
  session.said = session.said.filter(({ phrase }) => PHRASES[phrase].dimension !== dimension);
}

export function without<T extends object>(map: T, key: string | undefined): T {
  return Object.fromEntries(Object.entries(map).filter(([name]) => name !== key)) as T;
}

function put(book: Book, setting: Setting, value: Profile[Setting], byHand: boolean): void {
  book.profile = { ...book.profile, [setting]: value };
  if (isDimension(setting)) book.byHand[byHand ? 'add' : 'delete'](setting);
}

/** A deliberate choice is newer than whatever was said before it, so it takes effect in open sessions too. */
function forget({ ledger }: Book, dimension: Dimension): void {
  ledger.votes = ledger.votes.filter(({ phrase }) => PHRASES[phrase].dimension !== dimension);
  for (const session of ledger.sessions) dropOverride(session, dimension);
}
