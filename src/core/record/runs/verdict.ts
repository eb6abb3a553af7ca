import type { SimpleCommand } from '../../shell/model';
import type { Run } from '../model';
import type { Ran } from '../observed';
import { type Check, checkOf, TASK_RUNNER } from './command';
import { type CheckOutput, KILLED, readOutput } from './output';

/** A check, and the command of the line that runs it. */
export interface Judged {
  readonly run: Run;
  readonly call: SimpleCommand;
}

interface Called {
  readonly check: Check;
  readonly call: SimpleCommand;
}

/** These do not fail in practice, so a status that is not 0 is another's. A `cd` that fails says so. */
const HARMLESS = /^(?:|cd|pushd|popd|echo|printf|export|unset|set|true|sleep|pwd|date|tail|head|tee)$/;
/** These run several suites and go on after one has failed, so the last summary speaks for the last alone. */
const GOES_ON = /^(?:npm .*(?:--workspaces|-ws)|pnpm .*--no-bail|make .*-k)(?: |$)/;
/** This succeeds whatever its recipes do. */
const IGNORES_ERRORS = /^make(?: .*)? (?:-i|--ignore-errors)(?: |$)/;
/** The statuses of a command that timed out or was killed. */
const STOPPED = [124, ...KILLED];

/** The line's checks. Each has passed by its own status or its runner's whole summary, or failed by the same, or neither. */
export function judge(commands: readonly SimpleCommand[], ran: Ran): Judged[] {
  const checks = commands.flatMap((call) => {
    const check = checkOf(call);
    return check ? [{ check, call }] : [];
  });
  if (checks.length === 0) return [];
  const shown = readOutput(
    ran.output,
    KILLED.find((status) => status === ran.exitCode),
  );
  const isTest = ({ check }: Called) => check.kind === 'test';
  const tests = checks.filter(isTest);
  const [onlyTest] = tests.length === 1 ? tests : [];
  const linters = checks.filter(({ check }) => check.kind === 'lint');
  const [onlyLinter] = linters.length === 1 ? linters : [];
  // Once the tests have run, what had to succeed before them did.
  const hasPassed = ({ call }: Called) =>
    statusOf(call, commands, ran) === 0 || (shown.tests && onlyTest && isNeededBy(call, onlyTest.call, commands));
  const open = checks.filter((each) => !hasPassed(each));
  const hasRival = commands.some(
    (call) =>
      TASK_RUNNER.test(call.program) && !call.args.some(isFormatting) && !checks.some((each) => each.call === call),
  );
  // What is said after the summary may be another command's.
  const isDoubted = shown.isDoubted && onlyTest !== undefined && !hasFollower(onlyTest.call, commands);
  const suspects = suspectsAmong(open, shown, hasRival);

  const verdictOf = (called: Called): boolean | undefined => {
    const { call } = called;
    if (call.flow.isBackground || (called === onlyTest && shown.tests === 'none')) return undefined;
    // It succeeds in silence where there is no such script.
    if (call.args.includes('--if-present') && shown.isSilent) return undefined;
    if (IGNORES_ERRORS.test(called.check.command))
      return shown.passed === false && !shown.isStopped ? false : undefined;
    // A script may swallow its runner's status.
    if (!open.includes(called)) return !(called === onlyTest && shown.endsRed && open.length === 0);
    if (shown.isStopped) return undefined;
    if (statusOf(call, commands, ran) !== undefined && mates(call, commands).length === 0) return false;
    if (showsOldLog(commands)) return undefined;
    if (suspects.includes(called)) return suspects.length === 1 ? false : undefined;
    if (!isWhole(call, commands, ran, shown)) return undefined;
    if (isTest(called)) return (called === onlyTest && shown.tests === 'green' && !isDoubted) || undefined;
    const isSilent = shown.isSilent && ran.exitCode === 0 && isShownWhole(call, commands);
    const isSaid = (shown.isBuilt && checks.length === 1) || (shown.isLinted && called === onlyLinter);
    return isSilent || (isSaid && !hasRival) || undefined;
  };
  const judged = checks.map((each) => ({ call: each.call, run: runOf(each.check, verdictOf(each), shown, ran) }));
  // One output does not say which of several checks failed, so they have failed as one.
  const [first] = suspects;
  if (suspects.length < 2 || !first || judged.some(({ run }) => run.passed === false)) return judged;
  if (suspects.some(({ check }) => check.folder !== first.check.folder)) return judged;
  const { check, call } = suspects.find((each) => each.check.kind !== 'test') ?? first;
  const command = suspects.map((each) => each.check.command).join(' && ');
  const scope = suspects.every((each) => each.check.scope.length > 0)
    ? suspects.flatMap((each) => each.check.scope)
    : [];
  const rest = judged.filter((each) => !suspects.some((suspect) => suspect.call === each.call));
  return [...rest, { call, run: runOf({ ...check, command, scope }, false, shown, ran) }];
}

/** The checks that a failure in the output may be of. What says only that a task failed may be of a rival, a task that is no check. */
function suspectsAmong(open: readonly Called[], shown: CheckOutput, hasRival: boolean): readonly Called[] {
  const tests = open.filter(({ check }) => check.kind === 'test');
  if (shown.tests === 'red' && tests.length > 0) return tests;
  if (shown.hasErrors && shown.tests === 'green' && tests.length < open.length)
    return open.filter((each) => !tests.includes(each));
  return shown.passed === false &&
    (!hasRival || (shown.hasErrors && shown.tests !== 'green')) &&
    (shown.tests !== 'red' || shown.hasErrors)
    ? open
    : [];
}

function isFormatting(word: string): boolean {
  return word === 'fmt' || word === 'format';
}

/** Whether a failure before it in its statement may have kept a command from running. */
export function maySkip(call: SimpleCommand, commands: readonly SimpleCommand[], { exitCode }: Ran): boolean {
  const before = commands.slice(0, commands.indexOf(call));
  return Boolean(exitCode) && call.flow.statement === 0 && mates(call, before).length > 0;
}

function runOf(check: Check, passed: boolean | undefined, shown: CheckOutput, { output }: Ran): Run {
  const isTest = check.kind === 'test';
  const { failing = [], errors = [] } =
    passed === false ? (shown.passed === false ? shown : readOutput(output, 1)) : {};
  const isOwnTally = isTest && passed !== undefined && shown.tests === (passed ? 'green' : 'red');
  return { ...check, passed, tally: isOwnTally ? shown.tally : undefined, failing: isTest ? failing : [], errors };
}

/** The status of the statement that a command decides: the line's, or what an `echo` after it has printed. */
function statusOf(call: SimpleCommand, commands: readonly SimpleCommand[], { output, exitCode, running }: Ran) {
  const { statement, decides, then, isLooped } = call.flow;
  const next = commands[commands.indexOf(call) + 1 + filtersOf(call, commands).length];
  const words = next?.program === 'echo' && !isLooped && !next.flow.isRedirected ? next.args.join(' ') : '';
  const mark = then === '|' ? /\$\{(?:PIPESTATUS\[0|pipestatus\[1)\]\}/ : /\$\?/;
  const [before = '', after] = words.split(mark);
  const printed = words
    ? output.split(/\r?\n/).filter((line) => line.startsWith(before) && line.endsWith(after ?? ''))
    : [];
  const codes = printed
    .map((line) => line.slice(before.length, line.length - (after?.length ?? 0)))
    .filter((code) => /^\d{1,3}$/.test(code));
  let status = statement === 0 && decides && !running ? exitCode : undefined;
  if (after !== undefined && codes.length === 1 && (decides || then)) status = Number(codes[0]);
  else if (printed.includes(words) && (then === '&&' || then === '||')) status = then === '&&' ? 0 : 1;
  return status !== undefined && STOPPED.includes(status) ? undefined : status;
}

/** The other commands whose failure would give this one's statement its status. */
function mates(call: SimpleCommand, commands: readonly SimpleCommand[]): SimpleCommand[] {
  const isShell = ({ program, args }: SimpleCommand) => /^(?:ba|z)?sh$/.test(program) && args[0]?.startsWith('-');
  return commands.filter(
    (other) =>
      other !== call &&
      other.flow.statement === call.flow.statement &&
      (other.flow.decides || other.flow.then !== '|') &&
      !HARMLESS.test(other.program) &&
      !isShell(other),
  );
}

function isNeededBy(call: SimpleCommand, later: SimpleCommand, commands: readonly SimpleCommand[]): boolean {
  const { statement, decides, then } = call.flow;
  return (
    decides && then === '&&' && later.flow.statement === statement && commands.indexOf(later) > commands.indexOf(call)
  );
}

/** Whether the line prints a log that it has not written, whose summary may be any earlier run's. */
function showsOldLog(commands: readonly SimpleCommand[]): boolean {
  const isShown = ({ program, args }: SimpleCommand) =>
    /^(?:cat|tail)$/.test(program) && args.some((arg) => arg.endsWith('.log'));
  return commands.some(isShown) && commands.every(({ writes, flow }) => writes.length === 0 && !flow.isRedirected);
}

function hasFollower(call: SimpleCommand, commands: readonly SimpleCommand[]): boolean {
  const later = commands.slice(commands.indexOf(call) + 1 + filtersOf(call, commands).length);
  return later.some(({ program }) => !HARMLESS.test(program));
}

/** The commands that its output is piped through. */
function filtersOf(call: SimpleCommand, commands: readonly SimpleCommand[]): SimpleCommand[] {
  const rest = commands.slice(commands.indexOf(call));
  return rest.slice(1, rest.findIndex(({ flow }) => flow.then !== '|') + 1);
}

/** Whether the check has ended, and a failure in its summary would have come through. */
function isWhole(call: SimpleCommand, commands: readonly SimpleCommand[], ran: Ran, shown: CheckOutput): boolean {
  const isStopped = STOPPED.includes(ran.exitCode ?? 0) || (call.wrappers.includes('timeout') && !shown.isFinal);
  if (ran.running || isStopped || (call.flow.isLooped && ran.exitCode !== 0)) return false;
  const lines = ran.output.trimEnd().split('\n').length;
  const readers =
    call.flow.isLooped || (call.flow.isRedirected && call.flow.then !== '|')
      ? commands.slice(commands.indexOf(call) + 1)
      : filtersOf(call, commands);
  const needsStart = shown.needsStart || call.flow.isLooped || GOES_ON.test([call.program, ...call.args].join(' '));
  return readers.every(({ program, args }) => {
    if (program === 'head' || (program === 'tail' && needsStart))
      return lines < Number(/\d+/.exec(args.join(' '))?.[0] ?? 10);
    if (/^(?:e?grep|rg)$/.test(program))
      return args.some((arg) => /fail/i.test(arg)) !== args.some((arg) => /^-\w*v/.test(arg));
    return program === 'cat' || HARMLESS.test(program);
  });
}

/** A compiler that succeeds prints nothing, which tells only if nothing was filtered out. */
function isShownWhole(call: SimpleCommand, commands: readonly SimpleCommand[]): boolean {
  const filters = filtersOf(call, commands);
  const { decides, statement } = filters.at(-1)?.flow ?? {};
  const isPassedOn = filters.every(({ program }) => HARMLESS.test(program));
  return decides === true && statement === 0 && isPassedOn && ![call, ...filters].some(({ flow }) => flow.isRedirected);
}
