import { flatten, withoutColours } from '../../text/words';

/** It passes on another program's status, or says where the log is or how to get round a git hook. */
const NO_REASON =
  /\bexit(?:ed)?(?: with)?(?: exit)? (?:code|status)\b|(?:task|subcommand) failed\.?$|\] Error \d+$|^npm \S+(?: (?:code|path|errno|syscall|A complete log)\b|$)|^husky - .*failed|(?:skip|bypass).*--no-verify/i;
/** It is printed whatever the cause was. */
const VERDICT =
  /^(?:BUILD FAILED|FAILURE: Build|Traceback \(most|error: (?:failed to push some refs|could not compile|test failed, to rerun|'\d+ subtests? failed')|collect2: )/i;
/** A line of a stack. */
const CALLER = /^(?:at \S|from \S+:\d|File ".*", line \d|#\d+ |\S+\.py:\d+: in )/;
/** Headings, quoted code, and what clients and script runners put around an output. */
const FRAME =
  /^(?:# |(?:\d[\d ]*|Line) [│|]|\w+: \((?:none|empty)\)$|Wall time|Command running in background|Shell cwd|<tool_use_error>|Output:|<shellId|Process Group PGID|Chunk ID|Original token count|<\/?\w+>$|(?:\[\S+\] )?[$>] )/i;

/** An output's lines, without colours and without the margin of a box or a note. */
export function linesOf(output: string): string[] {
  return withoutColours(output)
    .split(/[\r\n]+/)
    .map((line) => line.replace(/^│ ?|^ *= note: /, ''));
}

/** Whether a line of output may say why its command failed. */
export function mayExplain(line: string): boolean {
  return /\p{L}{2}/u.test(line) && ![FRAME, NO_REASON, VERDICT, CALLER].some((pattern) => pattern.test(line));
}

/** A place in the code, as compilers and linters give it. */
export const IN_SOURCE = /^\S+\.\w+[:(]\d+|^\d+:\d+ /;

/** What leads on to an error's own cause, which is the rest of the line or else the next one. */
const LEADS_ON = /^(?:Caused by:|\[?cause\]?:|thread '.* panicked at \S+:$|CMake Error.*:$)/;

/**
 * The innermost cause, where the output sets one apart: the errors around it, such as "fetch failed", are the same for
 * many causes. The lines still have their indentation.
 */
export function causeAmong(given: readonly string[]): string | undefined {
  const lines = given.filter((line) => line.trim() !== '');
  const after = (start: number) => (start < 0 ? [] : lines.slice(start + 1));
  const lead = lines.findLastIndex((line) => LEADS_ON.test(line.trim()));
  const led = lines[lead]?.trim().replace(LEADS_ON, '') || after(lead)[0];
  const raised = after(lines.findLastIndex((line) => line.startsWith('Traceback (most'))).find((line) =>
    /^\S/.test(line),
  );
  // Gradle marks each deeper cause with ">".
  const report = after(lines.indexOf('* What went wrong:'));
  const wrong = report.slice(0, report.indexOf('* Try:') + 1 || undefined);
  const deepest = wrong.findLast((line) => /^ *(?:>|error:) /.test(line))?.replace(/^ *>/, '') ?? wrong[0];
  const cause = [raised, deepest, led].map((line) => line?.trim()).find((line) => line && mayExplain(line));
  // A compiler's own error is the cause of all that follows.
  return cause && errorsAmong(given).some((line) => IN_SOURCE.test(line)) ? undefined : cause;
}

/** A line that labels itself: `fatal: `, `npm error `, `KeyError: `, `ERR_PNPM_NO_SCRIPT `, `[ERROR] `, `ld: error: `. */
export const LABELLED =
  /^(?:(?:(?:E +)?[\w.]*(?:error|exception)|fatal(?: error)?|panic)(?:\[\w+\]| \[\w+\])?: |(?:[a-z]+ )?(?:ERR[_!]\w*|ERROR) |\[(?:ERROR|FATAL)\] |[^\s:]+ ?: error(?: [a-z]+\d+)?: |! \[|\*\* \()/i;

/** A line that says why a test, a compiler or a linter failed. */
const ERROR =
  /^(?:\S+\.\w+[:(]\d+(?:[:,]\d+)?\)?:? (?!note|.*\bwarning\b)\S|(?:at )?\S+\.\w+ (?:format|organizeImports) ━|\d+:\d+ +error |(?:\w*Error|error|panic|fatal)(?: ?\[\w+\]| \w+\d+)?: \S|E {2,}\w|e: |\[ERROR\] \S+\.\w+:|(?:Expected|Received|left|right): |assertion .*failed|Failure\/Error: |Type error: |CONFLICT \(|\^-*\^? SC\d+ )/;

/** The lines that have the form of an error. */
export function errorsAmong(lines: readonly string[]): string[] {
  // Ruff gives the place in the line after the finding.
  const isPlaced = (line: string, next = '') => /^[A-Z]+\d+ /.test(line) && next.startsWith('--> ');
  const found = lines
    .filter((line, index) => ERROR.test(line) || isPlaced(line, lines[index + 1]))
    .filter((line) => ![VERDICT, CALLER, /^error: (?:script |"\S+" exited)| \+0x\w+$/].some((form) => form.test(line)));
  const errors = [...new Set(found.map((line) => flatten(line.replace(/━+$/, ''))))];
  // Go logs what passed in the same form as what failed, and the failure comes last.
  const logs = errors.filter((line) => /^\w+\.go:\d+: /.test(line));
  return errors.filter((line) => !logs.slice(0, -2).includes(line));
}

/** What went well or merely went on, and a task runner's last words. */
const BESIDE_THE_POINT =
  /^(?:ok\s|\?\s|[✓✔] |(?:\S+: )?\(pass\) |=== |--- PASS|PASS\b|FAIL$|Finished in |0 issues|(?:Tasks|Cached|Time): |\[This command modified |ERROR +run failed|ERROR: command finished|ELIFECYCLE|undefined$|\/\S+:$)| PASSED\b| \+0x\w+$|━$/;

/** With no error to go by, the reason is the first that is labelled, or else the last that was said. */
export function lastWords(lines: readonly string[]): string[] {
  const said = [...new Set(lines)].filter((line) => mayExplain(line) && !BESIDE_THE_POINT.test(line));
  const labelled = said.filter((line) => LABELLED.test(line));
  return labelled.length > 0 ? labelled.slice(0, 2) : said.slice(-2);
}
