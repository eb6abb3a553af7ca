import { basename } from 'node:path';
import type { SimpleCommand } from '../shell/model';

/** Options that come before a subcommand and take a value. */
const VALUED = /^(?:-[CcF]|--(?:git-dir|work-tree|prefix|filter|workspace|dir|cwd|namespace|context|profile|project))$/;
const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
const SAME_OPTION: Readonly<Record<string, string>> = {
  '--force': '-f',
  '--recursive': '-r',
  '-R': '-r',
  '--global': '-g',
};

interface Words {
  readonly program: string;
  readonly operands: readonly string[];
  readonly options: ReadonlySet<string>;
}

/** Whether a command is one that a guard's `run` names: its program and subcommand, with its other words in any place. */
export function runs(run: string, command: SimpleCommand): boolean {
  const [name = '', ...args] = run.trim().split(/\s+/);
  const wanted = wordsOf(name, args);
  if (args.length === 0 && command.wrappers.includes(wanted.program)) return true;
  return readings(command).some(({ program, operands, options }) => {
    const [first, ...others] = wanted.operands;
    return (
      program === wanted.program &&
      (first === undefined || fits(first, operands[0])) &&
      others.every((word) => operands.slice(1).some((operand) => fits(word, operand))) &&
      [...wanted.options].every((option) => options.has(option))
    );
  });
}

/** What a command line must hold for `runs` to be worth asking. */
export function programOf(run: string): string {
  return wordsOf(run.trim().split(/\s+/)[0] ?? '', []).program;
}

/** Whether a git command would change `branch`, when `current` is checked out. */
export function reaches(branch: string, { program, args }: SimpleCommand, current: string | undefined): boolean {
  const [verb, , ...refs] = wordsOf(program, args).operands;
  if (verb !== 'push' || refs.length === 0) return current === branch;
  return refs
    .map((ref) => ref.replace(/^.*[:+]|refs\/heads\//g, ''))
    .some((ref) => (ref === 'HEAD' ? current : ref) === branch);
}

/** The branch that is checked out after a command. */
export function branchAfter({ program, args }: SimpleCommand, current: string | undefined): string | undefined {
  const [verb, target] = wordsOf(
    program,
    args.filter((arg) => arg !== '-c' && arg !== '-C'),
  ).operands;
  const switches = program === 'git' && (verb === 'switch' || verb === 'checkout') && !args.includes('--');
  return switches && target !== undefined && target !== '.' ? target : current;
}

/** A command as it stands, and as the one that it starts: `python -m pip`, `bash deploy.sh`, `npx prisma`. */
function readings({ program, args, wrappers }: SimpleCommand): Words[] {
  const start =
    /^python/.test(program) && args[0] === '-m' ? 1 : /^(?:(?:ba|z)?sh|node|python.*)$/.test(program) ? 0 : -1;
  const inner = args[start];
  return [
    wordsOf(program, args),
    ...(inner === undefined ? [] : [wordsOf(inner, args.slice(start + 1))]),
    ...wrappers.map((wrapper) => wordsOf(wrapper, [program, ...args])),
  ];
}

function wordsOf(name: string, args: readonly string[]): Words {
  const program = basename(name).replace(/(?<=^pip|^python)[\d.]+$/, '');
  const operands = args.filter((arg, index) => !arg.startsWith('-') && !VALUED.test(args[index - 1] ?? ''));
  if (PACKAGE_MANAGER.test(program) && operands[0] === 'run' && operands.length > 1) operands.shift();
  if (PACKAGE_MANAGER.test(program) && operands[0] === 'i') operands[0] = 'install';
  const options = args
    .filter((arg) => arg.startsWith('-'))
    .flatMap((arg) =>
      /^-[a-z]+$/i.test(arg) ? (arg.match(/\w/g) ?? []).map((letter) => `-${letter}`) : arg.replace(/=.*/s, ''),
    )
    .map((option) => SAME_OPTION[option] ?? option);
  // `git push origin +main` forces too.
  if (program === 'git' && operands[0] === 'push' && operands.some((ref) => ref.startsWith('+'))) options.push('-f');
  return { program, operands, options: new Set(options) };
}

/** A word of a guard may end in `*`. */
function fits(word: string, operand: string | undefined): boolean {
  return word.endsWith('*') ? (operand?.startsWith(word.slice(0, -1)) ?? false) : word === operand;
}
