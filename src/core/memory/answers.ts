import { sentencesOf } from '../language/sentences';
import { flatten, shorten } from '../text/words';
import { type Cue, fits, REMARK_CUES, REPLY_CUES } from '../threads/cues';
import { piecesOf } from '../threads/passages';
import { type Page, type Part, SPOKEN } from './pages';
import type { Found, Sought } from './search';
import { searchTerms } from './segment';

export interface Answer {
  readonly page: Page;
  readonly kind?: string;
  readonly text: string;
  readonly score: number;
}

interface Sentence {
  readonly part: Part;
  readonly text: string;
  /** For each sought word, how fully it stands here. It may be empty when none does. */
  readonly has: readonly number[];
  /** These two are worked out when they are first needed. */
  terms?: readonly string[];
  stance?: number;
}

/** A sentence, with those after it that there is room for. */
interface Excerpt {
  readonly page: Page;
  readonly first: Sentence;
  readonly sentences: readonly Sentence[];
  score: number;
}

export const GUESS = {
  pattern: /\b(?:might|maybe|perhaps|probably|possibly|could be|may be|I (?:bet|guess|suspect|think|wonder))\b/i,
  example: 'It might be the pool.',
  counter: 'It is the pool.',
} as const satisfies Cue;

/** What a conclusion is worth, and so is whatever was noted or stands in a handshake. */
const STATED = 1.15;

/** What a sentence is worth as an answer; the first row that fits decides. */
const STANCES: readonly (readonly [Cue, number])[] = [
  [REMARK_CUES.question, 0.6],
  [REPLY_CUES.narration, 0.7],
  [GUESS, 0.8],
  [REMARK_CUES.finding, STATED],
  [REMARK_CUES.decision, STATED],
];

/** Beside the sought words in the excerpt itself, which count 1. An answer often repeats none of the question's words. */
const WEIGHT = { page: 2, session: 1.2, firstSentence: 0.3, sentencesBefore: 0.3 };
/** What an excerpt loses of its score when all its words have been quoted. */
const REPEATED = 0.4;
/** For each answer that is wanted, this many excerpts are compared. */
const CANDIDATES = 7;
const LENGTH = { least: 80, usual: 260, most: 400, item: 600, code: 160 };

/** The excerpts of the pages found that answer best. Of two that say nearly the same, the later comes first. */
export function answersIn(found: Found, limit: number): Answer[] {
  const { best } = found;
  const ofSession = (session?: string) =>
    best.reduce((sum, { page, score }) => sum + (page.session === session ? score ** 3 : 0), 0);
  const topSession = Math.max(...best.map(({ page }) => ofSession(page.session)));
  let left = best
    .flatMap(({ page, score }) => {
      const company = page.session === undefined ? score : ofSession(page.session) / topSession;
      return excerptsOf(page, found, WEIGHT.page * score + WEIGHT.session * company);
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, CANDIDATES * Math.max(10, limit))
    .map((excerpt) => ({ ...excerpt, terms: new Set(excerpt.sentences.flatMap(termsIn)) }));
  const answers: Answer[] = [];
  while (answers.length < limit && left.length > 0) {
    const top = left.reduce((a, b) => (b.score > a.score ? b : a));
    const { page, first, sentences, terms } = left.reduce(
      (a, b) => (b.page.at > a.page.at && replaces(b, top) ? b : a),
      top,
    );
    const text = sentences
      .map(({ text }) => text)
      .join(' ')
      .replace(/;$/, '');
    const shown = page.session === undefined ? shorten(text, LENGTH.item) : shorten(text, LENGTH.most);
    answers.push({ page, kind: first.part.kind, text: shown, score: Math.round(top.score * 100) / 100 });
    left = left.filter((other) => {
      const share = shareIn(other.terms, terms);
      other.score *= 1 - REPEATED * share ** 2;
      return share < (other.terms.size > 8 ? 0.8 : 1) && !other.sentences.some((each) => sentences.includes(each));
    });
  }
  return answers;
}

function excerptsOf(page: Page, { sought, isKeywords }: Found, base: number): Excerpt[] {
  const whole = sought.reduce((sum, { weight }) => sum + weight, 0);
  const cover = (sentences: readonly Sentence[]) => {
    const holding = sentences.filter(({ has }) => has.length > 0);
    const shareOf = (word: number) => holding.reduce((most, { has }) => Math.max(most, has[word] ?? 0), 0);
    return holding.length > 0 ? sought.reduce((sum, { weight }, word) => sum + weight * shareOf(word), 0) / whole : 0;
  };
  const isItem = page.session === undefined;
  const all = page.parts.flatMap((part) => sentencesIn(part, isItem, sought));
  return all.flatMap((first, at) => {
    const sentences = [first];
    let { length } = first.text;
    for (const next of all.slice(at + 1, at + 6)) {
      if (next.part !== first.part || (length + next.text.length > LENGTH.usual && length > LENGTH.least)) break;
      sentences.push(next);
      length += next.text.length;
    }
    // A keyword must stand in the excerpt, or in the question that it answers.
    const leading = all.slice(Math.max(0, at - 2), at).filter(({ text }) => !isKeywords || /[?？]$/.test(text));
    const [own, before] = [cover(sentences), cover(leading)];
    if (own + before === 0 && !(isItem && at === 0)) return [];
    const stance = (stanceOf(first) + sentences.reduce((sum, each) => sum + stanceOf(each), 0) / sentences.length) / 2;
    const worth = (isItem ? STATED : stance) * (SPOKEN[first.part.kind ?? ''] ?? 1);
    const score = worth * (base + own + WEIGHT.firstSentence * cover([first]) + WEIGHT.sentencesBefore * before);
    return [{ page, first, sentences, score }];
  });
}

function sentencesIn(part: Part, isItem: boolean, sought: readonly Sought[]): Sentence[] {
  const prose = () =>
    piecesOf(part.text).flatMap(({ text, shape }) => {
      if (shape === 'code') return [shorten(text, LENGTH.code)];
      if (shape === 'heading') return [text.replace(/:?$/, ':')];
      const ended = shape === 'item' ? text.replace(/(?<![.:;!?。！？])$/, ';') : text;
      return sentencesOf(ended).filter((each) => !fits(REPLY_CUES.filler, each));
    });
  const isWhole = part.kind === 'command' || (isItem && part.text.length <= LENGTH.item);
  // A log or a paste may have no sentence's end.
  const texts = isWhole
    ? [flatten(part.text)]
    : prose().flatMap((text) => (text.length < LENGTH.most ? text : (text.match(/.{1,399}(?: |$)|.{1,399}/gu) ?? [])));
  const starts = sought.flatMap(({ forms }) =>
    [...forms.keys()].map((form) => form.slice(0, Math.max(2, form.length - 1))),
  );
  return texts.map((text) => {
    // Most sentences hold no sought word, and that is seen without stemming theirs.
    const lower = text.toLowerCase().replace(/['’]/g, '');
    const terms =
      /[\u00c0-\u1fff\u2c00-\uffff]/.test(text) || starts.some((start) => lower.includes(start))
        ? searchTerms(text)
        : undefined;
    const shareOf = ({ forms }: Sought) => terms?.reduce((most, term) => Math.max(most, forms.get(term) ?? 0), 0) ?? 0;
    return { part, text: text.trim(), terms, has: terms ? sought.map(shareOf) : [] };
  });
}

function termsIn(sentence: Sentence): readonly string[] {
  return (sentence.terms ??= searchTerms(sentence.text));
}

function stanceOf(sentence: Sentence): number {
  return (sentence.stance ??= STANCES.find(([cue]) => fits(cue, sentence.text))?.[1] ?? 1);
}

/** It states the same things as surely, in mostly the same words. */
function replaces({ first }: Excerpt, { first: earlier }: Excerpt): boolean {
  return (
    earlier.has.some(Boolean) &&
    earlier.has.every((share, word) => share <= (first.has[word] ?? 0)) &&
    stanceOf(first) >= Math.min(1, stanceOf(earlier)) &&
    (SPOKEN[first.part.kind ?? ''] ?? 1) >= (SPOKEN[earlier.part.kind ?? ''] ?? 1) &&
    shareIn(new Set(termsIn(earlier)), new Set(termsIn(first))) >= 0.6
  );
}

function shareIn(terms: ReadonlySet<string>, others: ReadonlySet<string>): number {
  return terms.size === 0 ? 1 : [...terms].filter((term) => others.has(term)).length / terms.size;
}
