import type { Document } from '../document/model';
import { lengthOf } from '../document/length';
import { adopt } from './adopt';
import type { Piece, Placed } from './import';
import type { Topic } from './import-words';

type Candidate = Piece & Placed;

/** Each topic's share of the room, while it has something left to place. */
const SHARES: Readonly<Record<Topic, number>> = {
  start: 100,
  critical: 20,
  inflight: 20,
  blocked: 20,
  next: 24,
  decisions: 24,
  rules: 16,
  questions: 8,
  state: 10,
  issues: 8,
  identity: 5,
  tools: 6,
  context: 6,
  crew: 3,
  parked: 3,
  done: 2,
  history: 0,
};

/** The lines that a topic of little use to the next session gets, however much room there is. */
const MOST: Partial<Record<Topic, number>> = { done: 8, parked: 12, identity: 14, tools: 24, decisions: 30 };

/** The pieces with which the handshake stays within `limit` lines, in their own order. */
export function fitting(document: Document, pieces: readonly Piece[], limit: number): Piece[] {
  const candidates = pieces.filter((piece) => 'topic' in piece);
  for (let room = limit - lengthOf(document); room > 0;) {
    const chosen = choose(candidates, room);
    const excess = lengthOf(adopt(document, chosen)) - limit;
    if (excess <= 0) return chosen;
    room -= Math.max(excess, 2);
  }
  return [];
}

/** Gives the next piece to the topic that has had least of its share, so that no long list starves the others. */
function choose(pieces: readonly Candidate[], room: number): Candidate[] {
  const queues = (Object.keys(SHARES) as Topic[]).map((topic) => ({
    share: SHARES[topic],
    most: MOST[topic] ?? Infinity,
    waiting: pieces.filter((piece) => piece.topic === topic).reverse(),
    spent: 0,
  }));
  const chosen = new Set<Candidate>();
  const headings = new Set<string>();
  for (let left = room; ;) {
    const offers = queues.flatMap((queue) => {
      const piece = queue.waiting.at(-1);
      if (!piece) return [];
      const heading = piece.to === 'list' ? piece.list : `${piece.role} ${piece.heading}`;
      return { queue, piece, heading, cost: linesOf(piece) + (headings.has(heading) ? 0 : 3) };
    });
    const [next] = offers.sort(
      (a, b) => (a.queue.spent + a.cost) / a.queue.share - (b.queue.spent + b.cost) / b.queue.share,
    );
    if (!next) break;
    const { queue, piece, heading, cost } = next;
    queue.waiting.pop();
    // A list is taken from its start without gaps, but a table or a drawing that is too long is only passed over.
    if (cost > Math.max(room / 6, 12)) continue;
    if (cost > Math.min(left, queue.most - queue.spent)) {
      queue.waiting.length = 0;
      continue;
    }
    chosen.add(piece);
    headings.add(heading);
    queue.spent += cost;
    left -= cost;
  }
  const introducesNothing = (piece: Candidate, index: number) =>
    piece.to === 'section' &&
    /:[*_]*$/.test(piece.text) &&
    !piece.block.item &&
    !chosen.has(pieces[index + 1] ?? piece);
  const kept = pieces.filter((piece, index) => chosen.has(piece) && !introducesNothing(piece, index));
  // A log was read from its newest entry, and a handshake's lists run from old to new.
  const logged = kept.filter(({ isLogged }) => isLogged).reverse();
  return [...new Set([...kept.filter(({ topic }) => topic === 'start'), ...logged, ...kept])];
}

/** A long line counts as several, since a model pays by the word. */
function linesOf(piece: Candidate): number {
  const text = piece.to === 'list' ? piece.item.join('\n') : piece.text;
  const lines = text.split('\n').length + (piece.to === 'section' && !piece.block.item ? 1 : 0);
  return Math.max(lines, Buffer.byteLength(text) / 100);
}
