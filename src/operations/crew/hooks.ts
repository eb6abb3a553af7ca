import { resolve } from 'node:path';
import type { Adapter, HookEvent } from '../../core/assistants/event';
import { mayWrite } from '../../core/shell/writes';
import { mayHoldSecret } from '../../core/text/secret-hint';
import type * as Secrets from '../../core/text/secrets';
import { flatten, shorten } from '../../core/text/words';
import { loadBundle } from '../../io/bundles';
import { capturesSessions } from '../../io/captures';
import { isFolder } from '../../io/files';
import type { Location } from '../../io/location';
import type { Context } from '../operation';
import { realPath, type ToolUse } from '../tool-use';
import { type Activity, attend } from './attend';
import type { News } from './news';

const GOAL = { length: 200, scanned: 20_000 };

/** The crew's part in a hook event. `injects` is whether the event takes a boot context. */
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

function activityOf(event: HookEvent, { cwd, dist, variables }: Context): Activity {
  if (event.kind === 'tool')
    return { kind: 'tool', files: event.files.map((path) => realPath(resolve(cwd, event.folder ?? '', path))) };
  if (event.kind !== 'prompt') return { kind: event.kind };
  const words = capturesSessions(variables) ? event.text.slice(0, GOAL.scanned) : '';
  // The margin lets a secret that straddles the cut be recognised.
  const request = mayHoldSecret(flatten(words).slice(0, 3 * GOAL.length))
    ? (loadBundle(dist, 'secrets') as typeof Secrets).excerpt(words, GOAL.length)
    : shorten(flatten(words), GOAL.length);
  return { kind: 'prompt', request };
}
