import type { Call } from '../shell/model';
import { argumentsOf, callOf, familyOf, hasGoals, isInterpreter, programName } from '../shell/programs';
import { wildcardSource } from '../shell/wildcards';
import { type Guard, listOf } from './guard';

const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;

/** Options, each with the long ones that it stands for. One that is given a value ends in `=`. */
const LONG_FORMS: Readonly<Record<string, string>> = {
  '-f': '--force',
  '-r': '--recursive',
  '-R': '--recursive',
  '-g': '--global',
  '-y': '--yes',
  '-n=': '--namespace',
  'git commit -n': '--no-verify',
  'git commit -a': '--all',
  'git add -A': '--all',
  'git push -n': '--dry-run',
  'git push -d': '--delete',
  'git push --mirror': '--mirror --force',
  'git clean -n': '--dry-run',
  'git branch -d': '--delete',
  'git branch -D': '--delete --force',
  'git pull -r': '--rebase',
  'git rebase -i': '--interactive',
  'docker compose -v': '--volumes',
  'docker system -a': '--all',
};

/** With these, git only looks, or backs out of what it had begun. */
const HARMLESS_GIT = ['--help', '--dry-run', '--abort', '--quit'];

/** Bun has a test runner and a bundler of its own, so these are not short for its `run`. */
const BUNS_OWN = ['test', 'build'];

interface Words {
  readonly program: string;
  readonly operands: readonly string[];
  /** How many operands could be the subcommand: those before the last may be values of options that are not known. */
  readonly leading: number;
  /** Each as `--name`, and as `--name=value` if it has one. */
  readonly options: ReadonlySet<string>;
}

/** Whether a command is one that a guard's `run` names and its `except` does not. */
export function meets({ run, except }: Pick<Guard, 'run' | 'except'>, command: Call): boolean {
  // Where the rule sets `python3` against `python`, they are two programs.
  const isExact = (spared: string) => listOf(run).some((each) => programOf(each) === programOf(spared));
  return (
    listOf(run).some((each) => !onlyAsks(each, command) && runs(essenceOf(each).join(' '), command)) &&
    !listOf(except).some((each) => runs(each, command, isExact(each)))
  );
}

/** A package manager only tells of itself. Any other program may be a script that ignores its arguments. */
function onlyAsks(run: string, { program, args }: Call): boolean {
  return run === program && PACKAGE_MANAGER.test(program) && ['--version', '--help'].includes(args.join(' '));
}

/** `meets`, for a line of plain words. */
export function stopsCommand(guard: Pick<Guard, 'run' | 'except'>, line: string): boolean {
  return line.split(/[;&|]+/).some((command) => {
    const words = command.replace(/^(?:\s*\w+=\S*)*/, '').trim();
    return meets(guard, callOf(words.split(/\s+/), '/'));
  });
}

/** Whether a glob of plain names and stars covers a path, or all of a narrower glob. */
export function covers(glob: string, path: string): boolean {
  const name = glob.replace(/\/(?:\*\*)?$/, '');
  const depth = /^\*\*\/|^[^/]*$/.test(glob) ? '(?:^|/)' : String.raw`^(?:\*\*/)?`;
  return new RegExp(`${depth}${wildcardSource(name.replace(/^\*\*\//, ''))}(?:/|$)`).test(path);
}

/** Whether a command has the program and subcommand of `run`, with its other words in any place. */
export function runs(run: string, command: Call, isExact = false): boolean {
  const [name = '', ...args] = run.trim().split(/\s+/);
  const wanted = wordsOf(name, args, isExact);
  const [first, ...others] = wanted.operands;
  return readings(command).some(([given = '', ...rest]) => {
    const { program, operands, leading, options } = wordsOf(given, rest, isExact || args.length === 0);
    const verb = operands.slice(0, leading).findIndex((operand) => fits(first ?? '*', operand));
    const isHarmless =
      HARMLESS_GIT.some((option) => options.has(option) && !wanted.options.has(option)) ||
      (/^stash (?:list|show)/.test(operands.join(' ')) && others.length === 0);
    return (
      isSameProgram(wanted.program, program, isExact) &&
      (first === undefined || verb >= 0) &&
      others.every((word) => operands.slice(verb + 1).some((operand) => fits(word, operand))) &&
      [...wanted.options].every((option) => options.has(option)) &&
      // `git checkout --` discards files, which no other checkout does.
      (args.at(-1) !== '--' || rest.includes('--')) &&
      !(program === 'git' && isHarmless)
    );
  });
}

/** What a command line must hold for `runs` to be worth asking. */
export function neededWords(run: string): string[] {
  const [name = '', ...args] = essenceOf(run);
  const { operands } = wordsOf(name, args, false);
  // A word that only the shell puts together, or that has another spelling, could be missed.
  return [programOf(name), ...operands.filter((word) => /^[\w:-]+$/.test(word) && word !== 'install')];
}

/** The name that a program's versions and spellings share. */
export function programOf(run: string): string {
  return familyOf(programName(run.trim().split(/\s+/)[0] ?? '')).replace(/(?<=^docker)-compose$/, '');
}

/** The words that matter. `python manage.py flush` is about the script's subcommand, whatever starts the script. */
function essenceOf(run: string): string[] {
  const words = run.trim().split(/\s+/);
  const [name = '', script = '-', verb = '-'] = words;
  return isInterpreter(name) && !script.startsWith('-') && /^\w/.test(verb) ? words.slice(1) : words;
}

/** Whether a command would change `branch`, when `current` is checked out. */
export function reaches(branch: string, { program, args }: Call, current: string | undefined): boolean {
  const { operands, has } = argumentsOf(program, args);
  const [verb, second, ...refs] = operands;
  // A pull request is merged from its own branch, and only the server knows into which.
  if (program === 'gh' && second === 'merge') return true;
  if (verb !== 'push') return current === branch;
  if (refs.length === 0) return has('--all', '--mirror', '--branches') || (current === branch && !has('--tags'));
  return refs
    .map((ref) => ref.replace(/^.*[:+]/, '').replace(/^(?:refs\/)?heads\//, ''))
    .some((ref) => (/^(?:HEAD|@)$|[$`]/.test(ref) ? current === branch : fits(ref, branch)));
}

/** The branch that a command checks out, and the path of the new worktree if it makes one. `isPath` tells a file from a branch. */
export function checksOut(
  { program, args }: Call,
  isPath: (word: string) => boolean,
): { branch: string; worktree?: string } | undefined {
  const { operands, value, beforeDashes } = argumentsOf(program, args);
  const [verb, target, worktree, from] = program === 'git' ? operands : [];
  const created = value('-b', '-B', '-c', '-C', '--create', '--force-create', '--orphan');
  if (verb === 'worktree' && target === 'add' && worktree !== undefined)
    return { branch: created ?? from ?? programName(worktree), worktree };
  if (verb !== 'switch' && verb !== 'checkout') return undefined;
  const isRestore = verb === 'checkout' && (operands.length > 2 || beforeDashes === 1 || isPath(target ?? ''));
  const branch = created ?? (isRestore ? undefined : target);
  return branch === undefined ? undefined : { branch };
}

/** The words of a command as it stands, from each of its wrappers on, and of what it may start in turn. */
function readings({ program, args, wrappers, launcher, cmdlet }: Call): (readonly string[])[] {
  const { operands, at } = argumentsOf(program, args);
  const from = (operand: number) => args.slice(at[operand] ?? args.length).filter((arg) => arg !== '--');
  const inner: string[][] = [];
  // `bash deploy.sh`, `pnpm prisma`, `yarn workspace api prisma`
  if (isInterpreter(program)) inner.push(from(0));
  if (PACKAGE_MANAGER.test(program) && (program !== 'npm' || operands[0] === 'run'))
    inner.push(from(operands[0] === 'workspace' ? 2 : Number(operands[0] === 'run')));
  // After `run` stands a task of the project, or a program.
  if (/^(?:hatch|pixi|rye|devbox)$/.test(program) && operands[0] === 'run')
    inner.push(from(1), ...(isInterpreter(operands[1] ?? '') ? [from(2)] : []));
  // Beside its own commands, Rails takes several tasks at once.
  if (program === 'rails') inner.push(...operands.flatMap((task) => (task.includes(':') ? [[program, task]] : [])));
  // `mix do compile + ecto.drop`, or with a comma.
  if (program === 'mix' && operands[0] === 'do') {
    const tasks = from(1)
      .join(' ')
      .split(/, | \+ /);
    inner.push(...tasks.map((task) => [program, ...task.split(' ')]));
  }
  const started = program === 'find' ? args.findIndex((arg) => arg.startsWith('-exec')) : -1;
  if (started >= 0) inner.push(args.slice(started + 1));
  if (program === 'git' && operands[1] === 'foreach') inner.push(from(2).flatMap((arg) => arg.split(' ')));
  // What runs in a container follows its name, which may follow options that are not known.
  const exec = /^(?:docker(?:-compose)?|podman|kubectl)$/.test(program)
    ? operands.slice(0, 2).findIndex((word) => /^(?:exec|run)$/.test(word))
    : -1;
  if (exec >= 0) inner.push(...[2, 3, 4, 5].map((index) => from(exec + index)));
  const outer = wrappers.map((wrapper) => {
    const start = launcher.findIndex((word) => programName(word) === wrapper);
    return [...(start < 0 ? [wrapper] : launcher.slice(start)), program, ...args];
  });
  return [[program, ...args], ...outer, ...inner, ...(cmdlet ? [cmdlet] : [])];
}

function wordsOf(name: string, given: readonly string[], isExact: boolean): Words {
  const own = programName(name);
  const isCompose = own === 'docker-compose' && given.length > 0 && !isExact;
  const program = isCompose || (hasGoals(own) && given.length > 0 && !isExact) ? programOf(own) : own;
  // `cargo +nightly` only picks a toolchain.
  const args = isCompose ? ['compose', ...given] : given.filter((arg) => program !== 'cargo' || !arg.startsWith('+'));
  const read = argumentsOf(program, args);
  // `:core:publish` is a Gradle task of one project.
  const operands =
    program === 'gradle'
      ? read.operands.flatMap((task) => [...new Set([task, task.replace(/.*:/, '')])])
      : [...read.operands];
  const isPlain = (index: number) => !/^-[^=]+$/.test(args[index - 1] ?? '');
  let leading = hasGoals(own) ? operands.length : read.at.findIndex(isPlain) + 1 || operands.length;
  if (PACKAGE_MANAGER.test(program)) {
    if (operands[0] === 'workspace') operands.splice(0, 2);
    const isRunNeeded = program === 'bun' && BUNS_OWN.includes(operands[1] ?? '');
    if (/^run(?:-script)?$/.test(operands[0] ?? '') && operands.length > 1 && !isRunNeeded)
      [leading] = [1, operands.shift()];
    if (operands[0] === 'i' || (program === 'npm' && operands[0] === 'add')) operands[0] = 'install';
  }
  // `terraform destroy` is short for this.
  if (operands[0] === 'apply' && program === 'terraform' && args.includes('-destroy'))
    leading = operands.unshift('destroy');
  const options = read.options.flatMap(([option, value]) => {
    const short = value === '' ? option : `${option}=`;
    const names = (LONG_FORMS[`${program} ${operands[0]} ${short}`] ?? LONG_FORMS[short] ?? option).split(' ');
    return value === '' ? names : [...names, `${names[0]}=${value}`];
  });
  // `git push origin +main` forces too, and `git push origin :main` deletes.
  const refs = program === 'git' && operands[0] === 'push' ? operands : [];
  if (refs.some((ref) => ref.startsWith('+'))) options.push('--force');
  if (refs.some((ref) => ref.startsWith(':'))) options.push('--delete');
  return { program, operands, leading, options: new Set(options) };
}

/** `python` is `python3` and `python3.12`, and `python2` is neither of those. */
function isSameProgram(wanted: string, given: string, isExact: boolean): boolean {
  if (wanted === given || !/^(?:pip|python)[\d.]*$/.test(wanted)) return wanted === given;
  const isFamily = given === wanted.replace(/3[\d.]*$/, '') || wanted === programOf(given);
  return given.startsWith(`${wanted}.`) || (isFamily && !isExact);
}

/** A word of a guard may end in `*`. */
function fits(word: string, operand: string): boolean {
  return word.endsWith('*') ? operand.startsWith(word.slice(0, -1)) : word === operand;
}
