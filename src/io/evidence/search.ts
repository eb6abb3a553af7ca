import { NOT_CODE } from '../../core/claims/definitions';
import type { AskGit } from './answers';

/** Pathspecs for the project's own code. */
export const CODE = codeAmong(undefined);

/** Git tries each exclusion on each path, which doubles a search's time, so only those that `files` need are given. */
function codeAmong(files: readonly string[] | undefined): string[] {
  const listing = files && `\n${files.join('\n')}\n`;
  const occurs = (part: string) => listing?.includes(part) ?? true;
  return [
    '.',
    ...NOT_CODE.endings.flatMap((ending) => (occurs(`${ending}\n`) ? `:!*${ending}` : [])),
    ...NOT_CODE.folders.flatMap((folder) => (occurs(`\n${folder}/`) ? `:!${folder}/*` : [])),
    ...NOT_CODE.folders.flatMap((folder) => (occurs(`/${folder}/`) ? `:!*/${folder}/*` : [])),
  ];
}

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
  commit?: { readonly id: string; readonly files: readonly string[] },
): Promise<Map<string, string>> {
  const settings = ['-I', '-o', '-z', '--no-color', '--no-line-number', '--no-column', '--no-full-name'];
  const grep = (...pattern: string[]) =>
    ask(['grep', ...settings, ...pattern, commit?.id ?? '--untracked', '--', ...codeAmong(commit?.files)], {
      accept: [1],
    });
  // One Perl pattern is many times faster than a list of words, but git can be built without them.
  const output = await grep('-P', String.raw`\b(?:${words.join('|')})\b`).catch(() =>
    grep('-F', '-w', ...words.flatMap((word) => ['-e', word])),
  );
  const holders = new Map<string, string>();
  for (const line of output.split('\n')) {
    const [path = '', word] = line.split('\0');
    if (word && !holders.has(word)) holders.set(word, commit ? path.slice(commit.id.length + 1) : path);
  }
  return holders;
}
