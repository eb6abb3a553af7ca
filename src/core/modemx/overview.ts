import { flatten, shorten } from '../text/words';
import { unreadBroadcasts } from './delivery';
import type { Ledger } from './ledger';
import { type Frame, type StatusReply, USER } from './model';
import type { Preview, Waiting } from './notice';
import { isGuest, type Member } from './roster';

const PREVIEWS = { count: 3, length: 200 };

export function statusOf(ledger: Ledger, roster: readonly Member[]): StatusReply {
  const sessions = [...ledger.sessions.values()];
  const inboxes = [...ledger.inboxes];
  return {
    active_sessions: sessions.length,
    pending_frames: inboxes.reduce((sum, [, inbox]) => sum + inbox.count, 0),
    unacked: sessions.flatMap(({ channels }) => channels).filter(({ refused }) => refused).length,
    slot_occupant: ledger.slot.occupant,
    sessions: sessions.map(({ between, register, opened, active, channels }) => ({
      between,
      register,
      opened,
      active,
      frames: channels[0].next + channels[1].next - 2,
    })),
    waiting: Object.fromEntries(inboxes.map(([callsign, inbox]) => [callsign, inbox.count])),
    broadcasts: ledger.bus.length,
    roster: roster.map(({ callsign }) => callsign),
  };
}

/** What waits for each member and for the user. Frames with a topic belong to a program, and are left out. */
export function waitingOf(ledger: Ledger, roster: readonly Member[]): Waiting[] {
  const readers = roster.some(({ callsign }) => callsign === USER) ? roster : [...roster, { callsign: USER }];
  return readers
    .filter(({ callsign }) => !isGuest(callsign))
    .map(({ callsign, name }: Member) => {
      const queue = ledger.inboxes.get(callsign)?.topics.get('');
      const broadcasts = unreadBroadcasts(ledger, callsign).length;
      return { callsign, name, messages: queue?.size ?? 0, broadcasts, previews: previews(queue?.values() ?? []) };
    });
}

function previews(frames: Iterable<Frame>): Preview[] {
  const first = [];
  for (const { from, content, payload } of frames) {
    first.push({ from, content, text: shorten(flatten(payload.slice(0, 2 * PREVIEWS.length)), PREVIEWS.length) });
    if (first.length === PREVIEWS.count) break;
  }
  return first;
}
