import { rmSync } from 'node:fs';
import { LIST_TITLES } from '../../core/document/model';
import { branchIn, isNamedBy, isSameWork, isTaskOf, type Keepsake, keepsakesOf } from '../../core/threads/proposals';
import type { NoteKind } from '../../core/journal/records';
import { IDLE_AFTER } from '../../core/journal/state';
import { LIST_OF, tasksWithQueued } from '../../core/project/changes';
import { shortHash } from '../../core/text/hash';
import { openSteps } from '../../core/threads/plans';
import { isOpen, type Thread } from '../../core/threads/state';
import { dayOf } from '../../core/text/words';
import { resolveInside, uniqueName } from '../../io/files';
import { listJournals, readJournal, readRecords } from '../../io/journal';
import { fateOf } from '../../io/threads/merged';
import { type Project, tryLoadDocument } from '../../io/project';
import { liveLogs } from '../../io/record/log';
import { dueChanges, record } from '../../io/writer';
import { Threads } from '../threads/current';
import { settle } from '../threads/settle';
import { readThread } from '../threads/view';
import { mergedHandovers } from '../threads/travelling';
import type { Context } from '../operation';
import { ensureCrewFile } from '../project/create';
import { placeOf, warnIfQueued } from '../project/place';
import { newSessionId } from '../project/session-id';
import type { Candidate, ProposalSource } from './source';

const THREADS_READ = 10;

/** What the handshake should gain from the captured work, and which of its tasks are probably done. */
export const fromHandover: ProposalSource = async (project, context) => {
  const journal = readJournal(project);
  const document = tryLoadDocument(project, project.file).loaded?.document;
  const tasks = tasksWithQueued(document, dueChanges(project, journal));
  const written = [...(document?.items ?? []), ...tasks].map(({ text }) => text);
  const propose = (kind: Candidate['kind'], as: NoteKind, text: string, evidence: string): Candidate => ({
    id: shortHash(`${kind} ${text}`).slice(0, 6),
    kind,
    text,
    evidence,
    accept: () => write(project, as, text, context),
  });

  const { keepsakes, finished, left, branches } = await readThreads(await Threads.of(project));
  const open = tasks.filter(({ list }) => list !== 'done').map(({ text }) => text);
  const sides = [...new Set([...branches, ...branchesOfSessions(project)])];
  // Where a task was written down says nothing of where it was done. A name that fits two tasks means neither.
  const isOwn = (branch: string, text: string) =>
    isNamedBy(text, branch) && open.filter((each) => isNamedBy(each, branch)).length === 1;
  const done: Candidate[] = [];
  for (const text of open.filter((task) => !left.some((step) => isSameWork(step, task)))) {
    const work = finished.find(({ fits }) => fits(text));
    const branch = branchIn(text) ?? sides.find((name) => isOwn(name, text));
    if (work) done.push(propose('done', 'done', text, `Probably done: ${work.evidence}.`));
    else if (branch !== undefined && (await fateOf(project, branch)) === 'merged')
      done.push(
        propose('done', 'done', text, `Probably done: it belongs to the branch ${branch}, which has been merged.`),
      );
  }
  return [
    ...done,
    ...keepsakes
      .filter(({ text }) => !written.some((item) => isSameWork(item, text)))
      .map(({ kind, text, evidence, thread }) => ({
        ...propose(kind, kind === 'task' ? 'next' : kind, text, evidence),
        // A decision that is not wanted in the handshake has been made all the same.
        dismiss: kind === 'decision' ? undefined : () => settle(project, thread, { dropped: text }),
      })),
    ...mergedHandovers(project).map(({ path, branch = '' }) => ({
      ...propose(
        'task',
        'task',
        `Remove ${path}`,
        `It is the handover of the branch ${branch}, which has been merged.`,
      ),
      accept() {
        rmSync(resolveInside(project.root, path));
        return Promise.resolve(`Removed ${path}. Commit that with your next change.`);
      },
    })),
  ];
};

const EVIDENCE = {
  task: 'An open step of the plan when the session ended',
  question: 'Asked at the end of a session, and not answered',
  decision: "In the assistant's words, unverified",
};

/** Open work here gives everything. Work that git has kept gives its decisions and what it has finished, and discarded work nothing. */
async function readThreads(threads: Threads) {
  const { project } = threads;
  const now = project.environment.now().getTime();
  const heads = liveLogs(project).map(({ head }) => head);
  const isOver = (id: string) => {
    const head = heads.find(({ session }) => session === id);
    const isFollowed = head !== heads.findLast(({ worktree }) => worktree === head?.worktree);
    return !head || head.ended === true || isFollowed || now - Date.parse(head.at) >= IDLE_AFTER;
  };
  const cards = threads.recent().slice(0, THREADS_READ);
  const here = await threads.here(cards);
  const keepsakes: (Keepsake & { evidence: string; thread: Thread })[] = [];
  const finished: { fits: (task: string) => boolean; evidence: string }[] = [];
  const left: string[] = [];
  for (const thread of await threads.stand(cards)) {
    const { id, state, goal, sessions } = thread;
    const isKept = state === 'merged' || (state !== 'discarded' && here.some((card) => card.id === id));
    const handover = isKept && readThread(project, id, sessions).handover;
    if (!handover) continue;
    const { plan, by } = handover;
    for (const { text } of plan?.steps.filter((step) => step.state === 'done') ?? [])
      finished.push({
        fits: (task) => isSameWork(text, task),
        evidence: `${by} ticked the step "${text}" by ${dayOf(new Date(plan?.at ?? thread.at))}`,
      });
    if (state === 'merged' || state === 'committed')
      finished.push({ fits: (task) => isTaskOf(task, goal), evidence: `the work of ${id} has been ${state}` });
    if (plan?.source === 'todo' && plan.steps.some((step) => step.state === 'done'))
      left.push(...openSteps(handover).map(({ text }) => text));
    for (const keepsake of keepsakesOf(handover, isOver).filter(
      ({ kind }) => isOpen(thread) || (kind === 'decision' && !thread.done),
    ))
      keepsakes.push({
        ...keepsake,
        thread,
        evidence: `${EVIDENCE[keepsake.kind]} (${dayOf(new Date(keepsake.at))}, ${id}).`,
      });
  }
  return { keepsakes, finished, left, branches: cards.flatMap(({ branch }) => branch || []) };
}

/** The branches that have had a session, the latest first. */
function branchesOfSessions(project: Project): string[] {
  return listJournals(project)
    .flatMap(({ path }) => readRecords(path).records)
    .flatMap((each) => ('branch' in each && each.branch ? [each.branch] : []))
    .reverse();
}

/** As `note` would, but in a session of its own that ends at once, so that no assistant is credited with it. */
async function write(project: Project, kind: NoteKind, text: string, context: Context): Promise<string> {
  await ensureCrewFile(project, project.file);
  const common = { session: newSessionId(), by: context.actor, ...placeOf(project, project.file) };
  const recorded = await record(project, () => [
    { type: 'note', id: uniqueName(), ...common, kind, text, write: true },
    { type: 'close', id: uniqueName(), ...common, renews: false, write: false },
  ]);
  warnIfQueued(recorded, context, 'It');
  return `${recorded.obstacle ? 'Queued for' : 'Now under'} ${LIST_TITLES[LIST_OF[kind]]} in ${project.file}.`;
}
