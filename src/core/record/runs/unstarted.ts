import { withoutColours } from '../../text/words';
import type { Run } from '../model';
import type { Ran } from '../observed';

/** The statuses with which a shell says that it could not run a program, or find it. */
const NOT_RUN = [126, 127];
/** Characters. A run that has printed more, besides a stack, has checked something, whatever else it says. */
const TERSE = 1000;

/** The shell or a task runner found nothing to start. A script may go on from there, and succeed. */
const NOT_FOUND = [
  /^(?:\S*sh|\(eval\)): ?(?:(?:line )?\d+: )?cd:|^cd: .*[Nn]o such file|: no matches found: /m,
  /^.*: (?:command )?not found\s*$|: command not found: |: The term '.*' is not recognized|exited with code 12[67]$/m,
  /^(?:npm (?:ERR!|error)|.*ERR_PNPM_NO_SCRIPT.) +Missing script|^Error: no test specified/m,
  /^.?ERR_PNPM_RECURSIVE_(?:RUN_NO_SCRIPT|EXEC_FIRST_FAIL. +Command ".*" not found)/m,
  /^error:? (?:Script not found|Command ".*" not found)|^make: \*\*\* No rule to make target [`'][\w-]+'\. /m,
  /^\S*python\S*: No module named|This project is configured to use \w+$|^No projects matched the filters /m,
];

const REFUSALS = [
  // It was run in a folder that has no project.
  /^npm (?:ERR!|error) enoent |^error: could not find `Cargo\.toml`|^MSBUILD : error MSB1003|^go: cannot find main module/m,
  // The runner refused its arguments.
  /^error: (?:unrecognized subcommand|unexpected argument|no such command|no library targets)|: error: unrecognized arguments: /m,
  /^\W*error(?: TS\d+)?\W+unknown (?:compiler )?(?:flag|option)/im,
  // It found nothing that they name.
  /^Error: No tests found|^No test files found|^The following filters did not match|^ERROR: file or directory not found: /m,
  /^pattern \S+: (?:directory prefix|lstat) |^go: .* matched no packages|^main module .* does not contain package |: no go files to analyze/m,
  /^FAIL\t\.\S* \[setup failed\]|^named files must be \.go files/m,
  /No files were processed in the specified paths|These paths were provided but ignored/,
  /No package found with name .* in workspace|Can't find a root directory while resolving a config/,
  // A sandbox or the machine kept it from starting.
  /\b(?:operation not permitted|read-only file system|exec format error)\b/i,
];

/** Whether a check stopped before it came to the code. Its failure is then the command's, and says nothing of the code. */
export function isUnstarted({ passed, tally, failing }: Run, { output, exitCode }: Ran): boolean {
  if (tally !== undefined || failing.length > 0) return false;
  const signs = passed ? NOT_FOUND : [...NOT_FOUND, ...REFUSALS];
  const text = withoutColours(output.slice(0, 8 * TERSE)).replace(/^\s+at .*\n?/gm, '');
  return NOT_RUN.includes(exitCode ?? 0) || (text.length < TERSE && signs.some((sign) => sign.test(text)));
}
