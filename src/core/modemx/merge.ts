import { enqueue, type Ledger, waitingFrames } from './ledger';
import type { ProtocolEvent } from './model';
import type { Ledgers } from './stored';

/** Adds what another store holds. Of two states of one ledger the later counts. */
export function takeIn(into: Ledgers, from: Ledgers): void {
  Object.assign(into.other, from.other);
  for (const [root, ledger] of from.projects) {
    const own = into.projects.get(root);
    if (own && own.created !== ledger.created) mergeLedger(own, ledger);
    else if (!own || own.lastId < ledger.lastId) into.projects.set(root, ledger);
  }
}

/**
 * Moves what `from` holds into `into`, as if it had happened afterwards. Version 1 kept a ledger for each worktree, and
 * a repository now has one. No unread message is lost; where both have a session of the same pair, `into`'s goes on.
 */
export function mergeLedger(into: Ledger, from: Ledger): void {
  const shift = into.lastId;
  const moved = <Event extends ProtocolEvent>(event: Event): Event => ({
    ...event,
    id: event.id + shift,
    ...(event.kind === 'receipt' && {
      frames: event.frames.map((id) => id + shift),
      bus: event.bus && event.bus + shift,
    }),
  });
  for (const [reader, id] of from.read) {
    const hasReadAll = into.bus.after(into.read.get(reader) ?? 0).length === 0;
    if (hasReadAll) into.read.set(reader, id + shift);
  }
  for (const frame of waitingFrames(from)) enqueue(into, moved(frame));
  for (const broadcast of from.bus.after(0)) into.bus.add(moved(broadcast));
  for (const event of from.history.after(0)) into.history.add(moved(event));
  for (const [key, session] of from.sessions) if (!into.sessions.has(key)) into.sessions.set(key, session);
  for (const [key, declared] of from.declared) if (!into.declared.has(key)) into.declared.set(key, declared);
  const slot = (into.slot.current ?? into.slot.previous) ? into.slot : from.slot;
  into.slot = { ...slot, state: { ...from.slot.state, ...into.slot.state } };
  into.lastId += from.lastId;
}
