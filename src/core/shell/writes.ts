import { basename, join } from 'node:path';
import { readArguments } from './arguments';
import { mayHaveTwin } from './cmdlets';
import type { Call } from './model';

interface Written {
  readonly writes?: readonly string[];
  readonly removes?: readonly string[];
  readonly rewrites?: readonly string[];
}

/** False only when a command line writes nothing that `writtenBy` or a redirection shows, so it need not be parsed. */
export function mayWrite(line: string): boolean {
  // To compile one pattern of all the names would take longer than the parser does.
  return (
    />(?!&\d| ?\/dev\/null)/.test(line) ||
    SIGNS.some((name) => line.includes(name) && hasWord(line, name)) ||
    mayHaveTwin(line)
  );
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

type Writer = (args: readonly string[], input: string) => Written;

const removing: Writer = (args) => ({ removes: operands(args) });
const writing: Writer = (args) => ({ writes: operands(args, ['-s', '-r', '-d', '-t']) });
const inPlace: Writer = (args) => ({ writes: editedInPlace(args) });
const copying =
  (valued: string): Writer =>
  (args) => ({ writes: transfer(args, valued.split(' ')).targets });
const saving =
  (...options: string[]): Writer =>
  (args) => ({
    writes: readArguments(args, options).options.flatMap(([name, path]) =>
      options.includes(name) && path !== '-' ? path : [],
    ),
  });
const awk: Writer = (args) => {
  const given = readArguments(args, ['-i', '-v', '-F', '-f']);
  return { writes: given.value('-i') === 'inplace' ? given.operands.slice(given.has('-f') ? 0 : 1) : [] };
};

/** Each program that writes what its arguments name. */
const WRITERS: Readonly<Record<string, Writer>> = {
  apply_patch: (args, input) => ({ writes: patchedFiles(args[0] ?? input) }),
  rm: removing,
  rmdir: removing,
  unlink: removing,
  tee: writing,
  sponge: writing,
  touch: writing,
  truncate: writing,
  cp: copying('-t --target-directory'),
  ln: copying('-t --target-directory'),
  install: copying('-t --target-directory -m --mode -o --owner -g --group'),
  rsync: (args) => {
    const given = readArguments(args, '-e --rsh -f --filter --include --exclude --exclude-from'.split(' '));
    const isLocal = !given.operands.at(-1)?.includes(':');
    // With its slash, a source stands for what it holds.
    const named = given.operands.map((path, index) =>
      index < given.operands.length - 1 ? path.replace(/\/$/, '/.') : path,
    );
    return { writes: isLocal && !given.has('-n', '--dry-run') ? transfer(named, []).targets : [] };
  },
  mv: (args) => {
    const { sources, targets } = transfer(args, ['-t', '--target-directory']);
    return { writes: targets, removes: sources };
  },
  sed: inPlace,
  gsed: inPlace,
  perl: inPlace,
  awk,
  gawk: awk,
  yq: (args) => {
    const given = readArguments(args, ['-o', '-p', '-I']);
    return { writes: given.has('-i', '--inplace', '--in-place') ? given.operands.slice(-1) : [] };
  },
  sd: (args) => {
    const given = readArguments(args, ['-f', '--flags', '-n']);
    return { writes: given.has('-p', '--preview') ? [] : given.operands.slice(2) };
  },
  patch: (args, input) => {
    const given = readArguments(args, '-p -i --input -o --output -r -F -d --directory'.split(' '));
    const named = given.value('-o', '--output') ?? given.operands[0];
    const paths = named === undefined ? diffedFiles(input, given.value('-p')) : [named];
    return {
      writes: given.has('--dry-run') ? [] : paths.map((path) => join(given.value('-d', '--directory') ?? '', path)),
    };
  },
  curl: saving('-o', '--output'),
  wget: saving('-O', '--output-document'),
  dd: (args) => ({ writes: args.flatMap((arg) => /^of=(.+)/.exec(arg)?.[1] ?? []) }),
};

/** A line that writes without a redirection has one of these. */
const SIGNS = [...Object.keys(WRITERS), ...Object.keys(FORMATTERS), 'delete', 'apply'];

/** The arguments that a well-known program writes to, or takes away. Any other program gives none. */
export function writtenBy(program: string, args: readonly string[], input = ''): Written {
  const [verb = '', ...rest] = args;
  if (Object.hasOwn(WRITERS, program)) return WRITERS[program]?.(args, input) ?? {};
  if (program === 'find') return { writes: changedByFind(args) };
  if (['pnpm', 'yarn', 'bun'].includes(program)) return { rewrites: formatted(verb, rest) };
  if (program !== 'git') return { rewrites: formatted(program, args) };
  if (rest.some((arg) => ['--cached', '--check', '--stat', '--dry-run'].includes(arg))) return {};
  if (verb === 'apply') return { writes: diffedFiles(input, readArguments(rest, ['-p']).value('-p')) };
  return verb === 'mv' || verb === 'rm' ? writtenBy(verb, rest) : {};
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

/** The files that a unified diff names, each without its first `strip` folders. */
function diffedFiles(diff: string, strip = '1'): string[] {
  const paths = [...diff.matchAll(/^--- ([^\t\r\n]+).*\r?\n\+\+\+ ([^\t\r\n]+)/gm)].map(([, from = '', to = '']) =>
    to === '/dev/null' ? from : to,
  );
  return paths.map((path) => path.split('/').slice(Number(strip)).join('/'));
}

function operands(args: readonly string[], valued?: readonly string[]): readonly string[] {
  return readArguments(args, valued).operands;
}

function transfer(args: readonly string[], valued: readonly string[]): { sources: string[]; targets: string[] } {
  const given = readArguments(args, valued);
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
