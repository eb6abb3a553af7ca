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
