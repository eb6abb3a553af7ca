import { execFile } from 'node:child_process';
import type { HandshakeError } from '../core/errors';
import { type DateEvidence, MOST_COMMITS } from '../core/freshness/freshness';
import type { WorkingTree } from '../core/session/boot-context';
import { cached } from './cache';
import { relativePath } from './files';
import { explainGit, type GitFailure, lostRepository, tooOld } from './git-failure';
import { isOwnPath } from './location';
import type { Project } from './project';
import { currentBranch, currentHead, gitSettings, operationInProgress, shallowEdge } from './repository';

export interface GitOptions {
  readonly input?: string;
  /** Milliseconds. Default: 10 seconds. */
  readonly timeout?: number;
  /** Exit codes besides 0 that are answers, such as 1 from `git grep`. */
  readonly accept?: readonly number[];
}

/** All that git needs, which is known before any file is parsed. */
export type Worktree = Pick<Project, 'root' | 'repository' | 'environment'>;

const SAFE = [
  '--no-optional-locks',
  '-c',
  'core.fsmonitor=false',
  '-c',
  'core.quotePath=false',
  '-c',
  'log.showSignature=false',
  '-c',
  'safe.bareRepository=explicit',
];

/** Git's output in the project's root, without a shell or the network. Undefined when git gives no answer. */
export async function git(
  project: Worktree,
  args: readonly string[],
  options: GitOptions = {},
): Promise<string | undefined> {
  const { repository } = project;
  if (!repository || !project.environment.trusted) return undefined;
  if (project.root === repository.root) return runGit(project, args, options);
  // Below the root, git would take a committed folder that is shaped like a git directory for the repository, so the
  // real one is named. Git checks the owner only of a repository that it finds itself, so it is asked at the root first.
  if (!accepted.has(repository.gitDir)) {
    if ((await runGit({ ...project, root: repository.root }, ['rev-parse', '--git-dir'], {})) === undefined)
      return undefined;
    accepted.add(repository.gitDir);
  }
  return runGit(project, [`--git-dir=${repository.gitDir}`, `--work-tree=${repository.root}`, ...args], options);
}

const accepted = new Set<string>();

/** Why git cannot be used in the project's repository. Undefined when it can, or is not to be asked. */
export async function gitFault({ root, repository, environment }: Worktree): Promise<HandshakeError | undefined> {
  if (!environment.trusted) return undefined;
  if (!repository) return lostRepository(root);
  // One small question that needs both the index and the last commit.
  const question = currentHead(repository) ? ['diff-index', '--cached', '--name-only', 'HEAD'] : ['ls-files'];
  const ask = (...args: string[]) => spawnGit({ root: repository.root, environment }, args, {});
  const [{ failure }, { output = '' }] = await Promise.all([ask(...question, '--', '.gitignore'), ask('--version')]);
  return tooOld(output) ?? (failure && explainGit(failure, repository.root));
}

async function runGit(project: Worktree, args: readonly string[], options: GitOptions): Promise<string | undefined> {
  return (await spawnGit(project, args, options)).output;
}

function spawnGit(
  project: Omit<Worktree, 'repository'>,
  args: readonly string[],
  options: GitOptions,
): Promise<{ output?: string; failure?: GitFailure }> {
  const settings = { ...gitSettings(project.environment.variables), timeout: options.timeout ?? 10_000 };
  return new Promise((resolve) => {
    const child = execFile('git', [...SAFE, '-C', project.root, ...args], settings, (error, output, stderr) => {
      const isAnswer = !error || (typeof error.code === 'number' && options.accept?.includes(error.code));
      resolve(isAnswer ? { output } : { failure: { code: error.code, stderr } });
    });
    child.stdin?.on('error', () => undefined).end(options.input);
  });
}

export interface Commit {
  readonly id: string;
  /** The committer's date, in ISO 8601. */
  readonly at: string;
  readonly author: string;
  readonly subject: string;
}

/**
 * The project's commits after `head`, or after `time` when that commit is unknown; newest first. Merges, and commits
 * that touch only the handshake, do not count.
 */
export async function commitsSince(project: Project, since: { head?: string; time: Date }): Promise<Commit[]> {
  const now = project.repository && currentHead(project.repository);
  if (!project.repository || !now || since.head === now) return [];
  const scope = relativePath(project.repository.root, project.root) === '' ? [] : ['.'];
  const log = (...range: string[]) =>
    git(project, [
      'log',
      `-n${MOST_COMMITS}`,
      '--no-merges',
      '--no-renames',
      '--relative',
      '--name-only',
      '--format=%x00%H%x1f%cI%x1f%an%x1f%s',
      ...range,
      '--',
      ...scope,
    ]);
  const commits = await cached(project, 'commits', `${now} ${since.head ?? ''} ${since.time.getTime()}`, async () => {
    const ranged =
      since.head === ''
        ? await log(now)
        : /^[\da-f]+$/.test(since.head ?? '')
          ? await log(`${since.head}..${now}`)
          : undefined;
    const output = ranged ?? (await log(`--since=${since.time.toISOString()}`, now));
    return output
      ?.split('\0')
      .slice(1)
      .flatMap((entry): Commit[] => {
        const [header = '', ...files] = entry.split('\n').filter(Boolean);
        const [id = '', at = '', author = '', subject = ''] = header.split('\x1f');
        const onlyOwn = files.length > 0 && files.every((path) => path === project.file || isOwnPath(path));
        return onlyOwn ? [] : [{ id, at, author, subject }];
      });
  });
  return commits ?? [];
}

/** The last commit that touched a file; undefined when git does not track it. */
export async function lastCommit(project: Project, path: string): Promise<DateEvidence['commit']> {
  const head = project.repository && currentHead(project.repository);
  if (!project.repository || !head) return undefined;
  const edge = shallowEdge(project.repository);
  const line = await cached(project, 'last-commit', `${head} ${edge.length} ${edge[0] ?? ''} ${path}`, async () => {
    // Without this test, git would walk all of history for a file that it has never seen.
    const tracked = await git(project, ['ls-tree', '--name-only', head, '--', `./${path}`]);
    return tracked ? git(project, ['log', '-1', '--format=%H %cI', head, '--', `:(literal)${path}`]) : tracked;
  });
  const [id, at] = line?.trim().split(' ') ?? [];
  return id && at ? { id, time: new Date(at), shallow: edge.includes(id) } : undefined;
}

/** The live state of the working tree, without Handshake's own files. */
export async function workingTree(project: Worktree): Promise<WorkingTree | undefined> {
  const { repository } = project;
  const output = await git(project, [
    'status',
    '--porcelain=v1',
    '--branch',
    '--no-renames',
    '--ignore-submodules=dirty',
    '-z',
    '--',
    '.',
  ]);
  if (!repository || output === undefined) return undefined;
  const [header = '', ...entries] = output.split('\0').filter(Boolean);
  const prefix = relativePath(repository.root, project.root);
  return {
    branch: currentBranch(repository),
    head: currentHead(repository),
    ahead: Number(/\[ahead (\d+)/.exec(header)?.[1] ?? 0),
    behind: Number(/behind (\d+)\]/.exec(header)?.[1] ?? 0),
    changed: entries
      .map((entry) => entry.slice(3 + (prefix ? prefix.length + 1 : 0)) || './')
      .filter((path) => !isOwnPath(path)),
    operation: operationInProgress(repository),
  };
}
