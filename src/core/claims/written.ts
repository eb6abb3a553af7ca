import { distance } from 'fastest-levenshtein';
import type { Subject } from './candidate';
import type { Evidence } from './evidence';
import type { Claim } from './model';
import type { Passage } from './passages';

/**
 * When a claim's line was written, against a commit or else the uncommitted changes. Only a line from `before` a move
 * is proved to have rotted by it: whoever wrote one `since` may have meant the old name. It is `unknown` for a line
 * that was touched up since, and for a text that git does not keep.
 */
export async function whenWritten(
  { passage, claim }: { readonly passage: Passage; readonly claim: Claim },
  commit: string | undefined,
  { path }: Subject,
  evidence: Evidence,
): Promise<'before' | 'since' | 'unknown'> {
  const earlier = (await evidence.linesBefore(commit, path, claim.text))?.map(wordsOf);
  if (!earlier) return 'unknown';
  const at = claim.span.start - passage.start;
  const line = wordsOf(passage.text.slice(passage.text.lastIndexOf('\n', at) + 1).split('\n', 1)[0] ?? '');
  if (earlier.includes(line)) return 'before';
  const isAlike = (other: string) =>
    wordsOf(passage.text).includes(other) || distance(line, other) <= Math.max(line.length, other.length) / 3;
  return earlier.some(isAlike) ? 'unknown' : 'since';
}

function wordsOf(line: string): string {
  return line.replace(/<!--.*|^\W*\d+[.)]|[^\p{L}\p{N}]/gu, '');
}
