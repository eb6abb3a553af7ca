import { field, records, valueAt } from '../../data';
import type { Recorded, Row } from '../observed';
import { BY_CLIENT, FAILED, FINISHED, INTERRUPTED, numberOrNone, replied, said, timeOf } from './content';

/**
 * A row is one message, `{ info, parts }`, as OpenCode's interface and its `export` give it. Our plugin adds
 * `subagent` and `headless`, and a row with `removed` for a message that was undone.
 */
export function opencode({ info, parts, subagent, headless, removed }: Row): Recorded[] {
  if (typeof removed === 'string') return [{ kind: 'rewound', from: removed }];
  const [at, cwd] = [timeOf(valueAt(info, 'time', 'created')), field(valueAt(info, 'path'), 'cwd')];
  const stamp = { id: field(info, 'id'), at, cwd, subagent: subagent === true || undefined };
  const header: Recorded[] = typeof headless === 'boolean' ? [{ kind: 'header', isHeadless: headless }] : [];
  return [...header, ...read(info, records(parts))].map((recorded) => ({ ...stamp, ...recorded }));
}

function read(info: unknown, parts: readonly Row[]): Recorded[] {
  const isText = ({ type, synthetic, ignored }: Row) => type === 'text' && !synthetic && !ignored;
  if (field(info, 'role') === 'user')
    return parts.length > 0 && parts.every(({ synthetic }) => synthetic) ? [BY_CLIENT] : said(parts.filter(isText));
  if (valueAt(info, 'summary') === true)
    return parts.filter(isText).map((part) => ({ kind: 'compacted', text: field(part, 'text') ?? '' }));
  const error = field(valueAt(info, 'error'), 'name');
  const ending = error ? (error === 'MessageAbortedError' ? INTERRUPTED : FAILED) : FINISHED;
  return [
    ...parts.flatMap((part) => (isText(part) ? replied([part]) : part.type === 'tool' ? fromTool(part) : [])),
    ...(error || field(info, 'finish') === 'stop' ? [ending] : []),
  ];
}

function fromTool({ callID, tool, state }: Row): Recorded[] {
  const id = String(callID);
  const output = field(state, 'output', 'error') ?? '';
  const status = field(state, 'status');
  const exitCode = numberOrNone(valueAt(state, 'metadata', 'exit'));
  // The status is null for a command that was stopped.
  const job = valueAt(state, 'metadata', 'exit') === null ? '' : undefined;
  // Only a command that the user ran ends with no word of its status.
  const byUser =
    (tool === 'bash' && status === 'completed' && valueAt(state, 'metadata', 'exit') === undefined) || undefined;
  return [
    { kind: 'call', id, tool: String(tool), input: valueAt(state, 'input'), byUser },
    ...(status === 'completed' || status === 'error'
      ? [{ kind: 'result', id, output, exitCode, job, failed: status === 'error' } as const]
      : []),
  ];
}
