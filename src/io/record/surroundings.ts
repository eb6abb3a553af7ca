import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { quietly } from '../../core/errors';
import type { Surroundings } from '../../core/record/admit';
import { rootHolding } from '../crew/worktrees';
import { isInside, realPath, relativePath } from '../files';
import { isOwnPath, type Location } from '../location';
import { currentBranch, findRepository } from '../repository';

/** The project as seen from one of its worktrees. */
export function surroundingsOf(location: Location, worktree = location.root): Surroundings {
  const branches = new Map<string, string>();
  const branchAt = (root: string) => {
    const repository = branches.has(root)
      ? undefined
      : root === location.root
        ? location.repository
        : findRepository(root);
    if (repository) branches.set(root, currentBranch(repository) ?? '');
    return branches.get(root) ?? '';
  };
  const places = new Map<string, ReturnType<Surroundings['place']>>();
  const find = (given: string) => {
    const real = given === worktree ? given : realPath(given);
    const root = real === undefined ? undefined : real === worktree ? real : quietly(() => rootHolding(location, real));
    // A worktree that has been removed is known by its path alone, and so is a submodule.
    const holder = root ?? (real !== undefined && isInside(worktree, real) ? worktree : undefined);
    const path = holder === undefined || real === undefined ? undefined : relativePath(holder, real);
    if (holder === undefined || path === undefined || isOwnPath(path) || /^\.git(?:\/|$)/.test(path)) return undefined;
    return { worktree: holder, branch: branchAt(holder), path };
  };
  return {
    worktree,
    branch: branchAt(worktree),
    home: homedir(),
    place: (path) => (places.has(path) ? places : places.set(path, find(path))).get(path),
  };
}

/** Whose a folder is. One that is gone or belongs to no project, such as the temp folder, is nobody's. */
export function holderOf(location: Location, folder: string): 'this' | 'nested' | 'other' | 'nobody' | 'gone' {
  const real = existsSync(folder) ? realPath(folder) : undefined;
  if (real === undefined) return 'gone';
  const repository = findRepository(real);
  if (
    quietly(() => rootHolding(location, real)) &&
    (location.repository || !repository || isInside(repository.root, location.root))
  )
    return 'this';
  if (isInside(location.root, real)) return 'nested';
  // The folder above a project that is only a part of its repository.
  if (repository && repository.commonDir === location.repository?.commonDir && isInside(real, location.root))
    return 'nobody';
  return repository || existsSync(join(real, '.handshake')) ? 'other' : 'nobody';
}
