import { DONE_NOTE, itemKey } from '../document/items';
import {
  appendItem,
  generatedLines,
  type ItemLines,
  itemsIn,
  liftItem,
  removeItem,
  setGeneratedBlock,
} from '../document/lists';
import type { Document, Item, ListRole } from '../document/model';
import { edited } from '../document/parse';
import { readStamp, setStamp } from '../document/stamp';
import { isTaskList, itemsOf, openQuestions, readTasks, type Task, type TaskList } from '../document/tasks';
import type { Change, CloseRecord, NoteKind, NoteRecord, RefreshRecord, TaskRecord } from '../journal/records';
import { insertAt } from '../text/edits';
import { toInline } from '../text/inline';
import { DAY, dayOf, flatten, shorten } from '../text/words';

/** The generated blocks: the facts under Current State, and the session log. */
export const STATE_BLOCK = 'state';
export const LOG_BLOCK = 'log';

export const LIST_OF: Record<NoteKind, ListRole> = {
  task: 'inflight',
  done: 'done',
  blocked: 'blocked',
  next: 'next',
  park: 'parked',
  decision: 'decisions',
  question: 'questions',
  critical: 'critical',
  event: 'history',
};

/** The kind of note that puts a task into each list. */
export const KIND_OF = {
  inflight: 'task',
  done: 'done',
  blocked: 'blocked',
  next: 'next',
  parked: 'park',
} as const satisfies Record<TaskList, NoteKind>;

/** The document after one change. The document must have no problems. */
export function applyChange(document: Document, change: Change): Document {
  if (change.type === 'task') return changeTask(document, change);
  return change.type === 'note' ? applyNote(document, change) : applyUpdate(document, change);
}

/** A file's tasks as they will be once the queued notes have reached it. */
export function tasksWithQueued(document: Document | undefined, queued: readonly Change[]): Task[] {
  let tasks = document ? readTasks(document) : [];
  for (const change of queued) {
    if (change.type === 'task') {
      const [meant, text] = [findTask(tasks, change.text), change.to];
      tasks = tasks.flatMap((task) => (task !== meant ? task : text ? { ...task, text } : []));
    }
    const list = change.type === 'note' ? LIST_OF[change.kind] : undefined;
    if (change.type !== 'note' || !isTaskList(list)) continue;
    tasks = [...tasks.filter(({ text }) => itemKey(text) !== itemKey(change.text)), { text: change.text, list }];
  }
  return tasks;
}

/** The task with that text; an open one before a finished one. */
export function findTask(tasks: readonly Task[], text: string): Task | undefined {
  const same = tasks.filter((task) => itemKey(task.text) === itemKey(text));
  return same.find(({ list }) => list !== 'done') ?? same[0];
}

/** A line of the session log, without its bullet. */
export function logEntry({ at, by }: { at: string; by: string }, text: string): string {
  return `${dayOf(new Date(at))} (${speaker(by)}): ${toInline(`: ${text}`).slice(2)}`;
}

function applyNote(document: Document, note: NoteRecord): Document {
  const list = LIST_OF[note.kind];
  const key = itemKey(note.text);
  if (list === 'history') return addToLog(document, logEntry(note, note.text));
  if (!isTaskList(list)) {
    const known = itemsOf(document, list).some(({ text }) => itemKey(text) === key);
    return known ? document : edited(document, appendItem(document, list, [toInline(note.text)]));
  }

  const task = findTask(readTasks(document), note.text);
  const finished = list === 'done' ? ` (done ${dayOf(new Date(note.at))}, said ${speaker(note.by)})` : '';
  const isOpen = task !== undefined && task.list !== 'done';
  const question = list === 'done' && !isOpen && openQuestions(document).find(({ text }) => itemKey(text) === key);
  if (question) return moveTask(document, question, 'done', finished);
  if (task?.list === list) return document;
  if (task?.item && (isOpen || task.item.checkbox)) return moveTask(document, task.item, list, finished);
  return edited(
    document,
    appendItem(document, list, [`[${list === 'done' ? 'x' : ' '}] ${toInline(note.text)}${finished}`]),
  );
}

function changeTask(document: Document, { text, to }: TaskRecord): Document {
  const item = findTask(readTasks(document), text)?.item;
  if (!item) return document;
  if (to === undefined) return edited(document, [removeItem(document, item)]);
  const { start, end } = item.content;
  const words = document.text.slice(start, end);
  // What says that it is finished stays.
  const kept = DONE_NOTE.exec(words)?.[0] ?? / ?[✅✔]\uFE0F?$/u.exec(words)?.[0] ?? '';
  const strike = /^~~.*~~$/s.test(words) ? '~~' : '';
  return edited(document, [{ span: { start, end: end - kept.length }, text: strike + toInline(to) + strike }]);
}

function moveTask(document: Document, item: Item, list: TaskList, finished: string): Document {
  const box = list === 'done' ? '[x]' : '[ ]';
  const oldNote = DONE_NOTE.exec(document.text.slice(item.content.start, item.content.end))?.[0] ?? '';
  const changes = [
    item.checkbox ? { span: item.checkbox.span, text: box } : insertAt(item.content.start, `${box} `),
    { span: { start: item.content.end - oldNote.length, end: item.content.end }, text: finished },
  ];
  if (item.checkbox?.span.end === item.content.start) changes.push(insertAt(item.content.start, ' '));
  // A subtask stays with its parent and a quoted task in its quote; open subtasks must not be carried into Done.
  const holdsOpenTasks = itemsIn(document, item).some(({ checkbox }) => checkbox?.checked === false);
  const sharesLine = item.parent?.span.start === item.span.start;
  if (item.quoted || sharesLine || (list === 'done' && (item.parent || holdsOpenTasks)))
    return edited(document, changes);
  const lines: ItemLines = liftItem(document, item, changes);
  const without = edited(document, [removeItem(document, item)]);
  return edited(without, appendItem(without, list, lines));
}

function applyUpdate(document: Document, update: CloseRecord | RefreshRecord): Document {
  let result = document;
  const reading = readStamp(document)?.reading;
  const time = new Date(update.at);
  const ahead = reading?.kind === 'date' ? reading.time.getTime() - time.getTime() : 0;
  // An update that arrives late does not turn the date back; a stamp in the wrong year is put right.
  const isLate = ahead > 0 && ahead < 90 * DAY && update.type === 'close' && update.unfinished === true;
  if (update.state && !isLate) result = edited(result, setGeneratedBlock(result, STATE_BLOCK, 'state', update.state));
  if (update.type === 'close' && update.summary) result = addToLog(result, logEntry(update, update.summary));
  return update.renews && !isLate ? edited(result, setStamp(result, time)) : result;
}

function addToLog(document: Document, entry: string): Document {
  const earlier = generatedLines(document, LOG_BLOCK);
  const bullet = /^[-*+](?= )/.exec(earlier[0] ?? '')?.[0] ?? '-';
  return edited(document, setGeneratedBlock(document, LOG_BLOCK, 'history', [`${bullet} ${entry}`, ...earlier]));
}

function speaker(by: string): string {
  return shorten(flatten(by.replace(/[^\p{L}\p{N} .@-]/gu, ' ')), 40) || 'user';
}
