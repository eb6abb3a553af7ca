import type { Reply } from '../../core/assistants/event';
import { answerIn } from '../../core/language/answers';
import { holdsInstruction } from '../../core/rules/instructions';
import type { Location } from '../../io/location';
import type { SessionLog } from '../../io/record/log';
import { allowOnce } from '../../io/rules/firings';
import type { Context } from '../operation';
import { answerOffer, offerRule } from './offer';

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
  const answer = answerIn(text)?.kind;
  if (answer === 'allow' && (await allowOnce(location, { session: log.head.session }, now)))
    return { text: 'The user has allowed, once, the call that their rule stopped.' };
  const reply = answer && answer !== 'allow' && (await answerOffer(answer, log, location, context));
  if (reply) return reply;
  return { userLine: showsLine && holdsInstruction(text) ? await offerRule(log, location, now) : undefined };
}
