import type { Offer } from '../../core/record/entries';
import { toInline } from '../../core/text/inline';
import { MINUTE, shorten } from '../../core/text/words';
import type { Card } from '../../core/threads/card';
import { choose } from '../../core/threads/choose';
import { fits, REQUEST_CUES } from '../../core/threads/cues';
import { isOpen, type Thread } from '../../core/threads/state';
import { oneLine } from '../../core/threads/text';
import { openProject } from '../../io/project';
import { liveLogs } from '../../io/record/log';
import { defaultBranch } from '../../io/repository';
import { findCard, listCards, SEARCHED_BYTES } from '../../io/threads/cards';
import type { Answer, Call } from '../feature';
import { sessionStyle } from '../profile/style';
import { Threads } from './current';
import { deliver, EXTENT } from './deliver';
import { newerFile } from './handover';
import { newThreadId } from './view';

/** How a model gets more of a thread that is only named. */
export const FETCHING = 'The `handover` tool, or `handshake handover --thread ID`, gives a thread whole.';
/** A session that was heard from within this time is at work, unless the user says to go on with its thread. */
const AT_WORK = 5 * MINUTE;
const BUDGET = 3000;

/** The earlier work that a first prompt, or a change of subject, is about. The session takes over what it carries on. */
export async function offerThread(call: Call, request: string, turn: string): Promise<Answer> {
  const { event, before, log, context } = call;
  // This turn has no thread until it is decided here.
  const threads = await Threads.of(await openProject(context.cwd, context), { budget: BUDGET, except: log.key });
  const { project } = threads;
  const others = liveLogs(project, log).filter((other) => other !== log && !other.head.ended && !other.head.retired);
  const holders = (thread: string) => others.filter(({ head }) => head.thread === thread);
  const take = (thread: string) => {
    const at = context.now().toISOString();
    log.append({ type: 'took', at, turn, thread });
    for (const other of holders(thread)) other.append({ type: 'retired', at });
  };
  const isFirst = before.thread === undefined;
  // `resume` has put the thread into this very prompt.
  const resumed = isFirst && findCard(project, context.variables.HANDSHAKE_RESUMED ?? '');
  if (resumed) take(resumed.id);
  if (resumed || request === '' || fits(REQUEST_CUES.greeting, request)) return {};

  const cards = listCards(project, SEARCHED_BYTES).filter(({ sessions }) =>
    sessions.some((id) => id !== event.session),
  );
  const here = await threads.here(cards.slice(0, 100));
  const isTrunk =
    !project.repository || !threads.branch || threads.branch === (defaultBranch(project.repository) ?? threads.branch);
  const choice = choose(
    request,
    cards.filter(({ id }) => id !== before.thread),
    { here, isTrunk, followsReply: !isFirst },
  );
  if (isFirst && choice.goesOn && choice.clear && fits(REQUEST_CUES.endsPlan, request)) {
    // The words belong to that thread, and its handover would only list the steps again.
    take(choice.clear.id);
    return {};
  }
  const sent = isFirst && choice.goesOn ? newerFile(project, threads.branch, choice.clear) : undefined;
  if (sent) return { offers: [block('Handover', sent, 'the prompt says to go on', [])] };
  const isWanted = choice.goesOn || sessionStyle(context, event.session).memory !== 'fresh-start';
  const read =
    isWanted && choice.clear && (isFirst || !choice.goesOn)
      ? await deliver(threads, choice.clear, choice.goesOn ? EXTENT.whole : { ...EXTENT.card, about: request })
      : undefined;

  const isBusy = (id: string) =>
    holders(id).some(({ head }) => context.now().getTime() - Date.parse(head.at) < AT_WORK);
  const isHere = here.some(({ id }) => id === read?.thread.id);
  const carriesOn =
    read &&
    (choice.goesOn ||
      choice.isItsPlan === true ||
      (isHere && !choice.isApart && !isBusy(read.thread.id) && isOpen(read.thread)));
  if (carriesOn) take(read.thread.id);
  else if (isFirst) take(newThreadId(project, turn));

  const isNews = read && !before.told.includes(read.thread.id);
  const offers: Offer[] = [];
  if (read) {
    const {
      thread: { id },
      text,
    } = read;
    const reason = choice.goesOn ? 'the prompt says to go on' : 'the prompt is about this thread';
    offers.push(block(choice.goesOn ? 'Handover' : 'Earlier work on this', text, reason, [id]));
  }
  const maybe =
    choice.goesOn && !read && isFirst
      ? await openElsewhere(threads, cards)
      : await threads.stand(isWanted && (isFirst || isNews) ? choice.maybe : []);
  if (maybe.length > 0) {
    const lines = maybe.map((thread) => `- ${oneLine(thread, context.now(), { length: 70 })}`);
    const text = [...lines, ...(before.booted ? [] : [FETCHING])].join('\n');
    offers.push(
      block(
        'Earlier work that may be related',
        text,
        'the prompt may be about these threads',
        maybe.map(({ id }) => `named ${id}`),
      ),
    );
  }
  const goal = read && toInline(shorten(read.thread.goal, 70));
  return {
    offers,
    userLine: isNews ? `Handshake handed over ${read.thread.id}: "${goal}" (${read.thread.state}).` : undefined,
  };
}

async function openElsewhere(threads: Threads, cards: readonly Card[]): Promise<Thread[]> {
  return (await threads.stand(cards.slice(0, 6))).filter(isOpen).slice(0, 3);
}

function block(title: string, text: string, reason: string, keys: readonly string[]): Offer {
  return { text: `## ${title}\n${text}`, reason, keys, block: true };
}
