import { shortHash } from '../text/hash';
import type { Handover } from './model';

/** What the user has done to a step or a question. Each is named by its mark, so that no words are stored. */
export interface Settled {
  readonly ticked?: string;
  readonly dropped?: string;
}

export function markOf(text: string): string {
  return shortHash(text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '')).slice(0, 12);
}

/**
 * A handover without what the user has ticked or dropped. `endedAt` is when they last said that the plan is finished,
 * which ends a plan from before then. The replies that listed those steps no longer name them either.
 */
export function withoutSettled(handover: Handover, settled: readonly Settled[], endedAt?: string): Handover {
  const { plan, questions, remarks, exchanges, report } = handover;
  const isEnded = plan !== undefined && endedAt !== undefined && plan.at <= endedAt;
  if (!isEnded && settled.every(({ ticked, dropped }) => !ticked && !dropped)) return handover;
  const ticked = new Set(settled.map((each) => each.ticked));
  const dropped = new Set([
    ...settled.map((each) => each.dropped),
    ...(isEnded ? plan.steps.map(({ text }) => markOf(text)) : []),
  ]);
  const stays = (text: string) => !ticked.has(markOf(text)) && !dropped.has(markOf(text));
  const gone = plan?.steps.filter(({ text }) => !stays(text)) ?? [];
  const isKept = (text: string) => stays(text) && !gone.some((step) => text.includes(step.text));
  const steps = (plan?.steps ?? [])
    .filter(({ text }) => !dropped.has(markOf(text)))
    .map((step) => (ticked.has(markOf(step.text)) ? { ...step, state: 'done' as const } : step));
  return {
    ...handover,
    plan: plan && steps.length > 0 ? { ...plan, steps } : undefined,
    questions: questions.filter(stays),
    remarks: remarks.filter(({ text, kind }) => kind === 'decision' || kind === 'failed' || isKept(text)),
    exchanges: exchanges.filter(({ outcome }) => isKept(outcome)),
    report: report?.split('\n').filter(isKept).join('\n'),
  };
}
