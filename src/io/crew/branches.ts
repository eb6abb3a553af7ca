import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Conflict } from '../../core/crew/collisions';
import { DAY } from '../../core/text/words';
import { peekProjectFile } from '../files';
import { git, type Worktree } from '../git';

const MOST_BRANCHES = 8;
/** A branch whose last commit is this much older than HEAD has been given up. */
const ABANDONED = 60 * DAY;
const QUICKLY = { timeout: 2000 };

interface Branch extends Omit<Conflict, 'path'> {
  readonly ref: string;
}

/** The unmerged local branches that git could not merge with these files as they are on disk. */
export async function findConflicts(worktree: Worktree, paths: readonly string[]): Promise<Conflict[]> {
  const branches = await unmergedBranches(worktree);
  const found = await Promise.all(
    branches.map(async ({ ref, ...branch }) => {
      const literal = paths.map((path) => `:(literal)${path}`);
      const diff = [
        'diff',
        '--raw',
        '--no-abbrev',
        '--no-renames',
        '--relative',
        '-z',
        `HEAD...${ref}`,
        '--',
        ...literal,
      ];
      const changes = (await git(worktree, diff, QUICKLY))?.matchAll(/:\d+ \d+ (\w+) (\w+) \w\0([^\0]+)\0/g) ?? [];
      const conflicts: Conflict[] = [];
      for (const [, base = '', theirs = '', path = ''] of changes)
        if (await conflictsWith(worktree, { ref, path, base, theirs })) conflicts.push({ ...branch, path });
      return conflicts;
    }),
  );
  return found.flat();
}

/** The newest first. One whose upstream is gone was merged by squashing, or closed. */
async function unmergedBranches(worktree: Worktree): Promise<Branch[]> {
  const format = '--format=%(refname)%00%(committerdate:iso-strict)%00%(upstream:track,nobracket)%00%(subject)';
  const list = ['for-each-ref', '--no-merged=HEAD', '--sort=-committerdate', '--count=30', format, 'refs/heads'];
  const lines = (await git(worktree, list, QUICKLY))?.split('\n').filter(Boolean) ?? [];
  if (lines.length === 0) return [];
  const head = Date.parse((await git(worktree, ['log', '-1', '--format=%cI'], QUICKLY))?.trim() ?? '');
  return lines
    .map((line) => line.split('\0'))
    .filter(([, at = '', upstream]) => upstream !== 'gone' && head - Date.parse(at) < ABANDONED)
    .slice(0, MOST_BRANCHES)
    .map(([ref = '', at = '', , subject = '']) => ({ ref, branch: ref.replace('refs/heads/', ''), at, subject }));
}

/** `base` and `theirs` name the file's content where the branch forked and at its tip; zeros mean that there is none. */
async function conflictsWith(worktree: Worktree, file: Record<'ref' | 'path' | 'base' | 'theirs', string>) {
  const { ref, path } = file;
  const content = async (id: string) =>
    /^0+$/.test(id) ? undefined : git(worktree, ['cat-file', 'blob', id], QUICKLY);
  const texts = [
    peekProjectFile(worktree.root, path),
    ...(await Promise.all([content(file.base), content(file.theirs)])),
  ];
  const [ours, base, theirs] = texts.map((text) => text?.replaceAll('\r\n', '\n').replace(/^\uFEFF/, ''));
  if (ours === base || ours === theirs || theirs?.includes('\0')) return false;
  if (ours === undefined || theirs === undefined) return base !== undefined;
  if (!(await mergeFails(worktree, [ours, base ?? '', theirs]))) return false;
  // After a squash or a rebase the branch looks unmerged, though this history has had its version of the file.
  const hadTheirs = [
    'log',
    '-1',
    '--format=%H',
    `--find-object=${file.theirs}`,
    `${ref}..HEAD`,
    '--',
    `:(literal)${path}`,
  ];
  return (await git(worktree, hadTheirs, QUICKLY)) === '';
}

async function mergeFails(worktree: Worktree, versions: readonly string[]): Promise<boolean> {
  const folder = fs.mkdtempSync(join(tmpdir(), 'handshake-merge-'));
  try {
    const files = versions.map((_, index) => join(folder, `${index}`));
    for (const [index, file] of files.entries()) fs.writeFileSync(file, versions[index] ?? '');
    // Its exit code is the number of conflicts, up to 127.
    const accept = Array.from({ length: 127 }, (_, index) => index + 1);
    const merged = await git(worktree, ['merge-file', '-p', '-L', folder, ...files], { ...QUICKLY, accept });
    return merged?.includes(`<<<<<<< ${folder}`) ?? false;
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
