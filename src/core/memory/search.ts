import type { Page } from './pages';
import { SCALE, searchTerms, type Segment, WEIGHT_BITS } from './segment';

/** A segment, with whether each of its pages still counts. */
export interface Volume {
  readonly segment: Segment;
  readonly wanted: Uint8Array;
}

/** One word of a query. */
export interface Sought {
  /** The terms that stand for it, each with its share of the weight. */
  readonly forms: ReadonlyMap<string, number>;
  /** The rarer, the more. */
  readonly weight: number;
}

export interface Found {
  readonly sought: readonly Sought[];
  /** It is a word or two, and no question. */
  readonly isKeywords: boolean;
  /** How many pages fit. */
  readonly total: number;
  readonly best: readonly { readonly page: Page; readonly score: number }[];
}

/** For each page: its score, how many of the sought words it holds, and its share of the word in hand. */
interface Tally {
  readonly scores: Float32Array;
  readonly held: Uint8Array;
  readonly shares: Float32Array;
}

/** What a longer word or a near spelling is worth beside the word itself. */
const OTHER_FORM = 0.5;
const MOST = { words: 16, ofKeywords: 8, forms: 8 };

/**
 * The pages that fit a query best, by BM25. A word also finds longer words that start with it and, where no page has
 * it, its near spellings. Of equals, the later page comes first.
 */
export function search(volumes: readonly Volume[], query: string, most: number): Found {
  const size = volumes.reduce((sum, { wanted }) => sum + wanted.length, 0);
  const terms = [...new Set(searchTerms(query))].slice(0, MOST.words);
  const tally = { scores: new Float32Array(size), held: new Uint8Array(size), shares: new Float32Array(size) };
  const met: number[] = [];
  const sought = terms.flatMap((term): Sought[] => {
    const forms = formsOf(term, volumes);
    const pages: number[] = [];
    let base = 0;
    for (const { segment, wanted } of volumes) {
      for (const [form, share] of forms)
        for (const [, start, count] of segment.starting(`${form} `))
          gather(segment.postings(start, count), wanted, base, share, tally.shares, pages);
      base += wanted.length;
    }
    const weight = Math.log(1 + (size - pages.length + 0.5) / (pages.length + 0.5));
    credit(pages, weight, tally, met);
    return pages.length > 0 ? [{ forms, weight }] : [];
  });

  // A word or two are keywords, and all are wanted. A question has words that its answer lacks.
  const isKeywords = query.trim().split(/\s+/).length <= 2 && terms.length <= MOST.ofKeywords;
  const needed = isKeywords ? (tally.held.includes(terms.length) ? terms.length : Math.ceil(terms.length / 2)) : 1;
  const scores = new Float32Array(met.length);
  for (let at = 0, page; (page = met[at]) !== undefined; at++)
    if ((tally.held[page] ?? 0) >= needed) scores[at] = tally.scores[page] ?? 0;
  const sorted = scores.toSorted();
  const top = sorted.at(-1) ?? 0;
  const total = top === 0 ? 0 : sorted.length - 1 - sorted.findLastIndex((score) => score < top / 4);
  const best: Found['best'][number][] = [];
  for (const score of new Set(sorted.subarray(sorted.length - Math.min(most, total)).toReversed())) {
    const equals: number[] = [];
    for (let at = -1; (at = scores.indexOf(score, at + 1)) >= 0;) equals.push(met[at] ?? 0);
    for (const number of equals.sort((a, b) => b - a).slice(0, most - best.length))
      best.push(...pageAt(volumes, number).map((page) => ({ page, score: score / top })));
  }
  return { sought, isKeywords, total, best };
}

// These two loops run over every posting of a word in a process that has only just started, so they are kept plain.
function gather(
  postings: Uint32Array,
  wanted: Uint8Array,
  base: number,
  share: number,
  shares: Float32Array,
  pages: number[],
): void {
  for (let at = 0, posting; (posting = postings[at]) !== undefined; at++) {
    const number = posting >>> WEIGHT_BITS;
    if (!wanted[number]) continue;
    const before = shares[base + number] ?? 0;
    const now = (share * (posting % SCALE)) / SCALE;
    if (before === 0) pages.push(base + number);
    if (now > before) shares[base + number] = now;
  }
}

function credit(pages: readonly number[], weight: number, { scores, held, shares }: Tally, met: number[]): void {
  for (let at = 0, page; (page = pages[at]) !== undefined; at++) {
    if (held[page] === 0) met.push(page);
    scores[page] = (scores[page] ?? 0) + weight * (shares[page] ?? 0);
    held[page] = (held[page] ?? 0) + 1;
    shares[page] = 0;
  }
}

function formsOf(term: string, volumes: readonly Volume[]): Map<string, number> {
  const isWord = !/\d/.test(term) && term.length >= (term < '{' ? 4 : term < '\u0e00' ? 3 : 1);
  const known = (prefix: string) => [
    ...new Set(isWord ? volumes.flatMap(({ segment }) => segment.starting(prefix).map(([form]) => form)) : []),
  ];
  const longer = known(term);
  const others = longer.length > 0 ? longer : known(term.slice(0, 2)).filter((form) => isNear(term, form));
  others.sort((a, b) => a.length - b.length);
  return new Map([...others.slice(0, MOST.forms).map((form) => [form, OTHER_FORM] as const), [term, 1]]);
}

/** One letter added, dropped or changed, or two swapped. */
function isNear(a: string, b: string): boolean {
  if (a.length < 5 || Math.abs(a.length - b.length) > 1) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const rest = (skipA: number, skipB: number) => a.slice(at + skipA) === b.slice(at + skipB);
  return rest(1, 1) || rest(0, 1) || rest(1, 0) || (a[at] === b[at + 1] && a[at + 1] === b[at] && rest(2, 2));
}

function pageAt(volumes: readonly Volume[], number: number): Page[] {
  for (const { segment, wanted } of volumes) {
    if (number < wanted.length) return [JSON.parse(segment.page(number).toString()) as Page];
    number -= wanted.length;
  }
  return [];
}
