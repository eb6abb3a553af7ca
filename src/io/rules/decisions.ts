import type { Location } from '../location';
import { mappingAt, stateFile } from '../store/state';

/**
 * What became of proposals, by their ids and without their text. All worktrees share it.
 * - `accepted`, `dismissed`: when the user answered.
 * - `retired`: when its rule was removed, or kept as a personal one. It counts again once it is said again.
 * - `offered`: when it was offered at a prompt, and the key of that session's log.
 * - `written`: the worktree and branch in whose handshake it is a rule.
 */
export type Decisions = Record<'accepted' | 'dismissed' | 'retired' | 'offered' | 'written', Record<string, string>>;

export function readDecisions(location: Location): Decisions {
  const stored = stateFile(location, 'reviewDecisions').read();
  const of = (name: keyof Decisions) => mappingAt(stored, name) as Record<string, string>;
  const [accepted, dismissed] = [of('accepted'), of('dismissed')];
  return { accepted, dismissed, retired: of('retired'), offered: of('offered'), written: of('written') };
}

/** `undefined` takes a decision back. */
export async function decide(
  location: Location,
  ids: readonly string[],
  decisions: { readonly [Name in keyof Decisions]?: string | undefined },
): Promise<void> {
  await stateFile(location, 'reviewDecisions').change((stored) => {
    for (const [name, value] of Object.entries(decisions))
      stored[name] = { ...mappingAt(stored, name), ...Object.fromEntries(ids.map((id) => [id, value])) };
  });
}
