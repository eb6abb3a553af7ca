import type { Memory } from '../../core/handshake/boot-context';
import type { Session } from '../../core/journal/state';
import type { Context } from '../operation';

/** How the user wants to be worked with in a session. `directives` are lines for the model, without bullets. */
export function sessionStyle(_context: Context, _session: string): { directives: readonly string[]; memory: Memory } {
  return { directives: [], memory: 'carry-context' };
}

/** Lets the profile learn from a session that has ended. */
export function learnFromSession(_context: Context, _session: Session): Promise<void> {
  return Promise.resolve();
}
