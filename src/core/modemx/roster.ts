import { nameKey } from '../claims/known';
import { GUEST, USER } from './model';

export interface Member {
  readonly callsign: string;
  readonly name?: string;
  /** The preferred one first. None means any. */
  readonly registers?: readonly string[];
}

/** By callsign, else by name. */
export function findMember(roster: readonly Member[], wanted: string): Member | undefined {
  const exact = roster.find(({ callsign }) => callsign === wanted);
  if (exact) return exact;
  const key = nameKey(wanted);
  return (
    roster.find(({ callsign }) => nameKey(callsign) === key) ??
    roster.find(({ name }) => name !== undefined && nameKey(name) === key) ??
    (key === USER ? { callsign: USER } : undefined)
  );
}

export function isGuest(callsign: string): boolean {
  return callsign.startsWith(GUEST);
}

/** The sender's most preferred register that the receiver speaks. Null when any will do; undefined when none does. */
export function agreeOnRegister(sender: readonly string[], receiver: readonly string[]): string | null | undefined {
  if (sender.length === 0 || receiver.length === 0) return sender[0] ?? receiver[0] ?? null;
  const spoken = new Set(receiver.map(nameKey));
  return sender.find((register) => spoken.has(nameKey(register)));
}
