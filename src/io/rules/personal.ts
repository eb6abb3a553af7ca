import { isRecord } from '../../core/data';
import type { Rule } from '../../core/rules/guard';
import type { Location } from '../location';
import { stateFile, type Stored } from '../store/state';

/** The user's own rules for this project. They stay outside git, and all worktrees share them. */
export function personalRules(location: Location): Rule[] {
  return rulesIn(stateFile(location, 'personalRules').read());
}

export async function changePersonalRules(
  location: Location,
  change: (rules: readonly Rule[]) => Rule[],
): Promise<void> {
  await stateFile(location, 'personalRules').change((stored) => {
    const after = change(rulesIn(stored));
    if (after.length > 0 || stored.rules !== undefined) stored.rules = after;
  });
}

function rulesIn({ rules }: Stored): Rule[] {
  const isWhole = (entry: unknown): entry is Rule => isRecord(entry) && typeof entry.text === 'string';
  return Array.isArray(rules) ? rules.filter(isWhole) : [];
}
