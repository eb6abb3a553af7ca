import { HandshakeError } from '../../core/errors';
import { listCaptures } from '../../io/captures';
import { forgetPresences } from '../../io/crew/presence';
import { blankExcerpts, removeQuotingNotes } from '../../io/excerpts';
import { stateFile } from '../../io/store/state';
import { removeOwnTranscript, statTranscript } from '../../io/transcripts/read';
import { withProjectLock } from '../../io/writer';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { forgetSaid } from '../rules/said';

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
  const isMeant = (id: string) => all === true || id === session;
  const captures = listCaptures(project).filter((capture) => isMeant(capture.session));
  for (const { session: id, transcript } of captures) {
    // Where the transcript ends is kept, so that nothing before it is ever read again.
    await stateFile(project, 'captures', id).change((stored) => {
      const size = statTranscript(transcript)?.size;
      const cursor = transcript?.endsWith('.json') ? Number.MAX_SAFE_INTEGER : size;
      const mark = { work: undefined, waiting: undefined, transcript, cursor, forgotten: context.now().toISOString() };
      stateFile(project, 'handovers', id).update(mark);
      Object.assign(stored, { size, held: undefined, unheard: undefined, branches: undefined, busy: undefined });
    });
    removeOwnTranscript(transcript);
  }
  const journalled = await withProjectLock(project, () => blankExcerpts(project, isMeant));
  removeQuotingNotes(project, isMeant);
  forgetPresences(project, isMeant);
  const said = await forgetSaid(project, session);
  const sessions = [...new Set([...captures.map((capture) => capture.session), ...journalled])];
  if (session === undefined || sessions.length + said > 0) return { sessions };
  const remedy = '`handshake handover --json` names the last session; --all forgets every one.';
  throw new HandshakeError('no-session', {
    problem: `Nothing was captured of a session "${session}".`,
    remedy,
    refusal: true,
  });
}
