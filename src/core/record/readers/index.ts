import { field } from '../../data';
import { shortHash } from '../../text/hash';
import type { Recorded, Row } from '../observed';
import { claude } from './claude';
import { codex } from './codex';
import { type Memory, timeOf } from './content';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { gemini } from './gemini';
import { opencode } from './opencode';

/** The formats are internal to their clients, so a reader passes over whatever it does not know. */
type Reader = (row: Row, memory: Memory) => Recorded[];

const READERS: ReadonlyMap<string, Reader> = new Map(
  Object.entries({ claude, codex, gemini, copilot, cursor, opencode }),
);

/** What an assistant's transcript rows say, each with its row's time and name. `memory` is changed in place. */
export function readRows(assistant: string, rows: readonly Row[], memory: Memory = {}): Recorded[] {
  const reader = READERS.get(assistant);
  return rows.flatMap((row) =>
    (reader?.(row, memory) ?? []).map((recorded) => {
      const at = recorded.at ?? timeOf(row.timestamp);
      const id = recorded.id ?? field(row, 'uuid', 'id') ?? shortHash(JSON.stringify([at, recorded]));
      return { ...recorded, at, id };
    }),
  );
}
