import { matchesIn } from '../text/matches';
import { type CodeLine, isSample, type Removal, type Usage } from './evidence';
import { escapeRegExp } from './numbers';

/** Files whose words are not the project's code: prose, lock files, bundles, logs and other people's code. */
export const NOT_CODE = {
  endings:
    '.md .mdx .mdc .markdown .rst .adoc .txt .lock -lock.json -lock.yaml .min.js .map .log .svg .jsonl .ipynb .snap .csv .patch .diff'.split(
      ' ',
    ),
  folders: ['.handshake', 'node_modules', 'site-packages', '.next', 'dist', 'coverage'],
};

/** The extensions of the languages in which a name can be defined. */
export const PROGRAM_EXTENSIONS =
  'ts tsx mts cts js jsx mjs cjs vue svelte astro py pyi rb rake go rs java kt kts scala swift c h cc cpp hpp cs fs php ex exs erl hs ml clj dart lua pl zig sol sh bash zsh ps1 bat sql proto graphql prisma tf nix'.split(
    ' ',
  );
const PROGRAM = new RegExp(String.raw`\.(?:${PROGRAM_EXTENSIONS.join('|')})$`);

export function isCode(path: string): boolean {
  return (
    !NOT_CODE.endings.some((ending) => path.endsWith(ending)) &&
    !NOT_CODE.folders.some((folder) => `/${path}`.includes(`/${folder}/`))
  );
}

export function isProgram(path: string): boolean {
  return PROGRAM.test(path);
}

export function isTest(path: string): boolean {
  return /(?:^|\/)(?:tests?|__tests__|specs?|e2e|testdata|fixtures)\/|[._-](?:test|spec)\.\w+$|(?:^|\/)test_|Tests?\.\w+$/.test(
    path,
  );
}

export function holdsWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
    if (!/\w/.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
  }
  return false;
}

/** A pattern for any of the words, for Git and JavaScript alike. Common beginnings stand once, which keeps it fast. */
export function anyOf(words: readonly string[], depth = 0): string {
  if (depth === 3 || words.length === 1)
    return `(${words
      .toSorted((a, b) => b.length - a.length)
      .map(escapeRegExp)
      .join('|')})`;
  const groups = new Map<string, string[]>();
  for (const word of words) groups.set(word.charAt(0), [...(groups.get(word.charAt(0)) ?? []), word.slice(1)]);
  const branches = [...groups].flatMap(([first, rests]) =>
    first ? escapeRegExp(first) + anyOf(rests, depth + 1) : [],
  );
  return `(${branches.join('|')})${groups.has('') ? '?' : ''}`;
}

/** The same as whole words, in the syntax that JavaScript and Perl share. */
export function wholeWords(words: readonly string[]): string {
  return String.raw`(?<!\w)${anyOf(words).replace(/\\.|\(/g, (part) => (part === '(' ? '(?:' : part))}(?!\w)`;
}

/** From the weakest sign that the code has a name to the strongest. */
const STRENGTH: readonly Usage['as'][] = ['comment', 'data', 'test', 'string', 'code', 'definition'];
const MOST_DEFINITIONS = 12;
const LONGEST_LINE = 400;

export function isInUse(usage: Usage | undefined): boolean {
  return usage?.as === 'code' || usage?.as === 'definition';
}

/** Whether anything but a comment has a word. */
export function isSpelled(usage: Usage | undefined): usage is Usage {
  return usage !== undefined && usage.as !== 'comment';
}

/** How lines of code hold each word. */
export function usagesIn(lines: Iterable<CodeLine>, words: readonly string[]): Map<string, Usage> {
  const usages = new Map<string, Usage>();
  const wanted = new RegExp(wholeWords(words), 'g');
  let file = { path: '', isProgram: false, isTest: false };
  for (const { path, text } of lines) {
    if (file.path !== path) file = { path, isProgram: isProgram(path), isTest: isTest(path) };
    for (const { 0: word, index } of matchesIn(text, wanted)) {
      const before = text.slice(Math.max(0, index - LONGEST_LINE), index);
      const after = text.slice(index + word.length, index + LONGEST_LINE);
      const role = roleOf(before, word, after, file);
      const isKept = role === 'definition' || (role === 'code' && SETS_VALUE.test(after));
      const definitions = isKept && text.length <= LONGEST_LINE ? [{ path, text: text.trim() }] : [];
      usages.set(word, strongerOf(usages.get(word), { path, as: role, definitions }));
    }
  }
  return usages;
}

export function strongerOf(known: Usage | undefined, found: Usage): Usage {
  if (!known) return found;
  const best = STRENGTH.indexOf(found.as) > STRENGTH.indexOf(known.as) ? found : known;
  if (best === known && found.definitions.length === 0) return known;
  return { ...best, definitions: [...known.definitions, ...found.definitions].slice(0, MOST_DEFINITIONS) };
}

/** Whether the list of a word's definitions is whole. */
export function hasAllDefinitions({ definitions }: Usage): boolean {
  return definitions.length < MOST_DEFINITIONS;
}

const COMMENT = /^\s*(?:\/\*|\*(?:\s|$)|#(?![[!]|define|include|if|\w+ ?[=(;])|--\s|<!--)|(?:^|\s)(?:\/\/|# )/;
/** `name = 1` and `name: int = 1` set a value, where `name=1` passes one. */
const SETS_VALUE = /^(?:(?: ?: ?[\w[\]| .]{1,40})? :?=|:) ?(?:Field\((?:default=)?)?(?:-?\d|[Tt]rue\b|[Ff]alse\b)/;

function roleOf(before: string, word: string, after: string, file: { isProgram: boolean; isTest: boolean }) {
  // A sample of settings shows the optional ones as comments.
  if (COMMENT.test(before) && (file.isProgram || !/^# ?=/.test(before + after))) return 'comment';
  if (!file.isProgram) return 'data';
  const isQuoted = before.replace(/\\.|"[^"]*"|'[^']*'/g, '').search(/["']/) >= 0;
  if (!isQuoted && definesName(before, word, after)) return 'definition';
  return file.isTest ? 'test' : isQuoted ? 'string' : 'code';
}

/**
 * The first of each word's weightiest removals in patches without context lines. A line that holds only a commit's id
 * starts that commit's patch.
 */
export function removalsIn(patches: string, words: readonly string[]): Map<string, Removal> {
  const removals = new Map<string, Removal>();
  const wanted = new RegExp(wholeWords(words), 'g');
  const lines = patches.split('\n');
  let commit: string | undefined;
  let path = '';
  for (const [index, line] of lines.entries()) {
    if (!line.startsWith('-')) commit = /^[\da-f]{40,64}$/.test(line) ? line : commit;
    else if (line.startsWith('--- a/')) path = line.slice(6).trimEnd();
    else if (line.length <= LONGEST_LINE) {
      for (const { 0: word, index: at } of matchesIn(line, wanted)) {
        const [before, after] = [line.slice(1, at), line.slice(at + word.length)];
        const earlier = removals.get(word);
        if ((earlier && weightOf(earlier) === HEAVIEST) || COMMENT.test(before) || isBorrowed(path)) continue;
        const removal = { path, commit, isMinor: !isOwnName(before, word, after, path) };
        if (removal.isMinor && !isMinorName(before, after)) continue;
        if (earlier && weightOf(earlier) >= weightOf(removal)) continue;
        removals.set(word, { ...removal, successor: successorIn(lines.slice(index + 1, index + 40), before, after) });
      }
    }
  }
  return removals;
}

/** A sample, or a bundle with its hash in its name, holds other people's names. */
function isBorrowed(path: string): boolean {
  return isSample(path) || /[-.](?=\w*[A-Z\d]\w*[A-Z\d]\w*[A-Z\d])\w{8}\.js$/.test(path);
}

const HEAVIEST = 3;

/** A string with a name, or a test's copy of it, may outlast the name itself. */
export function weightOf({ path, isMinor }: Removal): number {
  return (isMinor ? 0 : 2) + (isTest(path) ? 0 : 1);
}

/** Whether a line shows that a name is the project's own, and one that a text could mean. */
function isOwnName(before: string, word: string, after: string, path: string): boolean {
  const isLocal = /^\s+(?:let|const) (?:mut )?$/.test(before) && /^[a-z]/.test(word) && !/=>|function/.test(after);
  const isCallback = /^\s*$/.test(before) && /^[a-z]/.test(word) && /^: (?:async )?\(.*[{,]\s*$/.test(after);
  if (isLocal || isCallback) return false;
  return definesName(before, word, after) || definesField(before, after) || readsVariable(before, word, after, path);
}

/** A whole string, a flag or a key. */
function isMinorName(before: string, after: string): boolean {
  const isString = /["'`](?:--)?$/.test(before) && /^["'`]/.test(after);
  const isKey = /^\s*$/.test(before) && /^\??:[^:]/.test(after);
  return isString || isKey || /["' ]--$/.test(before);
}

/** As Rust, C#, TypeScript and Python write one. */
function definesField(before: string, after: string): boolean {
  if (/^\s*pub(?:\(\w+\))? $/.test(before)) return after.startsWith(':');
  if (/^\s*public /.test(before)) return after.startsWith(' { get');
  return /^\s+(?:readonly )?$/.test(before) && /^\??: [A-Za-z][^=(]*(?:;| = .*[^,\s])\s*$/.test(after);
}

/** The words that start a declaration, in the syntax that JavaScript and Perl share. */
export const DECLARATION = String.raw`\b(?:function\*?|def|defp|fn|func(?: \([^)]*\))?|fun|sub|proc|class|interface|type|typealias|enum|struct|trait|protocol|record|object|module|namespace|model|const|let|var|val|static|define|macro_rules!) +(?:mut |self\.)?`;
const DECLARES = new RegExp(`${DECLARATION}$`);
const TYPED =
  /^\s*(?!export default\b|return\b|await\b|new\b|throw\b|else\b|yield\b|go\b|defer\b|if\b|with\b|assert\b|raise\b|for\b)(?:[\w<>[\],.?*&]+ +){1,6}[*&]?(?:\w+::)?$/;
const READS_ENVIRONMENT = /env\w*(?:\.|\W{1,3}|(?:\.|::)\w+\(["'])$/i;

export function definesName(before: string, word: string, after: string): boolean {
  if (
    /^\s*(?:import|from|use)\b/.test(before) ||
    (/\brequire\(|^,?$/.test(after) && /^\s*type $|\bconst $/.test(before))
  )
    return false;
  if (DECLARES.test(before)) return true;
  if (/^\s*$/.test(before)) {
    if (word === word.toUpperCase()) return /^\s*[:=]/.test(after);
    const opensBody = /^(?:<[^>]*>)? ?\((?:(?!=>|function).)*\)[^;()=]*\{/.test(after);
    return opensBody || /^ ?[:=] ?(?:async )?(?:function\b|\([^)]*\)[^=]*=>)/.test(after);
  }
  if (/\bexports\.$/.test(before)) return /^ ?=/.test(after);
  return /^(?:<[^>]*>)?\(/.test(after) && !/, +$/.test(before) && TYPED.test(before);
}

/** A variable that the project only sets, as in a Makefile or a script, is some other program's. */
function readsVariable(before: string, word: string, after: string, path: string): boolean {
  if (word !== word.toUpperCase()) return false;
  return (READS_ENVIRONMENT.test(before) && !/^["']?\]? ?=[^=]/.test(after)) || (/\.env\b/.test(path) && before === '');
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

/** What can be listed from all of the code at once. Each pattern's first group is the name. */
export const DECLARED = {
  functions: String.raw`\b(?:function\*?|def|fn|func(?: \([^)]*\))?|fun|class|interface|struct|enum|trait|type) +(\w{9,})`,
  // Cobra, urfave/cli, Commander, yargs, argparse, Click and Typer; then their aliases.
  subcommands: String.raw`(?:\b(?:Use|Name): +|(?:\b\w+)?\.(?:command|group|add_parser)\((?:name=)?|\b\w+\.add_typer\([\w.]+, name=|\bnew Command\(|\bcommand: |[aA]lias(?:es)?(?:: *\[\]string\{|: *\[|=\[|\())(["'][a-z].{0,80})`,
} as const;

export function declaredIn(text: string, kind: keyof typeof DECLARED): string[] {
  const found = matchesIn(text, new RegExp(DECLARED[kind], 'g')).map((match) => match[1] ?? '');
  if (kind === 'functions') return found;
  return found.flatMap((rest) => matchesIn(rest, /(?:^|, ?)["']([a-z][\w:-]*)/g).map((match) => match[1] ?? ''));
}
