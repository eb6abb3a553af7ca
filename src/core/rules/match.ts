import type { SimpleCommand } from '../shell/model';
import { argumentsOf, programName } from '../shell/programs';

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
  const { operands, value } = argumentsOf(program, args);
  const [verb, target] = [operands[0], value('-b', '-B', '-c', '-C', '--create') ?? operands[1]];
  const switches = program === 'git' && (verb === 'switch' || verb === 'checkout') && !args.includes('--');
  return switches && target !== undefined && target !== '.' ? target : current;
}

/** A command as it stands, and as the one that it starts: `python -m pip`, `bash deploy.sh`, `npx prisma`. */
function readings({ program, args, wrappers, launcher }: SimpleCommand): Words[] {
  const [inner, ...rest] = /^(?:(?:ba|z)?sh|node|python.*)$/.test(program) ? args : [];
  return [
    wordsOf(program, args),
    ...(inner === undefined ? [] : [wordsOf(inner, rest)]),
    ...wrappers.map((wrapper) => {
      const start = launcher.findIndex((word) => programName(word) === wrapper);
      return wordsOf(wrapper, [...(start < 0 ? [] : launcher.slice(start + 1)), program, ...args]);
    }),
  ];
}

function wordsOf(name: string, args: readonly string[]): Words {
  const program = programName(name).replace(/(?<=^pip|^python)[\d.]+$/, '');
  const given = argumentsOf(program, args);
  const operands = [...given.operands];
  if (PACKAGE_MANAGER.test(program) && operands[0] === 'run' && operands.length > 1) operands.shift();
  if (PACKAGE_MANAGER.test(program) && operands[0] === 'i') operands[0] = 'install';
  const options = given.options.map(([option]) => SAME_OPTION[option] ?? option);
  // `git push origin +main` forces too.
  if (program === 'git' && operands[0] === 'push' && operands.some((ref) => ref.startsWith('+'))) options.push('-f');
  return { program, operands, options: new Set(options) };
}

/** A word of a guard may end in `*`. */
function fits(word: string, operand: string | undefined): boolean {
  return word.endsWith('*') ? (operand?.startsWith(word.slice(0, -1)) ?? false) : word === operand;
}
