import { HandshakeError } from '../../core/errors';
import { cleanText } from '../../core/record/exchange';
import { DAY, flatten } from '../../core/text/words';
import { describeFate, isOpen, type Thread, type ThreadState } from '../../core/threads/state';
import { madeBy, openWork } from '../../core/threads/text';
import { logOf } from '../../io/record/log';
import { listCards } from '../../io/threads/cards';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { Threads } from './current';

export interface ListedThread {
  readonly id: string;
  readonly goal: string;
  /** A commit's subject, or its files, where the goal does not tell what the work was. */
  readonly made?: string;
  readonly state: ThreadState;
  readonly branch: string | null;
  readonly worktree: string;
  readonly lastActive: string;
  readonly by: string;
  /** It belongs to what is checked out here. */
  readonly here: boolean;
  /** What git shows of its edits, where it can tell. */
  readonly edits?: string;
  /** What is unfinished, in a few words each. */
  readonly open: readonly string[];
  readonly question?: string;
  readonly red?: Thread['red'];
  readonly next?: Thread['next'];
  /** How its last turn ended. */
  readonly ending: Thread['ending'];
  /** Newest first; a dozen at most. */
  readonly files: readonly string[];
  /** The commit on which it began. */
  readonly base?: string;
  readonly sessions: readonly string[];
}

export interface ThreadList {
  readonly now: string;
  readonly threads: readonly ListedThread[];
}

/** Finished work is listed for this long, and this much of it. */
const RECENT = { age: 14 * DAY, most: 10 };
const LONGEST_GOAL = 300;

/** The open work first, and of each kind the latest first. */
export async function listThreads({ all }: { all?: boolean }, context: Context): Promise<ThreadList> {
  return listIn(await Threads.of(await projectOf(context)), all);
}

export async function listIn(threads: Threads, all = false): Promise<ThreadList> {
  const now = threads.project.environment.now();
  const cards = all ? listCards(threads.project) : threads.recent();
  const here = new Set((await threads.here(cards)).map(({ id }) => id));
  const standing = await threads.stand(cards);
  const finished = standing.filter((thread) => !isOpen(thread));
  const recent = finished.filter(({ at }) => now.getTime() - Date.parse(at) < RECENT.age).slice(0, RECENT.most);
  const shown = [...standing.filter(isOpen), ...(all ? finished : recent.length > 0 ? recent : finished.slice(0, 1))];
  return { now: now.toISOString(), threads: shown.map((thread) => listed(thread, here.has(thread.id))) };
}

/** Closes a thread, or corrects its goal. The entry goes into the log of its latest session, so it lasts as long. */
export async function steer(
  { id, goal }: { id: string; goal?: string },
  context: Context,
): Promise<{ thread: ListedThread }> {
  const text = goal === undefined ? undefined : flatten(cleanText(goal, Infinity));
  if (text !== undefined && (text === '' || text.length > LONGEST_GOAL))
    throw new HandshakeError('usage', {
      problem: text === '' ? 'The goal is empty.' : `The goal has ${text.length} characters.`,
      remedy: `Give one of up to ${LONGEST_GOAL}.`,
    });
  const project = await projectOf(context);
  const card = (await Threads.of(project)).named(id);
  const at = [context.now().toISOString(), card.at].sort()[1] ?? card.at;
  const change = text === undefined ? { done: true } : { goal: text };
  logOf(project, card.sessions.at(-1) ?? '').append({ type: 'steered', at, thread: card.id, ...change });
  const threads = await Threads.of(project);
  const after = [threads.named(card.id)];
  const [thread] = await threads.stand(after);
  if (!thread) throw new Error('The thread was lost.');
  return { thread: listed(thread, (await threads.here(after)).length > 0) };
}

function listed(thread: Thread, here: boolean): ListedThread {
  const { id, goal, state, branchNow, branch, worktree, at, by, fate, question, red, files, base, sessions } = thread;
  return {
    id,
    goal,
    made: madeBy(thread, 80),
    state,
    branch: branchNow ?? (branch || null),
    worktree,
    lastActive: at,
    by,
    here,
    edits: describeFate(fate),
    open: openWork(thread),
    question: state === 'waiting' ? question : undefined,
    red,
    next: thread.next,
    ending: thread.ending,
    files: files.map(({ path }) => path),
    base,
    sessions,
  };
}
