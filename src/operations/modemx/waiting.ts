import type { Project } from '../../io/project';

/** Lines that announce the messages that wait for an assistant. Starts no service. */
export function waitingMessages(_project: Project, _actor: string): Promise<string[]> {
  return Promise.resolve([]);
}
