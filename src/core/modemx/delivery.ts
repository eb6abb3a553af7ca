import { type Caller, identify, isRefusal, type Setting } from './identity';
import type { Inbox, Ledger } from './ledger';
import { type Broadcast, type Frame, type InboxReply, type Refusal, USER } from './model';
import type { Decision } from './opening';
import type { AckRequest, BroadcastRequest, InboxRequest } from './requests';
import { isGuest, onBranch } from './roster';

export type Refused = Refusal & { readonly ack: false };

export function refused(refusal: Refusal): Decision<Refused> {
  return { reply: { ack: false, ...refusal } };
}

/** The oldest of what waits. Reading changes nothing, so all of it comes again until it is acknowledged. */
export function lookInInbox(ledger: Ledger, request: InboxRequest, setting: Setting): Decision<InboxReply | Refused> {
  const reader = identify(request.as, setting);
  if (isRefusal(reader)) return refused(reader);
  const queues = inboxesOf(ledger, reader).flatMap(({ topics }) => topics.get(request.topic ?? '') ?? []);
  const queue = queues
    .flatMap((frames) => [...frames.values()])
    .filter((frame) => !isOwn(frame, reader))
    .sort((a, b) => a.id - b.id);
  const unread = request.topic === undefined ? unreadBroadcasts(ledger, reader.callsign) : [];

  const room = { count: request.limit, size: request.size };
  const take = <T extends Frame | Broadcast>(waiting: Iterable<T>): T[] => {
    const taken: T[] = [];
    for (const entry of waiting) {
      room.size -= entry.payload.length;
      if (room.count === 0 || (room.size < 0 && room.count < request.limit)) break;
      room.count -= 1;
      taken.push(entry);
    }
    return taken;
  };
  const [frames, broadcasts] = [take(queue), take(unread)];
  return { reply: { frames, broadcasts, more: queue.length + unread.length - frames.length - broadcasts.length } };
}

/** The id of a broadcast acknowledges the bus up to there. An id that does not wait for this reader is passed over. */
export function acknowledge(
  ledger: Ledger,
  request: AckRequest,
  setting: Setting,
): Decision<{ ack: true; acknowledged: number } | Refused> {
  const reader = identify(request.as, setting);
  if (isRefusal(reader)) return refused(reader);
  const by = reader.callsign;
  const ids = new Set(request.ids);
  const holds = ({ topics }: Inbox, id: number) => [...topics.values()].some((queue) => queue.has(id));
  const inboxes = inboxesOf(ledger, reader);
  const frames = [...ids].filter((id) => inboxes.some((inbox) => holds(inbox, id)));
  const branch = inboxes.some((inbox) => inbox !== ledger.inboxes.get(by)) ? reader.branch : undefined;
  const broadcasts = unreadBroadcasts(ledger, by).filter(({ id }) => ids.has(id));
  const reply = { ack: true, acknowledged: frames.length + broadcasts.length } as const;
  if (reply.acknowledged === 0) return { reply };
  return {
    reply,
    event: { kind: 'receipt', id: ledger.lastId + 1, at: setting.at, by, branch, frames, bus: broadcasts.at(-1)?.id },
  };
}

/** What was sent to the member, and what was sent to it on its branch. */
function inboxesOf(ledger: Ledger, { callsign, branch }: Caller): Inbox[] {
  const addresses = branch === undefined ? [callsign] : [callsign, onBranch(callsign, branch)];
  return addresses.flatMap((address) => ledger.inboxes.get(address) ?? []);
}

/** What an assistant sends to its own callsign is for its sessions in the other worktrees. */
function isOwn({ from, to, branch }: Frame, reader: Caller): boolean {
  return from === to && branch !== undefined && branch === reader.branch;
}

/** The COMMX bus checks who speaks, and nothing of what is said. */
export function broadcast(
  ledger: Ledger,
  request: BroadcastRequest,
  setting: Setting,
): Decision<{ ack: true; id: number; verified: false } | Refused> {
  const sender = identify(request.from, { ...setting, owner: false });
  if (isRefusal(sender)) return refused(sender);
  const id = ledger.lastId + 1;
  return {
    reply: { ack: true, id, verified: false },
    event: { kind: 'broadcast', id, at: setting.at, from: sender.callsign, payload: request.payload },
  };
}

/** A member is spared its own; the user follows the whole bus. */
export function unreadBroadcasts(ledger: Ledger, reader: string): Broadcast[] {
  const unread = isGuest(reader) ? [] : ledger.bus.after(ledger.read.get(reader) ?? 0);
  return reader === USER ? unread : unread.filter(({ from }) => from !== reader);
}
