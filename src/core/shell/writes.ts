import { basename, join } from 'node:path';
import { readArguments } from './arguments';
import type { Call } from './model';

interface Written {
  readonly writes?: readonly string[];
  readonly removes?: readonly string[];
  readonly rewrites?: readonly string[];
}

/** False only when a command line writes nothing that `writtenBy` or a redirection shows, so it need not be parsed. */
export function mayWrite(line: string): boolean {
  // To compile one pattern of all the names would take longer than the parser does.
  return />(?!&\d| ?\/dev\/null)/.test(line) || WRITERS.some((name) => line.includes(name) && hasWord(line, name));
}

function hasWord(line: string, name: string): boolean {
  return new RegExp(String.raw`\b${name}\b`).test(line);
}

/** Each formatter, with the words that make it write. One that has none writes unless it is told only to check. */
const FORMATTERS: Readonly<Record<string, readonly string[]>> = {
  prettier: ['--write', '-w'],
  biome: ['--write', '--fix', '--apply'],
  eslint: ['--fix'],
  stylelint: ['--fix'],
  ruff: ['format', '--fix'],
  gofmt: ['-w'],
  goimports: ['-w'],
  shfmt: ['-w', '--write'],
  'clang-format': ['-i'],
  rubocop: ['-a', '-A', '--autocorrect', '--autocorrect-all'],
  sqlfluff: ['fix', 'format'],
  black: [],
  isort: [],
  rustfmt: [],
};
const NAMES_NO_TARGET =
  '-c --config --config-path --ignore-path --ignore-pattern --exclude --extend-exclude --force-exclude --skip'.split(
    ' ',
  );

const WRITERS = [
  ...'rm rmdir unlink tee touch truncate cp ln mv sed gsed perl dd apply_patch delete'.split(' '),
  ...Object.keys(FORMATTERS),
];

/** The arguments that a well-known program writes to, or takes away. Any other program gives none. */
export function writtenBy(program: string, args: readonly string[], input = ''): Written {
  switch (program) {
    case 'apply_patch':
      return { writes: patchedFiles(args[0] ?? input) };
    case 'rm':
    case 'rmdir':
    case 'unlink':
      return { removes: operands(args) };
    case 'tee':
    case 'touch':
    case 'truncate':
      return { writes: operands(args, ['-s', '-r', '-d', '-t']) };
    case 'cp':
    case 'ln':
      return { writes: transfer(args).targets };
    case 'mv': {
      const { sources, targets } = transfer(args);
      return { writes: targets, removes: sources };
    }
    case 'sed':
    case 'gsed':
    case 'perl':
      return { writes: editedInPlace(args) };
    case 'find':
      return { writes: changedByFind(args) };
    case 'dd':
      return { writes: args.flatMap((arg) => /^of=(.+)/.exec(arg)?.[1] ?? []) };
    case 'git':
      return args[0] === 'mv' || (args[0] === 'rm' && !args.includes('--cached'))
        ? writtenBy(args[0], args.slice(1))
        : {};
    case 'pnpm':
    case 'yarn':
    case 'bun':
      return { rewrites: formatted(args[0] ?? '', args.slice(1)) };
    default:
      return { rewrites: formatted(program, args) };
  }
}

/** What a program changes when `xargs` gives it the names that an earlier one prints. */
export function writtenFrom(source: Pick<Call, 'program' | 'args'>, program: string, args: readonly string[]): Written {
  const { writes = [], removes = [], rewrites = [] } = writtenBy(program, [...args, '{}']);
  if (![...writes, ...removes, ...rewrites].includes('{}')) return writtenBy(program, args);
  if (source.program === 'find' && rewrites.length === 0)
    return writtenBy('find', [...source.args, '-exec', program, ...args, '{}']);
  return { rewrites: listedBy(source.program, source.args) };
}

const SEARCH_VALUED = '-e --regexp -f -g --glob -t --type -T -m --include --exclude --exclude-dir'.split(' ');

/** The files and folders from which a program prints names. */
function listedBy(program: string, args: readonly string[]): readonly string[] {
  if (program === 'git') return listedBy(args[0] ?? '', args.slice(1));
  if (program === 'find') return startsOf(args);
  if (['echo', 'ls', 'ls-files'].includes(program)) return operands(args);
  const given = readArguments(args, SEARCH_VALUED);
  if (!/^(?:[ef]?grep|rg)$/.test(program) || !given.has('-l', '-L', '--files-with-matches', '--files')) return [];
  return given.operands.slice(given.has('-e', '--regexp', '-f', '--files') ? 0 : 1);
}

/** A formatter has its own list of what to leave alone, so a pattern for every depth stands for its folder. */
function formatted(program: string, args: readonly string[]): readonly string[] {
  const needs = Object.hasOwn(FORMATTERS, program) ? FORMATTERS[program] : undefined;
  const isOn = needs?.length === 0 || needs?.some((word) => args.includes(word));
  if (!isOn || args.some((arg) => /^--(?:check|check-only|diff|dry-run)$/.test(arg))) return [];
  return operands(args, NAMES_NO_TARGET)
    .filter((arg, index) => index > 0 || !/^(?:format|check|lint|fix)$/.test(arg))
    .map((arg) => arg.replace(/\*\*.*/, ''));
}

/** The files that a patch in Codex's format adds, changes, moves or deletes. */
export function patchedFiles(patch: string): string[] {
  return patch.match(/(?<=^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ).+/gm) ?? [];
}

function operands(args: readonly string[], valued?: readonly string[]): readonly string[] {
  return readArguments(args, valued).operands;
}

function transfer(args: readonly string[]): { sources: string[]; targets: string[] } {
  const given = readArguments(args, ['-t', '--target-directory']);
  const sources = [...given.operands];
  const folder = given.value('-t', '--target-directory');
  const target = folder ?? sources.pop();
  if (target === undefined) return { sources: [], targets: [] };
  const isFolder = folder !== undefined || sources.length > 1 || /(?:^|\/)\.{0,2}$/.test(target);
  return { sources, targets: isFolder ? sources.map((source) => join(target, basename(source))) : [target] };
}

/** The files that `find` has edited, as wildcards. For a deletion, or tests other than a name, only where it starts. */
function changedByFind(args: readonly string[]): readonly string[] {
  const starts = startsOf(args);
  const exec = args.indexOf('-exec');
  if (exec < 0) return args.includes('-delete') ? starts : [];
  const [program = '', ...rest] = args.slice(exec + 1).filter((arg) => arg !== ';' && arg !== '+');
  const { writes = [], removes = [] } = writtenBy(program, rest);
  if (![...writes, ...removes].includes('{}')) return [];
  const tests = readArguments(args.slice(starts.length, exec), ['-name', '-type']);
  const isPlain = removes.length === 0 && !/(?:^| )(?!-name|-type|-print0)[-(!]/.test(args.slice(0, exec).join(' '));
  return isPlain ? starts.map((start) => `${start}/**/${tests.value('-name') ?? '*'}`) : starts;
}

function startsOf(args: readonly string[]): readonly string[] {
  const end = args.findIndex((arg) => /^[-(!]/.test(arg));
  return end < 0 ? args : args.slice(0, end);
}

function editedInPlace(args: readonly string[]): string[] {
  if (!args.some((arg) => /^(?:-[Ernpsuzlw0]*i|--in-place)/.test(arg))) return [];
  const scriptFlags = args.filter((arg) => /^(?:-[Ernpsuzlw0i]*[ef]|--expression|--file)$/.test(arg));
  // On macOS, `-i` is followed by an empty suffix.
  const named = operands(args, scriptFlags).filter((arg) => arg !== '');
  return scriptFlags.length > 0 ? named : named.slice(1);
}
