import { HandshakeError } from '../../core/errors';
import { hasActivity, type JournalState, type Session } from '../../core/journal/state';
import { ago, count, flatten, shorten } from '../../core/text/words';
import type { Project } from '../../io/project';
import { logOf } from '../../io/record/log';
import { sessionIn } from '../../io/record/session';
import type { Context } from '../operation';

/** The open sessions in which something happened, the most recently active first. */
export function sessionsWithWork({ sessions }: JournalState): Session[] {
  return sessions.filter(hasActivity).reverse();
}

/** One line by which a person can tell a session from the others. */
export function describeSession(project: Project, { id, by, active, notes }: Session): string {
  const { head, turns } = sessionIn(logOf(project, id));
  const latest = turns.findLast(({ request }) => request?.text)?.request?.text ?? notes.at(-1)?.text;
  const facts = [
    head.by || (by === 'user' ? 'You' : by),
    ago(project.environment.now().getTime() - Date.parse(active)),
  ];
  if (notes.length > 0) facts.push(count(notes.length, 'note'));
  return `${facts.join(', ')}${latest ? `: ${shorten(flatten(latest), 80)}` : ''}`;
}

/**
 * The session that a person means by "close": the one with work in it, and they are asked when there are several.
 * Undefined where no person can answer or no session has work, which leaves the latest.
 */
export async function chooseSession(
  project: Project,
  state: JournalState,
  context: Context,
): Promise<string | undefined> {
  if (!context.ask) return undefined;
  const busy = sessionsWithWork(state);
  if (busy.length < 2) return busy[0]?.id;
  const choices = busy.map((session) => `${describeSession(project, session)} (${shorten(session.id, 12)})`);
  const chosen = busy[choices.indexOf((await context.ask('Close which session?', choices)) ?? '')];
  if (chosen) return chosen.id;
  throw new HandshakeError('cancelled', {
    problem: 'No session was closed.',
    remedy: `Choose one of the ${busy.length} that are open.`,
    refusal: true,
  });
}
