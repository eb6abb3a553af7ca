import { NOT_CODE } from '../../core/facts/definitions';
import type { AskGit } from './answers';

/** Pathspecs for the project's own code. */
export const CODE = [
  '.',
  ...NOT_CODE.endings.map((ending) => `:!*${ending}`),
  ...NOT_CODE.folders.flatMap((folder) => [`:!${folder}/*`, `:!*/${folder}/*`]),
];

/** A patch that no setting of the user's changes, and that runs no program. */
export const PLAIN_PATCH = [
  '-p',
  '-U0',
  '--no-renames',
  '--relative',
  '--no-ext-diff',
  '--no-textconv',
  '--ignore-submodules',
];

/** For each word, a file of code that holds it: in a commit, or else in the working tree. */
export async function findHolders(
  ask: AskGit,
  words: readonly string[],
  commit?: string,
): Promise<Map<string, string>> {
  const settings = ['-I', '-o', '-z', '--no-color', '--no-line-number', '--no-column', '--no-full-name'];
  const grep = (...pattern: string[]) =>
    ask(['grep', ...settings, ...pattern, commit ?? '--untracked', '--', ...CODE], { accept: [1] });
  // One Perl pattern is many times faster than a list of words, but git can be built without them.
  const output = await grep('-P', String.raw`\b(?:${words.join('|')})\b`).catch(() =>
    grep('-F', '-w', ...words.flatMap((word) => ['-e', word])),
  );
  const holders = new Map<string, string>();
  for (const line of output.split('\n')) {
    const [path = '', word] = line.split('\0');
    if (word && !holders.has(word)) holders.set(word, commit ? path.slice(commit.length + 1) : path);
  }
  return holders;
}
