import { itemKey } from '../document/items';
import type { Document, Item } from '../document/model';
import { isOpen, openQuestions, readTasks, type TaskList } from '../document/tasks';
import { rowsOf } from '../history/past';
import { excerpt } from '../text/secrets';
import { count } from '../text/words';

/** One line of the brief, and the place that it links to. */
export interface Entry {
  readonly text: string;
  readonly path?: string;
  readonly line?: number;
}

export interface Sheet {
  readonly path: string;
  readonly document: Document;
}

const LONGEST = 160;

export function tasksIn(sheets: readonly Sheet[], list: TaskList): Entry[] {
  return sheets.flatMap((sheet) =>
    readTasks(sheet.document).flatMap((task) => (task.list === list && task.item ? [entryOf(sheet, task.item)] : [])),
  );
}

/** What waits for the user: the handshakes' open questions, then whatever is open in the task queue. */
export function openDecisions(sheets: readonly Sheet[], queue: Sheet | undefined): Entry[] {
  const questions = sheets.flatMap((sheet) => openQuestions(sheet.document).map((item) => entryOf(sheet, item)));
  return [...questions, ...(queue ? queued(queue) : [])].map((entry) => ({
    ...entry,
    text: excerpt(entry.text, LONGEST),
  }));
}

/** What to do first, and why, by how pressing it is. */
export interface Priorities {
  readonly repair?: Entry;
  /** A task of the handshake's, or a decision. */
  readonly noted?: Entry;
  readonly parked?: Entry;
}

/** `recent` holds the tasks noted since the last brief, newest first. */
export function priorities(
  sheets: readonly Sheet[],
  recent: readonly string[],
  decisions: readonly Entry[],
): Priorities {
  const because = (entry: Entry | undefined, reason: string) =>
    entry && { ...entry, text: `${excerpt(entry.text, LONGEST).replace(/\.$/, '')}, because ${reason}` };
  const [inFlight, next, blocked] = [tasksIn(sheets, 'inflight'), tasksIn(sheets, 'next'), tasksIn(sheets, 'blocked')];
  const latest = (tasks: readonly Entry[]) => {
    const byKey = new Map(tasks.map((task) => [itemKey(task.text), task]));
    return recent.map((text) => byKey.get(itemKey(text))).find(Boolean);
  };
  const lead = (verb: string, entry: Entry | undefined) => entry && { ...entry, text: `${verb}: ${entry.text}` };
  const broken = sheets.flatMap(
    ({
      path,
      document: {
        problems: [problem],
        lines,
      },
    }) => (problem ? [{ text: `Repair ${path}`, path, line: lines.position(problem.span.start).line }] : []),
  );
  const noted = [
    because(latest(next), 'the latest sessions planned it as the next step'),
    because(
      inFlight[0],
      inFlight.length > 1 ? `it is the first of ${count(inFlight.length, 'task')} in flight` : 'it is in flight',
    ),
    because(next[0], 'it is first under Next'),
    because(lead('Unblock', blocked[0]), 'no other task can move'),
    because(lead('Decide', decisions[0]), 'it waits for you, and no task is open'),
  ];
  return {
    repair: because(broken[0], 'no note can reach it until then'),
    noted: noted.find(Boolean),
    parked: because(
      lead('Take up', tasksIn(sheets, 'parked')[0]),
      'it is first in the parking lot, and nothing else is open',
    ),
  };
}

const DECIDED = /\b(?:done|approved|rejected|declined|decided|resolved|closed|completed?|cancell?ed|finished)\b/i;

function queued(sheet: Sheet): Entry[] {
  const { path, document } = sheet;
  return document.blocks.flatMap((block) => {
    const { section, item } = block;
    const isDecided =
      section?.list === 'done' ||
      section?.historical ||
      (DECIDED.test(section?.title ?? '') && !/\b(?:not|to be)\b/i.test(section?.title ?? ''));
    if (item) return isOpen(item) && (item.checkbox ?? !isDecided) ? [entryOf(sheet, item)] : [];
    if (block.kind !== 'table' || isDecided) return [];
    const top = document.lines.position(block.span.start).line;
    return rowsOf(document, block)
      .map((cells, index) => ({ cells, line: top + 2 + index }))
      .filter(({ cells }) => !cells.some(saysDecided))
      .map(({ cells, line }) => ({ text: cells.join(', '), path, line }));
  });
}

function saysDecided(cell: string): boolean {
  return /^(?:\[x\]|✅)/i.test(cell) || (DECIDED.test(cell) && !/\w\W+[a-z]/i.test(cell));
}

function entryOf({ path, document }: Sheet, item: Item): Entry {
  return { text: item.text, path, line: document.lines.position(item.span.start).line };
}
