import { distance } from 'fastest-levenshtein';
import { isHandoff } from '../document/classify';
import { matchesIn } from '../text/matches';
import type { Subject } from './candidate';
import type { Evidence } from './evidence';
import type { Claim } from './model';
import type { Passage } from './passages';
import type { Stance } from './stance';
import { sentenceAround } from './wording/rule';

interface Placed {
  readonly passage: Passage;
  readonly claim: Claim;
}

/** Characters on each side of a claim that show whether its words are the same. */
const NEAR = 30;
const MOST_WORDS = 16;

/**
 * When a claim's line was written, against a commit or else the uncommitted changes. Only a line from `before` a move
 * is proved to have rotted by it: whoever wrote one `since` may have meant the old name. A line may also have been `touched`
 * up since. It is `unknown` for a text that git does not keep.
 */
export async function whenWritten(
  { passage, claim }: Placed,
  commit: string | undefined,
  { path }: Subject,
  evidence: Evidence,
): Promise<'before' | 'touched' | 'since' | 'unknown'> {
  const earlier = (await evidence.linesBefore(commit, path, claim.text))?.map(wordsOf);
  if (!earlier) return 'unknown';
  const at = claim.span.start - passage.start;
  const line = wordsOf(passage.text.slice(passage.text.lastIndexOf('\n', at) + 1).split('\n', 1)[0] ?? '');
  if (earlier.includes(line)) return 'before';
  const near = wordsOf(passage.text.slice(Math.max(0, at - NEAR), at + claim.text.length + NEAR));
  const isAlike = (other: string) =>
    wordsOf(passage.text).includes(other) ||
    other.includes(near) ||
    distance(line, other) <= Math.min(NEAR, Math.max(line.length, other.length) / 3);
  return earlier.some(isAlike) ? 'touched' : 'since';
}

/** Whoever writes about a thing after it has gone is most often telling of that. A handshake is about the present. */
export async function mayTellOfIt(it: Placed, commit: string | undefined, subject: Subject, evidence: Evidence) {
  if (subject.genre === 'handshake' || (subject.genre !== 'guide' && isEntry(it))) return false;
  return (await whenWritten(it, commit, subject, evidence)) === 'since';
}

/** Whether a text is a guide, a file of rules or a handoff. None of them sets out to describe the project. */
export function isBesideTheProject({ mayBeBorrowed, genre, path }: Subject): boolean {
  return mayBeBorrowed === true || (genre === 'context' && isHandoff(path));
}

const SHOWN = ['given-as-an-example', 'under-naming', 'sample-of-a-name'];

/** Whether a claim serves to make a point that holds without it: as an example, or in the running text of such a file. */
export function isIllustration(it: Placed, { example }: Stance, subject: Subject): boolean {
  if (subject.genre === 'handshake' || subject.genre === 'message') return false;
  return (SHOWN.includes(example ?? '') && !isPointedAt(it)) || (isBesideTheProject(subject) && !isEntry(it));
}

/** Whether the reader is sent to it. */
export function isPointedAt({ passage, claim }: Placed): boolean {
  return /\b(?:in|see|read|edit|consult|via|using):? ?$/.test(sentenceAround(passage, claim.span).before);
}

/** Whether a claim heads an item, a row or a paragraph, alone or with others, follows its title, or is one of a list in brackets. */
export function isListed({ passage: { text, start }, claim }: Placed): boolean {
  const [before, after] = [text.slice(0, claim.span.start - start), text.slice(claim.span.end - start)];
  // Markdown takes a list that is indented under a plain line for more of that line.
  const line = before.slice(before.lastIndexOf('\n') + 1);
  return (
    (/^[*`]*$/.test(before) && /^[*`]*:/.test(after)) ||
    /^\s*(?:[-*+|]|\d+\.) +(?:\*\*[^*`]+\*\*\W+|(?:`[^`]+`(?:,| [/+]) )+)?[*`]*$/.test(line) ||
    /^#+ [^`(]+\(`$/.test(before) ||
    matchesIn(text, /\((?:`[^`]+`, ){2,}`[^`]+`\)/g).some(([list]) => list.includes(claim.text))
  );
}

/** Whether a claim is plainly put forward: it is listed, or has no room for a story. */
export function isEntry(it: Placed): boolean {
  const { code, prose } = it.passage;
  return isListed(it) || code !== undefined || prose.split(/\s+/, MOST_WORDS + 1).length <= MOST_WORDS;
}

function wordsOf(line: string): string {
  return line.replace(/<!--.*|^\W*\d+[.)]|[^\p{L}\p{N}]/gu, '');
}
