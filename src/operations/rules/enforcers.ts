import { ADAPTERS } from '../../core/assistants/adapters';
import { type Agent, AGENTS, HOOK_FILES, LAUNCHER_MARK } from '../../core/assistants/names';
import { peekProjectFile } from '../../io/files';
import type { Location } from '../../io/location';

/** The assistants whose hooks enforce the guards here. */
export function enforcers(location: Location): Agent[] {
  return AGENTS.filter((agent) => hasPreToolHook(location, agent));
}

export function hasPreToolHook({ root }: Location, agent: Agent): boolean {
  const text = peekProjectFile(root, HOOK_FILES[agent]) ?? '';
  return LAUNCHER_MARK.test(text) && text.includes(`"${ADAPTERS[agent].beforeTool}"`);
}
