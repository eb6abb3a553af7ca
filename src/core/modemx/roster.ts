import { type Known, nameKey } from '../claims/known';
import { CONFIG_PATH } from '../config/model';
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

/** The roster that the user wrote. Where there is none, or only a list of people to contact, the connected assistants join. */
export function rosterWith(known: Known['roster'], connected: () => readonly string[]): readonly Member[] {
  const isCallsign = ({ callsign, name, registers, source }: Known['roster'][number]) =>
    source === CONFIG_PATH ||
    registers.length > 0 ||
    callsign.length === 1 ||
    [callsign, name ?? ''].some((word) => ASSISTANT.test(word));
  return known.some(isCallsign) ? known : [...known, ...connected().map((callsign) => ({ callsign }))];
}

const ASSISTANT = /^(?:claude|codex|gemini|copilot|cursor|opencode)\b/i;

/** The address of a member's sessions on one branch, such as claude@payments. */
export function onBranch(callsign: string, branch: string): string {
  return `${callsign}@${branch}`;
}

/** The member that an address means, and its branch if it names one. A callsign may itself hold an @. */
export function findAddress(roster: readonly Member[], address: string): (Member & { branch?: string }) | undefined {
  const whole = findMember(roster, address);
  if (whole) return whole;
  const [, name, branch] = /^(.+?)@(.+)$/.exec(address) ?? [];
  const member = name === undefined ? undefined : findMember(roster, name);
  return member && { ...member, branch };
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
