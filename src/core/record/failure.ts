import { programName } from '../shell/programs';
import { isLook, type Step, stepsOf } from '../shell/steps';
import type { Ran } from './observed';
import { withoutLogged } from './runs/logged';
import { KILLED, readOutput } from './runs/output';
import { causeAmong, IN_SOURCE, LABELLED, linesOf, mayExplain } from './runs/reasons';

/** How a shell begins a complaint of its own: `bash: line 1: `, `/bin/sh: 1: `, `zsh:cd:1: `, `(eval):1: `. */
export const SHELL_SAYS =
  /^(?:-?(?:\/\S*\/)?(?:ba|z|da|k)?sh|\(eval\))(?::(?: ?(?:eval|-c|line \d+|\d+)|[a-z]+(?=:\d)))*: /;
export const USAGE = /^usage:/i;
/** The last resort, for a few lines whose status a pipe has hidden. It makes no lesson: only a remedy does. */
const DENIES = /^[^{["]*\b(?:cannot|could not|does not|unable to|not found|no such|denied|refused|unknown|invalid)\b/i;
const TERSE = 6;
const READ = 20_000;

/**
 * The lines of a command's output that say why it failed, the most telling first; none when it did not. They are known
 * by their form and their place, since every program words its errors in its own way.
 */
export function errorLines({ command, output, exitCode }: Ran): readonly string[] {
  if (output === '' || KILLED.includes(exitCode ?? 0) || (exitCode === 0 && !/[|;\n]/.test(command))) return [];
  const steps = stepsOf(command);
  if (exitCode === 0 && !steps.some(({ isHidden }) => isHidden)) return [];
  const kept = output.length > 2 * READ ? `${output.slice(0, READ)}\n${output.slice(-READ)}` : output;
  const printed = linesOf(kept)
    .filter((line) => line.length < 1000)
    .map((line) => line.replace(/^Output: /, ''));
  const lines = [...new Set(printed.map((line) => line.trim()))]
    .filter(mayExplain)
    .filter((line) => !steps.some((step) => isEcho(line, step)));
  const complaints = lines.filter((line) => SHELL_SAYS.test(line) || steps.some((step) => isSignedBy(line, step)));
  const usage = lines.findIndex((line) => USAGE.test(line));
  const isHelp = steps.some(({ args }) => args.some(({ value }) => /^(?:--help|-h|help)$/.test(value)));
  // What was wrong stands before the usage text, or after it.
  const isFirst = steps.some(({ args }) => args.some(({ value }) => lines[0]?.includes(value)));
  const misuse = usage > 0 && usage < 5 && !isHelp ? (isFirst ? lines.slice(0, 1) : lines.slice(-1)) : [];
  // What a look prints is a file's content, whatever that says.
  if (!exitCode && steps.every((step) => step.isFed || step.program === 'cd' || isLook(step)))
    return [
      ...complaints.filter((line) => lines.indexOf(line) < 3),
      ...(lines.length < 40 && !steps.some(isReader) ? misuse : []),
    ];
  const run = readOutput(output, exitCode || undefined);
  if (run.isStopped) return [];
  const own = run.tests === 'red' ? withoutLogged(printed) : printed;
  const ownLines = new Set(own.map((line) => line.trim()));
  const labelled = run.passed ? [] : lines.filter((line) => LABELLED.test(line) && ownLines.has(line));
  const isCounted = run.tally !== undefined || run.failing.length > 0;
  const found = run.errors.filter((line) => lines.includes(line) && (isCounted || IN_SOURCE.test(line)));
  const cause = run.passed ? undefined : causeAmong(own);
  const reasons = [
    ...complaints,
    ...(cause ? [cause] : []),
    ...labelled,
    ...misuse,
    ...found,
    ...run.failing.slice(0, 1),
  ];
  const isTerse = lines.length <= TERSE;
  const [first = ''] = lines;
  const isFailure = Boolean(exitCode) || run.passed === false || (isTerse && !run.passed && DENIES.test(first));
  if (!isFailure || isCounted || cause) return [...new Set(reasons)];
  // With nothing to go by, the reason is the whole of a short output and the end of a long one, whose last lines may be a footer.
  const end = reasons.length === 0 ? [...lines.slice(-2), ...lines.slice(-4, -2)] : [];
  const rest = isTerse ? [...lines.filter((line) => DENIES.test(line)), ...lines] : end;
  return [...new Set([...reasons, ...rest])];
}

/** Whether a line has the form of an error. Any other was taken for its place, and may be mere progress. */
export function isMarked(line: string, step: Step): boolean {
  return [SHELL_SAYS, LABELLED, IN_SOURCE, DENIES].some((form) => form.test(line)) || isSignedBy(line, step);
}

/** By custom a program puts its name before a complaint. Go does so before its progress too. */
function isSignedBy(line: string, { program, lead }: Step): boolean {
  const signer = /^([^\s:]+) ?: (?!downloading|added|upgraded|finding|warning|.* \.\.\.$)/i.exec(line)?.[1];
  return (
    signer !== undefined && [program, ...lead.map(({ value }) => programName(value))].includes(programName(signer))
  );
}

/** The command's own words: as `time` and `set -x` print them, or what it gave to `echo`. */
function isEcho(line: string, { name, program, args }: Step): boolean {
  const [said = ''] = program === 'echo' ? (args[0]?.value.split('$') ?? []) : [];
  if (said.length > 5 && line.startsWith(said)) return true;
  return args.length > 1 && line.replace(/^\++ /, '').startsWith([name, ...args.map(({ value }) => value)].join(' '));
}

function isReader({ program, isFed }: Step): boolean {
  return !isFed && ['cat', 'head', 'tail', 'sed', 'grep', 'rg'].includes(program);
}
