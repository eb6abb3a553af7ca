import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Everything from outside that the product depends on, so that tests need no patching. */
export interface Environment {
  readonly now: () => Date;
  /** The user's private folder: `~/.obi`, or `OBI_HOME`. */
  readonly home: string;
  readonly variables: Readonly<Record<string, string | undefined>>;
  /** False in an editor's Restricted Mode, where no command runs and git is asked for no history or status. */
  readonly trusted: boolean;
}

export function processEnvironment(): Environment {
  const { OBI_HOME } = process.env;
  const home = OBI_HOME ? resolve(OBI_HOME) : join(homedir(), '.obi');
  return { now: () => new Date(), home, variables: process.env, trusted: true };
}

/** Whether the user lets Handshake keep what is said in sessions. */
export function capturesSessions({ HANDSHAKE_CAPTURE }: Environment['variables']): boolean {
  return !/^(?:off|0|false|no)$/i.test(HANDSHAKE_CAPTURE ?? '');
}
