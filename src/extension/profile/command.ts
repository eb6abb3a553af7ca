import { l10n } from 'vscode';
import { isRecord } from '../../core/data';
import { HandshakeError } from '../../core/errors';
import { splitWords } from '../../core/text/quoting';
import { parseArguments } from '../../operations/arguments';
import { PROFILE_OPERATIONS } from '../../operations/profile';
import type { Turn } from '../turn/turn';
import { offer, showResult } from '../turn/buttons';
import { startCalibration } from './calibration';

/** What follows `/profile` is read as the command line reads what follows `handshake profile`. */
export async function runProfileCommand(turn: Turn, text: string): Promise<void> {
  const { host, memory, user } = turn;
  const words = splitWords(text);
  const { command, input: given } = parseArguments(
    ['profile', ...(words.length > 0 ? words : ['show'])],
    PROFILE_OPERATIONS,
  );
  if (!command) {
    const known = PROFILE_OPERATIONS.map(({ name }) => name.split(' ')[1]).join(', ');
    throw new HandshakeError('usage', { problem: `There is no /profile ${words[0]}.`, remedy: `Use one of ${known}.` });
  }
  if (command.name === 'profile setup' && given.answers === undefined) return startCalibration(turn);
  // Without an id the command would take the project's latest session, which is another chat's.
  const session = memory.session ?? 'new-chat';
  const { input, result } = await host.perform(command, { ...given, session }, user);
  showResult(turn, command, { input, result });
  if (isRecord(result) && typeof result.undo === 'string')
    offer(turn, [{ title: l10n.t('Undo'), words: `/profile undo --change ${result.undo}`, lasting: true }]);
}
