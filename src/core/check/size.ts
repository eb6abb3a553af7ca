import { type Config, DEFAULTS } from '../config/model';
import type { Document } from '../document/model';
import { type Finding, finding } from './finding';
import { titleSpan } from './sections';

/** What a line may hold on average, so that a few very long lines do not pass as a short file. */
const BYTES_PER_LINE = 100;

/** A handshake over its budget is information, since `close` keeps it only near that; at twice it, a warning. */
export function sizeFindings(document: Document, config: Config): Finding[] {
  const budget = config.budget?.lines ?? DEFAULTS.budget.lines;
  const lines = document.lines.count;
  // Bytes follow tokens closely enough in every script, and counting tokens would be the slowest part of an edit.
  const bytes = Buffer.byteLength(document.text.replaceAll('\r\n', '\n'));
  const length = Math.max(lines, bytes / BYTES_PER_LINE);
  if (length <= budget) return [];
  const size =
    length === lines
      ? `${lines} lines, and its budget is ${budget}`
      : `${Math.ceil(bytes / 1000)} KB, and its budget of ${budget} lines allows ${(budget * BYTES_PER_LINE) / 1000} KB`;
  const message = `This handshake has ${size}. Run \`handshake compress\` to move its history to the archive.`;
  return [finding('over-budget', titleSpan(document), message, { severity: length > 2 * budget ? 'warning' : 'info' })];
}
