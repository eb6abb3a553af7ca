import { IDLE_AFTER } from '../../core/journal/state';
import { readJournal } from '../../io/journal';
import type { Project } from '../../io/project';
import { logOf } from '../../io/record/log';
import type { Context } from '../operation';

/** Closes the sessions that have been idle for half an hour, oldest first, except the caller's own. */
export async function closeIdleSessions(project: Project, context: Context, except?: string): Promise<void> {
  const now = context.now().getTime();
  const isIdle = (time: string) => !(now - Date.parse(time) < IDLE_AFTER);
  const idle = readJournal(project).sessions.filter(
    ({ id, active }) => id !== except && isIdle(active) && isIdle(logOf(project, id).head.at),
  );
  for (const session of idle) {
    const { endSession } = await import('./end');
    await endSession(project, context, { id: session.id, session, automatic: true, idle: true });
  }
}
