import { matchesIn } from '../../text/matches';
import { IN_SOURCE } from './reasons';

/** The headings under which Jest, Mocha, Vitest, Node, pytest, Cargo, RSpec and Bun give what has failed. */
const OPENS =
  /^(?:● (?!Console$|Validation|Deprecation)\S|\d+ failing$|⎯+ (?:Failed|Unhandled) |✖ failing tests:$|=+ (?:FAILURES|ERRORS) =+$|---- \S+ stdout ----$|Failures:$|# Unhandled error between tests$)/;
/** Jest and Bun go on to the next file, and a task runner to the next package. */
const CLOSES = /^(?:● Console$|console\.\w+$|(?:PASS|FAIL) \S+(?: \(.*\))?$|\S+\.[jt]sx?:$|Test (?:Suites:|Files) )/;
/** Bun points at what was thrown with a caret, and then names the test or, between tests, draws a line. */
const ENDS_THROWN = /^(?:\(fail\) |-{31}$)/;

/**
 * An output without what its tests merely logged. Tests that pass often print errors on purpose, and those are no
 * reason for another's failure. It stays whole unless the runner sets its failures apart.
 */
export function withoutLogged(given: readonly string[]): readonly string[] {
  const lines = panicsOfFailed(given) ?? withoutPassed(given);
  const reported = new Set<number>();
  let isOpen = false;
  let thrown = 0;
  for (const [index, line] of lines.map((each) => each.trim()).entries()) {
    isOpen = OPENS.test(line) || (isOpen && !CLOSES.test(line));
    if (isOpen) reported.add(index);
    const isEnd = ENDS_THROWN.test(line);
    if (isEnd) for (let at = thrown; at <= index; at++) reported.add(at);
    if (isEnd || isOpen || line === '^' || line.startsWith('(pass) ')) thrown = index + 1;
  }
  return reported.size > 0 ? lines.filter((line, index) => reported.has(index) || IN_SOURCE.test(line.trim())) : lines;
}

/** With `-v`, Go names the test whose lines follow, and gives its result later. */
function withoutPassed(lines: readonly string[]): readonly string[] {
  const named = (result: RegExp) => new Set(lines.flatMap((line) => result.exec(line)?.[1] ?? []));
  const [passed, failed] = [named(/^ *--- (?:PASS|SKIP): (\S+)/), named(/^ *--- FAIL: (\S+)/)];
  let test = '';
  return lines.filter((line) => {
    test = /^=== (?:RUN|NAME|CONT) +(\S+)/.exec(line)?.[1] ?? (/^ *--- [A-Z]+: /.test(line) ? '' : test);
    return !passed.has(test) || failed.has(test);
  });
}

/** Cargo lists the failed tests at its end. With `--nocapture` its other lines about them are broken up by what they print. */
export function listedByCargo(lines: readonly string[]): string[] {
  const lists = matchesIn(
    lines.map((line) => line.trim()).join('\n'),
    /^failures:\n((?:\w+(?:::\w+)*\n)+)test result: /gm,
  );
  return lists.flatMap(([, names = '']) => names.trimEnd().split('\n'));
}

/** With `--nocapture` nothing is set apart, but a panic names its test. One that was expected to panic has passed. */
function panicsOfFailed(lines: readonly string[]): string[] | undefined {
  const failed = listedByCargo(lines);
  if (failed.length === 0 || lines.some((line) => OPENS.test(line.trim()))) return undefined;
  let isOwn = false;
  const own = lines.filter((line) => {
    const test = /^thread '(.*?)'.* panicked at /.exec(line)?.[1];
    isOwn =
      test === undefined ? isOwn && !/^(?:test |note: |stack backtrace:|FAILED$)/.test(line) : failed.includes(test);
    return isOwn;
  });
  return own.length > 0 ? own : undefined;
}
