import { field, records, valueAt } from '../../data';
import type { Recorded, Row } from '../observed';
import { contentText, FINISHED, numberOrNone, replied, said } from './content';

/** A message is written again whenever it changes, so its text and its calls may come twice. */
export function gemini(row: Row): Recorded[] {
  if (row.projectHash !== undefined)
    return [{ kind: 'header', session: field(row, 'sessionId'), isSubagent: row.kind === 'subagent' }];
  const text = contentText(row.content);
  if (text.includes('<state_snapshot>')) return [{ kind: 'compacted', text }];
  switch (row.type) {
    case 'user':
      return said(row.displayContent ?? row.content);
    case 'gemini':
      return [...replied(text), ...(row.toolCalls ? records(row.toolCalls).flatMap(fromCall) : text ? [FINISHED] : [])];
    case 'error':
      return [{ kind: 'ended', ending: 'error' }];
    default:
      return [];
  }
}

function fromCall(call: Row): Recorded[] {
  const id = String(call.id);
  const output = records(call.result)
    .map((part) => field(valueAt(part, 'functionResponse', 'response'), 'output', 'error') ?? '')
    .join('\n');
  const failed = call.status !== 'success';
  // The status is "success" for a command that failed too, and only a code other than 0 is printed.
  const exitCode = failed ? undefined : (numberOrNone(/^Exit Code: (\d+)/m.exec(output)?.[1]) ?? 0);
  return [
    { kind: 'call', id, tool: String(call.name), input: call.args },
    ...(call.result
      ? [{ kind: 'result', id, output: output.replace(/^Output: /, ''), exitCode, failed } as const]
      : []),
  ];
}
