import { type Config, DEFAULTS } from '../config/model';
import { BYTES_PER_LINE, lengthOf } from '../document/length';
import type { Document } from '../document/model';
import { type Finding, finding } from './finding';
import { titleSpan } from './sections';

/** A handshake over its budget is information, since `close` keeps it only near that; at twice it, a warning. */
export function sizeFindings(document: Document, config: Config): Finding[] {
  const budget = config.budget?.lines ?? DEFAULTS.budget.lines;
  const lines = document.lines.count;
  const length = lengthOf(document);
  if (length <= budget) return [];
  const size =
    length === lines
      ? `${lines} lines, and its budget is ${budget}`
      : `${Math.ceil(Math.round(length * BYTES_PER_LINE) / 1000)} KB, and its budget of ${budget} lines allows ${(budget * BYTES_PER_LINE) / 1000} KB`;
  const message = `This handshake has ${size}. Run \`handshake compress\` to move its history to the archive.`;
  return [finding('over-budget', titleSpan(document), message, { severity: length > 2 * budget ? 'warning' : 'info' })];
}
