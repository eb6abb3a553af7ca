// A plugin's hooks, and those that `connect --user` wrote, run in every folder, beside whatever hooks a project has of its own.
import { join } from 'node:path';
import type { Agent } from '../core/assistants/names';
import type { Environment } from '../io/environment';
import { isFolder } from '../io/files';
import { handshakeNames, type Location } from '../io/location';
import { hasPlugin, runningPlugin } from '../io/plugins';
import { isUserFolder } from '../io/user-settings';
import { hasPreToolHook, hasUserPreToolHook } from '../operations/rules/pre-tool-hook';

/** The entry in the settings that started this hook. */
export interface Registration {
  readonly named: Agent;
  readonly user: boolean;
}

/** Rules out most folders without loading the parser, and the home folder, whose settings look like a project's. */
export function mayHaveHandshake({ root }: Location, { variables }: Environment): boolean {
  return (handshakeNames(root).length > 0 || isFolder(join(root, '.handshake'))) && !isUserFolder(root, variables);
}

/**
 * Whether another entry judges this tool call, which must not be judged twice. A project's entry goes before the
 * user's, that before a plugin's, and the caller's own before Claude Code's, which Copilot and Cursor run too.
 */
export function isJudgedElsewhere(
  caller: Agent,
  { named, user }: Registration,
  location: Location,
  environment: Environment,
): boolean {
  if (user && hasPreToolHook(location, named)) return true;
  if (runningPlugin(environment) && hasUserPreToolHook(environment, named)) return true;
  return (
    caller !== named &&
    (hasPreToolHook(location, caller) || hasUserPreToolHook(environment, caller) || hasPlugin(environment, caller))
  );
}
