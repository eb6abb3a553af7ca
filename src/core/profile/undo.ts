import { dropOverride, hasEffect, revert, without } from './changes';
import { type Dimension, DIMENSION_NAMES, PHRASES } from './dimensions';
import { standingChanges } from './learning';
import { type Book, type Change, keepSession, type SessionState } from './ledger';

/** A change to the profile, or what phrases did to one dimension in a session. Its `id` lets a button name it. */
export type Undoable = { readonly id: string; readonly at: string } & (
  { readonly change: Change } | { readonly dimension: Dimension }
);

/** What can be taken back, the newest first. */
export function undoables({ ledger }: Book, { said }: SessionState, now: Date): Undoable[] {
  const named = (at: string, what: string) => ({ at, id: `${what}-${Date.parse(at).toString(36)}` });
  const adjusted = DIMENSION_NAMES.flatMap((dimension) => {
    const last = said.findLast(({ phrase }) => PHRASES[phrase].dimension === dimension);
    return last ? [{ ...named(last.at, dimension), dimension }] : [];
  });
  const changes = standingChanges(ledger, now)
    .filter(hasEffect)
    .map((change) => ({ ...named(change.at, change.cause), change }));
  // The history is in order even where the clock was set back.
  const latest = changes.at(-1)?.at ?? '';
  const isNewest = ({ at }: Undoable) => at >= latest;
  const newestFirst = adjusted.sort((a, b) => b.at.localeCompare(a.at));
  return [...newestFirst.filter(isNewest), ...changes.reverse(), ...newestFirst.filter((one) => !isNewest(one))];
}

/** Takes back the newest, or the one with this id, unless a later change has replaced what it set. */
export function undo(book: Book, session: SessionState, now: Date, id?: string): Undoable | undefined {
  const found = undoables(book, session, now).find((one) => id === undefined || one.id === id);
  if (!found) return undefined;
  if ('change' in found) {
    const later = book.ledger.history.slice(book.ledger.history.indexOf(found.change) + 1).filter(hasEffect);
    const settings = new Set(found.change.edits.map(({ setting }) => setting));
    if (later.some(({ edits }) => edits.some(({ setting }) => settings.has(setting)))) return undefined;
    revert(book, found.change);
    return found;
  }
  const said = session.said.filter(({ phrase }) => PHRASES[phrase].dimension === found.dimension);
  book.ledger.votes = book.ledger.votes.filter(
    (vote) => !said.some(({ phrase, at }) => phrase === vote.phrase && at === vote.at),
  );
  for (const { phrase } of said) session.counts = without(session.counts, phrase);
  dropOverride(session, found.dimension);
  keepSession(book.ledger, session, now);
  return found;
}
