import { HandshakeError } from '../../core/errors';
import type { StoredAct } from '../../core/record/acts';
import type { Entry, Offer } from '../../core/record/entries';
import { withoutThread } from '../../core/record/forget';
import { weave } from '../../core/record/weave';
import { removeQuotingNotes } from '../../io/continuations';
import { removeQueues } from '../../io/profile-steps';
import type { Project } from '../../io/project';
import { changeBarrier } from '../../io/record/barrier';
import { allKeys, logOf, SessionLog } from '../../io/record/log';
import { NOBODY, own } from '../../io/record/owners';
import { dropViews, putToRest } from '../../io/record/views';
import { removeOwnTranscript } from '../../io/transcripts/read';
import { forgetText, type ForgottenText } from '../memory/forget-text';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { Threads } from '../threads/current';
import { withThreads } from '../threads/view';
import { refreshViews } from './turn';

export interface Forgotten {
  readonly root: string;
  /** Those that lost something. */
  readonly sessions: readonly string[];
  readonly thread?: string;
  readonly text?: Omit<ForgottenText, 'sessions'>;
}

/** Deletes what was captured of a session, a thread, a text or everything. The handshake and the user's rules stay. */
export async function forget(
  { session, thread, text, all }: { session?: string; thread?: string; text?: string; all?: boolean },
  context: Context,
): Promise<Forgotten> {
  if ([session, thread, text, all || undefined].filter((given) => given !== undefined).length !== 1)
    throw new HandshakeError('usage', {
      problem: 'Say what to forget.',
      remedy: 'Give one of --session ID, --thread ID, --text TEXT and --all.',
    });
  const project = await projectOf(context);
  let forgotten: Omit<Forgotten, 'root'>;
  if (text !== undefined) {
    const { sessions, ...rest } = await forgetText(project, text);
    forgotten = { sessions, text: rest };
  } else forgotten = await (thread === undefined ? forgetSessions(project, session) : forgetThread(project, thread));
  await changeBarrier(project, () => ({ forgotten: context.now().toISOString() }));
  // A hook has too little time to work the views out again.
  await refreshViews(project, context);
  return { root: project.root, ...forgotten };
}

async function forgetSessions(project: Project, session: string | undefined) {
  // Rows that are read now get their digests, by which they are refused later.
  await withThreads(project);
  const logs = session === undefined ? everyLog(project) : [logOf(project, session)].filter(({ exists }) => exists);
  const threads = new Set<string>();
  const sessions = logs.flatMap((log) => {
    const entries = log.entries();
    const { head, turns, heard = [] } = weave(entries);
    const { session: id, by, transcript, worktree, branch, at } = head;
    for (const { thread } of turns) if (thread) threads.add(thread);
    bar(
      project,
      entries.flatMap((entry) => ('acts' in entry ? (entry.acts ?? []) : [])),
    );
    const steps = head.reading.steps?.map(([mark]): [string, boolean] => [mark, false]);
    const reading = { ...head.reading, steps, waiting: undefined, partial: true, away: 'barred' } as const;
    log.rewrite(
      id === ''
        ? []
        : [{ type: 'read', at, session: id, by, transcript, worktree, branch, serial: 0, acts: [], reading }],
    );
    putToRest(project, log);
    removeOwnTranscript(transcript);
    return turns.length + heard.length > 0 ? [id] : [];
  });
  if (session !== undefined) for (const log of everyLog(project)) rewrite(log, log.entries(), [...threads]);
  dropViews(project);
  removeQuotingNotes(project, (id) => session === undefined || id === session);
  removeQueues(project, session === undefined ? undefined : [session]);
  if (session === undefined || sessions.length > 0) return { sessions };
  const remedy = '`handshake threads --json` names the sessions; --all forgets every one.';
  throw new HandshakeError('no-session', {
    problem: `Nothing was captured of a session "${session}".`,
    remedy,
    refusal: true,
  });
}

async function forgetThread(project: Project, given: string) {
  const { id: thread } = (await Threads.of(project)).named(given);
  const sessions = everyLog(project).flatMap((log) => {
    const entries = log.entries();
    const isIn = entries.some((entry) => entry.type === 'took' && entry.thread === thread);
    const { kept, gone } = isIn ? withoutThread(entries, thread) : { kept: entries, gone: [] };
    bar(project, gone);
    const sessions = isIn ? [log.head.session] : [];
    rewrite(log, kept, [thread], isIn);
    return sessions;
  });
  dropViews(project);
  removeQuotingNotes(project, (id) => sessions.includes(id));
  removeQueues(project, sessions);
  return { sessions, thread };
}

function everyLog(project: Project): SessionLog[] {
  return allKeys(project).map((key) => new SessionLog(project, key));
}

/** A fork, a rewritten transcript and an export all repeat these ids. */
function bar(project: Project, acts: readonly StoredAct[]): void {
  own(
    project,
    acts.flatMap((act) => ('text' in act ? [act.id] : [])),
    NOBODY,
  );
}

/** Stores a log without the texts that told its session of these threads. `told` still shows that there was one. */
function rewrite(log: SessionLog, entries: readonly Entry[], threads: readonly string[], isChanged = false): void {
  const quotes = (offer: Offer) => offer.text !== '' && threads.some((id) => JSON.stringify(offer).includes(id));
  const kept = entries.map((entry): Entry => {
    if (entry.type === 'held' && entry.offers.some(quotes))
      return { ...entry, offers: entry.offers.filter((offer) => !quotes(offer)) };
    if (entry.type !== 'told' || !entry.told.some(quotes)) return entry;
    return { ...entry, told: entry.told.map((offer) => (quotes(offer) ? { ...offer, text: '' } : offer)) };
  });
  if (isChanged || kept.some((entry, index) => entry !== entries[index])) log.rewrite(kept);
}
