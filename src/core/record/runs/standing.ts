import { relative, resolve } from 'node:path';
import type { Run } from '../model';
import { BY_NAME, BY_PACKAGE } from './command';

/** In a project of several languages, one's tests say nothing of another's. A task runner may run any of them. */
const TOOLCHAINS = [
  /^(?:np[mx]|pnpm|yarn|bunx?|node|deno|jest|vitest|mocha|tsc|eslint)\b/,
  /^go/,
  /^cargo\b/,
  /^(?:python|pytest|uv|poetry|tox|ruff|mypy)/,
  /^(?:mvn|gradle)/,
  /^dotnet\b/,
  /^(?:bundle|rspec|rails|rubocop)\b/,
];

/** The names of options that change how a check runs or reports, or make it wider. */
const CHOOSES_NOTHING =
  /^(?:[vqsxr]+|[nj]\d*|C|verbose|quiet|silent|reporter|format|json|colou?r|pretty|tb|nocapture|info|stacktrace|console|cover\w*|cov|(?:test)?[tT]imeout|count|race|bail|maxfail|fail-fast|runInBand|(?:max)?[wW]orkers|parallel|concurren\w+|test-threads|cache|force|offline|locked|daemon|run|watch|fix|write|noEmit|tags|features|all-\w+|workspaces?|cwd|prefix)$/;

/** The runs that still say something once `later` has run, and `later` itself. */
export function withRun<R extends Run>(runs: readonly R[], later: R): R[] {
  const isHere = (run: R) => run.folder === later.folder;
  const isSame = (run: R) => isHere(run) && run.command === later.command;
  // A run whose end was not seen leaves the last known result standing.
  if (later.passed === undefined) return runs.some(isSame) ? [...runs] : [...runs, later];
  const isReplaced = (run: R) => {
    const here = isHere(run) ? run : seenFrom(later.folder, run);
    return (isSame(run) || (here !== undefined && isOutdated(here, later))) && !ranFewer(run, later);
  };
  return [...runs.filter((run) => !isReplaced(run)), later];
}

/** A run whose paths all lie in a folder below its own, as if it had been started there. */
function seenFrom(folder: string | undefined, run: Run): Run | undefined {
  const { paths } = partsOf(run);
  if (paths.length === 0) return undefined;
  const below = `${relative(resolve('/', run.folder ?? ''), resolve('/', folder ?? '')).replaceAll('\\', '/')}/`;
  if (!paths.every((path) => `${path}/`.startsWith(below))) return undefined;
  const inside = paths.map((path) => path.slice(below.length)).filter(Boolean);
  return { ...run, folder, scope: [...run.scope.filter((word) => word.startsWith('-')), ...inside] };
}

/**
 * A green run that looks as wide as a red one, and passed under half as many tests, was filtered in a way that its
 * words do not show. Cargo counts for each target, so its sum depends on how much of the output was kept.
 */
function ranFewer(run: Run, later: Run): boolean {
  const [was, is] = [run, later].map(({ tally }) => Number(/(\d+) passed/.exec(tally ?? '')?.[1]));
  const isAlike = run.passed === false && later.passed === true && String(run.scope) === String(later.scope);
  return isAlike && 2 * Number(is) < Number(was) && !later.command.startsWith('cargo');
}

function isOutdated(run: Run, later: Run): boolean {
  const [own, other] = [run, later].map(({ command }) => TOOLCHAINS.findIndex((pattern) => pattern.test(command)));
  if (own !== other && own !== -1 && other !== -1) return false;
  const [was, is] = [partsOf(run), partsOf(later)];
  const isSamePackage =
    is.packages.length === 0 || (was.packages.length > 0 && was.packages.every((name) => is.packages.includes(name)));
  if (!isSamePackage) return false;
  // Where tests are compiled, those that ran were built first.
  if (run.kind !== later.kind)
    return (
      run.kind === 'build' &&
      later.kind === 'test' &&
      later.passed === true &&
      own === other &&
      /^(?:go|cargo|mvn|gradle|dotnet)/.test(run.command) &&
      covers(is.paths, was.paths)
    );
  const isWider = later.suite === 'all' ? run.suite !== 'e2e' : later.suite === undefined && run.suite === 'unit';
  if (run.suite !== later.suite && !isWider) return false;
  // A green run of a few tests is soon no news, and one of many does not hold beside a red one.
  if (run.passed !== false && (later.passed === false || was.names.length + was.paths.length > 0)) return true;
  const isPlainer = optionsThatTestMore(run).some((option) => !optionsThatTestMore(later).includes(option));
  if (run.passed === false && (isPlainer || (later.passed === true && mayCheckLess(later, run)))) return false;
  if (!is.parts.every((part) => was.parts.includes(part))) return false;
  if (
    covers(is.paths, was.paths) &&
    is.names.every((name) => was.names.some((old) => old === name || (isNamed(old, [name]) && !old.includes('|'))))
  )
    return true;
  // Each test that had failed was run again by its name.
  const isListed = run.failing.length >= Number(/(\d+) failed/.exec(run.tally ?? '')?.[1] ?? 1);
  return (
    later.passed === true &&
    isListed &&
    run.failing.every((test) => isNamed(test, is.names.length > 0 ? is.names : is.paths))
  );
}

/** Each runner has its own options for leaving things out, so one that is new and unknown may be such an option. */
function mayCheckLess(later: Run, run: Run): boolean {
  const chosen = [...BY_PACKAGE, '-w', ...later.scope.map((word) => word.replace(/ .*/, ''))];
  const isKnown = (word: string) => run.command.split(' ').includes(word) || chosen.includes(word.replace(/=.*/, ''));
  return later.command
    .split(' ')
    .some(
      (word) => /^--?\w/.test(word) && !isKnown(word) && !CHOOSES_NOTHING.test(word.replace(/^-+(?:no-)?|[=…].*/g, '')),
    );
}

/** What fails only with these, a run without them does not show. */
function optionsThatTestMore({ command }: Run): string[] {
  return command.match(/(?<= )(?:-race|--all-features|--features[= ]\S+|-D warnings)(?!\S)/g) ?? [];
}

/** A scope's words by what they choose. */
function partsOf({ scope }: Run) {
  const options = scope.filter((word) => word.startsWith('-'));
  const values = (names: readonly string[]) =>
    options.filter((word) => names.includes(word.split(' ')[0] ?? '')).map((word) => word.replace(/^\S+ /, ''));
  return {
    paths: scope.filter((word) => !word.startsWith('-')).map((word) => word.replace(/^\.\/|\/$/g, '')),
    names: values(BY_NAME),
    packages: values(BY_PACKAGE),
    parts: options.filter((word) => ![...BY_NAME, ...BY_PACKAGE].includes(word.split(' ')[0] ?? '')),
  };
}

function covers(paths: readonly string[], earlier: readonly string[]): boolean {
  const holds = (path: string, old: string) =>
    old === path ||
    ['/', '::'].some(
      (mark) =>
        `${old}/`.startsWith(path.replace(/\/\.\.\.$/, '') + mark) && (!old.endsWith('...') || path.endsWith('...')),
    );
  return paths.length === 0 || (earlier.length > 0 && earlier.every((old) => paths.some((path) => holds(path, old))));
}

function isNamed(test: string, patterns: readonly string[]): boolean {
  return patterns
    .flatMap((pattern) => pattern.split('|'))
    .some((part) =>
      part.endsWith('$')
        ? test.endsWith(part.replace(/[$^]/g, ''))
        : part.length > 2 && test.includes(part.replace(/^\^/, '')),
    );
}
