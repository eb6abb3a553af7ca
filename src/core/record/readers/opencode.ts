import { field, records, valueAt } from '../../data';
import type { Recorded, Row } from '../observed';
import { numberOrNone, replied, said } from './content';

/** A row is one message, `{ info, parts }`, as OpenCode's interface and its `export` give it. */
export function opencode({ info, parts }: Row): Recorded[] {
  const created = new Date(Number(valueAt(info, 'time', 'created')));
  const at = Number.isNaN(created.getTime()) ? undefined : created.toISOString();
  return read(info, records(parts)).map((recorded) => ({ ...recorded, at }));
}

function read(info: unknown, parts: readonly Row[]): Recorded[] {
  const isText = ({ type, synthetic }: Row) => type === 'text' && !synthetic;
  if (field(info, 'role') === 'user') return said(parts.filter(isText));
  if (valueAt(info, 'summary') === true)
    return parts.filter(isText).map((part) => ({ kind: 'compacted', text: field(part, 'text') ?? '' }));
  const error = field(valueAt(info, 'error'), 'name');
  const ending = error ? (error === 'MessageAbortedError' ? 'interrupted' : 'error') : 'finished';
  return [
    ...parts.flatMap((part) => (isText(part) ? replied([part]) : part.type === 'tool' ? fromTool(part) : [])),
    ...(error || field(info, 'finish') === 'stop' ? [{ kind: 'ended', ending } as const] : []),
  ];
}

function fromTool({ callID, tool, state }: Row): Recorded[] {
  const id = String(callID);
  const output = field(state, 'output', 'error') ?? '';
  const status = field(state, 'status');
  const exitCode = numberOrNone(valueAt(state, 'metadata', 'exit'));
  return [
    { kind: 'call', id, tool: String(tool), input: valueAt(state, 'input') },
    ...(status === 'completed' || status === 'error'
      ? [{ kind: 'result', id, output, exitCode, failed: status === 'error' } as const]
      : []),
  ];
}
