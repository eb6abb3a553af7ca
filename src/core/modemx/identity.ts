import { listSome } from '../text/words';
import type { Refusal } from './model';
import { findMember, isGuest, type Member } from './roster';

/** What the protocol needs to know of a request's project, caller and time. */
export interface Setting {
  readonly at: string;
  readonly roster: readonly Member[];
  /** Whether a fact that nothing can confirm is refused. */
  readonly strict: boolean;
  /** Whether the caller has shown that it runs as the service's owner. Only the owner brings guests. */
  readonly owner: boolean;
  /** Whether the caller has this callsign's token, or needs none. */
  readonly mayActAs: (callsign: string) => boolean;
}

export function isRefusal(value: object): value is Refusal {
  return 'error' in value;
}

/** The member that the caller says it is. */
export function identify(callsign: string, setting: Setting): Member | Refusal {
  const member = lookUp(callsign, setting);
  if (isRefusal(member) || setting.mayActAs(member.callsign)) return member;
  return {
    error: 'bad-token',
    message: `The token of "${member.callsign}" is missing or wrong.`,
    remedy: 'Send as "token" what `handshake modemx token CALLSIGN` prints.',
  };
}

export function identifyPair(
  { from, to }: { from: string; to: string },
  setting: Setting,
): { sender: Member; receiver: Member } | Refusal {
  const sender = identify(from, setting);
  if (isRefusal(sender)) return sender;
  const receiver = lookUp(to, setting);
  if (isRefusal(receiver)) return receiver;
  if (isGuest(from) === isGuest(to)) return { sender, receiver };
  return {
    error: 'unknown-callsign',
    message: `"${isGuest(from) ? from : to}" is a guest, and guests talk only to guests.`,
    remedy: 'Use two callsigns from the roster.',
  };
}

function lookUp(callsign: string, { roster, owner }: Setting): Member | Refusal {
  return (owner && isGuest(callsign) ? { callsign } : findMember(roster, callsign)) ?? notOnRoster(callsign, roster);
}

export function notOnRoster(callsign: string, roster: readonly Member[]): Refusal {
  const callsigns = listSome(
    roster.map((member) => member.callsign),
    20,
  );
  return {
    error: 'unknown-callsign',
    message: `"${callsign}" is not on the project's roster${roster.length === 0 ? ', which is empty' : ''}.`,
    remedy:
      roster.length === 0
        ? 'Run `handshake connect`, or list the crew in .handshake/config.yaml, such as `roster: [claude, codex]`.'
        : `Use one of ${callsigns}; or connect it, or add it to the roster in .handshake/config.yaml or Contacts & Crew.`,
  };
}
