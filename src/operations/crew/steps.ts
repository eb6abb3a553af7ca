import { join } from 'node:path';
import type { Reply } from '../../core/assistants/event';
import type { Overlap } from '../../core/crew/collisions';
import { type Discard, takes } from '../../core/crew/discards';
import { lossReason } from '../../core/crew/lines';
import type { Presence } from '../../core/crew/presence';
import type { Environment } from '../../io/environment';
import { isFolder, relativePath } from '../../io/files';
import { git, type Worktree } from '../../io/git';
import { findRepository, resolveRef } from '../../io/repository';

// What the crew's hooks need git for. It is a bundle of its own, which most events never load.

export { findConflicts } from '../../io/crew/branches';

const QUICKLY = { timeout: 3000 };

export function worktreeAt(root: string, environment: Environment): Worktree {
  return { root, repository: findRepository(root), environment };
}

/** Whether an overlap is harmless: git ignores the file, or the other's change is committed and is in this branch. */
export async function isHarmless({ own, theirs }: Overlap, environment: Environment): Promise<boolean> {
  const here = worktreeAt(own.worktree, environment);
  const path = `:(literal)${own.path}`;
  const [ignored, last = ''] = await Promise.all([
    git(here, ['check-ignore', '--', `./${own.path}`], QUICKLY),
    git(here, ['log', '-1', '--format=%H %cI', '--', path], QUICKLY),
  ]);
  const [commit = '', at = ''] = last.trim().split(' ');
  if (ignored) return true;
  if (!(Date.parse(at) > Date.parse(theirs.at))) return false;
  if (own.worktree === theirs.worktree || !isFolder(theirs.worktree)) return true;
  return (
    (await git(worktreeAt(theirs.worktree, environment), ['diff', '--name-only', commit, '--', path], QUICKLY)) === ''
  );
}

/** Stops a git command that would take uncommitted changes of the `others`. Git itself says what its paths cover. */
export async function stopLoss(
  command: string,
  discard: Discard,
  others: readonly Presence[],
  { root, environment }: { root: string; environment: Environment },
): Promise<Reply['stop']> {
  const { folder, paths, untracked, unlessBranch } = discard;
  const worktree = worktreeAt(folder, environment);
  const { repository } = worktree;
  if (!repository || !isFolder(folder) || (unlessBranch && resolveRef(repository, `refs/heads/${unlessBranch}`)))
    return;

  const shown = untracked === 'all' ? 'all' : untracked ? 'normal' : 'no';
  const status = ['status', '--porcelain=v1', '-z', '--no-renames', `--untracked-files=${shown}`, '--', ...paths];
  const entries = (await git(worktree, status, QUICKLY))?.split('\0').filter(Boolean) ?? [];
  const taken = new Set(entries.filter((entry) => takes(discard, entry.slice(0, 2))).map((entry) => entry.slice(3)));
  const losses = others
    .map((other) => ({
      other,
      paths: other.changes
        .map((change) => relativePath(repository.root, join(change.worktree, change.path)))
        .filter((path) => taken.has(path)),
    }))
    .filter(({ paths }) => paths.length > 0);
  if (losses.length === 0) return;
  const { config } = await (await import('../../io/project')).openProject(root, environment, true);
  return config.crew?.protect === false ? undefined : { action: 'ask', reason: lossReason(command, losses) };
}
