import { itemKey } from '../document/items';
import { shorten } from '../text/words';
import type { Handover } from './model';
import { openSteps } from './plans';
import { sentencesOf } from '../language/sentences';
import { termsOf } from '../language/terms';

/** Something in a handover that should outlast it. */
export interface Keepsake {
  readonly kind: 'task' | 'question' | 'decision';
  readonly text: string;
  readonly at: string;
}

/** The start of a sentence that reports a choice which has been made, and not only weighed. */
const DECIDED =
  /^(?:(?:we|I)(?:['’]ve| have)? (?:decided|chose|opted|settled on|went with|agreed (?:on|to|that))|(?:decided|going with|went with) |decision: |we(?:['’]ll| will) (?:use|keep|stick))/i;
/** An offer, or a question about the conversation itself, is over with its session. */
const PASSING = /\b(?:I|me|you|your|this|that|it|approach|option|proceed|continue|ready|anything else)\b/i;
/** More open steps than this are a piece of work, which its thread hands over, and not loose ends. */
const MOST = { steps: 3, decisions: 2 };

/** The loose ends of a session that is over, and the decisions of any. Each must make sense by itself. */
export function keepsakesOf(handover: Handover, isOver: (session: string) => boolean): Keepsake[] {
  const { plan, questions, remarks, at, session } = handover;
  const open =
    plan?.source === 'todo' && plan.progress === 'tracked' && isOver(plan.session) ? openSteps(handover) : [];
  const steps = open.length > MOST.steps ? [] : open.filter(({ text }) => !isFinalCheck(text));
  const decisions = remarks
    .filter(({ kind }) => kind === 'decision' || kind === 'failed')
    .flatMap((remark) =>
      sentencesOf(remark.text)
        .filter((text) => DECIDED.test(text) && !text.endsWith(':') && termsOf(text).length > 2)
        .map((text) => ({ text, at: remark.at })),
    );
  return [
    ...steps.map(({ text }) => ({ kind: 'task', text, at: plan?.at ?? at }) as const),
    ...(isOver(session) ? questions : [])
      .filter((text) => !PASSING.test(text))
      .map((text) => ({ kind: 'question', text, at }) as const),
    ...decisions
      .slice(-MOST.decisions)
      .map((decision) => ({ kind: 'decision', text: shorten(decision.text, 300), at: decision.at }) as const),
  ];
}

/** Most lists end so, and the assistant often stops before it ticks that step. */
function isFinalCheck(step: string): boolean {
  return /^(?:(?:step|task) \d+\W+)?(?:run|test|verify|final|commit)\b/i.test(step);
}

/** Whether a request asks for a task: its first clause has nearly all the task's words. What follows is often for later. */
export function isTaskOf(task: string, goal: string): boolean {
  const wanted = [...new Set(termsOf(task))];
  const asked = termsOf(sentencesOf(goal)[0]?.split(/[;(]| - |\b(?:but|without|before|so that)\b/)[0] ?? '');
  const shared = wanted.filter((term) => asked.includes(term)).length;
  return isSameWork(task, goal) || (shared >= 2 && shared >= 0.75 * wanted.length && shared * 3 >= asked.length);
}

export function branchIn(task: string): string | undefined {
  return /\bbranch `([^`]+)`|`([^`]+)` branch/i.exec(task)?.slice(1).join('');
}

/** Whether a branch is called after a task: each word of its name's last part is the task's, and they are half of those. */
export function isNamedBy(task: string, branch: string): boolean {
  const words = termsOf(task);
  const name = termsOf(branch.replace(/^.*\/|^(?:feat(?:ure)?|fix|wip)[-_]/, '').replace(/[-_.\d]+/g, ' '));
  return name.length > 0 && name.every((term) => words.includes(term)) && name.length * 2 >= words.length;
}

/** Whether two lines name the same piece of work: the same words, or nearly all of the longer one's. */
export function isSameWork(a: string, b: string): boolean {
  const [first, second] = [a, b].map(
    (text) =>
      new Set(
        itemKey(text)
          .toLowerCase()
          .replace(/^(?:step|task|phase)? ?\d+[.:)]|\b(?:the|an?)\b/g, '')
          .match(/[\p{L}\p{N}]+/gu),
      ),
  );
  if (!first?.size || !second?.size) return false;
  return [...first].filter((word) => second.has(word)).length >= 0.8 * Math.max(first.size, second.size);
}
