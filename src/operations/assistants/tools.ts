import { field } from '../../core/data';
import { explain } from '../../core/errors';
import { dropHidden } from '../../core/text/hidden';
import { shorten } from '../../core/text/words';
import { noteDelivery } from '../../io/agent-state';
import { rootsInWorktrees } from '../../io/crew/worktrees';
import { isInside } from '../../io/files';
import { readJournal } from '../../io/journal';
import { openProject } from '../../io/project';
import { logOf } from '../../io/record/log';
import { paragraphs, PLAIN } from '../format';
import { callingSession } from '../threads/credit';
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
  const warned = { ...context, ask: undefined, warn: (message: string) => void warnings.push(message) };
  try {
    const { session, cwd } = await callerOf(operation, sent, warned);
    const full = { ...warned, cwd };
    const { input, result } = await run(operation, { ...toolInput(operation, sent), session }, full);
    if (operation.name === 'boot') await rememberBoot(full);
    const text = dropHidden(operation.render(result, PLAIN, input));
    const cut = text.length > MAX_RESULT_LENGTH && 'The rest is cut off. Ask for less.';
    return { text: paragraphs(shorten(text, MAX_RESULT_LENGTH), cut, ...warnings) || 'Done.', failed: false };
  } catch (error) {
    return { text: paragraphs(explain(error).message, ...warnings), failed: true };
  }
}

/**
 * The caller's session, so that two at work side by side keep their notes apart, and its folder: a server stays where
 * it was started, while its session may have gone into a worktree.
 */
async function callerOf(
  operation: Operation,
  sent: object,
  context: Context,
): Promise<{ session?: string; cwd: string }> {
  const project = await openProject(context.cwd, context);
  const caller = callingSession(project, context.actor, field(sent, 'text', 'summary', 'query') ?? '', context.now());
  const roots = caller ? rootsInWorktrees(project.root).sort((a, b) => b.length - a.length) : [];
  const cwd = roots.find((root) => isInside(root, caller?.folder ?? '')) ?? context.cwd;
  if (!('session' in operation.params)) return { cwd };
  const id = caller?.session ?? readJournal(project).sessions.findLast(({ by }) => by === context.actor)?.id;
  // Where no hook has opened a session, a boot is the start of a new one.
  return {
    cwd,
    session:
      operation.name === 'boot' && !caller && id !== undefined && !logOf(project, id).head.hooked ? undefined : id,
  };
}

async function rememberBoot(context: Context): Promise<void> {
  try {
    noteDelivery(await openProject(context.cwd, context), context.actor, context.now());
  } catch (error) {
    context.warn(explain(error).message);
  }
}
