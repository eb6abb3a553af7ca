import { toCodeSpan, toQuoted } from '../text/inline';
import { count, listSome, shorten } from '../text/words';
import { type CompletionClaim, findCompletionClaims } from './completion-claims';
import type { CheckKind } from '../record/model';
import type { CheckRun } from './model';

/** What a claim of completion is held against. */
export interface CompletionEvidence {
  /** The last run of each check on this branch, oldest first. */
  readonly checks: readonly CheckRun[];
  /** The files that were changed for the latest request, and when it was made. */
  readonly files: readonly string[];
  readonly asked?: string;
  /** The record shows a push after the last commit. */
  readonly isPushed?: boolean;
  readonly git?: GitEvidence;
}

export interface GitEvidence {
  readonly branch?: string;
  /** HEAD, and when it was committed. */
  readonly commit: string;
  readonly committed: string;
  readonly uncommitted: readonly string[];
  /** Those of `uncommitted` that git does not track. */
  readonly untracked: readonly string[];
  /** The commits of this branch that no remote has, as far as this clone knows. */
  readonly unpushed: number;
  /** The clone follows only other branches, as a shallow one does, so a push of this one leaves no trace in it. */
  readonly isUnfollowed?: boolean;
}

export interface Completion {
  readonly kind: CompletionClaim['kind'];
  /** The claim's own words. */
  readonly claim: string;
  readonly verdict: 'confirmed' | 'contradicted' | 'unverified';
  /** One sentence. */
  readonly reason: string;
}

type Finding = Pick<Completion, 'verdict' | 'reason'>;

/** Holds each "the tests pass", "the build is green", "committed" and "pushed" of a text against the evidence. */
export function judgeCompletion(text: string, evidence: CompletionEvidence): Completion[] {
  return findCompletionClaims(text).map((claim) => judgeClaim(claim, evidence, text));
}

/** Calling a task done claims what it asked for, such as "Make the tests pass", and that the checks which ran are green. */
export function judgeFinishedTask(task: string, evidence: CompletionEvidence): Completion[] {
  const stated = judgeCompletion(task.replace(/\b(?:make sure|make|get|keep|ensure)\b/gi, ''), evidence);
  const implied = (['test', 'build', 'lint'] as const)
    .filter((kind) => evidence.checks.some((run) => run.kind === kind) && !stated.some((each) => each.kind === kind))
    .map((kind) => judgeClaim({ kind, text: IMPLIED[kind], isTotal: false, about: [] }, evidence, ''));
  return [...stated, ...implied];
}

/** For the handover and for the user: a report's claim, and what the record says instead. */
export function describeContradiction({ claim, reason }: Completion): string {
  return `${toQuoted(claim)}. ${reason}`;
}

function judgeClaim(claim: CompletionClaim, evidence: CompletionEvidence, report: string): Completion {
  const { kind, text } = claim;
  if (kind === 'commit') return { kind, claim: text, ...judgeCommit(claim, evidence) };
  if (kind === 'push') return { kind, claim: text, ...judgePush(claim, evidence, ADMITS_UNPUSHED.test(report)) };
  return { kind, claim: text, ...judgeCheck(claim, kind, evidence.checks, ADMITS_FAILURE.test(report)) };
}

const IMPLIED = { test: 'the tests pass', build: 'the build is green', lint: 'lint is clean' } as const;
/** A report that names a failure which it leaves standing hides nothing, so its "tests pass" means the others. */
const ADMITS_FAILURE =
  /\bpre-?existing\b|\bunrelated\b[^.]*\b(?:fail|error)|\b(?:fail|error)[^.]*\bunrelated\b|\b(?:still|remaining|known) (?:\w+ )?fail|\bfail[^.]*\bflaky\b|\b(?:errors?|failures?)\W? (?:is|are) (?:just|only|from|expected)\b|\bfails? as expected|\bexpected to fail/i;
const ADMITS_UNPUSHED = /(?:\bnot|n['’]t) (?:yet |been )*pushed|\bunpushed|\bto push\b/i;
const NAMES: Readonly<Record<CheckKind, string>> = { test: 'test run', build: 'build', lint: 'run of a linter' };

const confirmed = (reason: string): Finding => ({ verdict: 'confirmed', reason });
const contradicted = (reason: string): Finding => ({ verdict: 'contradicted', reason });
const unverified = (reason: string): Finding => ({ verdict: 'unverified', reason });

function judgeCheck(
  claim: CompletionClaim,
  kind: CheckKind,
  checks: readonly CheckRun[],
  admitsFailure: boolean,
): Finding {
  const runs = checks.filter((run) => run.kind === kind);
  const named = claim.about.length > 0 ? runs.filter((run) => isAbout(claim, run)) : runs;
  const last = named.at(-1) ?? runs.at(-1);
  if (!last) return unverified(`No ${NAMES[kind]} is recorded on this branch.`);

  // "All 40 tests pass" after a run of 40 is about that run.
  const isCounted = last.passed === true && last.tally === `${claim.count} passed`;
  const red = isCounted ? undefined : last.passed === false ? last : named.findLast(({ passed }) => passed === false);
  if (red) {
    const failing =
      red.failing.length > 0
        ? `: ${listSome(
            red.failing.map((name) => toCodeSpan(shorten(name, 80))),
            3,
          )}`
        : '';
    const failed = `The last run of ${toCodeSpan(shorten(red.command, 80))} failed${tallyOf(red)}${failing}`;
    if (red.changedSince) return unverified(`${failed}. Files have changed since, and it was not run again.`);
    const isMeant = named.includes(red) && (red === last || claim.isTotal) && !admitsFailure && !isWider(red, claim);
    return (isMeant ? contradicted : unverified)(`${failed}.`);
  }
  const command = toCodeSpan(shorten(last.command, 80));
  if (last.passed === undefined) return unverified(`${command} was started, and no result was seen.`);
  const passed = `${command} passed${tallyOf(last)}`;
  if (last.changedSince) return unverified(`${passed}, but files have changed since.`);
  const isPart = kind === 'test' && (last.scope.length > 0 || last.suite !== undefined);
  if (
    claim.about.length > 0
      ? named.length === 0 && (isPart || claim.about.some((word) => word.includes(' ')))
      : isPart && claim.isTotal
  )
    return unverified(`Only ${passed}.`);
  const isMiscounted =
    claim.count && claim.about.length === 0 && last.tally?.match(/\d+/g)?.includes(claim.count) === false;
  return isMiscounted
    ? unverified(`${passed}, which is another number.`)
    : confirmed(`${passed}, and no file has changed since.`);
}

function isAbout({ about }: CompletionClaim, { command, failing }: CheckRun): boolean {
  const run = [command, ...failing].join('\n').toLowerCase();
  return about.every((word) => run.includes(word.toLowerCase()));
}

/** The run also took paths that the claim does not name, and the failure may be theirs. */
function isWider({ scope, failing }: CheckRun, claim: CompletionClaim): boolean {
  const names = (text: string) => claim.about.some((word) => word.includes(text) || text.includes(word));
  const paths = scope.filter((word) => !word.startsWith('-'));
  return paths.some(names) && !paths.every(names) && !failing.some(names);
}

function tallyOf({ tally }: CheckRun): string {
  return tally ? ` (${tally})` : '';
}

/** Other people's and later changes may be uncommitted too, so only a request that led to no commit is proof. */
function judgeCommit(claim: CompletionClaim, { git, files, asked }: CompletionEvidence): Finding {
  if (!git) return unverified('Git has no commit here, or gave no answer.');
  if (isElsewhere(claim, git)) return unverified(`It names ${toCodeSpan(claim.about.join())}, and HEAD is elsewhere.`);
  const own = git.uncommitted.filter((path) => files.includes(path));
  const left =
    files.length > 0 && !claim.isTotal
      ? own
      : git.uncommitted.filter((path) => own.includes(path) || !git.untracked.includes(path));
  if (left.length === 0) return confirmed(`HEAD is ${git.commit.slice(0, 7)}, and none of the work is uncommitted.`);
  const list = `${listSome(left.map(toCodeSpan), 3)} ${left.length === 1 ? 'is' : 'are'} uncommitted`;
  const madeNone = asked !== undefined && Date.parse(git.committed) < Date.parse(asked);
  if (madeNone && own.length > 0) return contradicted(`${list}, and there has been no commit since the request.`);
  return (asked === undefined && claim.isTotal ? contradicted : unverified)(`${list}.`);
}

function judgePush(claim: CompletionClaim, { git, isPushed }: CompletionEvidence, isAdmitted: boolean): Finding {
  if (!git) return unverified('Git has no commit here, or gave no answer.');
  if (isElsewhere(claim, git)) return unverified(`It names ${toCodeSpan(claim.about.join())}, and HEAD is elsewhere.`);
  if (git.unpushed === 0) return confirmed(`A remote has HEAD, ${git.commit.slice(0, 7)}.`);
  // A push to an address or to a review's ref leaves no trace here.
  if (isPushed) return unverified('A push went through, but no remote that this clone tracks has HEAD.');
  if (git.isUnfollowed && isPushed === undefined)
    return unverified('This clone does not follow the branch on any remote.');
  const branch = git.branch === undefined ? 'HEAD' : toCodeSpan(git.branch);
  return (isAdmitted ? unverified : contradicted)(`${branch} has ${count(git.unpushed, 'commit')} that no remote has.`);
}

function isElsewhere({ about: [name] }: CompletionClaim, { branch, commit }: GitEvidence): boolean {
  return name !== undefined && name !== branch && !commit.startsWith(name);
}
