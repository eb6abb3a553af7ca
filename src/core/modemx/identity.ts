import { listSome } from '../text/words';
import type { Refusal } from './model';
import { findAddress, isGuest, type Member, onBranch } from './roster';

/** What the protocol needs to know of a request's project, caller and time. */
export interface Setting {
  readonly at: string;
  readonly roster: readonly Member[];
  /** The branch of the request's worktree, and those of all worktrees. */
  readonly branch?: string;
  readonly branches: readonly string[];
  /** Who worked last, by the handover. */
  readonly worked?: Worked;
  /** Whether a fact that nothing can confirm is refused. */
  readonly strict: boolean;
  /** Whether the caller has shown that it runs as the service's owner. Only the owner brings guests. */
  readonly owner: boolean;
  /** Whether the caller has this callsign's token, or needs none. */
  readonly mayActAs: (callsign: string) => boolean;
}

export interface Worked {
  readonly by: string;
  readonly at: string;
  readonly request?: string;
}

/** A member, and the branch that it works on. */
export type Caller = Member & { readonly branch?: string };

export function isRefusal(value: object): value is Refusal {
  return 'error' in value;
}

/** The member that the caller says it is. */
export function identify(callsign: string, setting: Setting): Caller | Refusal {
  const member = lookUp(callsign, setting);
  if (isRefusal(member)) return member;
  if (setting.mayActAs(member.callsign)) return { ...member, branch: member.branch ?? setting.branch };
  return {
    error: 'bad-token',
    message: `The token of "${member.callsign}" is missing or wrong.`,
    remedy: 'Send as "token" what `handshake modemx token CALLSIGN` prints.',
  };
}

export function identifyPair(
  { from, to }: { from: string; to: string },
  setting: Setting,
): { sender: Caller; receiver: Member } | Refusal {
  const sender = identify(from, setting);
  if (isRefusal(sender)) return sender;
  const receiver = lookUp(to, setting);
  if (isRefusal(receiver)) return receiver;
  const { branch } = receiver;
  if (branch !== undefined && !setting.branches.includes(branch)) return noWorktree(receiver.callsign, branch, setting);
  const callsign = branch === undefined ? receiver.callsign : onBranch(receiver.callsign, branch);
  if (isGuest(from) === isGuest(to)) return { sender, receiver: { ...receiver, callsign } };
  return {
    error: 'unknown-callsign',
    message: `"${isGuest(from) ? from : to}" is a guest, and guests talk only to guests.`,
    remedy: 'Use two callsigns from the roster.',
  };
}

function lookUp(callsign: string, { roster, owner }: Setting): Caller | Refusal {
  return (owner && isGuest(callsign) ? { callsign } : findAddress(roster, callsign)) ?? notOnRoster(callsign, roster);
}

function noWorktree(callsign: string, branch: string, { branches }: Setting): Refusal {
  const addresses = [callsign, ...branches.map((name) => onBranch(callsign, name))];
  return {
    error: 'unknown-callsign',
    message: `No worktree of this repository is on "${branch}".`,
    remedy: `Use one of ${listSome(addresses, 20)}.`,
  };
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
