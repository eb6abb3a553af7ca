import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { quietly } from '../core/errors';

/** A git working tree, found by reading git's files: starting git costs more than a hook may take. */
export interface Repository {
  readonly root: string;
  readonly gitDir: string;
  /** Shared by all worktrees. */
  readonly commonDir: string;
}

export function findRepository(folder: string): Repository | undefined {
  for (let root = folder; ; root = dirname(root)) {
    const gitDir = existsSync(`${root}/.git`) ? gitDirAt(root) : undefined;
    if (gitDir) {
      const common = readGitFile(`${gitDir}/commondir`)?.trim();
      return { root, gitDir, commonDir: resolve(gitDir, common ?? '.') };
    }
    if (dirname(root) === root) return undefined;
  }
}

function gitDirAt(root: string): string | undefined {
  const dotGit = join(root, '.git');
  if (existsSync(`${dotGit}/HEAD`)) return dotGit;
  const pointer = /^gitdir: (.+)/.exec(readGitFile(dotGit) ?? '')?.[1];
  const gitDir = pointer && resolve(root, pointer.trim());
  return gitDir && existsSync(`${gitDir}/HEAD`) ? gitDir : undefined;
}

/** The branch that is checked out or being rebased; undefined on a detached HEAD. */
export function currentBranch(repository: Repository): string | undefined {
  const read = (name: string) => readGitFile(`${repository.gitDir}/${name}`);
  const head = usesReftable(repository)
    ? askGit(repository, 'symbolic-ref', '-q', 'HEAD')
    : /^ref: (.+)/.exec(read('HEAD') ?? '')?.[1];
  return /^refs\/heads\/(.+)/
    .exec(head ?? read('rebase-merge/head-name') ?? read('rebase-apply/head-name') ?? '')?.[1]
    ?.trim();
}

/** The commit that is checked out; undefined before the first. */
export function currentHead(repository: Repository): string | undefined {
  if (usesReftable(repository)) return resolveRef(repository, 'HEAD');
  const head = readGitFile(`${repository.gitDir}/HEAD`)?.trim();
  return head?.startsWith('ref: ') ? resolveRef(repository, head.slice(5)) : head;
}

/** What a full ref name, such as refs/heads/main, points to. */
export function resolveRef(repository: Repository, ref: string): string | undefined {
  if (usesReftable(repository)) return askGit(repository, 'rev-parse', '-q', '--verify', ref);
  const loose = readGitFile(`${repository.commonDir}/${ref}`)?.trim();
  if (loose) return loose;
  const packed = readGitFile(`${repository.commonDir}/packed-refs`) ?? '';
  const end = packed.indexOf(` ${ref}\n`);
  return end < 0 ? undefined : packed.slice(packed.lastIndexOf('\n', end) + 1, end);
}

/** The branch that the remote names as its default, else the usual name that exists here. */
export function defaultBranch(repository: Repository): string | undefined {
  const remote = usesReftable(repository)
    ? askGit(repository, 'symbolic-ref', '-q', 'refs/remotes/origin/HEAD')
    : readGitFile(join(repository.commonDir, 'refs/remotes/origin/HEAD'));
  const named = /refs\/remotes\/origin\/(.+)/.exec(remote ?? '')?.[1]?.trim();
  const exists = (name: string) =>
    resolveRef(repository, `refs/heads/${name}`) ?? resolveRef(repository, `refs/remotes/origin/${name}`);
  return named ?? ['main', 'master', 'trunk', 'develop'].find(exists);
}

const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
} as const;

/** What git is in the middle of, if anything. */
export function operationInProgress({ gitDir }: Repository): string | undefined {
  return Object.entries(OPERATIONS).find(([name]) => existsSync(`${gitDir}/${name}`))?.[1];
}

/** The commits at which a shallow clone's history is cut; none in a full clone. */
export function shallowEdge({ commonDir }: Repository): string[] {
  return readGitFile(join(commonDir, 'shallow'))?.split('\n').filter(Boolean) ?? [];
}

function readGitFile(path: string): string | undefined {
  return existsSync(path) ? quietly(() => readFileSync(path, 'utf8')) : undefined;
}

function usesReftable({ commonDir }: Repository): boolean {
  return existsSync(`${commonDir}/reftable`);
}

/** How git is always started: with no network, and unaffected by the caller's repository. Name a folder with `-C`. */
export function gitSettings(variables: Readonly<Record<string, string | undefined>>) {
  const env = {
    ...variables,
    // Set when the caller is itself run by git, where they would name another repository or change what a path means.
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
    GIT_LITERAL_PATHSPECS: undefined,
    GIT_TERMINAL_PROMPT: '0',
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: 'none',
    LC_ALL: 'C',
  };
  // Windows looks for a program in the working folder first, as does a PATH with ".", and a clone may bring a `git`.
  return { cwd: dirname(process.execPath), env, maxBuffer: 2 ** 27, windowsHide: true };
}

/** A quick question to git that cannot wait; undefined when it gives no answer. */
export function askGit({ gitDir }: Repository, ...args: string[]): string | undefined {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const result = spawnSync('git', ['--git-dir', gitDir, ...args], {
    encoding: 'utf8',
    ...gitSettings(process.env),
    timeout: 5000,
  });
  return result.status === 0 ? result.stdout.trim() : undefined;
}
