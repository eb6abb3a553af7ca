import type { Location } from '../location';
import { mappingAt, stateFile } from '../store/state';

export type Decision = 'accepted' | 'dismissed';

/** When each proposal was accepted, or dismissed, by its id. All worktrees share them. */
export function decided(location: Location, decision: Decision): Readonly<Record<string, unknown>> {
  return mappingAt(stateFile(location, 'reviewDecisions').read(), decision);
}

export async function decide(location: Location, id: string, decision: Decision, at: Date): Promise<void> {
  await stateFile(location, 'reviewDecisions').change((stored) => {
    stored[decision] = { ...mappingAt(stored, decision), [id]: at.toISOString() };
  });
}
