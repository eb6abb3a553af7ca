import type { Reply } from '../../core/assistants/event';
import { OTHER_LETTERS } from '../../core/language/letters';
import { holdsInstruction } from '../../core/rules/instructions';
import type { Location } from '../../io/location';
import type { SessionLog } from '../../io/record/log';
import { allowOnce } from '../../io/rules/firings';
import type { Context } from '../operation';
import { answerOffer, offerRule } from './offer';

/** A prompt that starts with one of these answers the line that Handshake last showed. */
const ANSWERS = {
  allow: /^\W*(?:(?:yes|ok|okay)\W+)?allow (?:it |this |that )?(?:just )?(?:this )?once\b(?!.*[?？])/i,
  keep: /^\W*(?:(?:yes|ok|okay)\W+)?keep (?:the |that |this )?rule( personal)?\W*?(?:[.,;!\n]|$)/i,
  drop: /^\W*(?:no\W+)?(?:drop|dismiss) rule\W*?(?:[.,;!\n]|$)/i,
};

/**
 * All that a prompt does to the rules, once it is in `log`. An ordinary one reads and writes nothing. `showsLine` is
 * false where the user would not see an offer.
 */
export async function rulesForPrompt(
  { text, showsLine }: { text: string; showsLine: boolean },
  log: SessionLog,
  location: Location,
  context: Context,
): Promise<Reply> {
  const now = context.now();
  const start = text.slice(0, 60).toLowerCase();
  // To `\W`, a "don't" in another script would be punctuation.
  const words = text.slice(0, 2000).replace(new RegExp(String.raw`[${OTHER_LETTERS}]`, 'g'), 'x');
  if (
    start.includes('once') &&
    ANSWERS.allow.test(words) &&
    (await allowOnce(location, { session: log.head.session }, now))
  )
    return { text: 'The user has allowed, once, the call that their rule stopped.' };
  if (start.includes('rule')) {
    const keep = ANSWERS.keep.exec(words);
    const answer = keep ? (keep[1] ? 'personal' : 'keep') : ANSWERS.drop.test(words) && 'drop';
    const reply = answer && (await answerOffer(answer, log, location, context));
    if (reply) return reply;
  }
  return { userLine: showsLine && holdsInstruction(text) ? await offerRule(log, location, now) : undefined };
}
