import {
  type Completion,
  type CompletionEvidence,
  describeContradiction,
  type GitEvidence,
  judgeCompletion,
  judgeFinishedTask,
} from '../../core/threads/completion';
import { findCompletionClaims } from '../../core/threads/completion-claims';
import type { Handover } from '../../core/threads/model';
import { git } from '../../io/git';
import { isOwnPath } from '../../io/location';
import type { Project } from '../../io/project';
import { currentBranch } from '../../io/repository';
import { Threads } from './current';

/** What the record says against the report that ended a thread's last turn. Later edits excuse nothing. */
export async function contradictedReport(project: Project, handover: Handover): Promise<Completion[]> {
  if (handover.report === undefined || handover.ending !== 'finished') return [];
  const isHere = handover.worktree === project.root && handover.branch === branchOf(project);
  const state = isHere && namesGit(handover.report) ? await gitEvidence(project) : undefined;
  // A commit that came after the report was not what it spoke of.
  const git = state && Date.parse(state.committed) <= Date.parse(handover.at) ? state : undefined;
  const judged = judgeCompletion(handover.report, { ...recorded(handover), git });
  // In work that has nothing to push, and was not asked to, the word is about something else.
  const mayPush = handover.isPushed !== undefined || /push/i.test(handover.requests.at(-1)?.text ?? '');
  const contradicted = judged.filter(({ kind, verdict }) => verdict === 'contradicted' && (kind !== 'push' || mayPush));
  return contradicted.filter(({ kind }, index) => contradicted.findIndex((each) => each.kind === kind) === index);
}

/** The line for the user at the end of a turn whose last reply is `report`. */
export async function contradictionLine(
  project: Project,
  session: string,
  report: string,
): Promise<string | undefined> {
  if (findCompletionClaims(report).length === 0) return undefined;
  const threads = await Threads.of(project);
  const card = threads.recent().find(({ sessions }) => sessions.includes(session));
  const handover = card && (await threads.read(card, { lead: session }))?.handover;
  const contradicted = handover?.session === session ? await contradictedReport(project, handover) : [];
  return (
    contradicted.map((each) => `Handshake: the record contradicts ${describeContradiction(each)}`).join('\n') ||
    undefined
  );
}

/** The verdicts on a statement that is made at this moment. */
export async function judgeStatement(project: Project, text: string): Promise<Completion[]> {
  return findCompletionClaims(text).length === 0 ? [] : judgeCompletion(text, await evidenceNow(project, text));
}

/** What stands behind a task that is called done at this moment. */
export async function evidenceOfDone(project: Project, text: string): Promise<Completion[]> {
  return judgeFinishedTask(text, await evidenceNow(project, text));
}

/** The checks of the latest thread here, with those of its turn in progress. A thread that has run none has those of the one before it. */
async function evidenceNow(project: Project, text: string): Promise<CompletionEvidence> {
  const [threads, git] = await Promise.all([Threads.of(project), namesGit(text) ? gitEvidence(project) : undefined]);
  const read = await Promise.all((await threads.here(threads.recent())).slice(0, 2).map((card) => threads.read(card)));
  const [latest, before] = read.map((each) => each?.handover);
  if (!latest) return { checks: [], files: [], git };
  const earlier =
    before?.checks.map((run) => ({ ...run, changedSince: run.changedSince || latest.files.length > 0 })) ?? [];
  return { ...recorded(latest), checks: latest.checks.length > 0 ? latest.checks : earlier, git };
}

function recorded({ checks, files, requests, isPushed }: Handover): CompletionEvidence {
  return { checks, files, isPushed, asked: requests.at(-1)?.at };
}

function branchOf({ repository }: Project): string | undefined {
  return repository && currentBranch(repository);
}

function namesGit(text: string): boolean {
  return findCompletionClaims(text).some(({ kind }) => kind === 'commit' || kind === 'push');
}

async function gitEvidence(project: Project): Promise<GitEvidence | undefined> {
  const [head, changed, untracked, unpushed, fetched] = await Promise.all([
    git(project, ['log', '-1', '--format=%H %cI']),
    git(project, ['diff', '--name-only', '--no-renames', '--relative', '-z', 'HEAD', '--']),
    git(project, ['ls-files', '--others', '--exclude-standard', '-z']),
    git(project, ['rev-list', '--count', 'HEAD', '--not', '--remotes']),
    git(project, ['config', '--get-regexp', String.raw`^remote\..*\.fetch$`]),
  ]);
  const [commit, committed] = head?.trim().split(' ') ?? [];
  if (!commit || !committed || changed === undefined || untracked === undefined || unpushed === undefined)
    return undefined;
  const paths = (list: string) => list.split('\0').filter((path) => path !== '' && !isOwnPath(path));
  const branch = branchOf(project);
  return {
    branch,
    commit,
    committed,
    uncommitted: paths(changed + untracked),
    untracked: paths(untracked),
    unpushed: Number(unpushed),
    isUnfollowed: Boolean(fetched) && !['/*:', `/${branch}:`].some((ref) => fetched?.includes(`refs/heads${ref}`)),
  };
}
