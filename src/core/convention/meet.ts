import type { Amount } from './amount';
import type { Instance } from './instance';
import { type Entry, otherSide, type Side, type Transcript } from './messages';
import { respond } from './party';
import { advance, START } from './progress';

/**
 * Runs two parties against each other, and gives the transcript as the first sees it. The second asks the first to
 * commit to `offer`, and each says yes to whatever its mandate covers.
 */
export function meet(
  instances: Readonly<Record<Side, Instance>>,
  { offer, strict }: { readonly offer?: Amount; readonly strict?: boolean },
  now: Date,
): Transcript {
  const views = { mine: START, theirs: START };
  const turn = (side: Side) => {
    const stance = { offer: side === 'theirs' ? offer : undefined, strict, move: 'yes' } as const;
    const reply = respond(instances[side], views[side], stance, now);
    if (reply.kind === 'decision') throw new Error('A party that always says yes has nothing to decide.');
    return reply;
  };

  // A party that cannot start says so before the other has told anything; one that must be asked goes second.
  const theyOpen = turn('mine').kind !== 'end' && (turn('theirs').kind === 'end' || turn('mine').kind === 'knock');
  const transcript: Entry[] = [];
  for (let from: Side = theyOpen ? 'theirs' : 'mine'; !views.mine.outcome; from = otherSide(from)) {
    const message = turn(from);
    views.mine = advance(views.mine, { from, message });
    views.theirs = advance(views.theirs, { from: otherSide(from), message });
    transcript.push({ from, message });
  }
  return transcript;
}
