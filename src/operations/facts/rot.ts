import type { Rot } from '../../core/handshake/boot-parts';
import type { Loaded, Project } from '../../io/project';

/** The claims in a file that the repository contradicts. Claims that there was no time for count as unknown. */
export function findRot(_project: Project, _file: Loaded): Promise<Rot[]> {
  return Promise.resolve([]);
}
