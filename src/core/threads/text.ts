import { toCodeSpan, toInline } from '../text/inline';
import { ago, count, DAY, HOUR, listSome, shorten } from '../text/words';
import { fitLines } from './fit';
import { type Line, linesOf } from './lines';
import type { PlanStep } from '../record/model';
import type { Handover } from './model';

/** How much of a handover is told. Work that is over needs only a line. */
export type Standing = 'current' | 'finished' | 'merged' | 'old';

const OLD_AFTER = { open: 21 * DAY, finished: 7 * DAY };
const FINISHED_AFTER = 12 * HOUR;

/** `uncommitted` are the working tree's changed files. */
export function standingOf(handover: Handover, now: Date, isMerged: boolean, uncommitted: readonly string[]): Standing {
  const age = now.getTime() - Date.parse(handover.at);
  if (isMerged) return 'merged';
  const isDirty = handover.files.some((path) =>
    uncommitted.some((dirty) => path === dirty || (dirty.endsWith('/') && path.startsWith(dirty))),
  );
  // Talk that changed nothing, such as a review, has not been acted on yet.
  const isDone = openWork(handover).length === 0 && !isDirty && handover.actedOn;
  if (age > OLD_AFTER[isDone ? 'finished' : 'open']) return 'old';
  return isDone && age > FINISHED_AFTER ? 'finished' : 'current';
}

/** The plan's open steps, the one in progress first. A plan that several requests have passed by has none. */
export function openSteps({ plan }: Handover): PlanStep[] {
  const steps = plan && plan.requestsSince < 3 ? plan.steps : [];
  return [...steps.filter(({ state }) => state === 'active'), ...steps.filter(({ state }) => state === 'open')];
}

/** What is unfinished, in a few words each. */
export function openWork(handover: Handover): string[] {
  const { ending, checks, questions } = handover;
  const steps = openSteps(handover);
  const [step] = steps;
  const red = checks.findLast(({ passed }) => passed === false);
  return [
    step && `${count(steps.length, 'open step')}, next "${toInline(shorten(step.text, 80))}"`,
    red &&
      `${toCodeSpan(shorten(red.command, 60))} failed${
        red.failing.length > 0
          ? ` (${listSome(
              red.failing.map((name) => toCodeSpan(shorten(name, 80))),
              2,
            )})`
          : ''
      }`,
    questions[0] && `asked "${toInline(shorten(questions.at(-1) ?? '', 120))}"`,
    ending !== 'finished' && 'the last turn did not finish',
  ].flatMap((text) => text || []);
}

/** One line: the goal, who worked last and when, and what is open. */
export function oneLine(handover: Handover, now: Date, isOver = false): string {
  const goal = handover.goal ?? handover.requests.at(-1)?.text;
  const open = isOver ? [] : openWork(handover);
  const what = goal ? `"${toInline(shorten(goal, 140))}"` : 'Work';
  return `${what} (${whoAndWhen(handover, now)})${open.length > 0 ? `: ${open.join('; ')}` : ''}.`;
}

const ENDINGS = {
  finished: '',
  open: ' Its last turn did not finish.',
  interrupted: ' The user interrupted its last turn.',
  error: ' Its last turn was cut off by an error, such as a rate limit.',
};

/** The opening sentences, and the lines that fit into `bytes` beside them. */
export function tell(
  handover: Handover,
  standing: Standing,
  now: Date,
  bytes: number,
  isClosed: boolean,
): { lead: string; lines: Line[] } {
  const where = handover.branch ? ` on ${toCodeSpan(handover.branch)}` : '';
  const unclosed = isClosed ? '' : ' The session did not close.';
  const pointer = '`handshake handover` has the details.';
  const lead = {
    current: `Where the work${where} stands. Last at work: ${whoAndWhen(handover, now)}.${ENDINGS[handover.ending]}${unclosed}`,
    finished: `The last work${where} left nothing open: ${oneLine(handover, now)} ${pointer}`,
    merged: `The work${where} has been merged: ${oneLine(handover, now, true)}`,
    old: `The last work${where} is old: ${oneLine(handover, now)} ${pointer}`,
  }[standing];
  if (standing === 'merged' || standing === 'old') return { lead, lines: [] };
  const all = linesOf(handover, now);
  const lines = standing === 'current' ? all : all.filter(({ heading }) => heading === 'lasting').slice(-3);
  return { lead, lines: fitLines(lines, bytes - Buffer.byteLength(lead)) };
}

function whoAndWhen({ by, at }: Handover, now: Date): string {
  return `${toInline(by)}, ${ago(now.getTime() - Date.parse(at))}`;
}
