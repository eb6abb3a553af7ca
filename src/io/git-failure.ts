import { join } from 'node:path';
import { HandshakeError } from '../core/errors';
import { shellWord } from '../core/text/quoting';
import { shorten } from '../core/text/words';
import { readSmallFile } from './files';

export interface GitFailure {
  /** The exit code, or the system's reason for not starting git. Absent when it ran out of time. */
  readonly code?: string | number | null;
  readonly stderr: string;
}

/** The cause and the remedy. Undefined when git was only slow. */
export function explainGit({ code, stderr }: GitFailure, root: string): HandshakeError | undefined {
  if (code === undefined || code === null) return undefined;
  if (code === 'ENOENT') return fault('Git is not installed or not on the PATH', 'Install git, or add it to the PATH.');
  if (/dubious ownership|unsafe repository/.test(stderr)) {
    return fault(
      'Git refuses this repository because another user owns it (safe.directory)',
      `If you trust it, run \`git config --global --add safe.directory ${shellWord(root.replaceAll('\\', '/'))}\`.`,
    );
  }
  const said =
    stderr
      .trim()
      .split('\n')[0]
      ?.replace(/^(?:fatal|error): /, '') ?? '';
  return fault(
    `Git could not read this repository (${shorten(said || String(code), 200)})`,
    'Run `git status`, and mend what it reports.',
  );
}

/** The first with `--end-of-options`, which keeps a name from being read as an option. */
const OLDEST_GIT = '2.24';

/** Judges what `git --version` printed. */
export function tooOld(printed: string): HandshakeError | undefined {
  const version = /\d+\.\d+/.exec(printed)?.[0];
  if (version === undefined || version.localeCompare(OLDEST_GIT, 'en', { numeric: true }) >= 0) return undefined;
  return fault(`Git ${version} is too old`, `Install git ${OLDEST_GIT} or later.`);
}

/** For a folder in no repository: it may be a worktree whose repository was moved, or is not mounted in a container. */
export function lostRepository(root: string): HandshakeError | undefined {
  const named = /^gitdir: (.+)/.exec(readSmallFile(join(root, '.git')) ?? '')?.[1];
  if (named === undefined) return undefined;
  return fault(
    `Git cannot find the repository of this worktree (${shorten(named.trim(), 200)})`,
    'Make that folder available, or run `git worktree repair` in the repository if it has moved.',
  );
}

function fault(cause: string, remedy: string): HandshakeError {
  return new HandshakeError('git', { problem: `${cause}, so claims and commits cannot be checked.`, remedy });
}
