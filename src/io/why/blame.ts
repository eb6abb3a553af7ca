import { posix } from 'node:path';
import type { Blamed } from '../../core/why/writers';
import { relativePath } from '../files';
import { git, type Worktree } from '../git';

/**
 * The commit of each line of `text`, which is the file as it stands or as an editor has it. A line that is not committed
 * has none. Undefined where git gives no answer, as for a file that it does not know.
 */
export async function blameOf(project: Worktree, path: string, unsaved?: string) {
  const contents = unsaved === undefined ? [] : ['--contents', '-'];
  const args = ['blame', '--incremental', '--no-textconv', '-w', ...contents, '--', path];
  const output = await git(project, args, { input: unsaved });
  if (output === undefined || !project.repository) return undefined;
  const prefix = relativePath(project.repository.root, project.root);
  const commits = new Map<string, Blamed>();
  const lines: (Blamed | undefined)[] = [];
  for (const [block, id = '', first, count] of output.matchAll(/^([\da-f]{40,}) \d+ (\d+) (\d+)$[^]*?^filename .*/gm)) {
    if (/^0+$/.test(id)) continue;
    const field = (name: string) => new RegExp(`^${name} (.*)`, 'm').exec(block)?.[1] ?? '';
    const commit = commits.get(id) ?? {
      id,
      author: field('author'),
      subject: field('summary'),
      at: new Date(Number(field('author-time')) * 1000).toISOString(),
      committed: Number(field('committer-time')),
      paths: [],
    };
    commits.set(id, commit);
    for (const name of [field('filename'), field('previous \\w+')].filter(Boolean))
      commit.paths.push(posix.relative(`/${prefix}`, `/${name}`));
    for (let line = 0; line < Number(count); line++) lines[Number(first) - 1 + line] = commit;
  }
  return lines;
}
