import { IDLE_AFTER, type Session } from '../../core/journal/state';
import type { Style } from '../../core/profile/dimensions';
import { directivesFor, styleOf } from '../../core/profile/directives';
import { learnAtEnd, observe } from '../../core/profile/learning';
import { addCount, isWithin, keepSession, sessionOf } from '../../core/profile/ledger';
import { countTokens } from '../../core/text/tokens';
import { type ProfileHost, readBook, updateBook } from '../../io/profile';

export interface SessionStyle extends Style {
  /** Lines for the model, without bullets. */
  readonly directives: readonly string[];
}

/** How the user wants to be worked with in a session, its adjustments included. Writes nothing. */
export function sessionStyle(host: ProfileHost, id: string, heldBack = false): SessionStyle {
  const book = readBook(host);
  const now = host.now();
  const session = sessionOf(book.ledger, id, now);
  return { ...styleOf(book, session), directives: directivesFor(book, session, { now, countTokens, heldBack }) };
}

/** Lets the profile learn from a session that has ended. */
export async function learnFromSession(host: ProfileHost, ended: Session): Promise<void> {
  const now = host.now();
  const noted = (kind: string) => ended.notes.filter((note) => note.kind === kind).length;
  await updateBook(host, (book) => {
    const session = sessionOf(book.ledger, ended.id, now);
    learnAtEnd(book, session, { given: noted('task'), done: noted('done') }, now);
    book.ledger.sessions = book.ledger.sessions.filter(({ id }) => id !== ended.id);
    // A session that was closed for being idle may go on after the break, and the user's pace should too.
    if (isWithin(ended.active, IDLE_AFTER, now)) return;
    keepSession(
      book.ledger,
      { ...sessionOf(book.ledger, ended.id, now), overrides: session.overrides, said: session.said },
      now,
    );
  });
}

/** Counts what became of steps that a host paced itself. */
export async function countSteps(
  host: ProfileHost,
  id: string,
  counts: { given?: number; done?: number; thirdLeftOut?: boolean },
): Promise<void> {
  const now = host.now();
  await updateBook(host, (book) => {
    const session = sessionOf(book.ledger, id, now);
    if (counts.given) addCount(session, 'given', counts.given);
    if (counts.done) addCount(session, 'done', counts.done);
    if (counts.thirdLeftOut) observe(book, 'third-step', now);
    keepSession(book.ledger, session, now);
  });
}

/** True once, and only for a user who has never made a choice. */
export function takeCalibrationOffer(host: ProfileHost): Promise<boolean> {
  return updateBook(host, ({ ledger, byHand }) => {
    if (ledger.offered !== undefined || byHand.size > 0) return false;
    ledger.offered = host.now().toISOString();
    return true;
  });
}
