import type { Thread } from '../../core/threads/state';
import { git, type Worktree } from '../git';
import { resolveRef } from '../repository';

/** Two states of the project, between which a thread's edits lie. */
export interface Span {
  /** Absent before the first commit. */
  readonly from?: string;
  /** Absent for the files in the thread's worktree. */
  readonly to?: string;
  /** Those in between that change its files, oldest first. */
  readonly commits: readonly { readonly id: string; readonly subject: string }[];
}

const MOST_PATHS = 200;

/** It ends with the first commit of these files after the last edit, so that later work on them is left out. */
export async function spanOf(
  project: Worktree,
  { base, began, branchNow, fate }: Thread,
  files: readonly string[],
  lastEdit: string,
): Promise<Span | undefined> {
  const { repository } = project;
  if (!repository || files.length === 0 || fate.is === 'discarded' || fate.is === 'stashed') return undefined;
  const tip = branchNow && resolveRef(repository, `refs/heads/${branchNow}`);
  const tips = tip ? [tip] : ['HEAD', '--branches'];
  const seconds = (time: string) => Math.floor(Date.parse(time) / 1000);
  const ask = async (...args: string[]) => (await git(project, args))?.split('\n').filter(Boolean) ?? [];
  const [known] = base && /^[\da-f]+$/.test(base) ? await ask('rev-parse', '-q', '--verify', `${base}^{commit}`) : [];
  const [from] = known ? [known] : await ask('rev-list', '-1', `--before=${seconds(began) - 1}`, tip ?? 'HEAD');
  const paths = files.slice(0, MOST_PATHS).map((path) => `:(literal)${path}`);
  const range = [...tips, ...(from ? [`^${from}`] : []), `--since=${seconds(began) - 1}`];
  const all = (await ask('log', '--reverse', '--format=%H %at %s', ...range, '--', ...paths)).map((line) => {
    const [id = '', time, ...words] = line.split(' ');
    return { id, subject: words.join(' '), isAfter: Number(time) >= seconds(lastEdit) };
  });
  const commits = all.slice(0, all.findIndex(({ isAfter }) => isAfter) + 1 || undefined);
  if (fate.is === 'uncommitted') return { from, commits: all };
  return commits.length > 0 ? { from, to: commits.at(-1)?.id, commits } : undefined;
}
