import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Lesson } from '../../core/memory/lessons';
import { guardedRules } from '../../core/rules/config';
import { stopsCommand } from '../../core/rules/match';
import { peekProjectFile } from '../../io/files';
import { git } from '../../io/git';
import type { Project } from '../../io/project';
import { personalRules } from '../../io/rules/personal';

/** Whether a lesson's remedy can no longer be followed. */
export async function isVoid(project: Project, lesson: Lesson): Promise<boolean> {
  return isForbidden(project, lesson) || isGone(project, lesson);
}

/** A guard that also stops the command which failed is not against the remedy. */
function isForbidden(project: Project, { worked, failed: [failed = ''] }: Lesson): boolean {
  return [...guardedRules(project.config), ...personalRules(project)].some(
    ({ guard }) => guard && !guard.branch && stopsCommand(guard, worked) && !stopsCommand(guard, failed),
  );
}

/** Whether a commit has removed what the remedy needs. Absence alone proves nothing: it may be built, or on another branch. */
async function isGone(project: Project, { needs = [], at }: Lesson): Promise<boolean> {
  for (const { path, script } of needs) {
    const name = script === undefined ? undefined : JSON.stringify(script);
    const isThere = name ? peekProjectFile(project.root, path)?.includes(name) : existsSync(join(project.root, path));
    if (isThere) continue;
    const change = name ? [`-S${name}`] : ['--diff-filter=D', '--no-renames'];
    const args = ['log', '-1', '--format=%h', `--since=${at}`, ...change, '--', `:(literal)${path}`];
    if (!(await git(project, args, { timeout: 1000 }))) continue;
    // That commit may be the one that added the script.
    if (!name || !(await git(project, ['show', `HEAD:./${path}`], { timeout: 1000 }))?.includes(name)) return true;
  }
  return false;
}
