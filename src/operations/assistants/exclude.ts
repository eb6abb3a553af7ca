import { join } from 'node:path';
import { addBlock, removeBlock } from '../../core/assistants/blocks';
import { shortHash } from '../../core/text/hash';
import { readSmallFile, relativePath, replaceFile } from '../../io/files';
import { git } from '../../io/git';
import type { Project } from '../../io/project';

/** Makes git ignore a personal file that it would otherwise offer to add. The rule stays in this clone. */
export async function keepOutOfGit(project: Project, path: string): Promise<void> {
  if (!(await git(project, ['ls-files', '--others', '--exclude-standard', '--', path]))) return;
  editExclude(project, path, (text, rule, file) => addBlock(text, markers(rule), [rule], file));
}

/** Returns whether there was a rule. */
export function stopKeepingOutOfGit(project: Project, path: string): boolean {
  return editExclude(project, path, withoutRule);
}

export function stopKeepingAllOutOfGit(project: Project): void {
  editExclude(project, '', (text, _, file) =>
    [...text.matchAll(/^# handshake:begin \w+\r?\n(.+)/gm)].reduce(
      (rest, [, rule = '']) => withoutRule(rest, rule, file),
      text,
    ),
  );
}

function withoutRule(text: string, rule: string, file: string): string {
  return removeBlock(text, markers(rule), [rule], file);
}

function editExclude(
  { repository, root }: Project,
  path: string,
  edit: (text: string, rule: string, file: string) => string,
): boolean {
  if (!repository) return false;
  const file = join(repository.commonDir, 'info', 'exclude');
  const rule = `/${relativePath(repository.root, join(root, path)).replace(/[[*?\\]/g, '\\$&')}`;
  const old = readSmallFile(file) ?? '';
  const text = edit(old, rule, file);
  if (text !== old) replaceFile(file, text);
  return text !== old;
}

function markers(rule: string) {
  return { begin: `# handshake:begin ${shortHash(rule)}`, end: `# handshake:end ${shortHash(rule)}` };
}
