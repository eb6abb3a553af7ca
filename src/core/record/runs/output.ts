import { flatten, withoutColours } from '../../text/words';

/** What a runner printed. A pipe to `tail` hides the exit status, so the output has to tell. */
export interface CheckOutput {
  readonly passed: boolean | undefined;
  readonly tally?: string;
  readonly failing: readonly string[];
  readonly errors: readonly string[];
}

/** A line that names a failed test, in its first group. */
export const FAILING_TEST = [
  { runner: 'Go', line: /^--- FAIL: (\S+)/, example: '--- FAIL: TestFare (0.01s)' },
  { runner: 'Bun', line: /^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$/, example: '(fail) fares > rounds [0.2ms]' },
  { runner: 'Jest', line: /^● (?!Console$|Validation|Deprecation)(.+)/, example: '● fares › rounds' },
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
  { runner: 'Pester', line: /^\[-\] (.+?) \d+m?s\b/, example: '[-] Fare.rounds 12ms (10ms|2ms)' },
] as const;

/** A line that says why a test, a compiler or a linter failed. */
const ERROR =
  /^(?:\S+\.\w+[:(]\d+(?:[:,]\d+)?\)?:? (?!warning|note|.*\bwarning\b)\S|\d+:\d+ +error |(?:\w*Error|error|panic|fatal)(?:\[\w+\]| \w+\d+)?: \S|E {2,}\w|e: |\[ERROR\] \S+\.\w+:|(?:Expected|Received|left|right): |assertion .*failed|Failure\/Error: |Type error: |CONFLICT \()/;
/** A line that only a failed run prints. */
const RED =
  /^(?:FAIL\b|FAILED\b|Failed!|npm (?:ERR!|error) |.*\bBUILD FAIL|Build FAILED|Failed to compile|make(?:\[\d\])?: \*\*\*|.*\bELIFECYCLE\b|.*ERROR task failed|error: (?:script|"\S+" exited|could not compile|test failed)|error\[E\d+\]|panic: |(?:\S+\.\w+[:(]\d+\S* (?:- )?)?error (?:TS|CS)\d+|\S+\.go:\d+:\d+: |\d+:\d+ +error |test result: FAILED)/;
const GREEN =
  /^(?:ok\s+\S+\s+(?:[\d.]+s|\(cached\))|PASS$|OK\b|Passed!|test result: ok|.*\bBUILD SUCCESS|Build succeeded|All checks passed|Success: no issues|.*Compiled successfully|.*\bbuilt in \d|Finished .* in [\d.]+|0 issues)/;

const COUNTS = {
  failed:
    /(?<![\w.:])(\d+) (?:tests? )?(?:fail(?:ed|ing|ures?)?|errors?|offenses|issues)\b(?!:? \d)|(?:^[#ℹ] fail|\b(?:Failures|Failed|Errors):|\bfailures=) *(\d+)/g,
  passed: /(?<![\w.:])(\d+) (?:tests? )?pass(?:ed|ing)?\b(?!:? \d)|(?:^[#ℹ] pass|\bPassed:) *(\d+)/g,
};
/** A count elsewhere, in a test's name or a log line, is no result. */
const TALLY_LINE =
  /^(?:\S+ test: )?(?:[=\s✖]*\d+ \w|Tests?:? |[#ℹ] (?:pass|fail)|test result|(?:\[\w+\] )?Tests run|(?:Failed|Passed)!|Found \d|FAILED \(|Summary )/;

export function readOutput(output: string, exitCode: number | undefined): CheckOutput {
  const kept = output.length > 200_000 ? `${output.slice(0, 50_000)}\n${output.slice(-150_000)}` : output;
  const lines = withoutColours(kept)
    .split(/[\r\n]+/)
    .filter((line) => line.length < 2000)
    // Task runners put the task's name before each line.
    .map((line) => line.replace(/^\[[a-z][\w:-]*\] (?!›)|^[\w@/-]+:(?:test|build|lint)[\w:]*: /, '').trim());
  const failing = unique([...lines.flatMap(failedTest), ...mochaFailures(lines)]);
  const failed = total(lines, COUNTS.failed);
  const passed = total(lines, COUNTS.passed);
  const isRed = Boolean(exitCode) || (failed ?? failing.length) > 0 || lines.some((line) => RED.test(line));
  const isGreen = exitCode === 0 || failed === 0 || Boolean(passed) || lines.some((line) => GREEN.test(line));
  const tally = [failed && `${failed} failed`, passed && `${passed} passed`].filter(Boolean).join(', ') || undefined;
  if (!isRed) return { passed: isGreen ? true : undefined, tally, failing: [], errors: [] };
  const errors = unique(
    lines.filter((line) => ERROR.test(line) && !/^error: (?:script |"\S+" exited)| \+0x\w+$/.test(line)),
  );
  // Go logs what passed in the same form as what failed, and the failure comes last.
  const logs = errors.filter((line) => /^\w+\.go:\d+: /.test(line));
  const reasons = errors.filter((line) => !logs.slice(0, -2).includes(line));
  const last =
    failing.length + reasons.length > 0 || tally
      ? []
      : lines.filter((line) => line && !/^(?:Exit code|Wall time|Output:|<shellId)/i.test(line)).slice(-2);
  return { passed: false, tally, failing, errors: [...reasons, ...last] };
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
    .filter((line) => TALLY_LINE.test(line) && !/^Test (?:Files|Suites)/.test(line))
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
