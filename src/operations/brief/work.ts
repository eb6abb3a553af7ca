import type { Entry, Priorities } from '../../core/brief/agenda';
import { ago, count, DAY, listSome, shorten } from '../../core/text/words';
import type { Handover } from '../../core/threads/model';
import { openSteps } from '../../core/threads/plans';
import { isOpen, type Thread } from '../../core/threads/state';
import { describeRed, madeBy } from '../../core/threads/text';
import type { Project } from '../../io/project';
import type { Context } from '../operation';
import { candidates } from '../review/review';
import { Threads, workInHand } from '../threads/current';
import { some } from './alerts';
import type { Brief } from './render';

const SHOWN = { threads: 5, questions: 3, checks: 3 };

/** The brief with the threads in it. This is only shown: the brief's file may be committed, so it quotes no session. */
export async function withWork(brief: Brief, first: Priorities, project: Project, context: Context): Promise<Brief> {
  const threads = await Threads.of(project);
  const [inHand, recent, proposals] = await Promise.all([
    workInHand(project),
    threads.stand(threads.recent()),
    candidates(project, context),
  ]);
  const now = Date.parse(brief.now);
  const others = recent.filter(({ id }) => id !== inHand?.thread.id);
  const open = others.filter((thread) => isOpen(thread) && threads.isFresh(thread));
  const finished = others.filter((thread) => !isOpen(thread) && now - Date.parse(thread.at) < 2 * DAY);
  const asked = open.map(({ id, state, question }) => state === 'waiting' && `${question} (${id})`);
  const red = inHand?.handover.checks.filter(({ passed }) => passed === false).slice(-SHOWN.checks) ?? [];
  const unfinished = inHand && isOpen(inHand.thread) ? inHand.thread : open[0];
  const [pressing] = first.repair ? [] : entries(inHand && nextMove(inHand.handover));
  const [takenUp] = (first.repair ?? first.noted) ? [] : entries(unfinished && goOn(unfinished));
  return {
    ...brief,
    status: [
      ...entries(inHand && describeInHand(inHand.thread, now)),
      ...some(
        entries(...[...open, ...finished].map((each) => `${named(each)} (${each.state})`)),
        SHOWN.threads,
        'thread',
      ),
      ...brief.status,
    ],
    decisions: [
      ...entries(...(inHand?.handover.questions ?? [])),
      ...some(entries(...asked), SHOWN.questions, 'question'),
      ...brief.decisions,
      ...entries(proposals.length > 0 && `${count(proposals.length, 'proposal')}; see \`handshake review\``),
    ],
    today: [pressing ?? takenUp ?? brief.today].flat(),
    alerts: [
      ...entries(
        ...red.map(({ command, failing, changedSince }) =>
          [describeRed({ command, failing, isOutdated: changedSince }, String), listSome(failing, 3)]
            .filter(Boolean)
            .join(': '),
        ),
      ),
      ...brief.alerts,
    ],
  };
}

function entries(...texts: (string | undefined | false)[]): Entry[] {
  return texts.flatMap((text) => (text ? [{ text }] : []));
}

function named(thread: Thread): string {
  const { id, goal, subject } = thread;
  return subject && madeBy(thread, 100)
    ? `${id} "${shorten(goal, 60)}", with the commit "${subject}"`
    : `${id} "${shorten(goal, 100)}"`;
}

function describeInHand({ id, goal, state, branchNow, by, at, ending }: Thread, now: number): string | undefined {
  const when = `${by}, ${ago(now - Date.parse(at))}${ending === 'finished' ? '' : ', in mid-turn'}`;
  return goal && `In hand${branchNow ? ` on ${branchNow}` : ''}: "${shorten(goal, 160)}" (${id}, ${state}; ${when})`;
}

function nextMove(handover: Handover): string | undefined {
  const red = handover.checks.filter(({ passed }) => passed === false);
  const failing = red.findLast(({ changedSince }) => !changedSince);
  if (failing) return `Fix "${failing.failing[0] ?? failing.command}", because it failed in its last run`;
  const [step] = openSteps(handover);
  if (step) return `${step.text.replace(/\.$/, '')}, because the plan has reached that step`;
  const outdated = red.at(-1);
  return outdated && `Run "${outdated.command}" again, because it failed before the latest changes`;
}

function goOn(thread: Thread): string {
  return thread.state === 'waiting'
    ? `Answer the question of ${named(thread)}, because that work waits for it`
    : `Go on with ${named(thread)}, because it is still open`;
}
