import type { Entry } from '../../core/brief/agenda';
import { openSteps } from '../../core/threads/plans';
import { ago, DAY, listSome, shorten } from '../../core/text/words';
import type { Project } from '../../io/project';
import { Threads, workInHand } from '../threads/current';
import { listIn } from '../threads/list';
import type { Brief } from './render';

/** The brief with the handover in it. This is only shown: the brief's file may be committed, so it quotes no session. */
export async function withWork(brief: Brief, project: Project): Promise<Brief> {
  const threads = await Threads.of(project);
  const [inHand, listed] = await Promise.all([workInHand(project), listIn(threads)]);
  const others = listed.threads
    .filter(
      ({ id, lastActive }) => id !== inHand?.thread.id && Date.parse(brief.now) - Date.parse(lastActive) < 2 * DAY,
    )
    .slice(0, 5)
    .map(({ id, goal, state }) => ({ text: `${id} "${shorten(goal, 100)}" (${state})` }));
  if (!inHand) return { ...brief, status: [...others, ...brief.status] };
  const { handover, thread } = inHand;
  const { goal, by, at, branch, questions, checks, ending } = handover;
  const entries = (...texts: (string | undefined | false)[]): Entry[] =>
    texts.flatMap((text) => (text ? [{ text }] : []));
  const red = checks.filter(({ passed }) => passed === false).slice(-3);
  const [step] = openSteps(handover);
  const failing = red.at(-1);
  const first =
    (failing && `Fix "${failing.failing[0] ?? failing.command}", because it failed in the last session`) ??
    (step && `${step.text.replace(/\.$/, '')}, because the plan has reached that step`);
  const when = `${by}, ${ago(Date.parse(brief.now) - Date.parse(at))}${ending === 'finished' ? '' : ', in mid-turn'}`;
  return {
    ...brief,
    status: [
      ...entries(
        goal &&
          `In hand${branch ? ` on ${branch}` : ''}: "${shorten(goal, 160)}" (${thread.id}, ${thread.state}; ${when})`,
      ),
      ...others,
      ...brief.status,
    ],
    decisions: [...entries(...questions), ...brief.decisions],
    today: first && !brief.today[0]?.text.startsWith('Repair ') ? entries(first) : brief.today,
    alerts: [
      ...entries(
        ...red.map((run) => `${run.command} failed${run.failing.length > 0 ? `: ${listSome(run.failing, 3)}` : ''}`),
      ),
      ...brief.alerts,
    ],
  };
}
