import { fits, plainOf } from '../language/wordings';
import { toQuoted } from '../text/inline';
import { DAY, dayOf } from '../text/words';
import { FACTS } from './cues';
import { standsAlone } from './instructions';
import type { Meaning } from './meaning';
import type { Remark } from './remarks';

/** Something that the user said and has not taken back, in their own words. It is quoted and proposed, and stops nothing. */
export interface Said extends Meaning {
  readonly id: string;
  readonly text: string;
  /** The ids of all its wordings, so that a decision on one holds for the others. */
  readonly ids: readonly string[];
  readonly why: Remark['why'];
  /** How sure it is to be meant for later work too. */
  readonly weight: number;
  /** When it was last said in each of its latest sessions, by the key of the session's log. */
  readonly sessions: Readonly<Record<string, string>>;
  /** In how many sessions it was said. */
  readonly times: number;
  readonly last: string;
}

/** From this weight on it is known to last; below, it only may. */
export const LASTING = 3;
/** It fades after this long for each unit of its weight. */
const LIFETIME = 7.5 * DAY;
/** Bytes of a session's start. */
const SHARE = 1000;
/** Most of those that may not last belonged to one task, so a start has only so many, whatever room is left. */
const DOUBTFUL = { once: 3, repeated: 2 };
/** Of those that may not last, only enough are proposed to make up the smaller number. */
const PROPOSED = { lasting: 7, all: 2 };

/** Those that have not faded, the weightiest first and then the recent. */
export function standing(all: readonly Said[], now: Date): Said[] {
  const age = ({ last }: Said) => (now.getTime() - Date.parse(last)) / LIFETIME;
  const rank = (said: Said) => said.weight - age(said) / 4;
  return all.filter((said) => age(said) < said.weight).sort((a, b) => rank(b) - rank(a));
}

/** The lines for a session's start, within their share. */
export function toTell(all: readonly Said[], bytes = SHARE): string[] {
  let room = Math.min(bytes, SHARE);
  const left = { ...DOUBTFUL };
  return distinct(all)
    .filter(
      ({ weight, times, text }) =>
        weight >= LASTING || fits(FACTS, plainOf(text)) || left[times > 1 ? 'repeated' : 'once']-- > 0,
    )
    .map(
      ({ text, times, last }) =>
        `- ${toQuoted(text)} (${times > 1 ? `${times} sessions, ` : ''}${dayOf(new Date(last))})`,
    )
    .filter((line) => Buffer.byteLength(line) < room && (room -= Buffer.byteLength(line) + 1) >= 0);
}

/** The few that are worth the user's time as rules. */
export function toPropose(all: readonly Said[]): Said[] {
  return distinct(all.filter(mayBeRule)).filter(
    ({ weight }, index) => index < (weight >= LASTING ? PROPOSED.lasting : PROPOSED.all),
  );
}

/** What only counts because it was repeated must have been so clearly, and make sense on a page of rules. */
export function mayBeRule(said: Said): boolean {
  return isWorded(said) || (standsAlone(said.text) && (said.why === 'stopping' || said.weight >= LASTING));
}

export function isWorded({ why }: Pick<Remark, 'why'>): boolean {
  return why === 'firm' || why === 'likely';
}

/** Without those that add little to the weightier ones, or are the first sentence of another. */
export function distinct(all: readonly Said[]): Said[] {
  const known = new Set<string>();
  const kept: Said[] = [];
  for (const said of all) {
    const added = said.terms.filter((term) => !known.has(term));
    const restates = ({ terms }: Said) =>
      terms.length > 2 && 4 * terms.filter((term) => said.terms.includes(term)).length >= 3 * terms.length;
    const addsLittle = added.length * 2 < said.terms.length + Number(said.terms.length > 2) || kept.some(restates);
    const isPart = !said.guard && said.text.endsWith('.') && all.some(({ text }) => text.startsWith(`${said.text} `));
    if (isPart || (addsLittle && !isWorded(said))) continue;
    for (const term of added) known.add(term);
    kept.push(said);
  }
  return kept;
}
