import type { Span } from '../text/edits';
import { unknown } from './candidate';
import type { Unknown } from './model';
import type { Passage } from './passages';
import { ABSENCE } from './wording/absence';
import { readWording, type Rule } from './wording/rule';
import { SETTING } from './wording/setting';

/**
 * What the words around a name can say about it:
 * - `denied`: it is absent, removed, former, forbidden or optional;
 * - `foreign`, `perhapsForeign`: it belongs to another repository or machine;
 * - `created`: it is to be made, by someone or by a program;
 * - `planned`, `example`, `past`: it stands in a plan, an example, or a record of what was done.
 */
type Meaning = 'denied' | 'foreign' | 'perhapsForeign' | 'created' | 'planned' | 'example' | 'past';

/** Each meaning that the words have, with the id of its rule. With none, the text holds that the thing is there now. */
export type Stance = Partial<Record<Meaning, string>>;

export const STANCE_RULES: readonly Rule<Meaning>[] = [...ABSENCE, ...SETTING];

export function stanceAt(passage: Passage, span: Span): Stance {
  return readWording(STANCE_RULES, passage, span);
}

const REASONS = {
  denied: 'The text does not say that it is there.',
  foreign: 'It belongs to another repository or machine.',
  created: 'The text says that it is to be made.',
  perhapsForeign: 'It may belong to another repository or machine.',
  planned: 'It is part of a plan.',
  example: 'It is an example.',
} as const;

/** Why a missing thing is no fault here, whatever history says; undefined when it may be one. */
export function excuse(stance: Stance): Unknown | undefined {
  return excuseAmong(stance, ['denied', 'foreign', 'created']);
}

/** Why a thing that was never there is no fault here either. */
export function excuseForUnseen(stance: Stance): Unknown | undefined {
  return excuseAmong(stance, ['perhapsForeign', 'planned', 'example']) ?? excuse(stance);
}

export function excuseAmong(stance: Stance, meanings: readonly (keyof typeof REASONS)[]): Unknown | undefined {
  const meaning = meanings.find((each) => stance[each]);
  return meaning && unknown(REASONS[meaning], stance[meaning]);
}

/** Only its heading makes it an example, and many a list under such a heading is of real things. */
export function isUnderExamples({ example }: Stance): boolean {
  return example === 'under-examples' || example === 'under-naming';
}

/** The part of a mismatch that a record of the past changes: it may mislead, but it was true. */
export function asOf({ past }: Stance): { info: boolean } {
  return { info: past !== undefined };
}
