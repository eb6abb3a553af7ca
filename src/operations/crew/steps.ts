import { join } from 'node:path';
import type { Reply } from '../../core/assistants/event';
import type { Conflict, Overlap } from '../../core/crew/collisions';
import { type Discard, takes } from '../../core/crew/discards';
import { lossReason } from '../../core/crew/lines';
import type { Presence } from '../../core/crew/presence';
import { findConflicts } from '../../io/crew/branches';
import type { Environment } from '../../io/environment';
import { isFolder, relativePath } from '../../io/files';
import { git, type Worktree } from '../../io/git';
import { openProject, type Project } from '../../io/project';
import { logOf } from '../../io/record/log';
import { findRepository, resolveRef } from '../../io/repository';
import { listCards, SEARCHED_BYTES } from '../../io/threads/cards';
import type { Context } from '../operation';
import { withThreads } from '../threads/view';

const QUICKLY = { timeout: 3000 };

export function conflictsIn(worktree: Worktree, paths: readonly string[]): Promise<Conflict[]> {
  return findConflicts(worktree, paths);
}

/** Each with the goal of its thread, so that the crew and the handover cannot name different ones. */
export async function withGoals(presences: readonly Presence[], context: Context): Promise<Presence[]> {
  const project = await withThreads(await openProject(context.cwd, context), 2000);
  return goalsIn(project, presences);
}

export function goalsIn(project: Project, presences: readonly Presence[]): Presence[] {
  const cards = presences.length > 0 ? listCards(project, SEARCHED_BYTES / 5) : [];
  return presences.map((presence) => {
    const { thread } = logOf(project, presence.session).head;
    return { ...presence, goal: cards.find(({ id }) => id === thread)?.goal || undefined };
  });
}

/** The overlaps that do not matter: git ignores the file, or the other's change is committed and is in this branch. */
export async function harmless(overlaps: readonly Overlap[], environment: Environment): Promise<Overlap[]> {
  const [first] = overlaps;
  if (!first) return [];
  const answers = new Map<string, Promise<string | undefined>>();
  const ask = (root: string, args: readonly string[], input?: string) => {
    const key = [root, ...args].join('\0');
    if (!answers.has(key)) answers.set(key, git(worktreeAt(root, environment), args, { ...QUICKLY, input }));
    return answers.get(key);
  };
  const paths = [...new Set(overlaps.map(({ own }) => own.path))];
  const since = overlaps.reduce((least, { theirs }) => (theirs.at < least ? theirs.at : least), first.theirs.at);
  const [ignored = '', committed = ''] = await Promise.all([
    ask(first.own.worktree, ['check-ignore', '-z', '--stdin'], paths.map((path) => `./${path}\0`).join('')),
    ask(first.own.worktree, ['log', '--all', `--since=${since}`, '--name-only', '--relative', '--format=', '-z']),
  ]);
  const [isIgnored, isCommitted] = [new Set(ignored.split('\0')), new Set(committed.split(/[\0\n]/))];
  const found: Overlap[] = overlaps.filter(({ own }) => isIgnored.has(`./${own.path}`));
  for (const overlap of overlaps.filter(({ own }) => isCommitted.has(own.path))) {
    const { own, theirs } = overlap;
    const path = `:(literal)${own.path}`;
    const [commit = '', at = ''] =
      (await ask(own.worktree, ['log', '-1', '--format=%H %cI', '--', path]))?.trim().split(' ') ?? [];
    if (!(Date.parse(at) > Date.parse(theirs.at))) continue;
    const isSame = own.worktree === theirs.worktree || !isFolder(theirs.worktree);
    if (isSame || (await ask(theirs.worktree, ['diff', '--name-only', commit, '--', path])) === '') found.push(overlap);
  }
  return found;
}

/** Stops a git command that would take uncommitted changes of the `others`. Git itself says what its paths cover. */
export async function stopLoss(
  command: string,
  discard: Discard,
  others: readonly Presence[],
  context: Context,
): Promise<Reply['stop']> {
  const { folder, paths, untracked, unlessBranch } = discard;
  const worktree = worktreeAt(folder, context);
  const { repository } = worktree;
  if (!repository || !isFolder(folder) || (unlessBranch && resolveRef(repository, `refs/heads/${unlessBranch}`)))
    return;

  const shown = untracked === 'all' ? 'all' : untracked ? 'normal' : 'no';
  const status = ['status', '--porcelain=v1', '-z', '--no-renames', `--untracked-files=${shown}`, '--', ...paths];
  const entries = (await git(worktree, status, QUICKLY))?.split('\0').filter(Boolean) ?? [];
  const taken = new Set(entries.filter((entry) => takes(discard, entry.slice(0, 2))).map((entry) => entry.slice(3)));
  if (taken.size === 0) return;
  const losses = (await withGoals(others, context))
    .map((other) => ({
      other,
      paths: other.changes
        .map((change) => relativePath(repository.root, join(change.worktree, change.path)))
        .filter((path) => taken.has(path)),
    }))
    .filter(({ paths }) => paths.length > 0);
  if (losses.length === 0) return;
  const { config } = await openProject(context.cwd, context, true);
  return config.crew?.protect === false ? undefined : { action: 'ask', reason: lossReason(command, losses) };
}

function worktreeAt(root: string, environment: Environment): Worktree {
  return { root, repository: findRepository(root), environment };
}
