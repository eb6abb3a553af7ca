import { onDisk } from '../../io/private';
import type { Status, TaskStatus } from '../../operations/session/status';
import { type Act, type Content, group, open, type Row, unmarked } from './row';

const DONE_SHOWN = 20;

/** The tasks in flight, then the other lists under their names. */
export function tasksContent({ root, file, tasks: { active, deferred, done } }: Status): Content {
  const toRow = ({ text, list, line }: TaskStatus): Row => {
    const note = (kind: string): Act => ({ operation: 'note', input: { kind, text } });
    return {
      label: unmarked(text),
      description: line === undefined ? 'waits to be written' : undefined,
      checkbox: { checked: list === 'done', toggle: note(list === 'done' ? 'task' : 'done') },
      click: open(onDisk(root, file), line),
      actions: {
        ...(list !== 'done' && list !== 'inflight' && { start: note('task') }),
        ...(list !== 'done' && list !== 'parked' && { park: note('park') }),
        renameTask: { command: 'handshake.renameTask', argument: { task: text } },
        deleteTask: { operation: 'task delete', input: { task: text }, announce: true },
      },
    };
  };
  const rowsOf = (list: TaskStatus['list']) => active.filter((task) => task.list === list).map(toRow);
  return {
    description: active.length > 0 ? `${active.length} open` : undefined,
    rows: [
      ...rowsOf('inflight'),
      ...group({ label: 'Blocked' }, rowsOf('blocked')),
      ...group({ label: 'Next' }, rowsOf('next')),
      ...group({ label: 'Parked', collapsed: true }, deferred.map(toRow)),
      ...group(
        { label: 'Done', description: String(done.length), collapsed: true },
        done.slice(-DONE_SHOWN).reverse().map(toRow),
      ),
    ],
  };
}
