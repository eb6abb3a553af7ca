import { field } from '../../data';
import type { Recorded, Row } from '../observed';
import { claude } from './claude';
import { codex } from './codex';
import type { Memory } from './content';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { gemini } from './gemini';
import { opencode } from './opencode';

const READERS: ReadonlyMap<string, (row: Row, memory: Memory) => Recorded[]> = new Map(
  Object.entries({ claude, codex, gemini, copilot, cursor, opencode }),
);

/** What an assistant's transcript rows say, each with its row's time. */
export function readRows(assistant: string, rows: readonly Row[], memory: Memory = {}): Recorded[] {
  const reader = READERS.get(assistant);
  return rows.flatMap((row) => {
    const time = Date.parse(field(row, 'timestamp') ?? '');
    const at = Number.isNaN(time) ? undefined : new Date(time).toISOString();
    return reader?.(row, memory).map((recorded) => ({ at, ...recorded })) ?? [];
  });
}
