import type { Run } from '../model';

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

/** The runs that still say something once `later` has run, and `later` itself. */
export function withRun<R extends Run>(runs: readonly R[], later: R): R[] {
  const isSame = (run: R) => run.command === later.command;
  // A run whose end was not seen leaves the last known result standing.
  if (later.passed === undefined) return runs.some(isSame) ? [...runs] : [...runs, later];
  return [...runs.filter((run) => !isSame(run) && !isOutdated(run, later)), later];
}

function isOutdated(run: Run, later: Run): boolean {
  // Tests that ran were compiled first.
  if (run.kind !== later.kind)
    return run.kind === 'build' && later.kind === 'test' && later.passed === true && isSameProgram(run, later);
  const [own, other] = [run, later].map(({ command }) => TOOLCHAINS.findIndex((pattern) => pattern.test(command)));
  if (own !== other && own !== -1 && other !== -1) return false;
  if (run.passed !== false) return later.scope.length === 0 || run.scope.length > 0 || later.passed === false;
  if (later.scope.length === 0) return run.scope.length > 0 || !isOtherSuite(run, later);
  const covers = (text: string) =>
    later.scope.some((word) =>
      word.split('|').some((part) => text.includes(part.replace(/^-+\w+=|^\.\/|\/?\.\.\.$|[$^]/g, ''))),
    );
  const isCompileError = run.failing.length === 0 && run.kind === 'test';
  return (
    (run.failing.length > 0 && run.failing.every(covers)) ||
    (run.scope.length > 0 && later.scope.every((word) => run.scope.some((own) => own.includes(word)))) ||
    (isCompileError && run.scope.some(covers))
  );
}

function isSameProgram(a: Run, b: Run): boolean {
  return a.command.split(' ')[0] === b.command.split(' ')[0];
}

/** `test:unit` passing says nothing of `test:e2e`. */
function isOtherSuite(run: Run, later: Run): boolean {
  const suite = ({ command }: Run) =>
    /\b(?:unit|e2e|int(?=egration|\b)|mobile|smoke|playwright|cypress)/.exec(command)?.[0];
  return (
    run.kind === 'test' &&
    suite(run) !== suite(later) &&
    !/\b(?:ci|all|validate|verify)\b/.test(later.command) &&
    run.failing.length > 0
  );
}
