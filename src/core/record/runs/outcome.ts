import type { ShellPlace } from '../../shell/model';
import type { Run } from '../model';
import type { Ran } from '../observed';
import { checksIn } from './command';
import { readOutput } from './output';

/** What a command line did, as far as its words, its status and its output show. Nothing in it is redacted or cut. */
export interface Outcome {
  /** Its checks of the code as it stands, in their order, each with an absolute folder. */
  readonly runs: readonly Run[];
  /** The absolute paths that it plainly wrote or removed. */
  readonly writes: readonly string[];
  /** It changed the code (an edit, a merge, a checkout) before its last check, or after it or with none. */
  readonly changes?: 'before' | 'after';
  /** It put the uncommitted changes aside, or brought them back. Runs in between are of other code. */
  readonly stash?: 'push' | 'pop';
  /** Hash and subject of each commit that it made, and each pull request's address. */
  readonly published: readonly string[];
  readonly commits: boolean;
  /** The branch that it checked out. */
  readonly switched?: string;
}

export function outcomeOf({ command, output, exitCode }: Ran, { folder }: ShellPlace): Outcome {
  // A program that is not installed has checked nothing.
  const checks = exitCode === 127 || /^.*: command not found\s*$/.test(output) ? [] : checksIn(command);
  // After a pipe, success is that of the last program. A compiler that succeeds may print nothing, but tests always do.
  const isHidden = exitCode === 0 && command.includes('|') && checks.some(({ kind }) => kind === 'test');
  const result = checks.length > 0 ? readOutput(output, isHidden ? undefined : exitCode) : undefined;
  // One output does not say which of several commands failed, unless it names tests.
  const blamed = checks.findLast(({ kind }) => (kind === 'test') === Boolean(result?.failing.length)) ?? checks.at(-1);
  const commits = command.includes('commit')
    ? output.matchAll(/^\[\S+ (?:\(root-commit\) )?([\da-f]{7,})\] (.+)/gm)
    : [];
  const pull = command.includes('pr create') ? /^https:\/\/\S+\/pull\/\d+/m.exec(output)?.[0] : undefined;
  return {
    runs: (result?.passed === false && blamed ? [blamed] : checks).map((check) => ({
      ...check,
      folder,
      passed: result?.passed,
      tally: check.kind === 'test' ? result?.tally : undefined,
      failing: result?.failing ?? [],
      errors: result?.errors ?? [],
    })),
    writes: [],
    published: [...[...commits].map(([, id, subject]) => `${id} ${subject}`), ...(pull ? [pull] : [])],
    commits: !exitCode && /\bgit (?:-\S+ \S+ )*commit\b/.test(command),
    switched: /\bgit (?:checkout|switch)\b/.test(command)
      ? [...output.matchAll(/^Switched to (?:a new |and reset )?branch '(.+)'/gm)].at(-1)?.[1]
      : undefined,
  };
}
