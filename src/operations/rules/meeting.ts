import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { checksOut, meets, reaches } from '../../core/rules/match';
import { mayHaveTwin } from '../../core/shell/cmdlets';
import type { SimpleCommand } from '../../core/shell/model';
import { mayWrite } from '../../core/shell/writes';
import { rootHolding } from '../../io/crew/worktrees';
import { isInside, nearestRealPath, relativePath } from '../../io/files';
import type { Location } from '../../io/location';
import { currentBranch, findRepository } from '../../io/repository';
import type { ToolUse } from '../tool-use';
import type { CompiledGlob, CompiledGuard } from './compile';

/** The guards that a tool call meets. A command line is parsed only if it has the words of a guarded command or may write. */
export function guardsMet(guards: readonly CompiledGuard[], use: ToolUse, location: Location): CompiledGuard[] {
  const line = use.line ?? '';
  const hasTwin = mayHaveTwin(line);
  const named = guards.filter(({ needs }) =>
    needs.some((words) => hasTwin || words.every((word) => line.includes(word))),
  );
  const guardsEdits = guards.some(({ edits }) => edits.length > 0);
  const commands = named.length > 0 || (guardsEdits && mayWrite(line)) ? use.commands() : [];
  const removed = new Set(commands.flatMap(({ removes }) => removes));
  const written = (
    guardsEdits ? [...use.files, ...commands.flatMap(({ writes, rewrites }) => [...writes, ...rewrites])] : []
  ).map((path) => {
    const root = rootHolding(location, path) ?? location.root;
    // A worktree that is removed takes nothing from the project.
    const isRemoved = removed.has(path) && (path !== root || root === location.root);
    return { path, root, isRemoved, names: [...new Set([root, location.root])].flatMap((each) => namesOf(path, each)) };
  });
  const isWritten = ({ edits, spared, existing }: CompiledGuard) =>
    written.some(
      ({ path, root, isRemoved, names }) =>
        edits.some((glob) => matches(glob, names) || (isRemoved && holds(path, root, glob))) &&
        !spared.some((glob) => matches(glob, names)) &&
        (!existing || existsSync(path)),
    );
  const isRun = (guard: CompiledGuard) => {
    const met = commands.filter((command) => meets(guard, command));
    const reachesOne = (command: SimpleCommand) => {
      const here = checkoutOf(command, commands, location);
      return here && guard.branches.some((branch) => reaches(branch, command, here.branch));
    };
    return guard.branches.length === 0 ? met.length > 0 : met.some(reachesOne);
  };
  return guards.filter((guard) => isWritten(guard) || (named.includes(guard) && isRun(guard)));
}

/** A path from a root, and each folder above it. One outside the project goes by `~/…` or `../…`, which no `**` matches. */
function namesOf(path: string, root: string): string[] {
  const isAtHome = !isInside(root, path) && isInside(homedir(), path);
  const names = [relativePath(root, path), ...(isAtHome ? [`~/${relativePath(homedir(), path)}`] : [])];
  return names.flatMap((name) =>
    name
      .normalize()
      .split('/')
      .map((_, index, parts) => parts.slice(0, index + 1).join('/')),
  );
}

function matches({ pattern, base, ending }: CompiledGlob, names: readonly string[]): boolean {
  // Compiling a regular expression costs more than all the rest, so most are ruled out by their folder or their ending.
  const [start, end] = [base.toLowerCase(), ending.toLowerCase()];
  const near = names.filter((name) => {
    const lower = name.toLowerCase();
    return lower.startsWith(start) && lower.endsWith(end) && (base !== '' || !/^(?:~|\.\.)(?:\/|$)/.test(name));
  });
  const expression = near.length > 0 && new RegExp(pattern, process.platform === 'linux' ? '' : 'i');
  return expression && near.some((name) => expression.test(name));
}

function holds(folder: string, root: string, { base }: CompiledGlob): boolean {
  return base !== '' && isInside(folder, join(root, base)) && existsSync(join(root, base));
}

/** The branch where a command runs, after those before it in its line. Undefined in a repository that is not the project's. */
function checkoutOf(
  command: SimpleCommand,
  line: readonly SimpleCommand[],
  { root, repository: own }: Location,
): { branch: string | undefined } | undefined {
  const switched = new Map<string, string>();
  const left = new Map<string, string | undefined>();
  const worktreeOf = (folder: string) => {
    const roots = [...switched.keys(), findRepository(folder)?.root ?? ''];
    return roots.filter((each) => each !== '' && isInside(each, folder)).sort((a, b) => b.length - a.length)[0] ?? '';
  };
  for (const earlier of line.slice(0, line.indexOf(command))) {
    const { branch, worktree } =
      checksOut(earlier, (word) => word !== '' && existsSync(resolve(earlier.folder, word))) ?? {};
    if (!branch) continue;
    const where = worktree ? nearestRealPath(resolve(earlier.folder, worktree)) : worktreeOf(earlier.folder);
    const repository = findRepository(where);
    // `git checkout -` goes back to the branch that the line has left.
    const next = (branch === '-' && left.get(where)) || branch;
    left.set(where, switched.get(where) ?? (repository && currentBranch(repository)));
    switched.set(where, next);
  }
  // A folder that only the shell knows, as in `cd "$ROOT"`, is taken for the project.
  const there = findRepository(command.folder) ?? (command.folder.includes('$') ? own : undefined);
  const isOurs = there && own && nearestRealPath(there.commonDir) === nearestRealPath(own.commonDir);
  const branch = switched.get(worktreeOf(command.folder));
  if (isOurs || isInside(root, command.folder)) return { branch: branch ?? (there && currentBranch(there)) };
  return !there && branch !== undefined ? { branch } : undefined;
}
