import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import { field, isRecord, parseJson, records, valueAt } from '../../core/data';
import { quietly } from '../../core/errors';
import type { Recorded, Row } from '../../core/record/observed';
import { readRows } from '../../core/record/readers';
import { endedSubagent, withoutUnqueued } from '../../core/record/readers/claude';
import type { Memory } from '../../core/record/readers/content';
import { endingOf, replayed } from '../../core/record/readers/vscode';
import { shortHash } from '../../core/text/hash';
import { listEntries } from '../files';
import { piecesOf, readRange } from './lines';

const BYTES = { hashed: 2048, head: 64 * 1024, tail: 256 * 1024, document: 256 * 2 ** 20 };

/** Where the next reading starts. It holds no text of the transcript. */
export interface Cursor {
  /** A byte, or in a transcript that is one JSON object, a message. */
  readonly offset: number;
  /** The file's size when it was read to its end; less while more of it waits. */
  readonly size: number;
  /** Of what stands just before the offset. */
  readonly hash?: string;
  readonly memory?: Memory;
}

export interface Reading {
  readonly recorded: Recorded[];
  readonly cursor: Cursor;
  /** This piece and the following are the whole conversation: a request that they lack was taken back. */
  readonly restarted?: boolean;
  readonly rows: number;
}

/** What a transcript holds past a cursor, in pieces of a few megabytes; nothing if it is missing or empty. */
export function* readTranscript(by: string, path: string, cursor: Cursor | undefined): Iterable<Reading> {
  const size = statTranscript(path)?.size;
  if (!size) return;
  const messages = messagesIn(path, size);
  if (messages) {
    const isCut = cursor && cursor.size !== size && hasChanged(cursor, messages.length, messageHash(messages));
    const rows = messages.slice(isCut ? 0 : cursor?.offset);
    // The last message may still change, and is then read again under the same ids.
    const last = messages.at(-1) ?? {};
    const offset =
      messages.length - Number(last.type === 'gemini' || (last.requestId !== undefined && endingOf(last).length === 0));
    const next = { offset, size, hash: messageHash(messages)(offset) };
    yield { recorded: readRows(by, rows), cursor: next, restarted: isCut || undefined, rows: rows.length };
    return;
  }
  let restarted = cursor && !path.endsWith('.zst') && hasChanged(cursor, size, byteHash(path));
  // A file without a first row is being written anew, and says nothing yet of what was taken back.
  if ((restarted || path.endsWith('.json')) && !startsWithRow(path)) return;
  const start = restarted ? undefined : cursor;
  // The copy that our plugin writes starts anew after each reading, and takes nothing back by that.
  restarted &&= by !== 'opencode';
  const memory = { ...start?.memory };
  let offset = start?.offset ?? 0;
  const reading = (rows: readonly Row[], isLast = false): Reading => {
    const recorded = withoutUnqueued(rows).flatMap((row) => [
      ...ofSubagent(by, path, row, memory),
      ...readRows(by, [row], memory),
    ]);
    const next = {
      offset,
      size: isLast ? size : -1,
      hash: byteHash(path)(offset),
      memory: offset ? { ...memory } : {},
    };
    const piece = { recorded, cursor: next, restarted: restarted || undefined, rows: rows.length };
    restarted = false;
    return piece;
  };
  if (offset === 0 && by === 'codex') {
    let isFirst = true;
    for (const rows of inherited(path, [path])) {
      [restarted, isFirst] = [isFirst, false];
      yield reading(rows);
    }
  }
  let held: Row[] | undefined;
  for (const { rows, end } of piecesOf(path, offset, path.endsWith('.zst') ? Infinity : size)) {
    if (held) yield reading(held);
    [held, offset] = [rows, end];
  }
  yield reading(held ?? [], true);
}

/** The size and time of a transcript; undefined for anything but a file. */
export function statTranscript(path: string | undefined): fs.Stats | undefined {
  const stats = path === undefined ? undefined : quietly(() => fs.statSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() ? stats : undefined;
}

/**
 * Removes a transcript if it is one that our plugin for OpenCode wrote. An assistant's own is never touched. With the
 * cursor of the last reading, a file that has grown since is left for the next.
 */
export function removeOwnTranscript(path: string | undefined, read?: Cursor): boolean {
  if (!path || !/[\\/]opencode[\\/]handshake[\\/][\w-]+\.jsonl$/.test(path)) return false;
  if (read && statTranscript(path)?.size !== read.size) return false;
  fs.rmSync(path, { force: true });
  return true;
}

/** A transcript's rows from its start, read only as far as they are asked for. */
export function* firstRows(path: string): Generator<Row> {
  for (const { rows } of piecesOf(path, 0, Infinity, BYTES.head)) yield* rows;
}

/** A transcript's last rows, as text. */
export function readTail(path: string | undefined): string {
  const size = statTranscript(path)?.size;
  return path && size ? readRange(path, Math.max(0, size - BYTES.tail), size).toString() : '';
}

/** The transcripts in a folder, and in its folders to a depth. */
export function transcriptsIn(folder: string, depth: number): string[] {
  return listEntries(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return depth > 0 ? transcriptsIn(path, depth - 1) : [];
    return /\.json(?:l|l\.zst)?$/.test(entry.name) ? [path] : [];
  });
}

function startsWithRow(path: string): boolean {
  const [row] = firstRows(path);
  return Object.keys(row ?? {}).length > 0;
}

function hasChanged({ offset, hash }: Cursor, length: number, hashAt: (offset: number) => string | undefined): boolean {
  return offset > length || (hash !== undefined && hash !== hashAt(offset));
}

function byteHash(path: string) {
  return (offset: number) =>
    path.endsWith('.zst')
      ? undefined
      : shortHash(readRange(path, Math.max(0, offset - BYTES.hashed), offset).toString('latin1'));
}

function messageHash(messages: readonly Row[]) {
  return (offset: number) => shortHash(field(messages[offset - 1], 'id', 'requestId') ?? '');
}

/** The messages of a transcript that is one JSON object, or, in VS Code, a log of the changes to one. */
function messagesIn(path: string, size: number): Row[] | undefined {
  const isLog = /[\\/]chatSessions[\\/][^\\/]+\.jsonl$/.test(path);
  if (!(isLog || path.endsWith('.json')) || size > BYTES.document) return undefined;
  const whole = isLog ? replayed(firstRows(path)) : parseJson(readRange(path, 0, size).toString().trim());
  const messages = valueAt(whole, 'messages') ?? valueAt(whole, 'requests');
  return Array.isArray(messages) ? records(messages) : undefined;
}

/** After a rewind or a fork, Codex starts a rollout that names the part of an earlier one which it goes on from. */
function* inherited(path: string, seen: readonly string[]): Generator<Row[]> {
  const [header] = firstRows(path);
  const base = valueAt(header, 'payload', 'history_base');
  if (!header || !isRecord(base) || typeof base.end_byte_offset !== 'number') return;
  const home = path.replace(/[\\/](?:archived_)?sessions[\\/](?:\d+[\\/]){0,3}[^\\/]+$/, '');
  const earlier = ['sessions', 'archived_sessions']
    .flatMap((name) => transcriptsIn(resolve(home, name), 3))
    .find((other) => !seen.includes(other) && other.replace(/\.jsonl.*$/, '').endsWith(String(base.thread_id)));
  if (!earlier) return;
  if (seen.length === 1) yield [header];
  yield* inherited(earlier, [...seen, earlier]);
  for (const { rows } of piecesOf(earlier, 0, base.end_byte_offset))
    yield rows.filter(({ type }) => type !== 'session_meta');
}

/** Claude Code keeps a subagent's rows in a file of their own. One that is resumed ends more than once. */
function ofSubagent(by: string, path: string, row: Row, memory: Memory): Recorded[] {
  const agent = by === 'claude' ? endedSubagent(row) : undefined;
  const file = join(path.replace(/\.jsonl$/, ''), 'subagents', `agent-${agent ?? ''}.jsonl`);
  if (agent === undefined || !statTranscript(file)) return [];
  const recorded: Recorded[] = [];
  for (const { rows, end } of piecesOf(file, Number(memory[agent] ?? 0))) {
    memory[agent] = end;
    for (const own of rows)
      recorded.push(...ofSubagent(by, path, own, memory), ...readRows(by, [own], { inner: true }));
  }
  return recorded;
}
