import { HandshakeError } from '../../core/errors';
import { type Entry } from '../../core/record/entries';
import { weave } from '../../core/record/weave';
import { removeQuotingNotes } from '../../io/continuations';
import { allKeys, logOf, SessionLog } from '../../io/record/log';
import { NOBODY, own } from '../../io/record/owners';
import { dropViews, putToRest } from '../../io/record/views';
import { removeOwnTranscript } from '../../io/transcripts/read';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { catchUp } from '../record/catch-up';

export interface Forgotten {
  readonly sessions: readonly string[];
}

/** Deletes what was captured of one session or of all. Tasks, notes and rules stay. */
export async function forget(
  { session, all }: { session?: string; all?: boolean },
  context: Context,
): Promise<Forgotten> {
  if ((session === undefined) === !all)
    throw new HandshakeError('usage', { problem: 'Say what to forget.', remedy: 'Give either --session ID or --all.' });
  const project = await projectOf(context);
  // Rows that are read now get their digests, by which they are refused later.
  catchUp(project);
  const everyLog = allKeys(project).map((key) => new SessionLog(project, key));
  const logs = session === undefined ? everyLog : [logOf(project, session)].filter(({ exists }) => exists);
  const threads = new Set<string>();
  const sessions = logs.flatMap((log) => {
    const entries = log.entries();
    const { head, turns, heard = [] } = weave(entries);
    const { session: id, by, transcript, worktree, branch, at } = head;
    for (const { thread } of turns) if (thread) threads.add(thread);
    const words = entries.flatMap((entry) => (entry.type === 'read' ? entry.acts : [])).filter((act) => 'text' in act);
    own(
      project,
      words.map((act) => act.id),
      NOBODY,
    );
    const reading = { ...head.reading, waiting: undefined, partial: true, away: 'barred' } as const;
    log.rewrite(
      id === ''
        ? []
        : [{ type: 'read', at, session: id, by, transcript, worktree, branch, serial: 0, acts: [], reading }],
    );
    putToRest(project, log);
    removeOwnTranscript(transcript);
    return turns.length + heard.length > 0 ? [id] : [];
  });
  // Other sessions were told of it.
  for (const log of session === undefined ? [] : everyLog) {
    const entries = log.entries();
    const quotes = (entry: Entry) =>
      (entry.type === 'told' || entry.type === 'held') && [...threads].some((id) => JSON.stringify(entry).includes(id));
    if (entries.some(quotes)) log.rewrite(entries.filter((entry) => !quotes(entry)));
  }
  dropViews(project);
  removeQuotingNotes(project, (id) => all === true || id === session);
  if (session === undefined || sessions.length > 0) return { sessions };
  const remedy = '`handshake threads --json` names the sessions; --all forgets every one.';
  throw new HandshakeError('no-session', {
    problem: `Nothing was captured of a session "${session}".`,
    remedy,
    refusal: true,
  });
}
