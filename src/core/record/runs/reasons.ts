import { flatten } from '../../text/words';

/** It passes on another program's status, or says where the log is. */
const NO_REASON =
  /\bexit(?:ed)?(?: with)?(?: exit)? (?:code|status)\b|task failed$|\] Error \d+$|^npm \S+(?: (?:code|path|errno|syscall|A complete log)\b|$)/i;
/** Headings, and what clients and script runners put around an output. */
const FRAME =
  /^(?:# |\w+: \((?:none|empty)\)$|Wall time|Command running in background|Shell cwd|<tool_use_error>|Output:|<shellId|Process Group PGID|Chunk ID|Original token count|<\/?\w+>$|(?:\[\S+\] )?[$>] )/i;

/** Whether a line of output may say why its command failed. */
export function mayExplain(line: string): boolean {
  return /\p{L}{2}/u.test(line) && !FRAME.test(line) && !NO_REASON.test(line);
}

/** A line that says why a test, a compiler or a linter failed. */
const ERROR =
  /^(?:\S+\.\w+[:(]\d+(?:[:,]\d+)?\)?:? (?!note|.*\bwarning\b)\S|(?:at )?\S+\.\w+ (?:format|organizeImports) ━|\d+:\d+ +error |(?:\w*Error|error|panic|fatal)(?: ?\[\w+\]| \w+\d+)?: \S|E {2,}\w|e: |\[ERROR\] \S+\.\w+:|(?:Expected|Received|left|right): |assertion .*failed|Failure\/Error: |Type error: |CONFLICT \()/;

/** The lines that have the form of an error. */
export function errorsAmong(lines: readonly string[]): string[] {
  const found = lines.filter((line) => ERROR.test(line) && !/^error: (?:script |"\S+" exited)| \+0x\w+$/.test(line));
  const errors = [...new Set(found.map((line) => flatten(line.replace(/━+$/, ''))))];
  // Go logs what passed in the same form as what failed, and the failure comes last.
  const logs = errors.filter((line) => /^\w+\.go:\d+: /.test(line));
  return errors.filter((line) => !logs.slice(0, -2).includes(line));
}

/** What went well or merely went on, a stack's frames, and a task runner's last words. */
const BESIDE_THE_POINT =
  /^(?:ok\s|\?\s|[✓✔] |=== |--- PASS|PASS\b|FAIL$|at |Finished in |0 issues|(?:Tasks|Cached|Time): |\[This command modified |ERROR +run failed|ELIFECYCLE)| PASSED\b| \+0x\w+$|━$/;

/** With no error to go by, the reason is the last that was said. */
export function lastWords(lines: readonly string[]): string[] {
  return [...new Set(lines)].filter((line) => mayExplain(line) && !BESIDE_THE_POINT.test(line)).slice(-2);
}
