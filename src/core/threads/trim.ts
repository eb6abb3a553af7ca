import { shorten } from '../text/words';
import type { Passage } from './passages';
import type { Turn, Work } from './work';

const KEPT = { turns: 40, wholeTurns: 6, runs: 12, files: 60, published: 8, plans: 5, stints: 20 };
/** Characters of passages: for the latest turn, for each of the next few, and for an older one. */
const ROOM = { latest: 12_000, recent: 4000, old: 600 };

/** Bounds a session's work, in place. The older a turn, the less of it is kept; the first stays, for the goal. */
export function trim(work: Work): void {
  const turns = work.turns.filter((_, index, all) => index === 0 || index >= all.length - KEPT.turns);
  work.turns = turns.map((turn, index) => {
    const age = turns.length - 1 - index;
    if (age < KEPT.wholeTurns) return within(turn, age === 0 ? ROOM.latest : ROOM.recent);
    return { ...within(turn, ROOM.old), request: shorten(turn.request, 450), read: undefined, failure: undefined };
  });
  work.runs = work.runs.slice(-KEPT.runs);
  work.files = work.files.slice(-KEPT.files);
  work.published = work.published.slice(-KEPT.published);
  work.plans = work.plans.slice(-KEPT.plans);
  work.stints = work.stints.slice(-KEPT.stints);
}

function within(turn: Turn, room: number): Turn {
  const ranked = turn.replies
    .toReversed()
    .flatMap(({ passages }, back) => passages.map((passage) => ({ passage, rank: rankOf(passage, back) })))
    .sort((a, b) => a.rank - b.rank);
  let left = room;
  const kept = new Set(ranked.map(({ passage }) => passage).filter(({ text }) => (left -= text.length + 30) >= 0));
  const replies = turn.replies.map((reply) => ({
    ...reply,
    passages: reply.passages.filter((passage) => kept.has(passage)),
  }));
  return {
    ...turn,
    replies: replies.filter(({ passages }, index) => passages.length > 0 || index === replies.length - 1),
  };
}

function rankOf({ kind }: Passage, back: number): number {
  const rank = { decision: 0, failed: 0, question: 2, finding: 2, remaining: 2, other: 4, narration: 5, aside: 6 }[
    kind
  ];
  return back === 0 ? rank / 2 : rank + 0.5;
}
