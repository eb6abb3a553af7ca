import { itemKey } from '../../core/document/items';
import type { Document } from '../../core/document/model';
import { readStamp } from '../../core/document/stamp';
import { itemsOf } from '../../core/document/tasks';
import { explain } from '../../core/errors';
import type { Handover } from '../../core/threads/model';
import type { CloseRecord } from '../../core/journal/records';
import type { JournalState, Session } from '../../core/journal/state';
import { hasActivity, IDLE_AFTER } from '../../core/journal/state';
import { findTask, LIST_OF, tasksWithQueued } from '../../core/project/changes';
import { writeContinuation } from '../../core/session/continuation';
import { summarise } from '../../core/session/summary';
import { redact } from '../../core/text/secrets';
import { storeContinuation, storeRootContinuation } from '../../io/continuations';
import { uniqueName } from '../../io/files';
import { type Commit, commitsSince } from '../../io/git';
import { readJournal } from '../../io/journal';
import { type Loaded, type Project, tryLoadDocument } from '../../io/project';
import { logOf } from '../../io/record/log';
import { currentHead } from '../../io/repository';
import { recentCards } from '../../io/threads/cards';
import { dueChanges, record } from '../../io/writer';
import { ageOf } from '../freshness/age';
import { commitsOfSession } from '../threads/credit';
import { readThread, withThreads } from '../threads/view';
import type { Context } from '../operation';
import { keepsHistoryInFile, placeOf, warnIfQueued } from '../project/place';
import { findSession } from '../project/session-id';
import { stateLines } from './state-lines';

export interface Closed {
  readonly session: string;
  readonly file: string;
  /** Null when nothing happened. */
  readonly summary: string | null;
  readonly continuation: string | null;
  readonly outcome: 'written' | 'queued' | 'local' | 'unchanged';
}

export interface Ending {
  readonly id: string;
  /** Absent when a close comes without a boot or a note. */
  readonly session: Session | undefined;
  readonly given?: { readonly kept: string; readonly rest: string };
  readonly automatic: boolean;
  /** It is closed for being idle, and so is dated by its last event. */
  readonly idle: boolean;
}

export async function endSession(project: Project, context: Context, ending: Ending): Promise<Closed> {
  const { id, session, given, automatic, idle } = ending;
  const now = placeOf(project, session?.file ?? project.file);
  const active = [session?.active ?? '', logOf(project, id).head.at].sort()[1] ?? '';
  const place = idle && session ? { ...now, at: active, branch: session.branch } : now;
  const { file } = place;
  const isHere = place.branch === now.branch;
  const { loaded } = tryLoadDocument(project, file);
  const all = isHere ? await commitsOf(project, session, loaded) : [];
  const inTime = all.filter(({ at }) => !idle || Date.parse(at) <= Date.parse(place.at) + IDLE_AFTER);
  const own = session ? commitsOfSession(project, id, inTime) : inTime;
  // An idle session must not claim the commits that came after it.
  const head = idle ? (inTime[0]?.id ?? session?.head) : project.repository && (currentHead(project.repository) ?? '');
  const state = isHere && !idle ? await stateLines(project, loaded?.document, place, !automatic) : undefined;
  const threads = await threadsOf(project, id);

  let closing: CloseRecord | undefined;
  const recorded = await record(project, (journal) => {
    const current = findSession(journal, id);
    if (session && (!current || (idle && current.active !== session.active))) return [];
    const credited = new Set(journal.closed.flatMap((other) => other.commits ?? []));
    const commits = own.filter((commit) => !credited.has(commit.id.slice(0, 12)));
    const notes = (current?.notes ?? []).filter(isHere ? stillStands(loaded?.document, journal) : () => true);
    const facts = {
      notes,
      commits: commits.map(({ subject }) => subject),
      work: threads.flatMap(({ facts: own }) => own ?? []),
    };
    const told = given?.kept ?? summarise(facts) ?? (current?.notes.length ? 'Changed the task list.' : undefined);
    const happened = told !== undefined;
    closing = {
      type: 'close',
      id: uniqueName(),
      session: id,
      by: session?.by ?? context.actor,
      ...place,
      head,
      summary: told && redact(told),
      state: happened ? state : undefined,
      renews: happened || !automatic,
      write: happened && keepsHistoryInFile(project, place.branch),
      stamp: (loaded && readStamp(loaded.document)?.text) ?? '',
      unfinished: (idle && current && hasActivity(current)) || undefined,
      commits: commits.slice(0, 100).map((commit) => commit.id.slice(0, 12)),
    };
    return [closing];
  });
  if (!closing) return { session: id, file, summary: null, continuation: null, outcome: 'unchanged' };

  const { summary, write, id: change, by, branch, at } = closing;
  if (!idle) warnIfQueued(recorded, context, write ? 'The summary' : 'An earlier note');
  let continuation: string | null = null;
  const inRoot = project.config.root?.continuation && file === project.file;
  // A note in the project's root may be committed, so it quotes no session.
  const handover = inRoot ? undefined : threads.find((thread) => thread.handover?.session === id)?.handover;
  if (summary ?? handover) {
    const whole = [summary, given?.rest].filter(Boolean).join(' ');
    const text = continuationFor(project, recorded.state, { file, at, by, branch }, whole, handover);
    continuation = inRoot ? storeRootContinuation(project, file, text) : storeContinuation(project, { file }, text);
  }
  await followUp(project, context, session, idle && !summary ? undefined : file);
  const queued = recorded.state.pending.some((pending) => pending.id === change);
  return {
    session: id,
    file,
    summary: summary ?? null,
    continuation,
    outcome: queued ? 'queued' : write ? 'written' : summary ? 'local' : 'unchanged',
  };
}

/** The text of a continuation note, with the file's lists as they are now. */
export function continuationFor(
  project: Project,
  state: JournalState,
  from: Pick<CloseRecord, 'file' | 'at' | 'by' | 'branch'>,
  summary: string,
  handover?: Handover,
): string {
  const document = tryLoadDocument(project, from.file).loaded?.document;
  const queued = dueChanges(project, state).filter(({ file }) => file === from.file);
  const queuedCritical = queued.flatMap((change) =>
    change.type === 'note' && change.kind === 'critical' ? [change] : [],
  );
  const critical = [...(document ? itemsOf(document, 'critical') : []), ...queuedCritical].map(({ text }) => text);
  return redact(
    writeContinuation({
      ...from,
      at: new Date(from.at),
      summary,
      tasks: tasksWithQueued(document, queued),
      critical,
      handover,
    }),
  );
}

/** The threads that a session worked on, the latest first, each with what this session did in it. */
async function threadsOf(given: Project, session: string) {
  const project = await withThreads(given, 2000);
  return recentCards(project)
    .filter(({ sessions }) => sessions.includes(session))
    .map(({ id, sessions }) => {
      const { handover, works } = readThread(project, id, sessions);
      const files =
        works
          .find((work) => work.session === session)
          ?.files.map(({ path }) => path)
          .reverse() ?? [];
      const checks = handover?.checks.filter((run) => run.session === session) ?? [];
      return { handover, facts: files.length > 0 ? { thread: id, files, checks } : undefined };
    });
}

async function commitsOf(
  project: Project,
  session: Session | undefined,
  file: Loaded | undefined,
): Promise<readonly Commit[]> {
  if (session?.head === undefined) return file ? (await ageOf(project, file, readJournal(project))).commits : [];
  const opened = new Date(session.opened);
  const commits = await commitsSince(project, { head: session.head, time: opened });
  // After a change of branch, the range also holds that branch's earlier work.
  const moved = session.firstBranch !== placeOf(project, session.file).branch;
  return commits.filter(({ at }) => !moved || Date.parse(at) >= opened.getTime() - 1000);
}

/** What has been deleted from the file, unticked or taken up again since must not come back in a summary. */
function stillStands(
  document: Document | undefined,
  { pending }: JournalState,
): (note: Session['notes'][number]) => boolean {
  const queued = pending.flatMap((change) => (change.type === 'note' ? [change] : []));
  const tasks = tasksWithQueued(document, pending);
  const known = new Set([...(document?.items ?? []), ...queued, ...tasks].map(({ text }) => itemKey(text)));
  return ({ kind, text }) => {
    if (kind === 'event' || !document) return true;
    const task = kind === 'done' || kind === 'park' || kind === 'blocked' ? findTask(tasks, text) : undefined;
    return task ? task.list === LIST_OF[kind] : known.has(itemKey(text));
  };
}

/** The session is closed whatever happens here, so a failure is only said. */
async function followUp(
  project: Project,
  context: Context,
  session: Session | undefined,
  file: string | undefined,
): Promise<void> {
  const warn = (error: unknown) => context.warn(explain(error).message);
  if (session)
    await import('../profile/style').then((profile) => profile.learnFromSession(context, session)).catch(warn);
  if (file) await import('./after-close').then((upkeep) => upkeep.afterClose(project, file, context)).catch(warn);
}
