import MiniSearch from 'minisearch';

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+/gu;
const FILLER = new Set(
  'a about an and are as at be by did do does for from how i in is it of on or our that the this to was we were what when where which who why with'.split(
    ' ',
  ),
);

/**
 * The entries that fit a query, the best first: those with all of its words, or failing that, with any. A word also
 * finds its other endings and, where nothing has it, its near spellings. Of equals, the earlier entry comes first.
 */
export function search<T extends { readonly text: string; readonly heading?: string }>(
  entries: readonly T[],
  query: string,
): (T & { score: number })[] {
  const index = new MiniSearch({ fields: ['text', 'heading'], tokenize, processTerm: stem });
  index.addAll(entries.map(({ text, heading }, id) => ({ id, text, heading })));
  const telling = tokenize(query).filter((word) => !FILLER.has(word));
  const words = telling.length > 0 ? telling : tokenize(query);
  const isWord = (term: string) => term.length >= (/^[a-z]/.test(term) ? 4 : 2) && !/\d/.test(term);
  const find = (combineWith: 'AND' | 'OR', fuzzy: boolean) =>
    index.search(query, {
      combineWith,
      tokenize: () => words,
      boost: { heading: 0.4 },
      prefix: (term) => isWord(term) || term.search(UNSPACED) === 0,
      fuzzy: (term) => fuzzy && term.length >= 4 && isWord(term) && 0.2,
    });
  let found: { id: unknown; score: number }[] = find('AND', false);
  const needle = query.trim().toLowerCase();
  // The letters may stand inside a word, as in `fareCents` or a compound.
  if (found.length === 0)
    found = entries.flatMap(({ text }, id) =>
      needle && text.toLowerCase().includes(needle) ? [{ id, score: 1 }] : [],
    );
  if (found.length === 0) found = find('AND', true);
  // In a script without spaces, any one pair of letters is found nearly everywhere.
  if (found.length === 0 && query.search(UNSPACED) < 0) found = find('OR', true);

  const phrase = ` ${tokenize(query).join(' ')} `;
  return found
    .flatMap(({ id, score }) => {
      const entry = entries[Number(id)];
      const isExact = entry && ` ${tokenize(entry.text).join(' ')} `.includes(phrase);
      return entry ? [{ entry, id: Number(id), score: Math.round(score * (isExact ? 200 : 100)) / 100 }] : [];
    })
    .sort((a, b) => b.score - a.score || a.id - b.id)
    .map(({ entry, score }) => ({ ...entry, score }));
}

/** Scripts without spaces are indexed by pairs of characters. */
function tokenize(text: string): string[] {
  const pairs = (run: string) =>
    Array.from(run, (_, at) => run.slice(at, at + 2)).slice(0, Math.max(1, run.length - 1));
  return (
    text
      .normalize('NFKD')
      .replace(/[\u0300-\u036F]/g, '')
      .normalize('NFC')
      .toLowerCase()
      .replace(UNSPACED, (run) => ` ${pairs(run).join(' ')} `)
      .match(/[\p{L}\p{N}\p{M}]+/gu) ?? []
  );
}

function stem(word: string): string {
  return word.replace(/(?<=[a-z]{3})(?:ing|ed|es|e|(?<!s)s)$/, '');
}
