import { join } from 'node:path';
import { cached } from '../cache';
import { readSmallFile } from '../files';
import { git } from '../git';
import type { Project } from '../project';
import { defaultBranch, type Repository, resolveRef } from '../repository';

/** `gone`: deleted, and git no longer shows what became of it. */
export type BranchFate = 'open' | 'merged' | 'gone';

const COMMITS_SEARCHED = 300;

/** Whether a branch's commits have reached the default branch, by a merge, a rebase or a squash. */
export async function fateOf(project: Project, branch: string): Promise<BranchFate> {
  const { repository } = project;
  const trunk = repository && defaultBranch(repository);
  if (!repository || !trunk || branch === trunk) return 'open';
  const live = resolveRef(repository, `refs/heads/${branch}`);
  const tip = live ?? lastTip(repository, branch);
  const targets = [`refs/heads/${trunk}`, `refs/remotes/origin/${trunk}`].flatMap(
    (ref) => resolveRef(repository, ref) ?? [],
  );
  const unmerged = live ? 'open' : 'gone';
  if (!tip || !hasCommitted(repository, branch, live)) return unmerged;
  for (const target of new Set(targets)) {
    if (await cached(project, 'merged', `${tip} ${target}`, () => isMerged(project, tip, target))) return 'merged';
  }
  return unmerged;
}

async function isMerged(project: Project, tip: string, target: string): Promise<boolean | undefined> {
  const base = (await git(project, ['merge-base', tip, target], { accept: [1] }))?.trim();
  if (base === undefined) return undefined;
  if (base === tip || base === target || base === '') return base === tip;
  const plain = ['--no-ext-diff', '--no-textconv', '--no-color', '--no-renames', '-U0'];
  const files = (await git(project, ['diff', '--name-only', '--no-renames', '-z', base, tip]))
    ?.split('\0')
    .filter(Boolean);
  const touching = ['--full-diff', '--', ...(files ?? []).slice(0, 100).map((path) => `:(top,literal)${path}`)];
  const ids = async (...args: string[]): Promise<string[] | undefined> => {
    const patches = await git(project, args);
    return patches === undefined
      ? undefined
      : ((await git(project, ['patch-id', '--stable'], { input: patches }))?.match(/^\w+/gm) ?? []);
  };
  const log = (range: string) => [
    'log',
    '-p',
    '--no-merges',
    '--format=commit %H',
    `-n${COMMITS_SEARCHED}`,
    ...plain,
    range,
  ];
  const [landed, whole, each] = await Promise.all([
    ids(...log(`${base}..${target}`), ...touching),
    ids('diff', ...plain, base, tip),
    ids(...log(`${base}..${tip}`)),
  ]);
  return landed && [whole, each].some((own) => own?.length && own.every((id) => landed.includes(id)));
}

/** A branch that has no commit of its own is contained in the default branch too. */
function hasCommitted(repository: Repository, branch: string, live: string | undefined): boolean {
  const log = live
    ? readSmallFile(join(repository.commonDir, 'logs/refs/heads', branch))
    : visitsTo(repository, branch).join('\n');
  return /\t(?:commit|cherry-pick|rebase|am)\b/.test(log ?? '');
}

/** Where a deleted branch stood when it was last left. */
function lastTip(repository: Repository, branch: string): string | undefined {
  return visitsTo(repository, branch)
    .findLast((line) => line.includes(`\tcheckout: moving from ${branch} to `))
    ?.split(' ')[0];
}

/** The lines of HEAD's reflog that were written on a branch. */
function visitsTo({ gitDir }: Repository, branch: string): string[] {
  let here: string | undefined;
  return (readSmallFile(join(gitDir, 'logs/HEAD')) ?? '').split('\n').filter((line) => {
    const [, from = here, to = here] = /\tcheckout: moving from (\S+) to (\S+)$/.exec(line) ?? [];
    here = to;
    return from === branch;
  });
}
