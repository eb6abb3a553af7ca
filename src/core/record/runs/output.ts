import { flatten } from '../../text/words';
import type { Run } from '../model';
import { listedByCargo, withoutLogged } from './logged';
import { causeAmong, errorsAmong, lastWords, linesOf } from './reasons';

/** What a runner printed. A pipe to `tail` hides the exit status, so the output has to tell. */
export interface CheckOutput extends Pick<Run, 'passed' | 'tally' | 'failing' | 'errors'> {
  /** What a test runner says of its tests. `none`: it found none to run. */
  readonly tests?: 'red' | 'green' | 'none';
  /** The last count that it printed has failures. */
  readonly endsRed: boolean;
  /** Its summary is of a kind that is printed once, at the end, and not for each package. */
  readonly isFinal: boolean;
  /** Something after its last summary speaks of a failure, as a task runner or a coverage tool may in any words. */
  readonly isDoubted: boolean;
  /** Its summary may have a failure above it that a cut would hide: that of another assembly, or the same runner's list. */
  readonly needsStart: boolean;
  /** A compiler or a linter has found errors. */
  readonly hasErrors: boolean;
  /** A build or a linter says that it succeeded. */
  readonly isBuilt: boolean;
  /** It does so in words that only a linter uses. */
  readonly isLinted: boolean;
  /** The run was stopped before its end, and had shown no failure. */
  readonly isStopped: boolean;
  /** It holds no more than a task runner's echo of its script. */
  readonly isSilent: boolean;
}

/** A line that names a failed test, in its first group. */
export const FAILING_TEST = [
  { runner: 'Go', line: /^--- FAIL: (\S+)/, example: '--- FAIL: TestFare (0.01s)' },
  { runner: 'Bun', line: /^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$/, example: '(fail) fares > rounds [0.2ms]' },
  { runner: 'Jest', line: /^● (?!Console$|Validation|Deprecation)(\S.*)/, example: '● fares › rounds' },
  { runner: 'Vitest', line: /^FAIL +(?:\|\S+\| +)?(\S+ > .+)/, example: 'FAIL  fare.test.ts > fares > rounds' },
  { runner: 'TAP', line: /^not ok \d+ (?:- )?(?!.*# TODO)(.+)/, example: 'not ok 1 - rounds fares' },
  {
    runner: "Node's own, and lists of results",
    line: /^[✖✕×✗✘] +(?!failing tests:|\d+ problems?)(?:\d+ +)?(?:\[[^\]]+\] › )?(.+?)(?: \(?[\d.]+ ?m?s\)?)?$/,
    example: '✖ rounds fares (1.2ms)',
  },
  {
    runner: 'Playwright',
    line: /^(?:\d+\) )?\[[^\]]+\] › (.+?)[ ─]*$/,
    example: '1) [chromium] › fare.spec.ts:3:1 › rounds',
  },
  {
    runner: 'pytest',
    line: /^(?:FAILED|ERROR) (\S+\.py(?:::\S+)?)/,
    example: 'FAILED tests/test_fare.py::test_rounds - assert 1 == 2',
  },
  { runner: 'pytest -v', line: /^(\S+\.py::\S+) (?:FAILED|ERROR)/, example: 'test_fare.py::test_rounds FAILED [ 50%]' },
  { runner: 'unittest', line: /^(?:FAIL|ERROR): (test\w*) \(/, example: 'FAIL: test_rounds (tests.FareTest)' },
  { runner: 'Cargo', line: /^test (\S+) \.\.\. FAILED/, example: 'test fare::rounds ... FAILED' },
  { runner: "Cargo's details", line: /^---- (\S+) stdout ----/, example: '---- fare::rounds stdout ----' },
  { runner: 'nextest', line: /^FAIL \[ *[\d.]+s\] (?:\(.*?\) )?(.+)/, example: 'FAIL [   0.004s] shop fare::rounds' },
  {
    runner: 'Maven',
    line: /^\[ERROR\] +(?!Tests run)(?:[a-z][\w.]*\.)?([A-Z]\w*\.\w+)(?::\d+ | +(?:-- )?Time elapsed| »)/,
    example: '[ERROR]   FareTest.rounds:14 expected: <2> but was: <1>',
  },
  { runner: 'Gradle', line: /^(\S.* > .+) FAILED$/, example: 'FareTest > rounds() FAILED' },
  {
    runner: '.NET',
    line: /^(?:Failed|failed) (\S.*?) [[(](?:< )?\d+ ?m?s\b/,
    example: 'Failed Shop.FareTests.Rounds [12 ms]',
  },
  { runner: 'RSpec', line: /^rspec \S+ # (.+)/, example: 'rspec ./spec/fare_spec.rb:4 # Fare rounds' },
  {
    runner: 'Minitest',
    line: /^([A-Z][\w:]*#test_\S+?)(?: \[.*\])?:$/,
    example: 'FareTest#test_rounds [test/fare_test.rb:6]:',
  },
  { runner: 'PHPUnit', line: /^\d+\) ([\w\\]+::\w+)/, example: '1) FareTest::testRounds' },
  { runner: 'ExUnit', line: /^\d+\) test (.+) \([A-Z][\w.]*\)$/, example: '1) test rounds (FareTest)' },
  { runner: 'Deno', line: /^(.+?) \.\.\. FAILED \(\d+m?s\)$/, example: 'rounds ... FAILED (1ms)' },
  { runner: 'GoogleTest', line: /^\[ {2}FAILED {2}\] (\S+\.[^\s,]+)/, example: '[  FAILED  ] Fare.Rounds (0 ms)' },
  { runner: 'CTest', line: /^\d+ - (.+) \(Failed\)/, example: '2 - rounds (Failed)' },
  {
    runner: 'XCTest',
    line: /^Test Case '(?:-\[)?(.+?)\]?' failed /,
    example: "Test Case '-[ShopTests.FareTests testRounds]' failed (0.055 seconds).",
  },
  { runner: 'Pester', line: /^\[-\] (.+?) \d+m?s\b/, example: '[-] Fare.rounds 12ms' },
] as const;

/** Linters and bundlers put a cross before their findings too. A test's has its time after it. */
const BARE_CROSS = /^[✖✕×✗✘] (?!.*(?<! in [\d.]*)\d ?m?s\)?$)/;
/** A line that only a failed test run prints; one of a compiler or a linter; and one of any task that failed. */
const RED_TESTS =
  /^(?:FAIL(?:$|\t| +\S+\.\w+(?: |$)| +\S+ +(?:[\d.]+s|\[\w+ failed\]))|--- FAIL: |FAILED \(|FAILURES!|Failed! |test result: FAILED|error: test (?:run )?failed|Errors +\d+ errors?$|Jest: .*threshold|(?:ERROR: Coverage|FAIL Required test coverage) |\*\* TEST FAILED|Test Suite '.*' failed at |\S+ +Test run with .* failed after |\d\d?% tests passed, [1-9]|.*: Some tests failed\.$)/;
const RED_CODE =
  /^(?:Failed to compile|error: could not compile|error\[E\d+\]|(?:\S+\.\w+[:(]\d+\S* (?:- )?)?error (?:TS|CS)\d+|(?:vet\S*: )?\S+\.go:\d+:\d+: |\d+:\d+ +error |ESLint found too many|× Some \w+ were emitted)/;
const RED_TASK =
  /^(?:npm (?:ERR!|error) |.*\bBUILD FAIL|Build FAILED|make(?:\[\d\])?: \*\*\*|.*\b(?:ELIFECYCLE|ERR_PNPM_RECURSIVE_\w+)\b|.*ERROR +(?:task|run) failed|\S+ \S+: Exited with code [1-9]|error:? (?:script|"\S+" exited|Command failed|[Rr]ecipe .* failed)|panic: )/;
/** Go and Cargo say so of each package, and add a line at the very end if any failed. */
const GREEN_PACKAGE = /^(?:ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?!.*no tests to run)|test result: ok\. [1-9])/;
const GREEN_TESTS =
  /^(?:OK(?: \(.*\))?$|Passed! |.*\bBUILD SUCCESS|100% tests passed|\*\* TEST SUCCEEDED|(?:\S+ ){0,3}All tests passed!$)/;
const BUILT =
  /^(?:.*\bBUILD SUCCESS|Build succeeded|.*[Cc]ompiled successfully|.*\bbuilt in \d|Finished .*target.* in [\d.]+|○ +\(Static\) +prerendered|Time: .*FULL TURBO|Tasks: +(\d+) successful, \1 total)/;
const LINTED = /^(?:All checks passed|Success: no issues|0 issues|Checked \d+ files? in )/;
const NO_TESTS =
  /no tests? (?:to run|ran|(?:were )?found|files|executed)|^Tests are skipped|^Ran 0 tests|^0 (?:passing|examples|runs)|^[#ℹ] pass 0|^test result: ok\. 0 passed|^Tests:? +\d+ skipped(?:, \d+ total| \(\d+\))$|^[= ]*\d+ (?:deselected|skipped) in |^No test matches|^No tests defined|^1\.\.0$|^ok \| 0 passed|^All 0 tests/i;
/** The statuses of a program that was interrupted or killed, as shells, Python and Windows give them. */
export const KILLED = [129, 130, 137, 141, 143, -2, -9, -15, 0xc000013a, 0xc000013a - 2 ** 32];
/** Many runners catch the signal, and end with the status of a failure. */
const INTERRUPTED =
  /^(?:\.*\^C|(?:!+ )?KeyboardInterrupt\b|signal: (?:interrupt|terminated)$|\d+ interrupted$|Interrupted(?:\. Exiting| while running)|RSpec is shutting down|Cancell?ing (?:test run|due to (?:interrupt|signal))|make\S*: \*\*\* .*(?:Interrupt|Terminated|Error 130$)|(?:npm|error|ELIFECYCLE|process didn't).*(?:\bSIG(?:INT|TERM)\b|code 130\b))/;
const DOUBT = /(?<![\w/.-]|\b0 )(?:failed|error|aborted|fault)(?![\w/-]|\.\w)/i;
const ECHOED_SCRIPT = /^(?:$|[$>] |\(.*no output\)|\(empty\)|Process Group PGID|<.*exit code \d+>)/;

const COUNTS = {
  failed:
    /(?<![\w.:])(\d+) (?:tests? )?(?:fail(?:ed|ing|ures?)?|errors?|offenses?|issues?)\b(?!:? \d)|(?:^[#ℹ] (?:fail|cancelled)|\b(?:Failures|Failed|Errors):|\b(?:failures|errors)=) *(\d+)/g,
  passed: /(?<![\w.:])(\d+) (?:tests? )?pass(?:ed|ing)?\b(?!:? \d)|(?:^[#ℹ] pass|\bPassed:) *(\d+)/g,
};
/** A count elsewhere, in a test's name or a log line, is no result. */
const TALLY_LINE =
  /^(?:\S+ test: )?(?:[=\s✖]*\d+ (?:tests? |files? )?\w+(?:[.:]?$|, \d| \(| in [\d.]+ ?m?s)|Tests?(?: Files| Suites)?:? +\d|Tests Passed: |[#ℹ] (?:pass|fail|cancelled) \d|test result|(?:\[\w+\] )?Tests run|(?:Failed|Passed)!|Found \d+ errors?\b(?!.* 0 remaining)|FAILED \(|Summary |(?:ok|FAILED) \| \d)/;
const OF_TESTS = /fail|cancelled|errors? in [\d.]+s/i;

const STOPPED: CheckOutput = {
  passed: undefined,
  failing: [],
  errors: [],
  endsRed: false,
  isFinal: false,
  isDoubted: false,
  needsStart: false,
  hasErrors: false,
  isBuilt: false,
  isLinted: false,
  isStopped: true,
  isSilent: false,
};

export function readOutput(output: string, exitCode: number | undefined): CheckOutput {
  const kept = output.length > 200_000 ? `${output.slice(0, 50_000)}\n${output.slice(-150_000)}` : output;
  const printed = linesOf(kept)
    .filter((line) => line.length < 2000)
    // Task runners put the task's name before each line.
    .map((line) => line.replace(/^\[[a-z][\w:-]*\] (?!›)|^[\w@/-]+:(?:test|build|lint|check|type)[\w:-]*: /, ''));
  const lines = printed.map((line) => line.trim());
  const has = (pattern: RegExp) => lines.some((line) => pattern.test(line));
  const counts = lines.filter((line) => TALLY_LINE.test(line));
  const ofTests = counts.filter((line) => OF_TESTS.test(line));
  const ofCases = counts.filter((line) => !/^Test (?:Files|Suites)/.test(line));
  const [failed, passed] = [total(ofCases, COUNTS.failed), total(ofCases, COUNTS.passed)];
  const named = unique([...lines.flatMap(failedTest), ...mochaFailures(lines), ...listedByCargo(lines)]);
  const isFinal =
    has(GREEN_TESTS) ||
    (Boolean(passed) && !has(GREEN_PACKAGE)) ||
    ofTests.some((line) => /^[1-9]\d* \w+,.* 0 failures|Tests run: [1-9]/.test(line));
  // Jest, Vitest and Node count what did not load or end in a line of its own, which a pipe may cut off.
  const isCut =
    (has(/^(?:Snapshots:|Start at) /) && !has(/^Test (?:Files|Suites)/)) ||
    has(/^[#ℹ] pass \d/) !== has(/^[#ℹ] fail \d/);
  const isGreen = (isFinal || has(GREEN_PACKAGE)) && !isCut;
  const isStopped =
    (KILLED.includes(exitCode ?? 0) || has(INTERRUPTED)) && !hadFailed(lines, Math.max(failed ?? 0, named.length));
  if (isStopped) return STOPPED;
  // A test that passes may print what looks like a failure, so a name counts only where no summary says otherwise.
  const isNamed = named.length > 0 && !isFinal;
  const isNamedAsTest =
    isNamed && named.length > unique(lines.filter((line) => BARE_CROSS.test(line)).flatMap(failedTest)).length;
  const isRedTests = Boolean(total(ofTests, COUNTS.failed)) || has(RED_TESTS) || isNamedAsTest;
  const hasErrors = has(RED_CODE) || Boolean(failed && !isRedTests);
  const isRed = isRedTests || hasErrors || isNamed || has(RED_TASK);
  const isSourceless = has(/^> Task \S*:test NO-SOURCE/) && !has(/^> Task \S*[tT]est(?! NO-SOURCE)\b/);
  const isNone = (has(NO_TESTS) || isSourceless) && !passed && !has(GREEN_PACKAGE) && !isRed;
  // Beside tests that passed, what is counted as failed is a linter's or a compiler's.
  const hasPassed = isGreen && !isRedTests;
  const tally =
    [!hasPassed && failed && `${failed} failed`, passed && `${passed} passed`].filter(Boolean).join(', ') || undefined;
  const isSummary = (line: string) => [TALLY_LINE, GREEN_TESTS, GREEN_PACKAGE].some((pattern) => pattern.test(line));
  const isLinted = has(LINTED) && !isRed;
  const signs = {
    tests: isRedTests ? 'red' : isNone ? 'none' : isGreen ? 'green' : undefined,
    endsRed: Boolean(total(ofTests.slice(-1), COUNTS.failed)) || lines.findLast(Boolean) === 'FAIL',
    isFinal,
    isDoubted: lines.slice(lines.findLastIndex(isSummary) + 1).some((line) => DOUBT.test(line)),
    needsStart: has(/^Passed! /) || /^\d+ passed \(/.test(lines[0] ?? ''),
    isStopped,
    hasErrors,
    isBuilt: isLinted || (has(BUILT) && !isRed),
    isLinted,
    isSilent: lines.every((line) => ECHOED_SCRIPT.test(line)),
    tally,
  } as const;
  if (!exitCode && !isRed)
    return {
      ...signs,
      passed: exitCode === 0 || signs.tests === 'green' || signs.isBuilt || undefined,
      failing: [],
      errors: [],
    };
  const failing = isRedTests || (isNamed && !hasErrors) ? withoutSuites(withoutShortForms(named), lines) : [];
  const start = hasPassed ? afterTests(lines) : 0;
  const cause = isRedTests ? undefined : causeAmong(printed.slice(start));
  const errors = unique([
    ...(cause ? [cause] : []),
    ...errorsAmong(isRedTests ? withoutLogged(lines) : lines.slice(start)),
  ]);
  const isExplained = errors.length > 0 || (isRedTests && (failing.length > 0 || tally !== undefined));
  return {
    ...signs,
    passed: false,
    failing,
    errors: isExplained ? errors : lastWords(upToFailure(lines.slice(start))),
  };
}

/** Where a failure begins that follows tests which passed, or else 0. They may have logged errors on purpose. */
function afterTests(lines: readonly string[]): number {
  const isGreen = (line: string) =>
    GREEN_PACKAGE.test(line) || (TALLY_LINE.test(line) && total([line], COUNTS.passed) !== undefined);
  const start = lines.findLastIndex(isGreen) + 1;
  return lines.slice(start).some((line) => RED_CODE.test(line)) ? start : 0;
}

/** Vitest and Jest name a test in their list, and again with its file or suite. */
function withoutShortForms(names: readonly string[]): string[] {
  const ends = new Set(names.flatMap((name) => [...name.matchAll(/(?= [>›] (.*))/gs)].map(([, end]) => end)));
  return names.filter((name) => !ends.has(name));
}

/** Node's own runner names each suite around a failed test as failed too. */
function withoutSuites(names: string[], lines: readonly string[]): string[] {
  const suites = new Set(
    lines.flatMap((line, index) => {
      if (line.startsWith('▶ ')) return line.slice(2);
      return line.startsWith('not ok ') && lines.slice(index, index + 6).includes("failureType: 'subtestsFailed'")
        ? failedTest(line)
        : [];
    }),
  );
  const tests = names.filter((name) => !suites.has(name));
  return tests.length > 0 ? tests : names;
}

/** What follows the last sign of a failure may be the next command's. */
function upToFailure(lines: readonly string[]): readonly string[] {
  const last = lines.findLastIndex((line) =>
    [RED_TESTS, RED_CODE, RED_TASK, /^\[ERROR\] /].some((sign) => sign.test(line)),
  );
  return last < 0 ? lines : lines.slice(0, last + 1);
}

/** Runners report the tests that a signal cut short as failures too, and then the run as a whole. */
function hadFailed(lines: readonly string[], failures: number): boolean {
  const cutShort = total(lines, /^(\d+) interrupted$|^[#ℹ] cancelled (\d+)/g);
  const end = lines.findIndex((line) => INTERRUPTED.test(line));
  return (
    failures > (cutShort ?? lines.filter((line) => /^SIG\w+ \[/.test(line)).length) ||
    lines
      .slice(0, end < 0 ? undefined : end)
      .some((line) => RED_CODE.test(line) || (RED_TESTS.test(line) && !line.startsWith('error: test')))
  );
}

function failedTest(line: string): string[] {
  for (const { line: pattern } of FAILING_TEST) {
    const name = pattern.exec(line)?.[1];
    if (name) return [name];
  }
  return [];
}

/** After its count, Mocha gives each failure as a number, and a line for each level of the title up to a colon. */
function mochaFailures(lines: readonly string[]): string[] {
  const start = lines.findIndex((line) => /^\d+ failing$/.test(line));
  const titles =
    start < 0
      ? []
      : lines
          .slice(start)
          .join('\n')
          .matchAll(/^\d+\) ((?:.*[^:\n]\n){0,6}.*):$/gm);
  return [...titles].map(([, title = '']) => title);
}

/** The count in the runner's closing lines. Cargo prints one for each target, and those add up. */
function total(lines: readonly string[], pattern: RegExp): number | undefined {
  const found = lines
    .map((line) => ({ line, counts: [...line.matchAll(pattern)].map(([, before, after]) => Number(before ?? after)) }))
    .filter(({ counts }) => counts.length > 0);
  const sum = (numbers: readonly number[]) => numbers.reduce((a, b) => a + b, 0);
  const targets = found.filter(({ line }) => line.startsWith('test result'));
  if (targets.length > 0) return sum(targets.flatMap(({ counts }) => counts));
  return found.length > 0 ? Math.max(...found.map(({ counts }) => sum(counts))) : undefined;
}

function unique(texts: readonly string[]): string[] {
  return [...new Set(texts.map(flatten))];
}
