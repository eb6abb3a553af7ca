import { sentencesOf } from '../language/sentences';
import { termsOf } from '../language/terms';
import { fits, REQUEST_CUES } from './cues';

/** Something that a request does away with, as its terms. */
export type Dismissed = readonly string[];

/** Where the name of a thing ends. */
const NAME_END = /[,;:!?(]|\.(?: |$)| (?:and|with|because)\b/i;
/** From here on, a choice tells of its reasons or of what was not chosen. */
const NOT_CHOSEN = /\b(?:(?:over|instead of|rather than|not|never|because)\b|skip|remov|drop)|n['’]t\b/i;

export function dismissedIn(request: string): Dismissed[] {
  const { dismisses } = REQUEST_CUES;
  return (fits(dismisses, request) ? sentencesOf(request) : []).flatMap((sentence) => {
    const [, rest] = sentence.split(dismisses.pattern);
    const terms = termsOf(rest?.split(NAME_END)[0] ?? '');
    return terms.length > 0 ? [terms] : [];
  });
}

/** Whether a decision or a direction chose something that a later request did away with, named in no other words. */
export function isOverruled(choice: string, dismissed: readonly Dismissed[]): boolean {
  if (dismissed.length === 0) return false;
  const chosen = termsOf(choice.split(NOT_CHOSEN)[0] ?? '');
  return dismissed.some((terms) => terms.every((term) => chosen.includes(term)));
}
