import { HandshakeError } from '../../core/errors';
import type { ToldEntry } from '../../core/record/entries';
import { allKeys, liveLogs, logOf, SessionLog, type Store } from '../../io/record/log';
import { sessionIn } from '../../io/record/session';
import type { Context } from '../operation';
import { projectOf } from '../project/open';

export interface Told {
  readonly session: string;
  readonly at: string;
  readonly moment: ToldEntry['moment'];
  readonly reason: string;
  /** Empty where capture was off, or it quoted a thread that was forgotten. */
  readonly text: string;
}

export interface ToldList {
  readonly session: string | null;
  /** The assistant. */
  readonly by: string | null;
  readonly told: readonly Told[];
}

/** Each text that a session's model was given, in order. */
export async function listTold({ session: given }: { session?: string }, context: Context): Promise<ToldList> {
  const project = await projectOf(context, true);
  const log = given === undefined ? latestLog(project) : logOf(project, given);
  if (!log) return { session: null, by: null, told: [] };
  if (!log.exists) {
    const remedy = '`handshake threads --json` names the sessions of each thread.';
    throw new HandshakeError('no-session', { problem: `There is no session "${given}".`, remedy, refusal: true });
  }
  const { head, told } = sessionIn(log);
  const session = given ?? head.session;
  return {
    session,
    by: head.by || null,
    told: told.flatMap(({ at, moment, told: offers }) =>
      offers.map(({ reason, text }) => ({ session, at, moment, reason, text })),
    ),
  };
}

/** A session that was only read from disk was told nothing, so it does not count. */
function latestLog(store: Store): SessionLog | undefined {
  const isHooked = ({ head }: SessionLog) => head.hooked;
  return (
    liveLogs(store).findLast(isHooked) ??
    allKeys(store)
      .slice(-200)
      .map((key) => new SessionLog(store, key))
      .findLast(isHooked)
  );
}
