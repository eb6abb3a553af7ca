import { resolve } from 'node:path';
import type { SimpleCommand } from '../shell/model';
import { argumentsOf } from '../shell/programs';

/** The uncommitted changes that a git command would discard or hide. */
export interface Discard {
  /** Where git would run. */
  readonly folder: string;
  /** Pathspecs from there. */
  readonly paths: readonly string[];
  /** Changes of tracked files: all of them, those that are not staged, or those that are. */
  readonly tracked?: 'all' | 'unstaged' | 'staged';
  /** Untracked files: all of them, or those outside untracked folders. */
  readonly untracked?: 'all' | 'loose';
  /** The first path, which git takes for a branch if there is one of that name. */
  readonly unlessBranch?: string;
}

/** What a command line must hold to be worth parsing. */
export const MAY_DISCARD = /\bgit\b[^]*\b(?:reset|checkout|switch|restore|stash|clean|rm|worktree)\b/;

const WHOLE_TREE = [':/'];

interface Arguments {
  has(...options: string[]): boolean;
  /** The words that are no option: those before `--`, and those after it. */
  readonly words: readonly string[];
  readonly paths: readonly string[] | undefined;
}

type Loss = Partial<Discard> | false;

/** What each git command does to uncommitted work. */
const COMMANDS: Readonly<Record<string, (given: Arguments) => Loss>> = {
  reset: (given) => (given.has('--hard') ? { tracked: 'all' } : given.has('--merge') && { tracked: 'staged' }),
  switch: (given) => given.has('-f', '--force', '--discard-changes') && { tracked: 'all' },
  checkout,
  restore(given) {
    if (given.has('-S', '--staged') && !given.has('-W', '--worktree')) return false;
    return { tracked: given.has('-S', '--staged', '-s', '--source') ? 'all' : 'unstaged', paths: allPaths(given) };
  },
  stash,
  clean(given) {
    if (given.has('-n', '--dry-run', '-X')) return false;
    const paths = allPaths(given);
    return {
      untracked: given.has('-d') || paths.length > 0 ? 'all' : 'loose',
      paths: paths.length > 0 ? paths : ['.'],
    };
  },
  rm: (given) =>
    given.has('-f', '--force') &&
    !given.has('--cached', '-n', '--dry-run') && { tracked: 'all', paths: allPaths(given) },
  worktree(given) {
    const [verb, folder] = allPaths(given);
    return verb === 'remove' && given.has('-f', '--force') && { tracked: 'all', untracked: 'all', folder };
  },
};

/** Undefined for a command that leaves uncommitted work as it is. */
export function discardOf({ program, args, folder }: SimpleCommand): Discard | undefined {
  const [name = ''] = args;
  if (program !== 'git' || !Object.hasOwn(COMMANDS, name)) return undefined;
  const { operands, beforeDashes, has } = argumentsOf(program, args);
  const paths = beforeDashes === undefined ? undefined : operands.slice(beforeDashes);
  const loss = !has('-h', '--help') && COMMANDS[name]?.({ has, words: operands.slice(1, beforeDashes), paths });
  if (!loss) return undefined;
  // What only the shell or a pipe knows, such as $(git diff --name-only), may be any file.
  const isOpen = !loss.paths?.length || loss.paths.some((path) => /[$`]|\{\}/.test(path));
  return { ...loss, folder: resolve(folder, loss.folder ?? ''), paths: isOpen ? WHOLE_TREE : loss.paths };
}

function checkout(given: Arguments): Loss {
  const { words, paths } = given;
  const [first, ...rest] = words;
  const isForced = given.has('-f', '--force');
  if (given.has('-b', '-B', '--orphan', '--detach', '-t', '--track')) return isForced && { tracked: 'all' };
  if (paths && (paths.length > 0 || first === undefined))
    return { tracked: first === undefined ? 'unstaged' : 'all', paths };
  if (rest.length > 0) return { tracked: 'all', paths: words };
  if (isForced) return { tracked: 'all', paths: first !== undefined && /\.\w+$/.test(first) ? words : undefined };
  // A lone word that only the shell knows is nearly always a branch.
  if (first === undefined || first === '-' || /^\$\{?\w+\}?$/.test(first) || paths) return false;
  return { tracked: 'unstaged', paths: words, unlessBranch: first };
}

function stash(given: Arguments): Loss {
  const [verb = 'push', ...rest] = given.words;
  if (verb !== 'push' && verb !== 'save') return false;
  return {
    tracked: given.has('-S', '--staged') ? 'staged' : 'all',
    untracked: given.has('-u', '--include-untracked', '-a', '--all') ? 'all' : undefined,
    paths: verb === 'save' ? undefined : [...rest, ...(given.paths ?? [])],
  };
}

function allPaths({ words, paths = [] }: Arguments): string[] {
  return [...words, ...paths];
}

/** Whether a discard takes a file with this two-letter state of `git status --porcelain`. */
export function takes({ tracked, untracked }: Discard, state: string): boolean {
  if (state === '??') return untracked !== undefined;
  return tracked === 'all' || (tracked !== undefined && state[tracked === 'staged' ? 0 : 1] !== ' ');
}
