import { announce } from '../../core/modemx/notice';
import { findMember } from '../../core/modemx/roster';
import { type Place, readNotice } from '../../io/modemx/notice';

// The hook calls this on every prompt, so it starts no service and imports nothing heavy.

/** Lines that announce the messages that wait for an assistant. */
export function waitingMessages(place: Place, actor: string): Promise<string[]> {
  const notice = readNotice(place);
  return Promise.resolve(notice ? announce(notice, actor) : []);
}

/** The messages that wait for anybody, and the broadcasts that `reader` has not read. */
export function unreadCounts(place: Place, reader = 'user'): { messages: number; broadcasts: number } {
  const waiting = readNotice(place)?.waiting ?? [];
  const own = findMember(waiting, reader)?.callsign;
  return {
    messages: waiting.reduce((sum, { messages }) => sum + messages, 0),
    broadcasts: waiting.find(({ callsign }) => callsign === own)?.broadcasts ?? 0,
  };
}
