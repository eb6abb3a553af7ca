import { simpleCommands } from '../../shell/commands';
import type { CheckKind } from '../model';

export interface CheckCommand {
  readonly kind: CheckKind;
  /** The simple command, without its pipes and redirections. */
  readonly command: string;
  /** The words that choose some tests or files; none when it covers the whole project. */
  readonly scope: readonly string[];
}

/** Programs that run one kind of check, whatever follows. */
const PROGRAMS: Readonly<Record<CheckKind, RegExp>> = {
  test: /^(?:jest|vitest|mocha|ava|tap|pytest|py\.test|unittest|tox|nox|rspec|phpunit|pest|gotestsum|ctest|bats|invoke-pester)$/,
  lint: /^(?:eslint|biome|oxlint|stylelint|ruff|flake8|pylint|mypy|pyright|golangci-lint|staticcheck|rubocop|standardrb|shellcheck|ktlint|phpstan|svelte-check)$/,
  build: /^(?:tsc|vue-tsc|tsgo|webpack|javac|msbuild|xcodebuild)$/,
};

/** Programs whose next words name a task. */
const TASK_RUNNER =
  /^(?:npm|pnpm|yarn|bun|deno|node|turbo|nx|make|just|task|mise|rake|rails|go|cargo|mvnw?|gradlew?|sbt|dotnet|mix|swift|composer|playwright|cypress|next|vite|ng|flutter|dart|bazel|hatch|manage\.py|artisan)$/;

const TASKS: Readonly<Record<CheckKind, RegExp>> = {
  test: /(?:^|[:_-])(?:tests?|e2e|spec|nextest|verify|validate|ci)(?:$|[:_-]|(?=[A-Z]))|[a-z]Test$/,
  lint: /(?:^|[:_-])(?:lint|clippy|vet|check|analyze)(?:$|[:_-])/,
  build: /(?:^|[:_-])(?:build|compile|assemble|package|type-?check|check-types|tsc)(?:$|[:_-]|(?=[A-Z]))/,
};

const WRAPPER =
  /^(?:\w+=.*|npx|bunx|uvx?|poetry|pipenv|bundle|run|exec|time|timeout|env|nice|sudo|python[\d.]*|php|-.*|\d+[sm]?)$/;
const NO_TASK = /^(?:i|install|add|remove|why|view|ls|list|get|mod|doc|tool|init|new|update|info|outdated|help)$/;
const WHOLE_PROJECT = /^(?:\.|\.\/\.\.\.|run|check|\d+m?s?)$/;

/** The tests, builds and linters that a command line runs, in their order. */
export function checksIn(line: string): CheckCommand[] {
  return simpleCommands(line, { folder: '/', home: '/' }).flatMap(({ launcher, program, args }): CheckCommand[] => {
    const words = [...launcher, program, ...args];
    const first = words.findIndex((word, index) => index >= launcher.length && !WRAPPER.test(word));
    if (first < 0 || words.some((word) => /^--(?:help|version|list|watch|collect-only)$/.test(word))) return [];
    const found = classify(words.slice(first));
    const scope = found?.rest.filter((word) => !word.startsWith('-') && !WHOLE_PROJECT.test(word)) ?? [];
    const filters = found?.rest.filter((word) => /^--?(?:run|grep|filter|tests|Dtest|testNamePattern)=/.test(word));
    const command = words.map((word) => (/[\s|]/.test(word) ? `"${word}"` : word)).join(' ');
    return found ? [{ kind: found.kind, command, scope: [...scope, ...(filters ?? [])] }] : [];
  });
}

function classify([path = '', ...args]: readonly string[]): { kind: CheckKind; rest: string[] } | undefined {
  const program = path.replace(/^.*[\\/]|\.(?:exe|cmd|bat)$/g, '').toLowerCase();
  const kind = kindOf(PROGRAMS, program);
  if (kind) return args[0] === 'format' ? undefined : { kind, rest: args };
  if (/\.(?:sh|ps1)$/.test(program) && /(?:^|[_-])tests?[._-]/.test(program)) return { kind: 'test', rest: args };
  if (program === 'docker' && args.slice(0, 2).includes('build')) return { kind: 'build', rest: [] };
  if (!TASK_RUNNER.test(program) || NO_TASK.test(args[0] ?? '') || (program === 'npm' && args[0] === 'ci'))
    return undefined;
  if (program === 'node') return args.includes('--test') ? { kind: 'test', rest: args } : undefined;
  for (const [index, word] of args.entries()) {
    const isTask = !word.startsWith('-') && !/[./]/.test(word);
    const named = isTask ? (kindOf(PROGRAMS, word) ?? kindOf(TASKS, word, ['build', 'lint', 'test'])) : undefined;
    if (named) return { kind: named, rest: args.slice(index + 1) };
  }
  return undefined;
}

function kindOf(table: typeof TASKS, word: string, order: readonly CheckKind[] = ['test', 'lint', 'build']) {
  return order.find((kind) => table[kind].test(word));
}
