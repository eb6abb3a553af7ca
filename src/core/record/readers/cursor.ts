import { records, valueAt } from '../../data';
import { shortHash } from '../../text/hash';
import type { Recorded, Row } from '../observed';
import { contentText, FINISHED, replied, said } from './content';

/** Cursor records a tool's call without its result, so a check's outcome comes from the hook after it. */
export function cursor(row: Row): Recorded[] {
  const content = valueAt(row, 'message', 'content');
  if (row.role === 'user') return said(content);
  if (row.role !== 'assistant') return [];
  const calls = records(content).filter(({ type, name }) => type === 'tool_use' && name !== 'Shell');
  return [
    ...replied(contentText(content).replace(/^\[REDACTED\]$/gm, '')),
    ...calls.flatMap(({ name, input }): Recorded[] => {
      const id = shortHash(JSON.stringify([name, input]));
      return [
        { kind: 'call', id, tool: String(name), input },
        { kind: 'result', id, output: '' },
      ];
    }),
    ...(records(content).some(({ type }) => type === 'tool_use') ? [] : [FINISHED]),
  ];
}
