import { flatten } from '../text/words';
import type { Card } from './card';
import { fits, REQUEST_CUES } from './cues';
import { isPastedPlan, markOf, readPlan } from './plans';
import { isOtherSubject, requestKind, subjectOf } from './subjects';

/** What a request has to do with earlier work. */
export interface Choice {
  /** It says to go on, or cannot stand alone, so it carries on `clear`. */
  readonly goesOn: boolean;
  /** The thread that it is clearly about. */
  readonly clear?: Card;
  /** It is a whole task, as a plan or a bare slash command is, so it may follow from `clear` but does not carry it on. */
  readonly isApart?: boolean;
  /** It is the plan that `clear` has written, so it carries that on wherever it is and however it stands. */
  readonly isItsPlan?: boolean;
  /** Others that it may be about, the likeliest first. */
  readonly maybe: readonly Card[];
}

export interface Standpoint {
  /** The threads of this branch and worktree, the latest first. */
  readonly here: readonly Card[];
  /** On the default branch one task follows another, while a side branch is mostly about one thing. */
  readonly isTrunk: boolean;
  /** The request follows a reply in its own session, so what sounds like a reaction is one. */
  readonly followsReply?: boolean;
}

/** Scores run from 0 to about 1. A thread is clear when it reaches a `score`, and is `lead` times as good as the next. */
const CLEAR = [
  { score: 0.3, lead: 1.15 },
  { score: 0.21, lead: 2.5 },
];
const MAYBE = 0.13;
/** What the latest thread gets on top, and the latest of a side branch. */
const BONUS = { latest: 0.04, side: 0.1 };
/** How much a word counts in each of a card's classes. */
const CLASSES = [1, 0.8, 0.55];
/** In words: a request this short may lean on its branch, and a long one needs a smaller share of them. */
const WORDS = { leaning: 6, short: 10, long: 25, whole: 60, most: 150 };
/** A branch that has had so many threads, or has such a name, is worked on as the default one is. */
const LASTING = { threads: 6, names: ['dev', 'develop', 'development'] };
/** The words of going on, which name no subject. */
const GOING_ON = /^(?:continu|carry|keep|resum|pick|finish|left|rest|work|statu)$/;

/** `cards` are the latest first. */
export function choose(request: string, cards: readonly Card[], standpoint: Standpoint): Choice {
  const { here } = standpoint;
  const isTrunk = standpoint.isTrunk || here.length >= LASTING.threads || LASTING.names.includes(here[0]?.branch ?? '');
  const line = flatten(request.slice(0, 600));
  if (fits(REQUEST_CUES.greeting, line)) return { goesOn: false, maybe: [] };
  const named = cards.find(({ id }) => request.includes(id));
  const kind = requestKind(line);
  const resumes = kind === 'go-on' || kind === 'routine' || fits(REQUEST_CUES.resumes, line);
  const saysGoOn = resumes || kind === 'assent';
  if (named) return { goesOn: saysGoOn, clear: named, maybe: [] };
  const planner = plannerOf(request, cards);
  if (planner) return { goesOn: false, clear: planner, isItsPlan: true, maybe: [] };
  const terms = subjectOf(request).filter((term) => !saysGoOn || !GOING_ON.test(term));
  const latest = here.find(({ done }) => !done);
  // "No results page is blank" only sounds like a reaction to the latest work, which has none of its words.
  const isKnown = (term: string) => latest?.terms.includes(` ${term} `) === true;
  const isOwnSubject = isTrunk && !standpoint.followsReply && isOtherSubject(terms, isKnown, 0);

  const ranked = rank(terms, cards)
    .map(({ card, score, shared }) => {
      // Most follow-ups are of the last few pieces of work, and on a side branch of that branch's.
      const order = here.indexOf(card);
      const bonus =
        BONUS.latest / (1 + cards.indexOf(card) / 2) + (!isTrunk && order >= 0 ? BONUS.side / (1 + order) : 0);
      return { card, shared, score: score + bonus };
    })
    .sort((a, b) => b.score - a.score);
  const [best, second] = ranked;
  const isChore = isTrunk && terms.length <= WORDS.short && (best?.shared ?? 0) < 4 && fits(REQUEST_CUES.wrapsUp, line);
  const isClear =
    !isChore &&
    best &&
    best.shared >= 2 &&
    CLEAR.some(({ score, lead }) => best.score >= Math.max(score, lead * (second?.score ?? 0)));
  const maybe = ranked
    .filter(({ score, shared }) => shared >= Math.min(2, terms.length / 3) && score >= MAYBE)
    .map(({ card }) => card);
  const leans =
    terms.length <= WORDS.leaning && (fits(REQUEST_CUES.pointsBack, line) || fits(REQUEST_CUES.correction, line));
  if (resumes || ((kind === 'assent' || leans) && !isOwnSubject)) {
    const isNamed = best && kind !== 'routine' && (isClear || (kind === 'go-on' && best.shared * 2 > terms.length));
    return { goesOn: true, clear: isNamed ? best.card : latest, maybe: [] };
  }
  // A few words on a side branch, such as "answer the review", are about that branch's work.
  const clear = isClear ? best.card : !isTrunk && terms.length <= WORDS.short ? latest : undefined;
  const isApart = isTrunk && (terms.length >= WORDS.whole ? Boolean(clear?.files.length) : /^\/\S+$/.test(line));
  return { goesOn: false, clear, isApart, maybe: maybe.filter((card) => card !== clear).slice(0, clear ? 2 : 3) };
}

/** The thread that wrote the plan which a request holds. The request is taken apart only if some thread has a plan. */
function plannerOf(request: string, cards: readonly Card[]): Card | undefined {
  const plan = cards.some((card) => card.plan) && isPastedPlan(request) && readPlan(request);
  if (!plan) return undefined;
  const mark = markOf(plan);
  return cards.find((card) => card.plan === mark);
}

/** How much of a request's weight each thread has. A word weighs more, the fewer threads have it. */
function rank(terms: readonly string[], cards: readonly Card[]) {
  const classes = cards.map(({ terms: text }) => ({ text, first: text.indexOf('|'), second: text.lastIndexOf('|') }));
  const rows = terms.slice(0, WORDS.most).map((term) => {
    const held = classes.map(({ text, first, second }) => {
      const at = text.indexOf(` ${term} `);
      return at < 0 ? 0 : (CLASSES[at < first ? 0 : at < second ? 1 : 2] ?? 0);
    });
    const having = held.filter(Boolean).length;
    // With few threads every word looks common, so some that have no word are counted too.
    return {
      held,
      weight: (Math.log((cards.length + 8) / (Math.max(1, having) + 0.5)) / Math.log((cards.length + 8) / 1.5)) ** 1.5,
    };
  });
  const whole = rows.reduce((sum, { weight }) => sum + weight, 0);
  const scale = 2 + Math.min(whole, Math.sqrt(whole * WORDS.long));
  return cards
    .map((card, index) => ({
      card,
      score: rows.reduce((sum, { held, weight }) => sum + weight * (held[index] ?? 0), 0) / scale,
      shared: rows.filter(({ held }) => held[index]).length,
    }))
    .filter(({ shared }) => shared > 0);
}

/** Whether a request that is clearly about a thread carries it on, and is not new work that follows from it. */
export function isUnfinished(
  { ending, question, red, next, committed, files, done, seen }: Card,
  commit?: string,
): boolean {
  // The user may have committed its edits by hand, unless the same commit is still checked out.
  const isUncommitted = files.length > 0 && !committed && commit !== undefined && commit === seen;
  return !done && (ending !== 'finished' || Boolean(question ?? red ?? next) || isUncommitted);
}
