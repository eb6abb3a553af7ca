import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { peekProjectFile } from '../../io/files';
import { LOCAL_FOLDER } from '../../io/location';
import type { Project } from '../../io/project';

export const ARCHIVE = '.handshake/archive';
export const BRIEF_NAME = 'CAPTAIN_BRIEF.md';
export const LOCAL_BRIEF = `${LOCAL_FOLDER}/${BRIEF_NAME}`;

// Boot asks both questions below, so nothing is parsed.

/** When the brief was last built; undefined when there is none. */
export function briefBuilt(project: Project): Date | undefined {
  const text = peekProjectFile(project.root, rootBrief(project) === 'ours' ? BRIEF_NAME : LOCAL_BRIEF);
  return text === undefined
    ? undefined
    : new Date(Date.parse(/^updated: *['"]?([^'"\s]+)/m.exec(text)?.[1] ?? '') || 0);
}

/** Who wrote the brief in the project's root. One that is not ours is never replaced. */
export function rootBrief({ root }: Project): 'ours' | 'foreign' | undefined {
  if (!existsSync(join(root, BRIEF_NAME))) return undefined;
  return /^generated: true\r?$/m.test(peekProjectFile(root, BRIEF_NAME)?.slice(0, 300) ?? '') ? 'ours' : 'foreign';
}
