import { closest, distance } from 'fastest-levenshtein';
import type { Span } from '../text/edits';
import type { Code } from './codes';
import { type Finding, finding } from './finding';

/** A warning for a word that is nearly a known one. A word far from all of them may be from a newer Handshake. */
export function typoFindings(code: Code, word: string, span: Span, known: readonly string[]): Finding[] {
  if (!/^[\w-]{3,40}$/.test(word) || known.includes(word)) return [];
  const meant = closest(word, known);
  if (distance(word, meant) > 2) return [];
  const fix = { title: `Change to "${meant}"`, safe: false, edits: () => [{ span, text: meant }] };
  return [
    finding(code, span, `"${word}" has no effect. Did you mean "${meant}"?`, { severity: 'warning', fixes: [fix] }),
  ];
}
