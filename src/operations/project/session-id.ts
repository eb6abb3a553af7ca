import { HandshakeError } from '../../core/errors';
import type { JournalState, Session } from '../../core/journal/state';
import { uniqueName } from '../../io/files';

/** The open session that a call means: the one it names, or else the latest. */
export function findSession(state: JournalState, id: string | undefined): Session | undefined {
  return id === undefined ? state.sessions.at(-1) : state.sessions.find((session) => session.id === id);
}

export function checkSessionId(id: string | undefined): void {
  if (id === undefined || /^[^\p{Cc}]{1,200}$/u.test(id)) return;
  throw new HandshakeError('usage', {
    problem: 'The session id is empty, too long or not one line.',
    remedy: 'Use 1 to 200 characters.',
  });
}

export function newSessionId(): string {
  return `s-${uniqueName().slice(-8)}`;
}
