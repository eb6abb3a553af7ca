import { matchesIn } from '../text/matches';
import type { Removal } from './evidence';

/** Files whose words are not the project's code: prose, lock files, bundles, logs and other people's code. */
export const NOT_CODE = {
  endings:
    '.md .mdx .mdc .markdown .rst .adoc .txt .lock -lock.json -lock.yaml .min.js .map .log .svg .jsonl .ipynb .snap .csv .patch .diff'.split(
      ' ',
    ),
  folders: ['.handshake', 'node_modules', 'site-packages', '.next', 'dist', 'coverage'],
};

export function isCode(path: string): boolean {
  return (
    !NOT_CODE.endings.some((ending) => path.endsWith(ending)) &&
    !NOT_CODE.folders.some((folder) => `/${path}`.includes(`/${folder}/`))
  );
}

/** `word` holds only letters, digits and underscores. */
export function holdsWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
    if (!/\w/.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
  }
  return false;
}

/**
 * The first removal of each word's definition in patches without context lines. A line that holds only a commit's id
 * starts that commit's patch.
 */
export function removalsIn(patches: string, words: readonly string[]): Map<string, Removal> {
  const removals = new Map<string, Removal>();
  const wanted = new RegExp(String.raw`\b(?:${words.join('|')})\b`, 'g');
  const lines = patches.split('\n');
  let commit: string | undefined;
  let path = '';
  for (const [index, line] of lines.entries()) {
    if (/^[\da-f]{40,64}$/.test(line)) commit = line;
    else if (line.startsWith('--- a/')) path = line.slice(6).trimEnd();
    else if (line.startsWith('-') && line.length <= LONGEST_LINE) {
      for (const { 0: word, index: at } of matchesIn(line, wanted)) {
        const [before, after] = [line.slice(1, at), line.slice(at + word.length)];
        if (removals.has(word) || !defines(before, word, after)) continue;
        removals.set(word, { path, commit, successor: successorIn(lines.slice(index + 1, index + 40), before, after) });
      }
    }
  }
  return removals;
}

const LONGEST_LINE = 400;

const DECLARES =
  /\b(?:function\*?|def|defp|fn|func(?: \([^)]*\))?|fun|sub|proc|class|interface|type|typealias|enum|struct|trait|protocol|record|object|module|namespace|model|const|let|var|val|static|define|macro_rules!) +(?:mut |self\.)?$/;
const TYPED =
  /^\s*(?!return\b|await\b|new\b|throw\b|else\b|yield\b|go\b|defer\b)(?:[\w<>[\],.?:*&]+ +){1,6}[*&]?(?:\w+::)?$/;
const READS_ENVIRONMENT = /(?:env\w*(?:\.|\W{1,3}|(?:\.|::)\w+\(["'])|\$\{?|secrets\.|\b(?:ENV|ARG|export) )$/i;

function defines(before: string, word: string, after: string): boolean {
  if (/^\s*(?:\/\/|\/?\*|#(?!define)|import\b|from\b|use\b)/.test(before) || /\brequire\(/.test(after)) return false;
  if (DECLARES.test(before)) return true;
  const startsLine = /^[\s-]*$/.test(before);
  if (word === word.toUpperCase()) return READS_ENVIRONMENT.test(before) || (startsLine && /^\s*[:=]/.test(after));
  const opensBody = /^(?:<[^>]*>)? ?\((?:(?!=>|function).)*\)[^;()]*\{/.test(after);
  if (startsLine) return opensBody || /^ ?[:=] ?(?:async )?(?:function\b|\([^)]*\)[^=]*=>)/.test(after);
  if (/\bexports\.$/.test(before)) return /^ ?=/.test(after);
  return TYPED.test(before) && /^(?:<[^>]*>)?\(/.test(after);
}

/** The name in an added line of the same hunk that differs in nothing else. */
function successorIn(following: readonly string[], before: string, after: string): string | undefined {
  const end = following.findIndex((line) => !/^[-+\\]/.test(line));
  const hunk = end < 0 ? following : following.slice(0, end);
  const names = hunk
    .filter((line) => line.startsWith(`+${before}`) && line.endsWith(after))
    .map((line) => line.slice(before.length + 1, line.length - after.length));
  return names.length === 1 && /^\w+$/.test(names[0] ?? '') ? names[0] : undefined;
}
