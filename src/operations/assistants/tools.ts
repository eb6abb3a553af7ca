import { explain } from '../../core/errors';
import { dropHidden } from '../../core/text/hidden';
import { shorten } from '../../core/text/words';
import { isHookedSession, noteDelivery } from '../../io/agent-state';
import { readJournal } from '../../io/journal';
import { openProject } from '../../io/project';
import { paragraphs, PLAIN } from '../format';
import { perform, toolInput } from '../input';
import type { Context, Operation } from '../operation';

const MAX_RESULT_LENGTH = 16_000;

export interface ToolResult {
  readonly text: string;
  readonly failed: boolean;
}

/** Runs an operation for a model, whose name is `context.actor`. Warnings and failures come back as text for it. */
export async function callTool(
  operation: Operation,
  sent: object,
  context: Omit<Context, 'warn' | 'ask'>,
  run = perform,
): Promise<ToolResult> {
  const warnings: string[] = [];
  const full = { ...context, ask: undefined, warn: (message: string) => void warnings.push(message) };
  try {
    const given = { ...toolInput(operation, sent), session: await ownSession(operation, full) };
    const { input, result } = await run(operation, given, full);
    if (operation.name === 'boot') await rememberBoot(full);
    const text = dropHidden(operation.render(result, PLAIN, input));
    const cut = text.length > MAX_RESULT_LENGTH && 'The rest is cut off. Ask for less.';
    return { text: paragraphs(shorten(text, MAX_RESULT_LENGTH), cut, ...warnings) || 'Done.', failed: false };
  } catch (error) {
    return { text: paragraphs(explain(error).message, ...warnings), failed: true };
  }
}

/** The caller's latest session, so that two assistants at work side by side keep their notes apart. */
async function ownSession(operation: Operation, context: Context): Promise<string | undefined> {
  if (!('session' in operation.params)) return undefined;
  const project = await openProject(context.cwd, context);
  const id = readJournal(project).sessions.findLast(({ by }) => by === context.actor)?.id;
  // Where no hook has opened a session, a boot is the start of a new one.
  return operation.name === 'boot' && id !== undefined && !isHookedSession(project, id) ? undefined : id;
}

async function rememberBoot(context: Context): Promise<void> {
  try {
    noteDelivery(await openProject(context.cwd, context), context.actor, context.now());
  } catch (error) {
    context.warn(explain(error).message);
  }
}
