import { resolve } from 'node:path';
import { readArguments } from '../../shell/arguments';
import type { Call } from '../../shell/model';
import { argumentsOf, hasGoals, isInterpreter, programName } from '../../shell/programs';
import type { CheckKind, Run } from '../model';

export type Check = Pick<Run, 'kind' | 'command' | 'scope' | 'suite' | 'folder'>;

/** Programs that run one kind of check, whatever follows. */
const PROGRAMS: Readonly<Record<CheckKind, RegExp>> = {
  test: /^(?:jest|vitest|mocha|ava|tap|pytest|py\.test|unittest|tox|nox|rspec|phpunit|pest|gotestsum|ctest|bats|jasmine|prove|invoke-pester)$|(?:^|[_-])tests?(?:[_-](?:all|unit|e2e|integration))?\.(?:sh|ps1)$/,
  lint: /^(?:eslint|biome|oxlint|stylelint|ruff|flake8|pylint|mypy|pyright|golangci-lint|staticcheck|rubocop|standardrb|shellcheck|ktlint|phpstan|svelte-check|ultracite|(?:markdown|text|action|yaml|hado)lint(?:-cli2?)?)$/,
  build: /^(?:tsc|vue-tsc|tsgo|webpack|javac|msbuild|xcodebuild)$/,
};

/** Programs whose next word names a task. */
export const TASK_RUNNER =
  /^(?:npm|pnpm|yarn|bun|deno|turbo|nx|make|just|task|mise|rake|rails|go|cargo|mvnw?|gradlew?|sbt|dotnet|mix|swift|composer|playwright|cypress|next|vite|astro|ng|flutter|dart|bazel|meson|zig|hatch|manage\.py|django-admin|artisan)$/;

const TASKS: Readonly<Record<CheckKind, RegExp>> = {
  build: /(?:^|[:_-])(?:build|compile|assemble|package|type-?check|check[-:]types|tsc)(?:$|[:_-]|(?=[A-Z]))/,
  lint: /(?:^|[:_-])(?:lint|clippy|vet|check|analyze)(?:$|[:_-])/,
  test: /(?:^|[:_-])(?:tests?|e2e|spec|nextest|verify|validate|ci)(?:$|[:_-]|(?=[A-Z]))|[a-z]Test$/,
};
const NO_CHECK_TASK =
  /[:_-](?:prepare|setup|install|clean|watch|list|report|ui|seed|db|up|down|start|stop|open|reset|init)(?:$|[:_-])|^(?:create|generate|make|deploy|install|clean)(?![a-z]|$|[:_-]?[bB]uild)|^db:|Classes$/;
const NO_CHECK_VERB = /^(?:format|fmt|list|linters|init|version|watch|serve|help|cache|config|rule)$/;
const NO_CHECK_OPTION =
  /^(?:--(?:help|version|list|list-?[tT]ests|watch(?:All)?|co|collect-only|fixtures|markers|setup-plan|noCheck|exit-zero|show-only|dry(?:-run)?(?:=.*)?|init|showConfig|print-config|clearCache|notest|auto-gen-config)|-h|-version|-list(?:=.*)?)$/;
/** Words that mean something else in other programs. Given a file, `tsc` ignores the project's settings. */
const NO_CHECK_CALL =
  /^(?:(?:tsc|eslint|jest|vitest) -v|(?:pytest|mocha|mypy|ruff) -V|(?:tox|nox) -l|tsc .*--clean|tsc .*\.[cm]?tsx?(?: .*)?|ruff clean|composer validate.*|swift package .*|gradlew? (?:help|dependencies) .*|xcodebuild(?: .*)? (?:clean|-show(?!BuildTiming).*|-resolve.*)|ruby -c .*)$/;
/** With these the tests are built, and not run. */
const ONLY_BUILDS =
  / (?:--no-run|-DskipTests(?:=true)?|-Dmaven\.test\.skip(?:=true)?)(?: |$)|^(?:go .* -c|ctest(?: .*)? -N)(?: |$)/;

/** Options whose value chooses tests by their names, packages of a workspace, or some part in another way. */
export const BY_NAME = '-k -t -g -e -run --grep --testNamePattern --test-name-pattern --example --tests -Dtest'.split(
  ' ',
);
export const BY_PACKAGE = '-F --filter --workspace -p --package -pl --projects --project --manifest-path'.split(' ');
const BY_PART =
  '-m -skip --skip --test --bin --shard --ignore --exclude --deselect --tag --group --testsuite --testPathPattern --testPathPatterns --testPathIgnorePatterns --grep-invert --ignore-glob -Dgroups -DexcludedGroups -rf --resume-from --spec -c --config';
/** Options that choose a part by themselves. */
const PART =
  /^--(?:lib|doc|bins|changed|changedSince|onlyChanged|onlyFailures|only-failures|lf|last-failed|affected|ignored|invert|new|new-from-rev|short|examples|benches|lastCommit|only-changed|testmon|stale|failed|rerun-failed|next-failure|dirty)$/;
/** Options that choose a part in one program, and nothing in others. */
const OWN_PART = /^(?:(?:mocha|bats) -f|rails -n|jest -o)$/;
/** Variables through which a runner, or a usual makefile, is told what to run. */
const BY_VARIABLE = /^(?:TESTS?|TESTOPTS|SPEC|PKG|PYTEST_ADDOPTS|TOXENV)=/;
/** Options whose value chooses nothing. */
const SETTINGS =
  '--exclude-task -n -j -o -r -D -W -A -count -timeout -tags -parallel -coverprofile -covermode -coverpkg --timeout --testTimeout --reporter --format --tb --maxfail --maxWorkers --workers --retries --cov --cov-report --max-warnings --pretty --color --target --features --test-threads --ext --loglevel --cwd --prefix --dir -C --cd -f';
const VALUED = [...BY_NAME, ...BY_PACKAGE, ...`${BY_PART} ${SETTINGS}`.split(' ')];
const WHOLE_FOLDER =
  /^(?:\.\/?|(?:\.\/)?\.\.\.|run|check|lint|discover|analyse|--filter \*|(?:-p|--project) (?:\.|(?:\.\/)?tsconfig\.json))$/;

/** The usual test runner, linter or build of a toolchain has no suite of its own. */
const SUITES = [
  ['types', /tsc|tsgo|type|mypy|pyright|svelte-check/],
  ['e2e', /e2e|playwright|cypress/],
  ['all', /^(?:test[:_-])?(?:ci|verify|validate)$/],
  [undefined, /^(?:(?:tests?|lint|build)(?:[:_-](?:fix|run|cov\w*))?|nextest|clippy|compile|package|assemble)$/],
] as const;
const USUAL_LINTER = /^(?:eslint|biome|ruff|golangci-lint|rubocop|standardrb|ktlint)$/;

/** The test, build or linter that a call runs, if it runs one. */
export function checkOf({ wrappers, launcher, program, args, folder, variables = [] }: Call): Check | undefined {
  if (wrappers.includes('watch') || args.some((word) => NO_CHECK_OPTION.test(word))) return undefined;
  const found = classify(program, args);
  if (!found || (found.kind === 'test' && ONLY_BUILDS.test([program, ...args].join(' ')))) return undefined;
  const { name, rest, task } = found;
  const given = readArguments(
    rest.filter((word) => word !== '--'),
    VALUED.filter((option) => !isFlag(name, option)),
    name !== 'go',
  );
  const picked = argumentsOf(launcher[0] ?? '', launcher.slice(1)).workspace ?? argumentsOf(program, args).workspace;
  const chosen = given.options.flatMap(([option, value]) => {
    if (PART.test(option)) return option;
    if (OWN_PART.test(`${name} ${option}`)) return `${option} ${value}`.trim();
    const isSetting = SETTINGS.split(' ').includes(option) || (name === 'go' && option === '-p');
    return value && value !== picked && VALUED.includes(option) && !isSetting ? `${option} ${value}` : [];
  });
  // Without a path, Go takes only the package of its own folder.
  const isOnePackage = name === 'go' && given.operands.every((word) => /^\.\/?$/.test(word));
  const words = [...(picked ? [`--filter ${picked}`] : []), ...chosen, ...(name === 'docker' ? [] : given.operands)];
  const set = variables.filter((each) => BY_VARIABLE.test(each));
  const typed = [...launcher, program, ...args].map((word) => (/[\s|]/.test(word) ? `"${word}"` : word));
  return {
    kind: found.kind,
    command: [...set, ...typed].join(' '),
    scope: [
      ...set,
      ...words.filter((word) => word !== picked && !WHOLE_FOLDER.test(word)),
      ...(isOnePackage ? ['.'] : []),
    ],
    suite: given.value('-tags') ?? suiteOf(name, task, found.kind),
    folder: resolve(folder, argumentsOf(program, args).folder ?? ''),
  };
}

interface Classified {
  readonly kind: CheckKind;
  /** The program that runs the check, and the task that it was given. */
  readonly name: string;
  readonly task?: string;
  /** Its other arguments. */
  readonly rest: readonly string[];
}

function classify(program: string, args: readonly string[]): Classified | undefined {
  const name = program.toLowerCase();
  const [first = ''] = args;
  const kind = kindOf(PROGRAMS, name);
  if ((kind && NO_CHECK_VERB.test(first)) || NO_CHECK_CALL.test([name, ...args].join(' '))) return undefined;
  if (kind) return { kind: name === 'xcodebuild' && args.includes('test') ? 'test' : kind, name, rest: args };
  if (name === 'node' && args.includes('--test')) return { kind: 'test', name, rest: args };
  if (name === 'ruby' && args.some((word) => word.endsWith('_test.rb'))) return { kind: 'test', name, rest: args };
  if (name === 'zig' && first === 'build' && args[1] === 'test') return classify(name, args.slice(1));
  if (isInterpreter(name)) return classify(programName(first), args.slice(1));
  if (name === 'docker' && args.slice(0, 2).includes('build')) return { kind: 'build', name, task: name, rest: [] };
  if (!TASK_RUNNER.test(name) || (name === 'make' && args.includes('-n'))) return undefined;
  if (name === 'cypress') return first === 'run' ? { kind: 'test', name, rest: args } : undefined;
  if (name === 'yarn' && first === 'workspace') return classify(name, ['--filter', ...args.slice(1)]);
  const { at } = argumentsOf(name, args);
  const isRun = (word = '') =>
    /^(?:run|run-script|task|\+.+)$/.test(word) && !/^(?:go|cargo|dotnet) run/.test(`${name} ${word}`);
  const places = at.filter((index) => !isRun(args[index]) && args[index - 1] !== '--filter');
  const tasks = (hasGoals(name) ? places : places.slice(0, 1)).flatMap((index) => {
    const word = args[index] ?? '';
    const task = name === 'npm' && word === 't' ? 'test' : word;
    const isNone = /[./=]/.test(task) || NO_CHECK_TASK.test(task) || (task === 'ci' && name === 'npm' && index === 0);
    const own = /^(?:cargo check|mvnw? (?:validate|install))$/.test(`${name} ${task}`) ? 'build' : undefined;
    const named = isNone ? undefined : (own ?? kindOf(TASKS, task));
    return named ? [{ kind: named, name, task: own ? 'build' : task, index }] : [];
  });
  const [place = 0] = places;
  const inner =
    /^(?:npm|pnpm|yarn|bun)$/.test(name) && tasks.length === 0 && classify(args[place] ?? '', args.slice(place + 1));
  const found = tasks.find((each) => each.kind === 'test') ?? tasks[0];
  if (!found) return inner || undefined;
  const isOther = (index: number) =>
    index === found.index || (hasGoals(name) && places.includes(index) && !/[./=]/.test(args[index] ?? ''));
  const rest = args.filter((word, index) => !isOther(index) && !isRun(word));
  return NO_CHECK_VERB.test(rest[0] ?? '') && found.task === 'nextest' ? undefined : { ...found, rest };
}

/** Options that take no value in this program, though they do in others. */
function isFlag(name: string, option: string): boolean {
  return (name === 'cargo' && option === '--workspace') || (option === '-r' && !/^(?:mocha|pytest|rspec)$/.test(name));
}

function suiteOf(name: string, task: string | undefined, kind: CheckKind): string | undefined {
  const known = SUITES.find(([, pattern]) => pattern.test(name) || pattern.test(task ?? ''));
  if (known) return known[0];
  return (
    task?.replace(/^tests?[:_-]/, '') ??
    (name.includes('.') || (kind === 'lint' && !USUAL_LINTER.test(name)) ? name : undefined)
  );
}

function kindOf(table: typeof TASKS, word: string): CheckKind | undefined {
  return (['build', 'lint', 'test'] as const).find((kind) => table[kind].test(word));
}
