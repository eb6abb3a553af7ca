import { type Config, DEFAULTS } from '../config/model';
import type { Document } from '../document/model';
import { countTokens } from '../text/tokens';
import { type Finding, finding } from './finding';
import { titleSpan } from './sections';

/** What a line may cost on average, so that a few very long lines do not pass as a short file. */
const TOKENS_PER_LINE = 20;

/** A handshake over its budget is information, since `close` keeps it only near that; at twice it, a warning. */
export function sizeFindings(document: Document, config: Config): Finding[] {
  const budget = config.budget?.lines ?? DEFAULTS.budget.lines;
  const { count: lines } = document.lines;
  const mostTokens = budget * TOKENS_PER_LINE;
  // Counting is the slow part, and no text has more tokens than characters.
  const tokens = lines > budget * 2 || document.text.length <= mostTokens ? 0 : countTokens(document.text);
  const ratio = Math.max(lines / budget, tokens / mostTokens);
  if (ratio <= 1) return [];
  const size =
    lines / budget === ratio
      ? `${lines} lines, and its budget is ${budget}`
      : `about ${tokens} tokens, and its budget of ${budget} lines allows ${mostTokens}`;
  const message = `This handshake has ${size}. Run \`handshake compress\` to move its history to the archive.`;
  return [finding('over-budget', titleSpan(document), message, { severity: ratio > 2 ? 'warning' : 'info' })];
}
