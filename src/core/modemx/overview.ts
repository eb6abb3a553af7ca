import { flatten, shorten } from '../text/words';
import { unreadBroadcasts } from './delivery';
import type { Setting } from './identity';
import type { Ledger } from './ledger';
import { type Frame, type StatusReply, USER } from './model';
import type { Preview, Waiting } from './notice';
import { findAddress, isGuest, type Member } from './roster';
import { lastWorker } from './slot';

const PREVIEWS = { count: 3, length: 200 };

export function statusOf(ledger: Ledger, setting: Setting): StatusReply {
  const sessions = [...ledger.sessions.values()];
  const inboxes = [...ledger.inboxes];
  return {
    active_sessions: sessions.length,
    pending_frames: inboxes.reduce((sum, [, inbox]) => sum + inbox.count, 0),
    unacked: sessions.flatMap(({ channels }) => channels).filter(({ refused }) => refused).length,
    slot_occupant: lastWorker(ledger, setting) ?? ledger.slot.occupant,
    sessions: sessions.map(({ between, register, opened, active, channels }) => ({
      between,
      register,
      opened,
      active,
      frames: channels[0].next + channels[1].next - 2,
    })),
    waiting: Object.fromEntries(inboxes.map(([callsign, inbox]) => [callsign, inbox.count])),
    broadcasts: ledger.bus.length,
    roster: setting.roster.map(({ callsign }) => callsign),
    branches: setting.branches,
  };
}

/** What waits for each member and for the user. Frames with a topic belong to a program, and are left out. */
export function waitingOf(ledger: Ledger, roster: readonly Member[]): Waiting[] {
  const readers = roster.some(({ callsign }) => callsign === USER) ? roster : [...roster, { callsign: USER }];
  const onBranches = [...ledger.inboxes.keys()].flatMap((address) => {
    const member = findAddress(readers, address);
    return member?.branch === undefined ? [] : [{ ...member, address }];
  });
  return [...readers, ...onBranches]
    .filter(({ callsign }) => !isGuest(callsign))
    .map(({ callsign, name, branch, address = callsign }: Member & { branch?: string; address?: string }) => {
      const queue = ledger.inboxes.get(address)?.topics.get('');
      const broadcasts = branch === undefined ? unreadBroadcasts(ledger, callsign).length : 0;
      return {
        callsign,
        name,
        branch,
        messages: queue?.size ?? 0,
        broadcasts,
        previews: previews(queue?.values() ?? []),
      };
    });
}

function previews(frames: Iterable<Frame>): Preview[] {
  const first = [];
  for (const { from, branch, content, payload } of frames) {
    const text = shorten(flatten(payload.slice(0, 2 * PREVIEWS.length)), PREVIEWS.length);
    first.push({ from, branch, content, text });
    if (first.length === PREVIEWS.count) break;
  }
  return first;
}
