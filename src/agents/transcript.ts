import * as fs from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { isRecord, parseJson } from '../core/data';
import type { Adapter, Said } from './event';

const TAIL_BYTES = 1024 * 1024;
/** Copilot CLI writes its reply a moment after it has announced the turn's end. */
const POLL = { tries: 20, milliseconds: 25 };

export interface Exchange {
  readonly request?: string;
  readonly report?: string;
}

/** The last request in a transcript and the reply to it. With `wait`, a final reply that is not there yet is awaited. */
export async function lastExchange(path: string | undefined, adapter: Adapter, wait: boolean): Promise<Exchange> {
  if (path === undefined || !fs.statSync(path, { throwIfNoEntry: false })?.isFile()) return {};
  for (let tries = wait ? POLL.tries : 0; ; tries--) {
    const messages = readTail(path, adapter);
    const asked = messages.findLastIndex(({ role }) => role === 'user');
    const reply = messages.slice(asked + 1).at(-1);
    if (tries === 0 || (reply && !reply.interim)) return { request: messages[asked]?.text, report: reply?.text };
    await pause(POLL.milliseconds);
  }
}

function readTail(path: string, adapter: Adapter): Said[] {
  const descriptor = fs.openSync(path, 'r');
  try {
    const { size } = fs.fstatSync(descriptor);
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    fs.readSync(descriptor, tail, 0, tail.length, size - tail.length);
    const rows = tail.toString('utf8').split('\n').map(parseJson).filter(isRecord);
    return rows.flatMap((row) => adapter.said(row) ?? []).filter(({ text }) => text.trim() !== '');
  } finally {
    fs.closeSync(descriptor);
  }
}
