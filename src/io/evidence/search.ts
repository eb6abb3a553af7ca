import { DECLARED, NOT_CODE, PROGRAM_EXTENSIONS, usagesIn, wholeWords } from '../../core/claims/definitions';
import { type CodeLine, type Usage } from '../../core/claims/evidence';
import { type AskGit, slicesOf } from './answers';

/** Pathspecs for the files in which the project can define a name. */
export const PROGRAMS = [
  ...PROGRAM_EXTENSIONS.map((extension) => `*.${extension}`),
  '*.env.*',
  ...[...NOT_CODE.folders, 'vendor', 'third_party', 'fixtures', 'testdata', 'min'].flatMap((folder) => [
    `:!${folder}/*`,
    `:!*/${folder}/*`,
  ]),
  ':!*.min.js',
];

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

const GREP = ['grep', '-I', '-z', '--no-color', '--no-line-number', '--no-column', '--no-full-name', '-f', '-'];

/** A compiled pattern has a limit. */
const MOST_WORDS = 1000;

export interface Snapshot {
  readonly id: string;
  readonly files: readonly string[];
}

/** How the code holds each word: in a commit, or else in the working tree. */
export async function findUsages(
  ask: AskGit,
  words: readonly string[],
  commit?: Snapshot,
): Promise<Map<string, Usage>> {
  const grep = (input: string, ...syntax: string[]) =>
    ask([...GREP, ...syntax, commit?.id ?? '--untracked', '--', ...codeAmong(commit?.files)], { input, accept: [1] });
  const usages = new Map<string, Usage>();
  for (const some of slicesOf(words, MOST_WORDS)) {
    // One Perl pattern is many times faster than a list of words, but git can be built without them.
    const output = await grep(wholeWords(some), '-P').catch(() => grep(some.join('\n'), '-F', '-w'));
    for (const [word, usage] of usagesIn(linesOf(output, commit?.id), some)) usages.set(word, usage);
  }
  return usages;
}

/** All of a commit's declarations of a kind. None where git was built without Perl patterns. */
export async function findDeclared(ask: AskGit, kind: keyof typeof DECLARED, commit: string): Promise<CodeLine[]> {
  const args = [...GREP, '-P', '-o', commit, '--', ...PROGRAMS];
  return linesOf(await ask(args, { input: DECLARED[kind], accept: [1, 128] }), commit);
}

/** By revision, file and words: the lines that had the words, in any of the file's `homes`. */
export async function findLines(
  ask: AskGit,
  keys: readonly string[],
  homes: (file: string) => Promise<string[]>,
): Promise<Map<string, string[]>> {
  const asking = keys.map(async (key) => {
    const [revision, file = '', words = ''] = key.split('\n');
    return { key, words, blobs: (await homes(file)).map((path) => `${revision}:./${path}`) };
  });
  const asked = await Promise.all(asking);
  const blobs = [...new Set(asked.flatMap((each) => each.blobs))];
  const output = await ask(['cat-file', '--batch=blob %(objectname)'], {
    input: `${blobs.join('\n')}\n`,
    accept: [128],
  });
  // Without its zero bytes, UTF-16 reads like the other encodings.
  const texts = output.replaceAll('\0', '').split(/^(?:blob [\da-f]{40,64}|[\da-f]{40,64}\^?:.* missing)$/m);
  const linesIn = (blob: string) => texts[blobs.indexOf(blob) + 1]?.split(/[\r\n]/) ?? [];
  return new Map(
    asked.map(({ key, words, blobs: own }) => [key, own.flatMap(linesIn).filter((line) => line.includes(words))]),
  );
}

function linesOf(output: string, commit: string | undefined): CodeLine[] {
  return output
    .split('\n')
    .slice(0, -1)
    .map((line) => {
      const end = line.indexOf('\0');
      return { path: line.slice(commit ? commit.length + 1 : 0, end), text: line.slice(end + 1) };
    });
}
