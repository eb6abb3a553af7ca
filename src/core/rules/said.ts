import { DAY } from '../text/words';
import type { Instruction } from './instructions';
import { ruleId } from './guard';
import { compare, type Lift, liftedBy } from './meaning';

/** One message in which the user said it. */
export interface Mention {
  readonly at: string;
  readonly session: string;
  /** A digest of the message, so that hearing it twice counts once. */
  readonly message: string;
}

/** A standing instruction in the user's own words. It is quoted at boot and proposed, and stops nothing. */
export interface Said {
  readonly id: string;
  readonly text: string;
  firm: boolean;
  mentions: Mention[];
  /** When the user took it back. Only later mentions count. */
  retired?: string;
  /** The user has been shown the line that offers it. */
  offered?: boolean;
  /** The session in which that line is the latest, and is not answered yet. */
  awaits?: string;
  /** The worktree and branch in whose handshake it was written as a rule. */
  acceptedIn?: string;
}

/** It fades this long after its last mention, for each time that it was said. */
const LIFETIME = { firm: 30 * DAY, other: 15 * DAY };
const KEPT = { sentences: 100, mentions: 6 };

/** The list after one message. Hearing a message again, in any order, changes nothing. */
export function afterMessage(
  before: readonly Said[],
  { instructions, lifts }: { instructions: readonly Instruction[]; lifts: readonly Lift[] },
  mention: Mention,
): Said[] {
  const all = before.map((said) => ({ ...said }));
  const earlier = () => all.filter((said) => mentionsOf(said).some(({ at }) => at < mention.at)).sort(byRecency);
  for (const lift of lifts) {
    const isKnown = all.some(
      ({ retired }) => retired !== undefined && Math.abs(Date.parse(retired) - Date.parse(mention.at)) < 5000,
    );
    // A lift that names nothing would take the next sentence if it were heard again.
    if (lift.words.length > 0 || !isKnown) for (const said of liftedBy(lift, earlier())) said.retired = mention.at;
  }
  for (const { text, firm } of instructions) {
    const same = all.find((said) => said.id === ruleId(text) || compare(said.text, text) === 'same');
    if (same?.mentions.some(({ session, message }) => session === mention.session && message === mention.message))
      continue;
    for (const said of earlier()) if (compare(said.text, text) === 'opposite') said.retired = mention.at;
    if (!same) all.push({ id: ruleId(text), text, firm, mentions: [mention] });
    else Object.assign(same, { firm: same.firm || firm, mentions: [...same.mentions, mention].slice(-KEPT.mentions) });
  }
  return all.sort(byRecency).slice(0, KEPT.sentences);
}

/** Those that have neither faded nor been taken back: the repeated first, then the firm, then the recent. */
export function standing(all: readonly Said[], now: Date): Said[] {
  const times = (said: Said) => mentionsOf(said).length;
  return all
    .filter(
      (said) =>
        times(said) > 0 &&
        now.getTime() - Date.parse(lastSaid(said)) < times(said) * LIFETIME[said.firm ? 'firm' : 'other'],
    )
    .sort((a, b) => times(b) - times(a) || Number(b.firm) - Number(a.firm) || byRecency(a, b));
}

/** The mentions since it was last taken back. */
export function mentionsOf({ mentions, retired = '' }: Said): Mention[] {
  return mentions.filter(({ at }) => at >= retired);
}

export function lastSaid({ mentions }: Said): string {
  return mentions.reduce((last, { at }) => (at > last ? at : last), '');
}

function byRecency(a: Said, b: Said): number {
  return Date.parse(lastSaid(b)) - Date.parse(lastSaid(a));
}
