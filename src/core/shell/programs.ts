import { dirname, resolve } from 'node:path';
import { type Arguments, readArguments } from './arguments';
import { twinOf } from './cmdlets';
import type { Call } from './model';

/** What is known of a program's words. Each field is a list with spaces between. */
interface Program {
  /** Options that take a value, besides `folder` and `workspace`. */
  readonly valued?: string;
  /** Options that name the folder to work in. */
  readonly folder?: string;
  /** Options that pick a package of a workspace. */
  readonly workspace?: string;
  /** It starts the command that follows one of these subcommands or options. With `*`, it needs none. */
  readonly starts?: string;
  /** It starts the command that follows one of these words, wherever that stands, in a subcommand that `starts` has. */
  readonly after?: string;
  /** How many operands of its own stand before that command. */
  readonly skips?: number;
  /** Each operand is a subcommand of its own, as in `make build clean`. */
  readonly hasGoals?: true;
  /** Its long options have one dash, so it has no bundles such as `-rf`. */
  readonly isUnbundled?: true;
  /** It only passes the command on, and has no say in which copy of the program runs. */
  readonly isPlain?: true;
}

const passes = (valued = '', more?: Program): Program => ({ valued, starts: '*', isPlain: true, ...more });
const FETCHES: Program = { valued: '-p --package --from --with --python', workspace: '-w --workspace', starts: '*' };
/** Gives a command its secrets. */
const VAULT: Program = { after: '--' };
const CLUSTER: Program = {
  valued: '-f --filename -n --namespace --context --kube-context --kubeconfig --cluster --user --as',
};
const CONDA: Program = { valued: '-n --name -p --prefix', folder: '--cwd', starts: 'run' };
const COMPOSE = '-f --file -p --project-name --profile --env-file --project-directory';

const PROGRAMS: Readonly<Record<string, Program>> = {
  sudo: passes('-u -g --user --group', { folder: '-D --chdir' }),
  doas: passes('-u'),
  env: passes('-u --unset', { folder: '-C --chdir' }),
  'cross-env': passes(),
  dotenv: passes('-e -v -f', { starts: 'run *' }),
  direnv: passes('', { starts: 'exec' }),
  flock: passes('-w --timeout -E', { skips: 1 }),
  dotenvx: VAULT,
  doppler: VAULT,
  infisical: VAULT,
  op: VAULT,
  'aws-vault': VAULT,
  command: passes(),
  builtin: passes(),
  exec: passes('-a'),
  nohup: passes(),
  time: passes('-f -o'),
  nice: passes('-n'),
  arch: passes('-arch'),
  timeout: passes('-s -k --signal --kill-after'),
  gtimeout: passes('-s -k --signal --kill-after'),
  ionice: passes('-c -n'),
  setsid: passes(),
  watch: passes('-n --interval'),
  caffeinate: passes('-t -w'),
  'xvfb-run': passes('-s -n --server-args'),
  stdbuf: passes('-i -o -e'),
  xargs: passes('-I -n -P -d -L'),
  wsl: { valued: '-d --distribution -u --user', folder: '--cd', starts: '*' },
  corepack: { starts: '*' },
  rtk: passes('', { starts: 'proxy err test summary *' }),
  npx: FETCHES,
  pnpx: FETCHES,
  bunx: FETCHES,
  uvx: FETCHES,
  npm: { valued: '--package --loglevel', folder: '--prefix -C', workspace: '-w --workspace', starts: 'exec x' },
  pnpm: { valued: '--package', folder: '-C --dir --prefix', workspace: '-F --filter', starts: 'exec dlx' },
  yarn: { valued: '-p --package', folder: '--cwd', starts: 'exec dlx' },
  bun: { folder: '--cwd', workspace: '-F --filter', starts: 'x' },
  uv: {
    valued: '-p --python --with --extra --group --env-file --project',
    folder: '--directory',
    workspace: '--package',
    starts: 'run',
  },
  poetry: { valued: '-P --project', folder: '-C --directory', starts: 'run' },
  pipenv: { starts: 'run' },
  pipx: { valued: '--spec', starts: 'run' },
  pdm: { valued: '-p --project', starts: 'run' },
  hatch: { valued: '-e --env' },
  pixi: { valued: '-e --environment' },
  conda: CONDA,
  mamba: CONDA,
  micromamba: CONDA,
  coverage: { valued: '--source --omit --rcfile', starts: 'run' },
  py: { starts: '-m' },
  nvm: { starts: 'exec' },
  fnm: { valued: '--using', starts: 'exec' },
  asdf: { starts: 'exec' },
  volta: { valued: '--node --npm', starts: 'run' },
  python: { valued: '-W -X -c', starts: '-m' },
  bundle: { starts: 'exec' },
  sail: { starts: '*' },
  ddev: { starts: 'exec *' },
  herd: { starts: '*' },
  php: { valued: '-d -c' },
  fvm: { starts: '*' },
  xcrun: { valued: '--sdk -sdk', starts: '*', isUnbundled: true },
  microk8s: { starts: '*' },
  rustup: { starts: 'run', skips: 1 },
  make: { valued: '-f --file --makefile -o', folder: '-C --directory', hasGoals: true },
  mvn: { valued: '-f --file -pl --projects -P --activate-profiles', hasGoals: true },
  gradle: { valued: '-x --exclude-task -p --project-dir --tests', hasGoals: true },
  sbt: { hasGoals: true },
  rake: { hasGoals: true },
  task: { hasGoals: true },
  turbo: { valued: '--filter', hasGoals: true },
  nix: { after: '-c --command' },
  just: { valued: '-f --justfile', folder: '-d --working-directory', hasGoals: true },
  mise: { folder: '-C --cd', starts: 'exec x', after: '--' },
  go: { folder: '-C', isUnbundled: true },
  find: { isUnbundled: true },
  java: { isUnbundled: true },
  xcodebuild: { isUnbundled: true },
  cargo: { valued: '--manifest-path --config --color', workspace: '-p --package' },
  git: { valued: '-c --git-dir --work-tree --namespace --config-env', folder: '-C' },
  handshake: { folder: '-C' },
  gh: { valued: '-R --repo' },
  kubectl: CLUSTER,
  helm: CLUSTER,
  docker: { valued: '-H --host --context' },
  'docker-compose': { valued: COMPOSE },
  terraform: { folder: '-chdir', isUnbundled: true },
  aws: { valued: '--profile --region --endpoint-url --output' },
  gcloud: { valued: '--project --account --configuration' },
  alembic: { valued: '-c --config -n --name -x' },
};

/** The options that take a value after a subcommand, where they are not those of the program. */
const SUBCOMMANDS: Readonly<Record<string, string>> = {
  'git commit': '-m --message -F --file -c -C --author --date --fixup --squash',
  'git push': '-o --push-option --repo',
  'git merge': '-m -s -X -F',
  'git switch': '-c -C --create --force-create --orphan',
  'git checkout': '-b -B --orphan',
  'git restore': '-s --source',
  'git stash': '-m --message',
  'git clean': '-e --exclude',
  'git worktree': '-b -B',
  'docker compose': COMPOSE,
};

/** A program's arguments, with the folder and the package of a workspace that its options pick. */
export function argumentsOf(
  name: string,
  args: readonly string[],
): Arguments & { folder?: string; workspace?: string } {
  const { valued, folder, workspace, isUnbundled } = known(name);
  const own = listed(valued, folder, workspace);
  const valuedAfter = ([verb]: readonly string[]) => {
    const after = SUBCOMMANDS[`${name} ${verb}`];
    return verb !== undefined && (after !== undefined || name === 'git') ? listed(after) : own;
  };
  const given = readArguments(args, valuedAfter, !isUnbundled);
  const picked = (options?: string) => (name === 'git' ? undefined : given.value(...listed(options)));
  return { ...given, folder: picked(folder), workspace: picked(workspace) };
}

/** The call that a command's words make, in a shell that stands in `from`. */
export function callOf(words: readonly string[], from: string): Call {
  const twin = twinOf(words[0] ?? '', words.slice(1));
  if (twin) return { ...callOf(twin, from), cmdlet: words };
  const { wrappers, folders, ...at } = unwrap(words);
  const [name = '', ...args] = words.slice(at.program);
  const program = programName(name);
  const globals = program === 'git' ? args.splice(0, argumentsOf(program, args).at[0] ?? 0) : [];
  const { options, value } = argumentsOf(program, globals);
  const moves = options.flatMap(([option, folder]) => (option === '-C' ? folder : []));
  const tree = value('--work-tree') ?? dirname(value('--git-dir') ?? '');
  const launcher = words.slice(at.launcher, at.program);
  return { program, args, wrappers, launcher, folder: resolve(from, ...folders, ...moves, tree) };
}

/** Whether these words are a program that can start others, alone or with the subcommand that does so. */
export function isLauncher(words: string): boolean {
  const [name = '', ...rest] = words.split(' ');
  const { starts, isPlain } = known(name);
  return !isPlain && starts !== undefined && rest.every((word) => listed(starts).includes(word));
}

/** Whether a program runs the script that it is given. */
export function isInterpreter(name: string): boolean {
  return /^(?:(?:ba|z)?sh|node|(?:php|python)[\d.]*)$/.test(name);
}

export function hasGoals(name: string): boolean {
  return known(name).hasGoals === true;
}

/** Without its folder, `.exe`, or the version in `prisma@latest`. */
export function programName(word: string): string {
  return word.replace(/(?<=.)@[^/]*$/, '').replace(/^.*[\\/]|\.(?:exe|cmd|bat)$/gis, '');
}

/** The name that a program's versions and wrapper scripts share. */
export function familyOf(name: string): string {
  return name.replace(/(?<=^pip|^python|^php)[\d.]+$|(?<=^mvn|^gradle)w$/, '');
}

/** A command, split into the programs that only start another and the one that they start. */
export interface Unwrapped {
  readonly wrappers: readonly string[];
  /** The index of the first word after the plain wrappers, such as `sudo`. */
  readonly launcher: number;
  /** The index of the program that is started in the end. */
  readonly program: number;
  /** The folders that the wrappers change to, each from the one before. */
  readonly folders: readonly string[];
}

const MOST_WRAPPERS = 12;

export function unwrap(words: readonly string[]): Unwrapped {
  const [wrappers, folders]: [string[], string[]] = [[], []];
  let [program, launcher] = [0, Infinity];
  while (wrappers.length < MOST_WRAPPERS) {
    const name = programName(words[program] ?? '');
    const args = words.slice(program + 1);
    const start = commandStart(name, args);
    if (start === undefined) break;
    if (!known(name).isPlain) launcher = Math.min(launcher, program);
    wrappers.push(name);
    folders.push(argumentsOf(name, args.slice(0, start)).folder ?? '');
    program += start + 1;
  }
  return { wrappers, launcher: Math.min(launcher, program), program, folders };
}

/** The index of the argument that names the program which this one starts. */
function commandStart(name: string, args: readonly string[]): number | undefined {
  const { starts, after, skips = 0 } = known(name);
  const mark = args.slice(0, -1).findIndex((arg) => listed(after).includes(arg));
  const leads = listed(starts);
  // After `mise run test --` come the task's own arguments.
  if (mark >= 0 && (leads.length === 0 || leads.includes(args[0] ?? ''))) return mark + 1;
  // `command -v npm` only looks the program up.
  if (leads.length === 0 || (name === 'command' && /^-v$/i.test(args[0] ?? ''))) return undefined;
  const { operands, at } = argumentsOf(name, args);
  const isLed = leads.includes(operands[0] ?? '') && operands.length > 1;
  const first = operands.findIndex(
    (word, index) => index >= Number(isLed) + skips && !/^\w+=|^[\d.]+[smhd]?$/.test(word),
  );
  const start = at[first];
  const isAfterOption = first === 0 && leads.includes(args[(start ?? 0) - 1] ?? '');
  return isLed || isAfterOption || leads.includes('*') ? start : undefined;
}

function known(name: string): Program {
  const key = familyOf(name);
  return (Object.hasOwn(PROGRAMS, key) && PROGRAMS[key]) || {};
}

function listed(...lists: readonly (string | undefined)[]): string[] {
  return lists.join(' ').match(/\S+/g) ?? [];
}
