import type { Document } from './model';

/** What a line may hold on average, so that a few very long lines do not pass as a short file. */
export const BYTES_PER_LINE = 100;

/** A file's length in lines, as its budget counts it. Bytes follow tokens closely enough in every script. */
export function lengthOf({ text, lines }: Document): number {
  return Math.max(lines.count, Buffer.byteLength(text.replaceAll('\r\n', '\n')) / BYTES_PER_LINE);
}
