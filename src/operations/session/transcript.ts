import * as fs from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { Adapter, Said } from '../../core/assistants/event';
import { isRecord, parseJson } from '../../core/data';

const TAIL_BYTES = 1024 * 1024;
/** Copilot CLI writes its transcript in batches: at a turn's end the file may lack that turn, or not exist yet. */
const POLL = { tries: 20, milliseconds: 25 };

export interface Exchange {
  readonly request?: string;
  readonly report?: string;
  /** Whether the report is the reply that ended the turn. */
  readonly final: boolean;
}

export interface Reading {
  /** Waits a moment for a final reply that is not there yet. */
  readonly wait?: boolean;
  /** When the turn began. An older reply belongs to another. */
  readonly since?: number;
}

/** The last request in a transcript and the reply to it. */
export async function lastExchange(path: string, adapter: Adapter, { wait, since = 0 }: Reading): Promise<Exchange> {
  for (let tries = wait ? POLL.tries : 0; ; tries--) {
    const messages = readTail(path, adapter);
    const asked = messages.findLastIndex(({ role }) => role === 'user');
    const reply = messages.slice(asked + 1).findLast(({ at }) => Number.isNaN(at) || at >= since);
    const final = reply !== undefined && !reply.interim;
    if (final || tries === 0) return { request: messages[asked]?.text, report: reply?.text, final };
    await pause(POLL.milliseconds);
  }
}

function readTail(path: string, adapter: Adapter): (Said & { at: number })[] {
  if (!fs.statSync(path, { throwIfNoEntry: false })?.isFile()) return [];
  const descriptor = fs.openSync(path, 'r');
  try {
    const { size } = fs.fstatSync(descriptor);
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    fs.readSync(descriptor, tail, 0, tail.length, size - tail.length);
    const rows = tail.toString('utf8').split('\n').map(parseJson).filter(isRecord);
    return rows.flatMap((row) => {
      const said = adapter.said(row);
      const at = typeof row.timestamp === 'string' ? Date.parse(row.timestamp) : NaN;
      return said?.text.trim() ? { ...said, at } : [];
    });
  } finally {
    fs.closeSync(descriptor);
  }
}
