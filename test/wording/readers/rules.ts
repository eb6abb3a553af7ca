import { answerIn } from '../../../src/core/language/answers';
import { remarksIn } from '../../../src/core/rules/remarks';
import { describeGuard } from '../../../src/core/rules/guard';
import { deriveGuard } from '../../../src/core/rules/derive';
import {
  holdsInstruction,
  isInstruction,
  sentencesIn,
  standsAlone,
  withoutLeadIn,
} from '../../../src/core/rules/instructions';
import { compare, liftedBy, liftOf, meaningOf } from '../../../src/core/rules/meaning';

export const rule = (text) =>
  sentencesIn(text)
    .filter(isInstruction)
    .map(({ form }) => form)
    .join(' ');

export const offered = holdsInstruction;

export const form = (text) =>
  sentencesIn(text)
    .map((sentence) => sentence.form)
    .join(' ');

/** What is kept of the last sentence: it alone, less, or the whole message. */
export function kept(text) {
  const rest = withoutLeadIn(sentencesIn(text).at(-1).text);
  return rest === text ? 'whole' : rest;
}

export const alone = (text) => standsAlone(text);

export const lift = (text) => liftOf(sentencesIn(text)[0])?.kind;

export const forbids = (text) =>
  meaningOf(text)
    .terms.filter((term) => term.startsWith('!'))
    .join(' ');

export const compared = (text, earlier) => compare(earlier, text);

/** Whether a message takes back what was said earlier. */
export function lifted(text) {
  const [said, taken] = text.split(' → ');
  const taking = liftOf(sentencesIn(taken)[0]);
  return taking !== undefined && liftedBy(taking, [{ text: said, firm: true, ...meaningOf(said) }]).length > 0;
}

export function guard(text) {
  const derived = deriveGuard(text, () => false);
  return derived && describeGuard(derived, String);
}

export const capital = (text) => /^[A-Z]/.test(withoutLeadIn(text));

export function answer(text) {
  const said = answerIn(text);
  return said && (said.isAll ? said.kind : `${said.kind} and more`);
}

export const terms = (text) => meaningOf(text).terms.join(' ');

export const remarks = (text) => Number(why(text) !== undefined);

/** Why a request is kept, once the session has done some work. */
export function why(text) {
  const turn = (request) => ({ at: '1', who: 'user', request, acts: [{ kind: 'edited' }] });
  return remarksIn({ turns: [turn(undefined), turn({ text })] }, 's')[0]?.why;
}

/** Why a request is kept that follows a refusal. */
export function afterStop(text) {
  const turn = (request, kind) => ({ at: '1', who: 'user', request, acts: [{ kind }] });
  return remarksIn({ turns: [turn(undefined, 'refused'), turn({ text }, 'edited')] }, 's')[0]?.why;
}
