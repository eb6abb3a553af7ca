import { ruleId } from '../../core/rules/guard';
import { compare } from '../../core/rules/meaning';
import type { Said } from '../../core/rules/said';
import type { Location } from '../../io/location';
import { currentBranch } from '../../io/repository';
import { changeSaid, standingSaid } from '../../io/rules/said';

/**
 * The standing sentences that none of `rules` covers. One that was accepted on another branch or in another worktree is
 * among them, until the rule gets here.
 */
export function saidBeside(rules: readonly { text: string }[], location: Location, now: Date): Said[] {
  const isRule = (said: Said) =>
    rules.some(({ text }) => ruleId(text) === said.id || compare(text, said.text) === 'same');
  return standingSaid(location, now).filter((said) => said.acceptedIn !== placeName(location) && !isRule(said));
}

/** This worktree and its branch. */
export function placeName({ id, repository }: Location): string {
  return `${id} ${(repository && currentBranch(repository)) ?? ''}`;
}

/** Drops what was heard in one session, or in all, and gives the number of sentences that went. Rules stay. */
export async function forgetSaid(location: Location, session?: string): Promise<number> {
  let gone = 0;
  await changeSaid(location, (all) => {
    const kept = all
      .map((said) => ({
        ...said,
        mentions: said.mentions.filter((each) => session !== undefined && each.session !== session),
      }))
      .filter(({ mentions }) => mentions.length > 0);
    gone = all.length - kept.length;
    return kept;
  });
  return gone;
}
