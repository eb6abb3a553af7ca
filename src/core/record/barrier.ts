import { shortHash } from '../text/hash';

/** What must never be stored in a project's record. It holds no text. */
export interface Barrier {
  /** The last has no end while capture is paused. */
  readonly pauses: readonly { readonly from: string; readonly until?: string }[];
  readonly texts: readonly Digest[];
  /** How long sessions are kept. Absent: for good. */
  readonly days?: number;
  /** Sessions that were last at work before this time have expired. */
  readonly expired?: string;
  /** When something was last forgotten. A page that was drawn before may still quote it. */
  readonly forgotten?: string;
}

/** Finds a text again by its letters and digits, in any case and however they are spaced. */
export interface Digest {
  readonly length: number;
  /** A rolling hash, which says where to compare the whole digest. */
  readonly mark: number;
  readonly hash: string;
}

export const FORGOTTEN = '[forgotten]';

/** Fields that say what an entry is and where it belongs, and hold nobody's words. */
const STRUCTURE = new Set(
  `type kind moment id session by at after changedAt from thread turn row parent worktree transcript cwd source ending
what away changes stash echo cursor secrets added removed commit commits head temp ids since agent route stamp`.split(
    /\s/,
  ),
);
const BASE = 31;
/** A shorter text counts only as whole words, since its letters stand in many others. */
const DISTINCTIVE = 5;

/** Whether capture was paused at a time. A time that is not known counts as now. */
export function isPausedAt({ pauses }: Pick<Barrier, 'pauses'>, at?: string): boolean {
  return pauses.some(({ from, until }) => (at === undefined ? !until : at >= from && (!until || at < until)));
}

/** Undefined for a text that is too short to tell from others. */
export function digestOf(text: string): Digest | undefined {
  const { letters } = lettersOf(text);
  if (letters.length < (letters < '\u2e80' ? 3 : 2)) return undefined;
  let mark = 0;
  for (let at = 0; at < letters.length; at++) mark = (Math.imul(mark, BASE) + letters.charCodeAt(at)) & 0xffff;
  return { length: letters.length, mark, hash: shortHash(letters) };
}

/** A text in which each sentence or line that holds a forgotten text has given way to a marker. */
export function withoutForgotten(text: string, digests: readonly Digest[], marker = FORGOTTEN): string {
  const found = placesOf(text, digests);
  if (found.length === 0) return text;
  let [end, wasGone] = [0, false];
  return text
    .split(/(?<=\n|[.!?] |[。！？])/)
    .map((sentence) => {
      const start = end;
      end += sentence.length;
      const followsOne = wasGone;
      const isGone = found.some(([from, to]) => from < end && to > start);
      const [lead = '', tail = ''] = [/^\s*(?:[-*#]+ )?/.exec(sentence)?.[0], /\s$/.exec(sentence)?.[0]];
      wasGone = isGone && tail !== '\n';
      return isGone ? (followsOne ? tail.replace(' ', '') : lead + marker + tail) : sentence;
    })
    .join('');
}

/** A stored value without the forgotten texts; the very same value if it holds none. */
export function scrub<T>(value: T, digests: readonly Digest[], marker = FORGOTTEN): T {
  if (digests.length === 0) return value;
  if (typeof value === 'string') return withoutForgotten(value, digests, marker) as T;
  if (typeof value !== 'object' || value === null) return value;
  const before = Object.entries(value as Record<string, unknown>);
  const after = before.map(
    ([key, inner]) => [key, isStructure(key, inner) ? inner : scrub(inner, digests, marker)] as const,
  );
  if (after.every(([, inner], at) => inner === before[at]?.[1])) return value;
  return (Array.isArray(value) ? after.map(([, inner]) => inner) : Object.fromEntries(after)) as T;
}

/** A step's state is a word of ours, while that of a close is lines of text. */
function isStructure(key: string, value: unknown): boolean {
  return STRUCTURE.has(key) || (key === 'state' && typeof value === 'string');
}

/** The start and end of each place where one of the texts stands. */
export function placesOf(text: string, digests: readonly Digest[]): [number, number][] {
  const { letters, places } = lettersOf(text);
  const isEdge = (at: number) => {
    const [before, after] = [places[at - 1], places[at]];
    if (before === undefined || after === undefined || after - before > 1 || letters.charAt(at) >= '\u0e00')
      return true;
    return /[a-z][A-Z]|\D\d|\d\D|[\u0e00-\uffff]./.test(text.slice(before, after + 1));
  };
  return digests.flatMap(({ length, mark, hash }) => {
    const found: [number, number][] = [];
    let [rolling, leaving] = [0, 1];
    for (let at = 0; at < letters.length; at++) {
      if (at < length) leaving = Math.imul(leaving, BASE);
      const left = at < length ? 0 : Math.imul(leaving, letters.charCodeAt(at - length));
      rolling = (Math.imul(rolling, BASE) + letters.charCodeAt(at) - left) & 0xffff;
      const start = at + 1 - length;
      if (rolling !== mark || start < 0 || shortHash(letters.slice(start, at + 1)) !== hash) continue;
      const [from = 0, last = 0] = [places[start], places[at]];
      const endsWord = isEdge(at + 1) || (letters[at + 1] === 's' && isEdge(at + 2));
      if (length >= DISTINCTIVE ? isEdge(start) || last - from < length : isEdge(start) && endsWord)
        found.push([from, last + 1]);
    }
    return found;
  });
}

/** A text's letters and digits in lower case and without accents, and where each stands in it. */
function lettersOf(text: string): { letters: string; places: number[] } {
  const places: number[] = [];
  let letters = '';
  for (let at = 0; at < text.length; at++) {
    const unit = text.charAt(at);
    const isPlain = (unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z') || (unit >= '0' && unit <= '9');
    const plain = isPlain ? unit : unit < '\x80' ? '' : unit.normalize('NFKD').replace(/[^\p{L}\p{N}\p{Cs}]/gu, '');
    letters += plain.toLowerCase();
    while (places.length < letters.length) places.push(at);
  }
  return { letters, places };
}
