import { distinct } from '../../core/rules/standing';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { rulesOf } from './list';
import { beside, currentSaid, decideSaid } from './said';

export interface ListedSaid {
  readonly id: string;
  readonly text: string;
  /** In how many it was said, and when last. */
  readonly sessions: number;
  readonly last: string;
}

/** The user's own sentences that a start may quote, since they still stand and are no rule yet. */
export async function listSaid(context: Context): Promise<ListedSaid[]> {
  const project = await projectOf(context);
  const standing = beside(rulesOf(project), await currentSaid(project, context.now()), project);
  return distinct(standing).map(({ id, text, times, last }) => ({ id, text, sessions: times, last }));
}

/** It is no longer told or proposed, in any of its wordings. */
export async function dropSaid(text: string, context: Context): Promise<void> {
  await decideSaid(await projectOf(context), text, { dismissed: context.now().toISOString() });
}
