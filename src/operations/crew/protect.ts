import { discardOf, MAY_DISCARD } from '../../core/crew/discards';
import { isLive } from '../../core/crew/presence';
import { readPresences } from '../../io/crew/presence';
import type { ToolCheck } from '../tool-use';
import { stopLoss } from './steps';

/** Asks before a git command discards or hides what another live session has not committed. */
export const protectOthers: ToolCheck = async (use, location, context) => {
  if (!location.repository || !MAY_DISCARD.test(use.line ?? '')) return undefined;
  const others = readPresences(location).filter(
    (other) => other.session !== use.session && other.changes.length > 0 && isLive(other, context.now()),
  );
  if (others.length === 0) return undefined;
  for (const command of use.commands()) {
    const discard = discardOf(command);
    const line = [command.program, ...command.args].join(' ');
    const stop = discard && (await stopLoss(line, discard, others, context));
    if (stop) return { stop };
  }
  return undefined;
};
