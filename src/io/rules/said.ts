import { isRecord } from '../../core/data';
import { type Said, standing } from '../../core/rules/said';
import type { Location } from '../location';
import { stateFile, type Stored } from '../store/state';
import { decided } from './decisions';

/** The sentences that still hold and were not dismissed, the most weighty first. */
export function standingSaid(location: Location, now: Date): Said[] {
  const held = standing(saidIn(stateFile(location, 'saidRules').read()), now);
  const dismissed = held.length > 0 ? decided(location, 'dismissed') : {};
  return held.filter(({ id }) => !(id in dismissed));
}

export async function changeSaid(location: Location, change: (all: readonly Said[]) => readonly Said[]): Promise<void> {
  await stateFile(location, 'saidRules').change((stored) => {
    const after = change(saidIn(stored));
    if (after.length > 0 || stored.said !== undefined) stored.said = after;
  });
}

/** Sets fields of the sentence with this id, if there is one. */
export function markSaid(location: Location, id: string, fields: Partial<Said>): Promise<void> {
  return changeSaid(location, (all) => all.map((said) => (said.id === id ? { ...said, ...fields } : said)));
}

function saidIn({ said }: Stored): Said[] {
  const isWhole = (entry: unknown): entry is Said =>
    isRecord(entry) &&
    typeof entry.id === 'string' &&
    typeof entry.text === 'string' &&
    Array.isArray(entry.mentions) &&
    entry.mentions.every((mention) => isRecord(mention) && typeof mention.at === 'string');
  return Array.isArray(said) ? said.filter(isWhole) : [];
}
