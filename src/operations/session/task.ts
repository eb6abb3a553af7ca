import { itemKey } from '../../core/document/items';
import { itemsIn } from '../../core/document/lists';
import { matchTasks, type Task } from '../../core/document/tasks';
import { HandshakeError } from '../../core/errors';
import type { TaskRecord } from '../../core/journal/records';
import { findTask, tasksWithQueued } from '../../core/project/changes';
import { count, listSome, shorten } from '../../core/text/words';
import { uniqueName } from '../../io/files';
import { memberFile, tryLoadDocument } from '../../io/project';
import { dueChanges, record } from '../../io/writer';
import type { Context } from '../operation';
import { cleanText } from '../project/note-text';
import { projectOf } from '../project/open';
import { placeOf, warnIfQueued } from '../project/place';
import { checkSessionId, findSession } from '../project/session-id';

export interface TaskChanged {
  /** Its whole text before. */
  readonly task: string;
  /** Null when it was deleted. */
  readonly text: string | null;
  readonly file: string;
  readonly outcome: 'written' | 'queued';
}

/** Gives a task other words, or without `text` deletes it: in the journal and then in the handshake. */
export async function changeTask(
  input: { task: string; text?: string; session?: string; as?: string },
  context: Context,
): Promise<TaskChanged> {
  checkSessionId(input.session);
  const to = input.text === undefined ? undefined : cleanText(input.text, context);
  const project = await projectOf(context);
  let change: TaskRecord | undefined;
  const recorded = await record(project, (state) => {
    const file =
      input.as === undefined
        ? (findSession(state, input.session)?.file ?? project.file)
        : memberFile(project, input.as);
    const { loaded, error } = tryLoadDocument(project, file);
    if (error) throw error;
    const queued = dueChanges(project, state).filter((each) => each.file === file);
    const tasks = tasksWithQueued(loaded?.document, queued);
    const { text, item } = taskMeant(tasks, input.task);
    if (to !== undefined && itemKey(to) !== itemKey(text) && findTask(tasks, to))
      throw refusal(
        'duplicate-task',
        `There is a task "${shorten(to, 80)}" already.`,
        'Delete one of the two instead.',
      );
    const under = to === undefined && loaded && item ? itemsIn(loaded.document, item) : [];
    const open = under.filter(({ checkbox }) => checkbox?.checked === false).length;
    if (open > 0)
      throw refusal(
        'has-subtasks',
        `"${shorten(text, 80)}" has ${count(open, 'open subtask')}.`,
        'Finish or delete those first.',
      );
    change = { type: 'task', id: uniqueName(), ...placeOf(project, file), text, to };
    return [change];
  });
  if (!change) throw new Error('The change was not recorded.');
  const { id, text, file } = change;
  warnIfQueued(recorded, context, 'The change');
  const outcome = recorded.state.pending.some((each) => each.id === id) ? 'queued' : 'written';
  return { task: text, text: to ?? null, file, outcome };
}

/** A part of its text means an open task before a finished one. */
function taskMeant(tasks: readonly Task[], words: string): Task {
  const whole = findTask(tasks, words);
  const all = whole ? [whole] : matchTasks(tasks, words);
  const open = all.filter(({ list }) => list !== 'done');
  const fitting = open.length > 0 ? open : all;
  const [first, another] = fitting;
  if (first && !another) return first;
  const wanted = `"${shorten(words, 80)}"`;
  if (!first) throw refusal('no-task', `No task fits ${wanted}.`, '`handshake status` lists the tasks.');
  const texts = fitting.map(({ text }) => `"${shorten(text, 80)}"`);
  const problem = `${wanted} fits ${count(texts.length, 'task')}: ${listSome(texts, 10, '; ')}.`;
  throw refusal('ambiguous-task', problem, 'Give a part that fits only one.');
}

function refusal(code: string, problem: string, remedy: string): HandshakeError {
  return new HandshakeError(code, { problem, remedy, refusal: true });
}
