import { readJournal } from '../../io/journal';
import type { Project } from '../../io/project';
import type { Context } from '../../operations/operation';
import { operationNamed } from '../../operations/registry';
import { describeSession, sessionsWithWork } from '../../operations/session/choose';
import { commandId } from '../entries';
import { expireButtons, showResult } from '../turn/buttons';
import { Walk } from '../profile/walk';
import { Recorder } from './record';
import type { Turn } from '../turn/turn';

const MOST_OFFERED = 5;

/** Closes this chat's own session and no other. Where the work is in another, it says so and offers to close that. */
export async function closeChat(turn: Turn, project: Project, context: Context, given: object): Promise<void> {
  const { host, memory, stream } = turn;
  const { session } = memory;
  const busy = sessionsWithWork(readJournal(project));
  if (session === undefined) {
    stream.markdown('This chat has no open session, so nothing was closed.');
  } else {
    const walk = new Walk(turn, session);
    expireButtons(turn);
    await walk.parkRest();
    await new Recorder(turn, session).close();
    const operation = operationNamed('close');
    showResult(turn, operation, await host.perform(operation, { ...given, session }, context));
    if (walk.hasSteps) walk.offerChoices();
    Object.assign(memory, { session: undefined, boot: undefined, steps: [] });
  }
  if (busy.length === 0 || busy.some(({ id }) => id === session)) return;

  stream.markdown('\n\nStill open, with work in it:');
  for (const other of busy.slice(0, MOST_OFFERED)) {
    stream.markdown(`\n\n${host.format.text(describeSession(project, other))}\n\n`);
    stream.button({
      title: 'Close that session',
      command: commandId('close'),
      arguments: [{ folder: memory.folder, input: { ...given, session: other.id } }],
    });
  }
}
