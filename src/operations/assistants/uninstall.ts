import { explain } from '../../core/errors';
import type { Context } from '../operation';
import { inClone, inHome, type Survey } from './traces';

export interface Uninstalled {
  readonly user: boolean;
  /** `listed`: nobody has said yes, so nothing was removed. */
  readonly outcome: 'removed' | 'listed' | 'declined';
  readonly removes: readonly string[];
  readonly leaves: readonly string[];
}

/** Lists what Handshake put into this clone, or into the user's own folders, and removes it after a yes. */
export async function uninstall(input: { yes?: boolean; user?: boolean }, context: Context): Promise<Uninstalled> {
  const user = input.user ?? false;
  const survey = user ? inHome(context) : await inClone(context);
  const lists = { user, removes: survey.traces.map(({ what }) => what), leaves: survey.leaves };
  if (!input.yes && survey.traces.length > 0) {
    if (!context.ask) return { ...lists, outcome: 'listed' };
    if ((await context.ask(question(survey), ['Remove', 'Keep'], 'Keep')) !== 'Remove')
      return { ...lists, outcome: 'declined' };
  }
  // The hooks come first, so that none writes anew, and the state last, since it says how the settings stood.
  for (const { what, remove } of survey.traces) {
    try {
      await remove();
    } catch (error) {
      throw explain(error, what);
    }
  }
  return { ...lists, outcome: 'removed' };
}

function question({ traces, leaves }: Survey): string {
  const list = (lines: readonly string[]) => lines.map((line) => `- ${line}`);
  const left = leaves.length > 0 ? ['This stays:', ...list(leaves)] : [];
  return ['Remove all of this? It cannot be undone.', ...list(traces.map(({ what }) => what)), ...left].join('\n');
}
