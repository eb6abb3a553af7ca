import { simpleCommands } from '../../shell/commands';
import type { ShellPlace, SimpleCommand } from '../../shell/model';
import { argumentsOf } from '../../shell/programs';
import type { Run } from '../model';
import type { Ran } from '../observed';
import { readOutput } from './output';
import { isUnstarted } from './unstarted';
import { judge, maySkip } from './verdict';

/** What a command line did, as far as its words, its status and its output show. Nothing in it is redacted or cut. */
export interface Outcome {
  /** Its checks of the code as it stands, in their order, each with an absolute folder. */
  readonly runs: readonly Run[];
  /** The absolute paths that it plainly wrote or removed. */
  readonly writes: readonly string[];
  /** It changed the code (an edit, a merge, a checkout) before its last check, or after it or with none. */
  readonly changes?: 'before' | 'after';
  /** It put the uncommitted changes aside, or brought them back. Runs in between are of other code. */
  readonly stash?: 'push' | 'pop';
  /** Hash and subject of each commit that it made, and each pull request's address. */
  readonly published: readonly string[];
  readonly commits: boolean;
  /** Whether its push went through; absent if it has none, or nothing shows it. */
  readonly pushed?: boolean;
  /** The branch that it checked out. */
  readonly switched?: string;
}

const NO_CODE =
  /\.(?:mdx?|rst|txt|log|out|bak|tmp)$|[\\/](?:node_modules|dist|build|target|coverage|\.git|\.cache|__pycache__)(?:[\\/]|$)/;
const PUSH_FAILED = /^(?:error: failed to push|fatal: )/m;
const PUSHED = /^ *(?:[\da-f]+\.\.|[+*] ).* -> \S|^Everything up-to-date/m;
const TEMPORARY = /^(?:\/private)?\/(?:tmp|var)\/|[\\/]Temp[\\/]/;

export function outcomeOf(ran: Ran, place: ShellPlace): Outcome {
  const { output } = ran;
  const commands = simpleCommands(ran.command, place);
  const at = (call: SimpleCommand) => commands.indexOf(call);
  const git = (verb: RegExp) => commands.filter(({ program, args }) => program === 'git' && verb.test(args[0] ?? ''));
  const done = commands.filter((call) => !maySkip(call, commands, ran));

  const stashes = (output.includes('No local changes to save') ? [] : git(/^stash$/)).flatMap((call) => {
    const [, verb = 'push'] = argumentsOf('git', call.args).operands;
    const isBack = /^(?:pop|apply|drop|branch)$/.test(verb);
    const hasRun = done.includes(call) || (isBack ? /^Dropped /m : /^Saved working directory/m).test(output);
    return isBack || /^(?:push|save)$/.test(verb) ? [{ call, isBack, hasRun }] : [];
  });
  const switches = git(/^(?:checkout|switch)$/).filter(({ args }) => !isNewBranchHere(args));
  const switched =
    git(/^(?:checkout|switch)$/).length > 0
      ? [...output.matchAll(/^Switched to (?:a new |and reset )?branch '(.+)'/gm)].at(-1)?.[1]
      : undefined;
  const isOfOtherCode = (call: SimpleCommand) =>
    !(stashes.findLast((stash) => at(stash.call) < at(call))?.isBack ?? !stashes[0]?.isBack) ||
    (switches.some((each) => at(each) > at(call)) &&
      (switched !== undefined || switches.some((each) => at(each) < at(call))));
  const checks = judge(commands, ran).filter(({ call, run }) => !isOfOtherCode(call) && !isUnstarted(run, ran));

  const writers = done.filter(({ writes }) => writes.length > 0);
  const isLog = (call: SimpleCommand) =>
    checks.some((check) => check.call === call) || (call.program === 'tee' && checks.length > 0);
  const isCode = (path: string) =>
    !NO_CODE.test(path.replace(place.folder, '')) && (path.startsWith(place.folder) || !TEMPORARY.test(path));
  const changer = commands.findLast(
    (call) =>
      (writers.includes(call) && !isLog(call) && call.writes.some(isCode)) ||
      (changesByItself(call, output) && (done.includes(call) || checks.length === 0)),
  );
  const isBefore = changer && checks.some(({ call }) => at(call) > at(changer));
  const moves = stashes.filter(({ hasRun }) => hasRun).map(({ isBack }) => (isBack ? 'pop' : 'push'));
  const commits = git(/^commit$/).length > 0 ? [...output.matchAll(/^\[[^\]\n]+ ([\da-f]{7,})\] (.+)/gm)] : [];
  const lastPublishing = git(/^(?:commit|push)$/).findLast((call) => !sendsNothing(call));
  const pull = ran.command.includes('pr create') ? /^https:\/\/\S+\/pull\/\d+/m.exec(output)?.[0] : undefined;
  return {
    runs:
      checks.length > 0
        ? checks.map(({ run }) => run)
        : hookRun(git(/^commit$/)[0], output.slice(0, commits[0]?.index ?? 0)),
    writes: [...new Set(writers.flatMap(({ writes }) => writes))].filter((path) => !/[$*?`]/.test(path)),
    changes: ran.overtaken && checks.length > 0 ? 'after' : changer && (isBefore ? 'before' : 'after'),
    stash: moves[0] === 'push' && moves.at(-1) === 'pop' ? undefined : moves.at(-1),
    published: [...commits.map(([, id, subject]) => `${id} ${subject}`), ...(pull ? [pull] : [])],
    commits: commits.length > 0 || git(/^commit$/).some((call) => hasCommitted(call, ran)),
    pushed: lastPublishing?.args[0] === 'push' ? hasPushed(lastPublishing, ran) : undefined,
    switched,
  };
}

/** The tests that a commit's hook ran, from what it printed before the commit. They may be a part, so they have a suite of their own. */
function hookRun(commit: SimpleCommand | undefined, printed: string): Run[] {
  if (!commit || printed === '') return [];
  const { tests, tally } = readOutput(printed, 0);
  const check = { kind: 'test', command: 'git commit', scope: [], suite: 'hook', folder: commit.folder } as const;
  return tests === 'green' && tally ? [{ ...check, passed: true, tally, failing: [], errors: [] }] : [];
}

function sendsNothing({ args }: SimpleCommand): boolean {
  const { has } = argumentsOf('git', args);
  return has('--dry-run') || (args[0] === 'push' && has('-n', '--delete', '-d'));
}

/** Whether the line's status is the command's own, and says that it worked. Some clients give none for the user's own, though it failed. */
function hasWorked({ flow }: SimpleCommand, { exitCode, byUser }: Ran): boolean {
  return flow.statement === 0 && flow.decides && (byUser ? exitCode === 0 : !exitCode);
}

/** Behind a pipe, a commit that a hook refused has the status of one that was made, but not its count of files. */
function hasCommitted(call: SimpleCommand, ran: Ran): boolean {
  if (sendsNothing(call) || ran.output.includes('nothing to commit')) return false;
  const isQuiet = argumentsOf('git', call.args).has('-q', '--quiet') && ran.exitCode === 0 && call.flow.then !== '|';
  return hasWorked(call, ran) || isQuiet || /^ *(?:\d+ files? changed|(?:create|delete) mode )/m.test(ran.output);
}

function hasPushed(call: SimpleCommand, ran: Ran): boolean | undefined {
  if (PUSH_FAILED.test(ran.output)) return false;
  return hasWorked(call, ran) || PUSHED.test(ran.output) || (ran.exitCode ? false : undefined);
}

/** Whether a command changes files that its words do not name. */
function changesByItself({ program, args }: SimpleCommand, output: string): boolean {
  if (program !== 'git') return program === 'patch' || (program === 'gh' && args.slice(0, 2).join() === 'pr,checkout');
  const [verb = ''] = args;
  const { has } = argumentsOf(program, args);
  if (/^(?:merge|pull|rebase)$/.test(verb))
    return !/^Already up.to.date|^Current branch .* is up to date/m.test(output);
  if (/^(?:checkout|switch)$/.test(verb)) return !isNewBranchHere(args) && !/^Already on /m.test(output);
  if (verb === 'restore') return !has('--staged', '-S') || has('--worktree', '-W');
  return verb === 'reset' ? has('--hard') : /^(?:cherry-pick|revert|apply|am)$/.test(verb) && !has('--check', '--stat');
}

function isNewBranchHere(args: readonly string[]): boolean {
  const { has, operands } = argumentsOf('git', args);
  return has('-b', '-B', '-c', '-C', '--create') && operands.length === 1;
}
