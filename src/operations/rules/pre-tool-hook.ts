import { ADAPTERS } from '../../core/assistants/adapters';
import { type Agent, HOOK_FILES, LAUNCHER_MARK, USER_HOOK_FILES } from '../../core/assistants/names';
import { hookRoots } from '../../io/crew/connected';
import type { Environment } from '../../io/environment';
import { peekProjectFile } from '../../io/files';
import type { Location } from '../../io/location';
import { peekUserFile } from '../../io/user-settings';

/** In the project's settings. */
export function hasPreToolHook({ root }: Location, agent: Agent): boolean {
  return hookRoots(root, agent).some((folder) => holdsIt(peekProjectFile(folder, HOOK_FILES[agent]) ?? '', agent));
}

export function hasUserPreToolHook({ variables }: Environment, agent: Agent): boolean {
  return holdsIt(peekUserFile(USER_HOOK_FILES[agent], variables), agent);
}

/** Judged without a parser, which the hook cannot afford: an event's list ends where the next event's begins. */
function holdsIt(text: string, agent: Agent): boolean {
  if (agent === 'opencode') return LAUNCHER_MARK.test(text);
  const start = text.indexOf(`"${ADAPTERS[agent].beforeTool}"`);
  const [entries = ''] = text.slice(start + 1).split(/"(?!hooks")\w+"\s*:\s*\[/);
  return start >= 0 && LAUNCHER_MARK.test(entries);
}
