import * as fs from 'node:fs';
import { Decompress } from 'fzstd';
import { isRecord, parseJson } from '../../core/data';
import type { Row } from '../../core/record/observed';

/** A line past `long` loses its pictures, and one that is past `longest` even then is passed over. */
const BYTES = { piece: 4 * 2 ** 20, packed: 16 * 1024, long: 256 * 1024, longest: 32 * 2 ** 20 };

export interface Piece {
  readonly rows: Row[];
  /** The byte after the last of them. In a compressed file it counts unpacked bytes. */
  readonly end: number;
}

/** The rows of a file of JSON lines between two bytes. A last row that is still being written is left out. */
export function* piecesOf(path: string, from: number, to = Infinity, most = BYTES.piece): Generator<Piece> {
  let position = from;
  // One character for each byte, so that a piece may end within a letter.
  let partial: string | undefined = '';
  for (const bytes of path.endsWith('.zst') ? unpacked(path, from, to) : plain(path, from, to, most)) {
    const lines = bytes.toString('latin1').split('\n');
    const rest = lines.pop() ?? '';
    position += bytes.length;
    if (lines.length > 0) {
      lines[0] = partial === undefined ? '' : partial + (lines[0] ?? '');
      partial = '';
      yield { rows: lines.flatMap(rowIn), end: position - rest.length };
    }
    partial = partial !== undefined && partial.length < BYTES.longest ? partial + withoutPictures(rest) : undefined;
  }
  const last = rowIn(partial ?? '');
  if (last.length > 0) yield { rows: last, end: position };
}

export function readRange(path: string, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  const descriptor = fs.openSync(path, 'r');
  try {
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    fs.closeSync(descriptor);
  }
}

function rowIn(line: string): Row[] {
  const row = line && parseJson(Buffer.from(withoutPictures(line), 'latin1').toString().trim());
  return isRecord(row) ? [row] : [];
}

/** The first characters of a run of base64 stay, since they may be the end of an escape. */
function withoutPictures(line: string): string {
  return line.length > BYTES.long ? line.replace(/(?<![\w+/])([\w+/]{8})[\w+/]{2000}[\w+/]*/g, '$1') : line;
}

function* plain(path: string, from: number, to: number, most: number): Generator<Buffer> {
  const end = Math.min(to, fs.statSync(path).size);
  for (let start = from; start < end; start += most) yield readRange(path, start, Math.min(end, start + most));
}

function* unpacked(path: string, from: number, to: number): Generator<Buffer> {
  const blocks: Buffer[] = [];
  const stream = new Decompress((block) => blocks.push(Buffer.from(block)));
  let position = 0;
  for (const packed of plain(path, 0, Infinity, BYTES.packed)) {
    stream.push(packed);
    const bytes = Buffer.concat(blocks.splice(0));
    yield bytes.subarray(Math.max(0, from - position), Math.min(bytes.length, to - position));
    position += bytes.length;
    if (position >= to) return;
  }
}
