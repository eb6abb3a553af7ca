import { isRecord } from '../../core/data';
import { shortHash } from '../../core/text/hash';
import type { AskGit } from './answers';
import { stampOf } from './stamps';

/** What git says that can change without a commit. */
export const LIVE = {
  changes: ['status', '--porcelain=v1', '-z', '--untracked-files=all', '--renames', '--ignore-submodules', '--', '.'],
  refs: ['for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads', 'refs/remotes', 'refs/tags'],
} as const;

/** What verdicts rested on besides the text and the commit. While it holds, they do. */
export interface Basis {
  readonly stamps: readonly (readonly [path: string, stamp: string])[];
  /** A hash of each live answer that was used. */
  readonly answers: Partial<Record<keyof typeof LIVE, string>>;
}

/** Asks git, and notes in `answers` what it said to the live questions. */
export function noting(ask: AskGit, answers: Basis['answers']): AskGit {
  return async (args, options) => {
    const output = await ask(args, options);
    if (args === LIVE.changes) answers.changes = shortHash(output);
    if (args === LIVE.refs) answers.refs = shortHash(output);
    return output;
  };
}

export async function stillHolds(basis: unknown, root: string, ask: AskGit): Promise<boolean> {
  if (!isRecord(basis) || !Array.isArray(basis.stamps) || !isRecord(basis.answers)) return false;
  const { stamps, answers } = basis;
  if (!stamps.every((entry) => Array.isArray(entry) && stampOf(`${root}/${entry[0]}`) === entry[1])) return false;
  const asked = Object.entries(LIVE).filter(([name]) => name in answers);
  const same = asked.map(([name, args]) =>
    ask(args).then(
      (output) => shortHash(output) === answers[name],
      () => false,
    ),
  );
  return (await Promise.all(same)).every(Boolean);
}
