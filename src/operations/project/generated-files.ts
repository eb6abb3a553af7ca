import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { peekProjectFile, relativePath } from '../../io/files';
import type { Project } from '../../io/project';
import { localFolder } from '../../io/store/local';
import { stateFile } from '../../io/store/state';

export const ARCHIVE = '.handshake/archive';
export const BRIEF_NAME = 'CAPTAIN_BRIEF.md';

/** The path from the root of the brief that is kept out of git. */
export function localBrief(project: Project): string {
  return relativePath(project.root, join(localFolder(project), BRIEF_NAME));
}

// Boot asks both questions below, so nothing is parsed.

/** When the brief was last built; undefined when there is none. */
export function briefBuilt(project: Project): Date | undefined {
  const text =
    rootBrief(project) === 'ours' ? peekProjectFile(project.root, BRIEF_NAME) : stateFile(project, 'brief').text();
  return text === undefined
    ? undefined
    : new Date(Date.parse(/^updated: *['"]?([^'"\s]+)/m.exec(text)?.[1] ?? '') || 0);
}

/** Who wrote the brief in the project's root. One that is not ours is never replaced. */
export function rootBrief({ root }: Project): 'ours' | 'foreign' | undefined {
  if (!existsSync(join(root, BRIEF_NAME))) return undefined;
  return /^generated: true\r?$/m.test(peekProjectFile(root, BRIEF_NAME)?.slice(0, 300) ?? '') ? 'ours' : 'foreign';
}
