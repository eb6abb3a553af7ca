import { searchKey } from '../../core/document/items';
import { type Item, LIST_TITLES } from '../../core/document/model';
import { matchTasks, openQuestions, type Task } from '../../core/document/tasks';
import { explain, HandshakeError } from '../../core/errors';
import type { Completion } from '../../core/threads/completion';
import type { NoteKind, NoteRecord } from '../../core/journal/records';
import { findTask, KIND_OF, LIST_OF, tasksWithQueued } from '../../core/project/changes';
import { redact } from '../../core/text/secrets';
import { count, listSome, shorten } from '../../core/text/words';
import { uniqueName } from '../../io/files';
import { readJournal } from '../../io/journal';
import { tryLoadDocument } from '../../io/project';
import { dueChanges, record } from '../../io/writer';
import { evidenceOfDone } from '../threads/completion';
import { callingSession } from '../threads/credit';
import { isSameWork } from '../../core/threads/proposals';
import { openStepsOf, settle } from '../threads/settle';
import type { Context } from '../operation';
import { ensureCrewFile } from '../project/create';
import { cleanText } from '../project/note-text';
import { projectOf } from '../project/open';
import { keepsHistoryInFile, placeOf, warnIfQueued } from '../project/place';
import { checkSessionId, findSession, newSessionId } from '../project/session-id';
import { closeIdleSessions } from './idle';

export interface Noted {
  readonly session: string;
  readonly kind: NoteKind;
  /** As recorded: on one line, without secrets; for an existing task, its whole text. */
  readonly text: string;
  readonly file: string;
  readonly list: string;
  /** `queued`: in the journal until the file can be written. `local`: history, kept out of the file on this branch. */
  readonly outcome: 'written' | 'queued' | 'local';
  /** The thread in whose plan a step was ticked. */
  readonly thread?: string;
  /** For a finished task: how the recorded checks stood, and the verdict on what its text claims. */
  readonly evidence?: readonly Completion[];
}

/** Records one event in the journal and then in the handshake. */
export async function note(
  given: { kind: NoteKind; text: string; session?: string },
  context: Context,
): Promise<Noted> {
  checkSessionId(given.session);
  const text = cleanText(given.text, context);
  const project = await projectOf(context);
  const input = {
    ...given,
    session: given.session ?? callingSession(project, context.actor, given.text, context.now())?.session,
  };
  await closeIdleSessions(project, context, input.session);
  if (input.kind !== 'done') {
    const file = findSession(readJournal(project), input.session)?.file ?? project.file;
    // The journal may still take the note, and writing it to the file will then name the cause.
    await ensureCrewFile(project, file).catch((error: unknown) => context.warn(explain(error).message));
  }

  const evidence = input.kind === 'done' ? await evidenceOfDone(project, text) : [];
  const proof = evidence.length > 0 ? { evidence } : {};
  const steps = input.kind === 'done' ? await openStepsOf(project) : [];
  let noted: NoteRecord | undefined;
  let step: (typeof steps)[number] | undefined;
  const recorded = await record(project, (state) => {
    const session = findSession(state, input.session);
    const place = placeOf(project, session?.file ?? project.file);
    const { loaded, error } = tryLoadDocument(project, place.file);
    const tasks = tasksWithQueued(
      loaded?.document,
      dueChanges(project, state).filter(({ file }) => file === place.file),
    );
    const questions = loaded ? openQuestions(loaded.document) : [];
    const meant = resolveText(input.kind, text, { tasks, questions, steps }, error);
    const task = findTask(tasks, meant);
    step = steps.find((each) => isSameWork(each.text, meant));
    // A step is a conversation's words, which stay out of the file.
    if (step && !task && !questions.some((question) => question.text === meant)) return [];
    noted = {
      type: 'note',
      id: uniqueName(),
      session: input.session ?? session?.id ?? newSessionId(),
      by: context.actor,
      ...place,
      kind: input.kind,
      text: redact(meant),
      from: task && KIND_OF[task.list],
      write: input.kind !== 'event' || keepsHistoryInFile(project, place.branch),
      ...proof,
    };
    return [noted];
  });
  if (step) settle(project, step.thread, { ticked: step.text });
  if (step && !noted) {
    const session = input.session ?? findSession(recorded.state, undefined)?.id ?? '';
    const { file } = project;
    return {
      session,
      kind: 'done',
      text: step.text,
      file,
      list: 'Plan',
      outcome: 'local',
      thread: step.thread.id,
      ...proof,
    };
  }
  if (!noted) throw new Error('The note was not recorded.');
  const { id, session, kind, file, write } = noted;
  const queued = recorded.state.pending.some((change) => change.id === id);
  warnIfQueued(recorded, context, 'The note');
  return {
    session,
    kind,
    text: noted.text,
    file,
    list: LIST_TITLES[LIST_OF[kind]],
    outcome: queued ? 'queued' : write ? 'written' : 'local',
    thread: step?.thread.id,
    ...proof,
  };
}

function resolveText(
  kind: NoteKind,
  text: string,
  {
    tasks,
    questions,
    steps,
  }: { tasks: readonly Task[] } & Record<'questions' | 'steps', readonly Pick<Item, 'text'>[]>,
  unreadable: HandshakeError | undefined,
): string {
  const open = tasks.filter(({ list }) => list !== 'done');
  const matches = matchTasks(open, text);
  const [only] = matches.length === 1 ? matches : [];
  if (kind === 'park' || kind === 'blocked') {
    const words = (value: string) =>
      ` ${searchKey(value)
        .replace(/[^\p{L}\p{N}]+/gu, ' ')
        .trim()} `;
    return only && words(only.text).includes(words(text)) ? only.text : text;
  }
  if (kind !== 'done') return text;

  // Saying it twice must not finish a second task that happens to contain the same words.
  const finished = tasks.find((task) => task.list === 'done' && searchKey(task.text) === searchKey(text));
  if (only && (!finished || searchKey(only.text) === searchKey(text))) return only.text;
  if (finished) return finished.text;
  const asked = matchTasks(questions, text);
  const [noun, fitting] =
    matches.length > 0
      ? ['open task', matches]
      : asked.length > 0
        ? ['open question', asked]
        : ['open step', matchTasks(steps, text)];
  const [first, another] = fitting;
  if (first && !another) return first.text;
  if (unreadable) throw unreadable;
  const list = (candidates: readonly Pick<Task, 'text'>[]) =>
    listSome(
      candidates.map((task) => `"${shorten(task.text, 80)}"`),
      10,
      '; ',
    );
  const wanted = `"${shorten(text, 80)}"`;
  if (another) {
    const problem = `${wanted} fits ${count(fitting.length, noun)}: ${list(fitting)}.`;
    throw new HandshakeError('ambiguous-task', { problem, remedy: 'Give a part that fits only one.', refusal: true });
  }
  const problem = `No open task fits ${wanted}. ${open.length > 0 ? `Open: ${list(open)}.` : 'There are none.'}`;
  throw new HandshakeError('no-task', {
    problem,
    remedy: 'Give part of an open task, or record it with `note event`.',
    refusal: true,
  });
}
