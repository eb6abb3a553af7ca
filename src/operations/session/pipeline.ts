import { CONTEXT_BYTES, type Reply, type SessionEvent } from '../../core/assistants/event';
import { causeOf, errorCode } from '../../core/errors';
import { isPausedAt, scrub } from '../../core/record/barrier';
import type { Offer } from '../../core/record/entries';
import { withoutPrivate } from '../../core/record/exchange';
import { emptyHead, hasHad, type Head, promptMark } from '../../core/record/head';
import { uniqueName } from '../../io/files';
import type { Location } from '../../io/location';
import { isAlive } from '../../io/lock';
import { readBarrier } from '../../io/record/barrier';
import { logOf } from '../../io/record/log';
import { removeOwnTranscript } from '../../io/transcripts/read';
import { protectOthers } from '../crew/protect';
import type { Answer, Call, Client } from '../feature';
import type { Context } from '../operation';
import { recordEvent } from '../record/event';
import { enforceGuards } from '../rules/enforce';
import { type ToolCheck, type ToolUse, toolUse } from '../tool-use';
import { FEATURES } from './features';

/** What may stop a tool call. They hold whether or not anything can be recorded. */
const CHECKS: readonly ToolCheck[] = [enforceGuards, protectOthers];
const TURN_HEADING = '## Handshake, for this turn';

/**
 * The one way for a hook's event and a chat's turn: it is added to the session's log, each feature has its say, and
 * what the session has not had yet is told, within one budget. A step that fails is reported and stops no other.
 */
export async function handle(
  event: SessionEvent,
  client: Client,
  location: Location,
  context: Context,
): Promise<Reply> {
  const attempt = async <T>(step: () => T | Promise<T>) => {
    try {
      return await step();
    } catch (error) {
      context.warn(causeOf(error));
      return undefined;
    }
  };
  const use =
    event.kind === 'before-tool'
      ? toolUse(event.call, { session: event.session, folder: event.folder ?? context.cwd, asks: client.asks })
      : undefined;
  const checked = use ? await check(use, (each) => attempt(() => each(use, location, context))) : {};
  const barrier = await attempt(() => readBarrier(location));
  const isPaused = barrier && isPausedAt(barrier);
  if (isPaused) await attempt(() => removeOwnTranscript(event.transcript));
  if (event.session === '' || !barrier || isPaused) return checked;
  if (event.kind === 'prompt' || event.kind === 'turn-end') event = scrub(event, barrier.texts);
  const log = logOf(location, event.session);
  const at = () => context.now().toISOString();
  if (checked.stop) {
    const told = checked.stop.action === 'deny' ? [{ text: checked.stop.reason, reason: 'a call was stopped' }] : [];
    if (told.length > 0 && log.exists)
      await attempt(() => log.append({ type: 'told', at: at(), moment: event.kind, told }));
    return checked;
  }

  const id = uniqueName();
  let before: Head | undefined;
  try {
    if (event.kind === 'prompt' && log.head.wakeups?.includes(promptMark(event.text)))
      event = { ...event, byClient: true };
    before = recordEvent(log, event, { id, use, boots: client.boots && !client.isChat }, location, context);
    if (!before) return {};
  } catch (error) {
    context.warn(`The session cannot be recorded: ${causeOf(error)}`);
    if (errorCode(error) === 'newer-format' || event.kind !== 'start') return checked;
  }
  // A hook that timed out or was killed has given the model nothing. Where nothing is kept, only a start boots.
  const isLost = before?.booted?.pid !== undefined && !isAlive(before.booted.pid);
  const isDue = before && log.isKept ? log.head.booted?.event === id || isLost : event.kind === 'start';
  const call: Call = {
    // Only the record sees private text, so as to know its names where they are repeated.
    event: event.kind === 'prompt' ? { ...event, text: withoutPrivate(event.text) } : event,
    id,
    client,
    before: before ?? emptyHead(),
    boots: client.boots && !client.isChat && isDue,
    log,
    location,
    context,
  };

  const answers: Answer[] = [
    { offers: checked.text ? [{ text: checked.text, reason: 'a guard warns' }] : [], userLine: checked.userLine },
  ];
  const isDelivery = client.hears && event.kind !== 'before-tool' && event.kind !== 'subagent';
  if (isDelivery) answers.push({ offers: call.before.held });
  let room = CONTEXT_BYTES;
  const offers: Offer[] = [];
  const take = ({ offers: given = [] }: Answer) => {
    for (const offer of given.filter((each) => event.kind === 'subagent' || !before || !hasHad(log.head, each))) {
      const size = Buffer.byteLength(offer.text) + 4;
      if (offers.some(({ text }) => text === offer.text) || (size > room && !offer.block)) continue;
      offers.push(offer);
      room -= size;
    }
  };
  answers.forEach(take);
  for (const feature of FEATURES) {
    const answer = await attempt(() => feature(call, room));
    if (answer) take(answers[answers.push(answer) - 1] ?? {});
  }
  const userLine = answers.flatMap((answer) => answer.userLine || []).join('\n');
  const passed = answers.flatMap((answer) => answer.passed ?? []);
  const booting = answers.find(({ booted }) => booted);
  const [opening = [], others] = [booting?.offers, offers.filter((offer) => !booting?.offers?.includes(offer))];
  const moment = event.kind;
  if (!client.hears) {
    const held = others.map((offer) => ({ ...offer, keys: offer.keys?.length ? offer.keys : [uniqueName()] }));
    if (held.length > 0) await attempt(() => log.append({ type: 'held', at: at(), offers: held }));
    if (passed.length > 0) await attempt(() => log.append({ type: 'told', at: at(), moment, told: [], passed }));
    return { userLine };
  }
  // Hooks of one session run side by side, so the log's order decides which of them tells a thing.
  const logged = (told: readonly Offer[]) => (log.head.off ? told.map((offer) => ({ ...offer, text: '' })) : told);
  const had =
    others.length + passed.length > 0 &&
    (await attempt(() => log.append({ type: 'told', at: at(), moment, told: logged(others), passed })));
  const told = others.filter((offer) => !had || !hasHad(had, offer));
  return {
    text: layOut([...opening, ...told], moment === 'prompt' || client.boots),
    userLine,
    onSent:
      booting &&
      (async () => {
        await attempt(() =>
          log.append({ type: 'told', at: at(), moment, told: logged(opening), booted: booting.booted }),
        );
      }),
  };
}

/** A denial wins over a question, and is what a question becomes where nobody can be asked. */
async function check(use: ToolUse, run: (check: ToolCheck) => Promise<Reply | undefined>): Promise<Reply> {
  const replies: Reply[] = [];
  for (const each of CHECKS) replies.push((await run(each)) ?? {});
  const lines = (pick: (reply: Reply) => string | undefined) => replies.map(pick).filter(Boolean).join('\n');
  const userLine = lines((reply) => reply.userLine);
  const denial = lines(({ stop }) => (stop && (stop.action === 'deny' || !use.asks()) ? stop.reason : undefined));
  if (denial) return { userLine, stop: { action: 'deny', reason: denial } };
  const question = lines(({ stop }) => stop?.reason);
  return {
    userLine,
    text: lines(({ text }) => text),
    stop: question ? { action: 'ask', reason: question } : undefined,
  };
}

function layOut(offers: readonly Offer[], isTitled: boolean): string {
  const texts = (block: boolean) => offers.filter((offer) => Boolean(offer.block) === block).map(({ text }) => text);
  const lines =
    isTitled && texts(false).length > 0 ? [TURN_HEADING, ...texts(false).map((line) => `- ${line}`)] : texts(false);
  return [...texts(true), lines.join('\n')].filter(Boolean).join('\n\n');
}
