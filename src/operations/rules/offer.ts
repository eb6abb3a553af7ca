import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Reply } from '../../core/assistants/event';
import { deriveGuard } from '../../core/rules/derive';
import { explainGuard } from '../../core/rules/examples';
import type { Guard } from '../../core/rules/guard';
import { LASTING, mayBeRule, type Said } from '../../core/rules/standing';
import type { Location } from '../../io/location';
import type { SessionLog } from '../../io/record/log';
import { decide, readDecisions } from '../../io/rules/decisions';
import type { Context } from '../operation';
import { addRule } from './edit';
import { currentSaid, decisionOn } from './said';

/** Milliseconds for the view to catch up. What it does not reach is offered at a later event. */
const BUDGET = 500;

/** The line that offers a sentence of this session as a rule. Each is offered once, and only if it lasts or gives a guard. */
export async function offerRule(log: SessionLog, location: Location, now: Date): Promise<string | undefined> {
  if (log.head.headless || log.head.off) return undefined;
  const guardOf = ({ text }: Said) => deriveGuard(text, (path) => existsSync(join(location.root, path)));
  // Of one message's sentences only the first is offered; `review` has the rest.
  const all = (await ofSession(log, location, now)).filter(
    (each) => each.why !== 'task' && mayBeRule(each) && (each.weight >= LASTING || each.guard),
  );
  const [said] = all;
  if (!said || decisionOn(said, readDecisions(location).offered)) return undefined;
  await decide(location, said.ids, { offered: `${now.toISOString()} ${log.key}` });
  const others = all.filter((each) => each !== said && each.last === said.last).length;
  return (
    `Handshake: keep "${said.text}"${said.times > 1 ? `, said in ${said.times} sessions,` : ''} as a rule for every assistant?` +
    `${effect('As one, it', guardOf(said))} Reply "keep rule", or run \`handshake review accept ${said.id}\`.` +
    (others > 0 ? ` \`handshake review\` has ${others} more.` : '')
  );
}

/** Acts on the user's answer to this session's latest offer. Undefined if none waits. */
export async function answerOffer(
  answer: 'keep' | 'personal' | 'drop',
  log: SessionLog,
  location: Location,
  context: Context,
): Promise<Reply | undefined> {
  const offered = await awaited(log, location, context.now());
  if (!offered) return undefined;
  let outcome = `"${offered.text}" will not be kept for later sessions.`;
  if (answer === 'drop') await decide(location, offered.ids, { dismissed: context.now().toISOString() });
  else {
    const { rule } = await addRule({ text: offered.text, personal: answer === 'personal' }, context);
    outcome = `"${rule.text}" is now ${rule.personal ? 'a personal' : 'a'} rule.${effect('It', rule.guard)}`;
  }
  return { text: `Handshake has acted on the user's reply: ${outcome}`, userLine: `Handshake: ${outcome}` };
}

/** What this session was last offered, unless it has been answered or taken back. */
async function awaited(log: SessionLog, location: Location, now: Date): Promise<Said | undefined> {
  const { offered } = readDecisions(location);
  const own = Object.values(offered).filter((offer) => offer.endsWith(` ${log.key}`));
  const latest = own.sort().at(-1);
  return latest === undefined
    ? undefined
    : (await ofSession(log, location, now)).find(({ ids }) => ids.some((id) => offered[id] === latest));
}

/** This session's sentences that are not rules yet, newest first. */
async function ofSession({ key }: SessionLog, location: Location, now: Date): Promise<Said[]> {
  const own = (await currentSaid(location, now, BUDGET)).filter(({ sessions }) => key in sessions);
  const { written } = own.length > 0 ? readDecisions(location) : { written: {} };
  const time = ({ sessions }: Said) => Date.parse(sessions[key] ?? '');
  return own.filter((said) => !decisionOn(said, written)).sort((a, b) => time(b) - time(a));
}

function effect(subject: string, guard: Guard | undefined): string {
  return guard ? ` ${subject} ${explainGuard(guard, (text) => `\`${text}\``)}.` : '';
}
