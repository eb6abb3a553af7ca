import { redact } from '../text/secrets';
import { flatten } from '../text/words';
import type { Observed } from '../record/observed';

/**
 * One sequence from a transcript's acts and those that hooks brought, of which each has a time. What the transcript has
 * too is taken from there, since it knows the order. No act is older than the one before it; a first one without a time gets `start`.
 */
export function weave(recorded: readonly Observed[], hooked: readonly Observed[], start: string): Observed[] {
  const left = [...hooked];
  const twins = new Map<Observed, Observed | undefined>();
  // The same words may have been said before, so they are matched from the end.
  for (const act of recorded.toReversed()) {
    const index =
      act.kind === 'said' ? left.findLastIndex((twin) => twin.kind === 'said' && isSame(twin.text, act.text)) : -1;
    if (index >= 0) twins.set(act, left.splice(index, 1)[0]);
  }
  let at = start;
  const timed = recorded.map((act, index) => {
    const twin = twins.get(act);
    const times = [act.at, twin?.at, index > 0 ? at : undefined].filter((time) => time !== undefined);
    at = times.sort().at(-1) ?? at;
    return { ...act, at, branch: act.branch ?? twin?.branch };
  });
  const lastReply = timed.findLast((act) => act.kind === 'replied' || act.kind === 'said');
  // Gemini CLI reports all of a turn's replies as one text.
  const isKnown = (act: Observed) =>
    act.kind === 'replied' && lastReply?.kind === 'replied' && flatten(act.text).endsWith(flatten(lastReply.text));
  const woven: Observed[] = [];
  const waiting = left.map((act) =>
    isKnown(act) && lastReply ? { ...lastReply, at: act.at, branch: act.branch } : act,
  );
  for (const act of timed) {
    while (waiting[0] && (waiting[0].at ?? '') < act.at) woven.push(...waiting.splice(0, 1));
    woven.push(act);
  }
  return [...woven, ...waiting];
}

/** A client may add a picture's or a file's name to what was typed. */
function isSame(hooked: string, recorded: string): boolean {
  const [a, b] = [flatten(hooked), flatten(redact(recorded.slice(0, 40_000)))];
  return (
    a === b || (Math.min(a.length, b.length) >= 20 && (b.includes(a.slice(0, 200)) || a.includes(b.slice(0, 200))))
  );
}
