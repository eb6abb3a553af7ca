import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Reply } from '../../core/assistants/event';
import { userWords } from '../../core/record/user-words';
import { instructionsIn } from '../../core/rules/instructions';
import { deriveGuard } from '../../core/rules/derive';
import { explainGuard } from '../../core/rules/examples';
import type { Guard } from '../../core/rules/guard';
import { liftsIn } from '../../core/rules/meaning';
import { afterMessage, lastSaid, mentionsOf, type Said } from '../../core/rules/said';
import { shortHash } from '../../core/text/hash';
import { dropInvisible } from '../../core/text/invisible';
import { mayHoldSecret } from '../../core/text/secret-hint';
import { redact } from '../../core/text/secrets';
import { flatten } from '../../core/text/words';
import type { Location } from '../../io/location';
import { decide } from '../../io/rules/decisions';
import { allowOnce } from '../../io/rules/firings';
import { changeSaid, markSaid, standingSaid } from '../../io/rules/said';
import type { Context } from '../operation';
import { addRule } from './edit';

/** Something that the user typed: a prompt, a queued message, the reason for a refusal, or an answer. */
export interface UserMessage {
  readonly text: string;
  /** When it was typed, as an ISO time. */
  readonly at: string;
  readonly session: string;
}

/** Keeps a message's standing instructions, and retires those that it takes back. Hearing it twice changes nothing. */
export async function hearRules(
  { text, at, session }: UserMessage,
  location: Location,
  context: Context,
): Promise<void> {
  const words = userWords(text);
  const read = (message: string) => ({ instructions: instructionsIn(dropInvisible(message)), lifts: liftsIn(message) });
  let heard = read(words);
  if (heard.instructions.length + heard.lifts.length === 0) return;
  if (mayHoldSecret(words)) heard = read(redact(words));
  const time = Number.isNaN(Date.parse(at)) ? context.now() : new Date(at);
  const mention = { at: time.toISOString(), session, message: shortHash(flatten(words)) };
  await changeSaid(location, (all) => afterMessage(all, heard, mention));
}

/** A prompt that starts with one of these answers the line that Handshake last showed. */
const ANSWERS = {
  allow: /^\W*(?:(?:yes|ok|okay)\W+)?allow (?:it |this |that )?(?:just )?(?:this )?once\b(?!.*\?)/i,
  keep: /^\W*(?:(?:yes|ok|okay)\W+)?keep (?:the |that |this )?rule( personal)?\W*?(?:[.,;!\n]|$)/i,
  drop: /^\W*(?:no\W+)?(?:drop|dismiss) rule\W*?(?:[.,;!\n]|$)/i,
};

/** All that a prompt does to the rules as it is sent. `showsLine` is false where the user would not see an offer. */
export async function rulesForPrompt(
  prompt: { text: string; session: string; showsLine: boolean },
  location: Location,
  context: Context,
): Promise<Reply> {
  const { session } = prompt;
  const words = userWords(prompt.text);
  const now = context.now();
  if (ANSWERS.allow.test(words) && (await allowOnce(location, { session }, now)))
    return { text: 'The user has allowed, once, the call that their rule stopped.' };
  const keep = ANSWERS.keep.exec(words);
  const offered =
    keep || ANSWERS.drop.test(words)
      ? ofSession(location, session, now).find(({ awaits }) => awaits === session)
      : undefined;
  if (offered) await markSaid(location, offered.id, { awaits: undefined });
  if (offered && keep) {
    const { rule } = await addRule({ text: offered.text, personal: keep[1] !== undefined }, context);
    const kept = `"${rule.text}" is now ${rule.personal ? 'a personal' : 'a'} rule.${effect('It', rule.guard)}`;
    return { text: `Handshake has acted on the user's reply: ${kept}`, userLine: `Handshake: ${kept}` };
  }
  if (offered) {
    await decide(location, offered.id, 'dismissed', now);
    const dropped = `"${offered.text}" will not be kept for later sessions.`;
    return { text: `Handshake has acted on the user's reply: ${dropped}`, userLine: `Handshake: ${dropped}` };
  }
  await hearRules({ text: prompt.text, at: now.toISOString(), session }, location, context);
  return { userLine: prompt.showsLine ? await offerRule(location, session, now) : undefined };
}

/** The line that offers a sentence of this session as a rule. Each is offered once, and a doubtful one only when repeated. */
export async function offerRule(location: Location, session: string, now: Date): Promise<string | undefined> {
  const guardOf = ({ text }: Said) => deriveGuard(text, (path) => existsSync(join(location.root, path)));
  // Of one message's sentences only the first is offered; `review` has the rest.
  const all = ofSession(location, session, now).filter(
    (said) => said.offered || said.firm || mentionsOf(said).length > 1 || guardOf(said),
  );
  const [said] = all;
  if (!said || said.offered) return undefined;
  await changeSaid(location, (stored) =>
    stored.map((each) => {
      if (each.id === said.id) return { ...each, offered: true, awaits: session };
      return each.awaits === session ? { ...each, awaits: undefined } : each;
    }),
  );
  const others = all.filter((each) => each !== said && lastSaid(each) === lastSaid(said)).length;
  return (
    `Handshake: keep "${said.text}" as a rule for every assistant?${effect('As one, it', guardOf(said))} ` +
    `Reply "keep rule", or run \`handshake review accept ${said.id}\`.${others > 0 ? ` \`handshake review\` has ${others} more.` : ''}`
  );
}

/** This session's sentences that are not rules yet, newest first. */
function ofSession(location: Location, session: string, now: Date): Said[] {
  const latest = (said: Said) => mentionsOf(said).findLast((mention) => mention.session === session)?.at ?? '';
  return standingSaid(location, now)
    .filter((said) => latest(said) !== '' && said.acceptedIn === undefined)
    .sort((a, b) => Date.parse(latest(b)) - Date.parse(latest(a)));
}

function effect(subject: string, guard: Guard | undefined): string {
  return guard ? ` ${subject} ${explainGuard(guard, (text) => `\`${text}\``)}.` : '';
}
