import { announce } from '../../core/modemx/notice';
import { findMember } from '../../core/modemx/roster';
import { branchOrFolder } from '../../io/crew/worktrees';
import { type Place, readNotice } from '../../io/modemx/notice';
import { findRepository } from '../../io/repository';

// The hook calls this on every prompt, so it starts no service and imports nothing heavy.

/** Lines that announce the messages that wait for an assistant. */
export function waitingMessages(place: Place, actor: string): Promise<string[]> {
  const notice = readNotice(place);
  const repository = notice && findRepository(place.root);
  return Promise.resolve(notice ? announce(notice, actor, repository && branchOrFolder(repository)) : []);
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
