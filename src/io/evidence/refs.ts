import { join } from 'node:path';
import type { Evidence, Refs } from '../../core/claims/evidence';
import { readSmallFile } from '../files';
import { defaultBranch, type Repository } from '../repository';
import { Answers, type AskGit, once, oneByOne } from './answers';
import { LIVE } from './basis';

export type RefEvidence = Pick<Evidence, 'refs' | 'isMerged' | 'mergeOf' | 'hasCommit'>;

/** Branches, tags and commits. A fetch changes them without a commit, so they are never cached. */
export function refEvidence(ask: AskGit, repository: Repository): RefEvidence {
  const tips = once(async () => {
    const output = await ask(LIVE.refs);
    return new Map(output.split('\n').map((line) => line.split(' ', 2) as [string, string]));
  });
  const refs = once(async (): Promise<Refs> => {
    const names = [...(await tips()).keys()];
    const matching = (pattern: RegExp) => names.flatMap((name) => pattern.exec(name)?.[1] ?? []);
    const config = readSmallFile(join(repository.commonDir, 'config')) ?? '';
    const fetches = config.match(/^[ \t]*fetch ?=.*/gm) ?? [];
    return {
      branches: new Set([...matching(/^refs\/(?:heads|remotes)\/(.+)/), ...matching(/^refs\/remotes\/[^/]+\/(.+)/)]),
      tags: new Set(matching(/^refs\/tags\/(.+)/)),
      defaultBranch: defaultBranch(repository),
      idLength: [...(await tips()).values()][0]?.length,
      complete: !config.includes('--no-tags') && (fetches.length === 0 || fetches.some((line) => line.includes('*'))),
    };
  });
  const refOf = async (branch: string) => {
    const all = await tips();
    return [`refs/heads/${branch}`, `refs/remotes/${branch}`, `refs/remotes/origin/${branch}`].find((ref) =>
      all.has(ref),
    );
  };

  const merged = new Answers(
    oneByOne(async (branch) => {
      const [ref, main] = [await refOf(branch), await refOf((await refs()).defaultBranch ?? '')];
      if (!ref || !main || (await ask(['rev-list', '-1', ref, `^${main}`, '--'])) !== '') return false;
      // A branch that was only just made is in the default branch too. It then lies on that branch's own line.
      const line = (await ask(['rev-list', '--first-parent', '--parents', main, `^${ref}`, '--'])).trim();
      if (line !== '' && line.split('\n').at(-1)?.split(' ')[1] !== (await tips()).get(ref)) return true;
      return /^commit/m.test(await ask(['log', '-g', '--format=%gs', ref, '--']));
    }),
  );
  const merges = once(() => ask(['log', '--merges', '-n5000', '--format=%H %s', 'HEAD', '--']));
  const commits = new Answers(async (ids) => {
    const lines = (await ask(['cat-file', '--batch-check'], { input: `${ids.join('\n')}\n` })).split('\n');
    return new Map(ids.map((id, index) => [id, !lines[index]?.endsWith(' missing')]));
  });

  return {
    refs,
    isMerged: async (branch) => (await merged.get(branch)) ?? false,
    // Commits come and go with refs, so the verdict rests on those.
    hasCommit: async (id) => (await Promise.all([commits.get(id), tips()]))[0] ?? false,
    mergeOf: async (branch) => {
      const names = (line: string) =>
        line.includes(` '${branch}'`) || (line.includes(' from ') && line.endsWith(`/${branch}`));
      return (await merges()).split('\n').find(names)?.split(' ')[0];
    },
  };
}
