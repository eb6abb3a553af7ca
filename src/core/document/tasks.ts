import { readHeading } from './headings';
import { itemKey, searchKey } from './items';
import type { Document, Item, ListRole } from './model';

export type TaskList = 'inflight' | 'blocked' | 'next' | 'parked' | 'done';

export interface Task {
  readonly text: string;
  readonly list: TaskList;
  /** Absent while the note that made the task waits in the journal. */
  readonly item?: Item;
}

/** Today's tasks in document order. Rules, and anything in a record of the past, are never tasks. */
export function readTasks(document: Document): Task[] {
  return document.items.flatMap((item) => {
    const list = taskListOf(document, item);
    return list ? [{ text: item.text, list, item }] : [];
  });
}

export function isTaskList(list: ListRole | undefined): list is TaskList {
  return list === 'inflight' || list === 'blocked' || list === 'next' || list === 'parked' || list === 'done';
}

/** The top-level items of a list, wherever and however the file names it. */
export function itemsOf(document: Document, list: ListRole): Item[] {
  return document.items.filter((item) => !item.parent && item.section?.list === list && !isFiller(item.text));
}

export function openQuestions(document: Document): Item[] {
  return itemsOf(document, 'questions').filter(isOpen);
}

/** An item is open until it is ticked, struck out or given a tick mark at its end. */
export function isOpen({ checkbox, text }: Item): boolean {
  return text !== '' && (checkbox ? !checkbox.checked : !/^~~.*~~|[✅✔]\uFE0F?$/u.test(text));
}

/** The tasks that `text` means: those with exactly that text, or else all that contain it. */
export function matchTasks<T extends Pick<Task, 'text'>>(tasks: readonly T[], text: string): T[] {
  const wanted = searchKey(text);
  if (wanted === '') return [];
  const exact =
    tasks.find((task) => itemKey(task.text) === itemKey(text)) ?? tasks.find((task) => searchKey(task.text) === wanted);
  return exact ? [exact] : tasks.filter((task) => searchKey(task.text).includes(wanted));
}

function taskListOf(document: Document, item: Item): TaskList | undefined {
  const { section, checkbox } = item;
  if (item.text === '' || section?.historical || (!checkbox && isFiller(item.text))) return undefined;
  const list = section?.list;
  if (isTaskList(list)) {
    if (checkbox) return checkbox.checked ? 'done' : list === 'done' ? 'inflight' : list;
    if (item.parent) return undefined;
    if (/^~~.*~~$|[✅✔]\uFE0F?$/u.test(item.text)) return 'done';
    return list === 'done' && item.text.startsWith('❌') ? 'next' : list;
  }
  const labelled = list === undefined && section?.role === 'context' ? listByLabel(item) : undefined;
  if (labelled) return checkbox?.checked ? 'done' : checkbox && labelled === 'done' ? 'inflight' : labelled;
  if (!checkbox || list !== undefined || section?.role === 'rules' || /checklist/i.test(section?.title ?? ''))
    return undefined;
  // Outside a task list a tick mark is often a feature or a "do"; it is a task only where the state is told.
  const isBox = document.text[checkbox.span.start] === '[';
  if (!isBox && section?.role !== 'state' && section?.role !== 'context') return undefined;
  return checkbox.checked ? 'done' : 'inflight';
}

/** A bullet can name the list, for its own words ("Next: pay") or, when it has none, for the bullets under it. */
function listByLabel({ text, parent }: Item): TaskList | undefined {
  const [, label = '', rest = ''] = /^([^:`]{1,40}):(.*)$/.exec(parent?.text ?? text) ?? [];
  const { list } = readHeading(label);
  const isTask = parent ? !/[^\s*_]/.test(rest) : /\p{L}/u.test(rest) && !isFiller(rest);
  return isTask && isTaskList(list) ? list : undefined;
}

export function isFiller(text: string): boolean {
  return /^[\s*_(]*(?:none|nothing|n\/a|tbd|empty)?(?: (?:yet|currently|right now|so far))?[\s*_).]*$/i.test(
    text.slice(0, 60),
  );
}
