import type { Page } from './pages';
import { SCALE, searchTerms, type Segment } from './segment';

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
  const [scores, held, last] = [new Float32Array(size), new Uint8Array(size), new Float32Array(size)];
  const sought = terms.flatMap((term): Sought[] => {
    const forms = formsOf(term, volumes);
    const pages: number[] = [];
    let base = 0;
    for (const { segment, wanted } of volumes) {
      for (const [form, start, count] of segment.near(term)) {
        const share = forms.get(form);
        if (share === undefined) continue;
        for (const posting of segment.postings(start, count)) {
          const number = Math.floor(posting / SCALE);
          if (!wanted[number]) continue;
          const before = last[base + number] ?? 0;
          if (before === 0) pages.push(base + number);
          last[base + number] = Math.max(before, (share * (posting % SCALE)) / SCALE);
        }
      }
      base += wanted.length;
    }
    const weight = Math.log(1 + (size - pages.length + 0.5) / (pages.length + 0.5));
    for (const page of pages) {
      scores[page] = (scores[page] ?? 0) + weight * (last[page] ?? 0);
      held[page] = (held[page] ?? 0) + 1;
      last[page] = 0;
    }
    return pages.length > 0 ? [{ forms, weight }] : [];
  });

  // A word or two are keywords, and all are wanted. A question has words that its answer lacks.
  const isKeywords = query.trim().split(/\s+/).length <= 2 && terms.length <= MOST.ofKeywords;
  const needed = isKeywords ? (held.includes(terms.length) ? terms.length : Math.ceil(terms.length / 2)) : 1;
  if (sought.length === 0) return { sought, isKeywords, total: 0, best: [] };
  const top = scores.reduce((a, b) => Math.max(a, b), 0);
  const fitting: number[] = [];
  for (let page = 0; page < size; page++)
    if ((held[page] ?? 0) >= needed && (scores[page] ?? 0) >= top / 4) fitting.push(page);
  const least =
    Float32Array.from(fitting, (page) => scores[page] ?? 0)
      .sort()
      .at(-most) ?? 0;
  const best = fitting
    .filter((page) => (scores[page] ?? 0) >= least)
    .sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0) || b - a)
    .slice(0, most)
    .flatMap((number) => pageAt(volumes, number).map((page) => ({ page, score: (scores[number] ?? 0) / top })));
  return { sought, isKeywords, total: fitting.length, best };
}

function formsOf(term: string, volumes: readonly Volume[]): Map<string, number> {
  const isWord = !/\d/.test(term) && term.length >= (term < '{' ? 4 : term < '\u0e00' ? 3 : 1);
  const known = (fits: (form: string) => boolean) =>
    new Set(
      isWord
        ? volumes.flatMap(({ segment }) => segment.near(term).flatMap(([form]) => (fits(form) ? [form] : [])))
        : [],
    );
  const longer = known((form) => form.startsWith(term));
  const others = [...(longer.size > 0 ? longer : known((form) => isNear(term, form)))].sort(
    (a, b) => a.length - b.length,
  );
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
