import { listFolder } from '../files';
import type { Location } from '../location';
import { currentBranch, resolveRef } from '../repository';

/** A sentence for each guard none of whose branches exists, here or on a remote. */
export function missingBranches(
  { repository }: Location,
  guards: readonly { readonly text: string; readonly branches: readonly string[] }[],
): string[] {
  if (!repository) return [];
  const remotes = () => ['origin', ...listFolder(`${repository.commonDir}/refs/remotes`)];
  const exists = (name: string) =>
    resolveRef(repository, `refs/heads/${name}`) !== undefined ||
    remotes().some((remote) => resolveRef(repository, `refs/remotes/${remote}/${name}`)) ||
    currentBranch(repository) === name;
  return guards
    .filter(({ branches }) => branches.length > 0 && !branches.some(exists))
    .map(
      ({ text, branches }) =>
        `The guard of "${text}" names the branch ${branches.join(' or ')}, which this repository does not have.`,
    );
}
