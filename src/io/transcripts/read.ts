import * as fs from 'node:fs';
import { isRecord, parseJson, records, valueAt } from '../../core/data';
import { quietly } from '../../core/errors';
import type { Row } from '../../core/record/observed';

/** Of a backlog over `whole`, only the start is read, for the goal, and the end. */
const BYTES = { whole: 16 * 2 ** 20, head: 256 * 1024, tail: 2 ** 20 };

export interface Reading {
  readonly rows: readonly Row[];
  /** Where the next reading starts: a byte, or in a transcript that is one JSON object, a message. */
  readonly cursor: number;
  readonly size: number;
  /** The file is shorter than the cursor, so it was read from its start. */
  readonly rewritten: boolean;
}

/** The size and time of a transcript; undefined for anything but a file. */
export function statTranscript(path: string | undefined): fs.Stats | undefined {
  const stats = path === undefined ? undefined : quietly(() => fs.statSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() ? stats : undefined;
}

/** Removes a transcript if it is one that our plugin for OpenCode wrote. An assistant's own is never touched. */
export function removeOwnTranscript(path: string | undefined): void {
  if (path && /[\\/]opencode[\\/]handshake[\\/][\w-]+\.jsonl$/.test(path)) fs.rmSync(path, { force: true });
}

/** The rows of a transcript from a cursor on. A last row that is still being written waits for the next reading. */
export function readTranscript(path: string, cursor: number): Reading | undefined {
  const size = statTranscript(path)?.size;
  if (size === undefined) return undefined;
  if (path.endsWith('.json')) {
    const whole = size <= BYTES.whole ? parseJson(readRange(path, 0, size).toString()) : undefined;
    const messages = records(valueAt(whole, 'messages'));
    if (messages.length > 0) {
      const rewritten = messages.length < cursor;
      return { rows: messages.slice(rewritten ? 0 : cursor), cursor: messages.length, size, rewritten };
    }
  }
  const rewritten = size < cursor;
  const from = rewritten ? 0 : cursor;
  const start = size - from > BYTES.whole ? size - BYTES.tail : from;
  const head = start > from ? rowsIn(readRange(path, from, from + BYTES.head)) : [];
  const bytes = readRange(path, start, size);
  const end = bytes.lastIndexOf(10) + 1;
  const isWhole = rowsIn(bytes.subarray(end)).length > 0;
  return { rows: [...head, ...rowsIn(bytes)], cursor: start + (isWhole ? bytes.length : end), size, rewritten };
}

/** A transcript's first rows, which say whose it is. Claude Code may put the titles of many other sessions first. */
export function readFirstRows(path: string): Row[] {
  return rowsIn(readRange(path, 0, BYTES.head), 200);
}

/** A transcript's last rows, as text. */
export function readTail(path: string | undefined): string {
  const size = statTranscript(path)?.size;
  return path && size ? readRange(path, Math.max(0, size - BYTES.head), size).toString() : '';
}

function rowsIn(bytes: Buffer, most?: number): Row[] {
  return new TextDecoder().decode(bytes).split('\n', most).map(parseJson).filter(isRecord);
}

function readRange(path: string, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  const descriptor = fs.openSync(path, 'r');
  try {
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    fs.closeSync(descriptor);
  }
}
