import { posix } from 'node:path';
import { type Command, KEPT, type Where } from '../record/acts';
import { errorLines, isMarked, SHELL_SAYS } from '../record/failure';
import type { CheckKind } from '../record/model';
import type { Ran } from '../record/observed';
import { checkOf } from '../record/runs/command';
import { IN_SOURCE, mayExplain } from '../record/runs/reasons';
import { isInterpreter, programName } from '../shell/programs';
import { isLook, operandsOf, type Step, stepsOf, verbsOf, type Word } from '../shell/steps';
import { shortHash } from '../text/hash';
import { flatten, quotesName, shorten } from '../text/words';

/** A command line that has run, with as much of its act as lessons need. */
export type Line = Pick<Command, 'command' | 'folder' | 'status' | 'errors'> & Where;

/** A step of a line, with what the line had set up for it. */
export interface Call extends Step {
  /** The `cd`, `export` and `source` before it, as they were typed. */
  readonly setUp: readonly string[];
  /** From the project's root, which is ''. */
  readonly folder: string;
  readonly feeder?: Call;
  readonly verbs: readonly string[];
  /** It went wrong, or may have, without the record showing it. */
  readonly isUnseen: boolean;
}

/** Names for one line of a failure. A remedy decides which of them tells "the same failure". */
export interface FailureKeys {
  /** Whichever package or program of the project's own it lacked. */
  readonly loose: string;
  /** Whatever paths the command named. */
  readonly wide: string;
  /** In this folder. */
  readonly placed: string;
  /** With these operands. */
  readonly narrow: string;
}

/** Stands for the project's root, which differs between worktrees. */
export const ROOT = '<root>';
const SETS_UP = new Set(['', 'export', 'source', '.', 'unset', 'eval', 'set', 'nvm', 'cd', 'pushd']);

export function callsOf({ command, folder: from = '', worktree }: Line): Call[] {
  const calls: Call[] = [];
  const steps = stepsOf(command);
  const rooted = (word: Word) => ({ text: fromRoot(word.text, worktree), value: fromRoot(word.value, worktree) });
  let [setUp, folder]: [string[], string] = [[], from];
  for (const [index, given] of steps.entries()) {
    const [lead, args] = [given.lead.map(rooted), given.args.map(rooted)];
    const step = { ...given, lead, args, name: fromRoot(given.name, worktree) };
    if (!SETS_UP.has(step.program)) {
      const rest = steps.slice(index + 1);
      const end = rest.findIndex(({ isFed }) => !isFed);
      const isSifted = rest
        .slice(0, end < 0 ? undefined : end)
        .some(({ program }) => /grep$|^(?:rg|wc)$/.test(program));
      const isUnseen = step.isHidden && (step.isMuted || isSifted);
      calls.push({
        ...step,
        setUp,
        folder,
        verbs: verbsOf(step),
        isUnseen,
        feeder: step.isFed ? calls.at(-1) : undefined,
      });
      continue;
    }
    setUp = [...setUp, [...lead.map(({ text }) => text), step.name, ...args.map(({ text }) => text)].join(' ').trim()];
    if (step.program === 'cd' || step.program === 'pushd') folder = moved(folder, args[0]?.value ?? '~');
  }
  return calls;
}

/** Some clients note the folder after the command, when the `cd` has already happened. */
function moved(folder: string, to: string): string {
  const path = to.replaceAll('\\', '/').replace(/\/$/, '');
  if (path.startsWith(ROOT)) return path.slice(ROOT.length + 1);
  if (`/${folder}`.endsWith(`/${path}`)) return folder;
  return /^(?:[/~$]|\w:)/.test(path) ? path : posix.join(folder, path).replace(/^\.$/, '');
}

function fromRoot(text: string, worktree: string): string {
  // On Windows a folder is also spelled with slashes, and by Git Bash as `/c/shop`.
  const slashed = worktree.replaceAll('\\', '/');
  const inGitBash = slashed.replace(/^(\w):/, (_, drive: string) => `/${drive.toLowerCase()}`);
  return [...new Set([worktree, slashed, inGitBash])].reduce(
    (whole, root) => whole.split(root).reduce((done, rest) => done + (/^[\w.-]/.test(rest) ? root : ROOT) + rest),
    text,
  );
}

/** A failure's lines as a lesson quotes them. */
export function reasonsOf({ errors = [], worktree }: Line): string[] {
  return errors.filter(mayExplain).map((line) => fromRoot(line, worktree));
}

/**
 * What makes another failure the same one. An error that quotes what it is about does so alone. Any other may stand for
 * many causes, as "No solution found" does, so all the lines must come again, and no others.
 */
export function signOf(reason: string, reasons: readonly string[], call: Call): string {
  const isParticular = SHELL_SAYS.test(reason) || (isMarked(reason, call) && quotesName(reason));
  return isParticular ? reason : `[ ${reasons.filter((line) => !SHELL_SAYS.test(line)).join(' ')} ]`;
}

export function statesReason(line: string): boolean {
  return line.includes(': ');
}

export function valuesOf({ lead, name, args }: Step): string[] {
  return [...lead.map(({ value }) => value), name, ...args.map(({ value }) => value)];
}

/** The name of the script that a call runs, by itself or through an interpreter. */
export function scriptOf(call: Step): string | undefined {
  const path = isInterpreter(call.program) ? (operandsOf(call)[0] ?? '') : call.name;
  return /[\w-]+\.\w{2,3}$/.exec(programName(path))?.[0];
}

export function isInProject({ folder }: Call): boolean {
  return !/^(?:[/~$]|\w:|\.\.)/.test(folder);
}

/** Whether a line holds the word whole. Of an option or an assignment, the name is enough. */
export function names(line: string, word: string): boolean {
  const name = /^(?:--?[\w-]+|\w+(?==))/.exec(word)?.[0].replace(/(?<=^\w+)-.*/, '') ?? word;
  const wanted = /^-|^\w+=/.test(word) ? name : word;
  if (wanted.length < 2) return false;
  // getopt drops the dashes: "invalid option -- P", "unknown option `dry-run'".
  const bare = /(?:option|switch|flag):? (?:-- )?[`'"‘]?-?([\w-]+)/.exec(line)?.[1];
  if (bare && (wanted === `--${bare}` || (bare.length === 1 && /^-\w+$/.test(wanted) && wanted.includes(bare))))
    return true;
  return line
    .split(wanted)
    .some(
      (after, index, parts) => index > 0 && !/[\w/.-]$/.test(parts[index - 1] ?? '') && !/^[\w/-]|^\.\w/.test(after),
    );
}

/** The word that the shell could not start: it stands alone between the colons of a complaint. */
export function unstarted(line: string, call: Call): string | undefined {
  const parts = line.split(': ').slice(SHELL_SAYS.test(line) ? 1 : 0);
  if (parts.length < 2 || !(SHELL_SAYS.test(line) || /^\S+: command not found$/.test(line))) return undefined;
  return [...call.lead.map(({ value }) => value), call.name].find((word) => parts.includes(word));
}

/** The calls that may be the one that failed: those that its lines point to, or else all that do something. */
export function suspectsOf(calls: readonly Call[], reasons: readonly string[]): Call[] {
  const [first = ''] = reasons;
  const tests: ((call: Call) => boolean)[] = [
    (call) => unstarted(first, call) !== undefined,
    (call) => first.startsWith(`${call.program}: `),
    (call) => !call.isFed && call.args.some(({ value }) => !call.verbs.includes(value) && names(first, value)),
    (call) => !call.isFed && !isLook(call),
    (call) => !call.isFed,
  ];
  return tests.map((test) => calls.filter(test)).find((found) => found.length > 0) ?? [];
}

export function keysOf(line: string, call: Call, branch: string): FailureKeys & { readonly hint: string } {
  const missing = unstarted(line, call);
  const own = line.replace(SHELL_SAYS, '').replace(/^\S+\.\w+[:(]\d[\d:,)]*/, '…');
  const plain = (text: string) =>
    withoutNumbers(
      text
        .replace(/[\w./-]*\w/g, (word) => (word === branch ? '…' : word))
        .replace(/(?<![^\s'"(])(?:\/|<root>|https?:)[^\s'"]+/g, '…'),
    );
  const operands = call.args.map(({ value }) => value).filter((value) => /^[^-].*[/.]|^[\da-f]{7,}$/.test(value));
  // What a shell makes of a path depends on the signs in it, so they are kept.
  const signs = (operand: string) => ['*', '?', '[', '('].filter((sign) => operand.includes(sign)).join('');
  const general = plain(
    own.replace(/[^\s'"]*[^\s'":]/g, (word) => {
      const operand = operands.find((each) => word.includes(each));
      return operand === undefined ? word : `${signs(operand)}…`;
    }),
  );
  const wide = missing ?? `${SHELL_SAYS.test(line) ? '' : call.program} ${general}`;
  const lacking = SHELL_SAYS.test(line) ? /(?<=^|: )[\w.-]+(?=: |$)/ : /(?<=\s['"])[^.'"][^'"]*(?=['"])/;
  const loose = missing ?? (IN_SOURCE.test(line) ? general : general.replace(lacking, '…'));
  const subject = operands.find((value) => !isText(value)) ?? '';
  return {
    // A word that every output with this failure holds.
    hint:
      loose
        .replace(/<root>|\[redacted.*?\]/g, ' ')
        .match(/\p{L}+/gu)
        ?.sort((a, b) => b.length - a.length)[0] ?? '',
    loose: keyOf(`${call.program} lacks ${loose}`),
    wide: keyOf(wide),
    placed: keyOf(`${wide} in ${call.folder}`),
    narrow: keyOf(`${plain(own)} of ${call.program} ${call.verbs.join(' ')} ${withoutNumbers(subject)}`),
  };
}

/** Every name by which a failure may be known. */
export function allKeysOf(line: Line, calls: readonly Call[] = callsOf(line)): string[] {
  const reasons = reasonsOf(line);
  const keys = reasons.flatMap((reason) =>
    [...new Set([...suspectsOf(calls, reasons), ...suspectsOf(calls, [reason])])].flatMap((call) =>
      [...new Set([reason, signOf(reason, reasons, call)])].flatMap((sign) => {
        const { loose, wide, placed, narrow } = keysOf(sign, call, line.branch);
        return [loose, wide, placed, narrow];
      }),
    ),
  );
  return [...new Set(keys)];
}

/** The same for a command that has just run, cut as the record would cut it. */
export function keysOfRun(ran: Ran, where: Where & { readonly folder: string }): string[] {
  const errors = errorLines(ran)
    .slice(0, KEPT.errors)
    .map((line) => shorten(flatten(line), KEPT.line));
  return allKeysOf({ ...where, command: shorten(ran.command.trim(), KEPT.command), errors });
}

/** The program with its verbs, such as `gh pr diff`. */
export function headOf({ program, verbs }: Call): string {
  return [program, ...verbs].join(' ');
}

/** The kind of check that a call would run, whether or not it could be started. */
export function checkIn({ program, args }: Call): CheckKind | undefined {
  return checkOf({ program, args: args.map(({ value }) => value), launcher: [], wrappers: [], folder: '/' })?.kind;
}

/** Such as `ls` or `grep`, which need no set-up, as `docker ps` may. */
export function isPlainLook(call: Call): boolean {
  return isLook(call) && call.verbs.length === 0;
}

/** How a call was started: all that comes before its arguments, but for the way to its folder and the shell's own variables. */
export function startOf({ setUp, lead, name }: Call): string {
  return [
    ...setUp.filter((each) => !/^(?:cd |pushd |(?!PATH=)\w+=)/.test(each)),
    ...lead.map(({ value }) => value),
    name,
  ].join(' ');
}

/** Names a call as it was typed, whatever its numbers and messages were. */
export function formOf(call: Call): string {
  const args = call.args.map(({ text, value }) => (isText(value) ? '…' : withoutNumbers(text)));
  return keyOf([call.folder, startOf(call), ...args].join(' '));
}

/** Names the program as it was started, with any arguments and in any folder unless it is a path. */
export function startFormOf(call: Call): string {
  return keyOf(`${/^\.|^\w.*\//.test(call.name) ? call.folder : ''} ${startOf(call)}`);
}

/** A message, a query or a script, which is written anew each time. */
export function isText(value: string): boolean {
  return /\s/.test(value);
}

export function withoutNumbers(text: string): string {
  return flatten(text).replace(/\b(?=[a-f]*\d)[\da-f]{7,}\b|(?<![a-z\d])\d+/gi, '#');
}

function keyOf(text: string): string {
  return shortHash(text).slice(-10);
}
