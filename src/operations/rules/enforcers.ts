import { type Agent, AGENTS } from '../../core/assistants/names';
import { switchedOff } from '../../core/assistants/switches';
import { peekProjectFile } from '../../io/files';
import { hasPlugin } from '../../io/plugins';
import type { Project } from '../../io/project';
import { peekUserFile } from '../../io/user-settings';
import { hasPreToolHook, hasUserPreToolHook } from './pre-tool-hook';

/** The assistants whose hooks enforce the guards here. */
export function enforcers(project: Project): Agent[] {
  const isHooked = (agent: Agent) =>
    hasPreToolHook(project, agent) ||
    hasUserPreToolHook(project.environment, agent) ||
    hasPlugin(project.environment, agent);
  return AGENTS.filter((agent) => isHooked(agent) && !hooksSwitchedOff(project, agent));
}

/** The setting, in the project or the user's home, that has switched an assistant's hooks off. */
export function hooksSwitchedOff({ root, environment }: Project, agent: Agent): ReturnType<typeof switchedOff> {
  return switchedOff(agent, (file) =>
    file.startsWith('~/') ? peekUserFile(file, environment.variables) : (peekProjectFile(root, file) ?? ''),
  );
}
