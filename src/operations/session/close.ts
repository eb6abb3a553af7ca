import { firstThreeSentences } from '../../core/session/summary';
import { readJournal } from '../../io/journal';
import type { Context } from '../operation';
import { ensureCrewFile } from '../project/create';
import { cleanText } from '../project/note-text';
import { projectOf } from '../project/open';
import { checkSessionId, findSession, newSessionId } from '../project/session-id';
import { chooseSession } from './choose';
import { type Closed, endSession } from './end';
import { closeIdleSessions } from './idle';

export interface CloseInput {
  readonly session?: string;
  readonly summary?: string;
  /** No person asked for it, as under a hook: no configured command runs, and an empty session renews nothing. */
  readonly automatic?: boolean;
}

/** Ends a session: Current State, the summary and the continuation note. */
export async function close(input: CloseInput, context: Context): Promise<Closed> {
  checkSessionId(input.session);
  const project = await projectOf(context);
  const state = readJournal(project);
  const session = findSession(state, input.session ?? (await chooseSession(project, state, context)));
  const id = input.session ?? session?.id ?? newSessionId();
  if (!session && input.automatic)
    return { session: id, file: project.file, summary: null, continuation: null, outcome: 'unchanged' };

  const given = input.summary?.trim() ? firstThreeSentences(cleanText(input.summary, context)) : undefined;
  if (given?.rest)
    context.warn('The handshake keeps the first three sentences of the summary; the continuation note has all of it.');
  await closeIdleSessions(project, context, id);
  const created = !input.automatic && (await ensureCrewFile(project, session?.file ?? project.file));
  const closed = await endSession(project, context, {
    id,
    session,
    given,
    automatic: input.automatic ?? false,
    idle: false,
  });
  return created && closed.outcome === 'unchanged' ? { ...closed, outcome: 'written' } : closed;
}
