import { basename, join } from 'node:path';
import { readArguments } from './arguments';

interface Written {
  readonly writes?: readonly string[];
  readonly removes?: readonly string[];
}

/** False only when a command line writes nothing that `writtenBy` or a redirection shows, so it need not be parsed. */
export function mayWrite(line: string): boolean {
  return />(?!&\d| ?\/dev\/null)|\b(?:rm|rmdir|unlink|tee|touch|truncate|cp|ln|mv|sed|perl|dd|apply_patch|delete)\b/.test(
    line,
  );
}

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
    default:
      return {};
  }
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
  const starts = args.slice(
    0,
    Math.max(
      0,
      args.findIndex((arg) => /^[-(!]/.test(arg)),
    ),
  );
  const exec = args.indexOf('-exec');
  if (exec < 0) return args.includes('-delete') ? starts : [];
  const [program = '', ...rest] = args.slice(exec + 1).filter((arg) => arg !== ';' && arg !== '+');
  const { writes = [], removes = [] } = writtenBy(program, rest);
  if (![...writes, ...removes].includes('{}')) return [];
  const tests = readArguments(args.slice(starts.length, exec), ['-name', '-type']);
  const isPlain = removes.length === 0 && !/(?:^| )(?!-name|-type|-print0)[-(!]/.test(args.slice(0, exec).join(' '));
  return isPlain ? starts.map((start) => `${start}/**/${tests.value('-name') ?? '*'}`) : starts;
}

function editedInPlace(args: readonly string[]): string[] {
  if (!args.some((arg) => /^(?:-[Ernpsuzlw0]*i|--in-place)/.test(arg))) return [];
  const scriptFlags = args.filter((arg) => /^(?:-[Ernpsuzlw0i]*[ef]|--expression|--file)$/.test(arg));
  // On macOS, `-i` is followed by an empty suffix.
  const named = operands(args, scriptFlags).filter((arg) => arg !== '');
  return scriptFlags.length > 0 ? named : named.slice(1);
}
