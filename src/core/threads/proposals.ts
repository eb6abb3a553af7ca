import { itemKey } from '../document/items';
import { shorten } from '../text/words';
import type { Handover } from './model';
import { openSteps } from './plans';
import { sentencesOf } from '../language/sentences';

/** Something in a handover that should outlast it. */
export interface Keepsake {
  readonly kind: 'task' | 'question' | 'decision';
  readonly text: string;
  readonly at: string;
}

/** Words of a choice that has been made, and not only weighed. */
const DECIDED =
  /\b(?:decided|decision(?::| is| was)|(?<!you |they |users? )chose|opted|settled on|going with|went with|agreed (?:on|to|that)|we(?:['’]ll| will) (?:use|keep|stick))/i;
/** An offer to do the next chore is over with its session. */
const CHORE = /\b(?:commit|push|proceed|continue|go ahead|anything else|run the tests)\b[^.]{0,25}\?$|^let me know if/i;

/** The open steps and questions of a session that is over, and the decisions of any. */
export function keepsakesOf(handover: Handover, isOver: (session: string) => boolean): Keepsake[] {
  const { plan, questions, remarks, at, session } = handover;
  const steps = plan?.progress === 'tracked' && isOver(plan.session) ? openSteps(handover) : [];
  const decisions = remarks
    .filter(({ kind }) => kind === 'decision' || kind === 'failed')
    .flatMap((remark) =>
      sentencesOf(remark.text)
        .filter((text) => DECIDED.test(text) && !text.endsWith(':'))
        .map((text) => ({ text, at: remark.at })),
    );
  return [
    ...steps.slice(0, 10).map(({ text }) => ({ kind: 'task', text, at: plan?.at ?? at }) as const),
    ...(isOver(session) ? questions : [])
      .filter((text) => !CHORE.test(text))
      .map((text) => ({ kind: 'question', text, at }) as const),
    ...decisions
      .slice(-5)
      .map((decision) => ({ kind: 'decision', text: shorten(decision.text, 300), at: decision.at }) as const),
  ];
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
