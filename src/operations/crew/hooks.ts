import { resolve } from 'node:path';
import type { Adapter, HookEvent } from '../../core/assistants/event';
import { mayWrite } from '../../core/shell/writes';
import { flatten, shorten } from '../../core/text/words';
import { isFolder } from '../../io/files';
import type { Location } from '../../io/location';
import type { Context } from '../operation';
import { realPath, type ToolUse } from '../tool-use';
import { type Activity, attend } from './attend';
import type { News } from './news';

const GOAL_LENGTH = 200;

/** The crew's part in a hook event, whose prompt is redacted. `injects` is whether the event takes a boot context. */
export function crewOnEvent(
  event: HookEvent,
  { tellsLateOn = '' }: Adapter,
  injects: boolean,
  location: Location,
  context: Context,
): Promise<News> {
  // An assistant that names no event for late text takes it after any tool.
  const isHeard = injects || (event.kind === 'tool' && event.route.endsWith(tellsLateOn));
  return attend({ session: event.session, isHeard }, activityOf(event, context), location, context);
}

/** The crew's part before a tool call that nothing has stopped. */
export async function crewBeforeTool(use: ToolUse, location: Location, context: Context): Promise<string[]> {
  if (use.session === '') return [];
  const written = mayWrite(use.line ?? '') ? use.commands().flatMap(({ writes }) => writes) : [];
  const isFile = (path: string) => !/[*?$`]/.test(path) && !isFolder(path);
  const files = [...use.files, ...written.filter(isFile)];
  const { collisions = [], messages = [] } = await attend(
    { session: use.session, isHeard: true },
    { kind: 'before-tool', files },
    location,
    context,
  );
  return [...collisions, ...messages];
}

function activityOf(event: HookEvent, { cwd }: Context): Activity {
  if (event.kind === 'tool')
    return { kind: 'tool', files: event.files.map((path) => realPath(resolve(cwd, event.folder ?? '', path))) };
  return event.kind === 'prompt'
    ? { kind: 'prompt', request: shorten(flatten(event.text), GOAL_LENGTH) }
    : { kind: event.kind };
}
