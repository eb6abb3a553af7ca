import { l10n } from 'vscode';
import { LETTERS, questions, readAnswer } from '../../core/profile/calibration';
import { listen } from '../../core/profile/listen';
import { calibrate } from '../../operations/profile/commands';
import { renderTold } from '../../operations/profile/render';
import { takeCalibrationOffer } from '../../operations/profile/style';
import type { Turn } from '../chat/turn';
import { offer } from './buttons';

export function startCalibration(turn: Turn): void {
  turn.memory.answers = [];
  turn.stream.markdown(`${l10n.t('Three quick questions. Click an answer, or type its letter.')}\n\n`);
  askNext(turn);
}

/** Takes a message while a question is open. False when it is a request instead, which ends the questions. */
export async function continueCalibration(turn: Turn): Promise<boolean> {
  const { memory, request, stream, host, user } = turn;
  if (!memory.answers) return false;
  const asked = questions(l10n.t);
  const question = request.command === undefined ? asked[memory.answers.length] : undefined;
  const answer = question && readAnswer(question, request.prompt);
  const answers = answer === undefined ? memory.answers : [...memory.answers, answer];
  if (answer !== undefined && answers.length < asked.length) {
    memory.answers = answers;
    askNext(turn);
    return true;
  }
  memory.answers = undefined;
  const isTaken = answer !== undefined || (question !== undefined && listen(request.prompt).only === 'skip');
  const result = await calibrate(answers, user);
  if (isTaken) stream.markdown(renderTold(result, host.format));
  return isTaken;
}

/** Comes after a reply, so that it never stands between a request and its answer. */
export async function offerCalibration(turn: Turn): Promise<void> {
  if (!(await takeCalibrationOffer(turn.user))) return;
  turn.stream.markdown(`\n\n> ${l10n.t('Three quick questions would fit these replies to how you work.')}\n\n`);
  offer(turn, [[l10n.t('Calibrate'), '/calibrate']]);
}

function askNext(turn: Turn): void {
  const index = turn.memory.answers?.length ?? 0;
  const question = questions(l10n.t)[index];
  if (!question) return;
  turn.stream.markdown(`**${index + 1}/3 ${question.text}**`);
  offer(turn, [
    ...LETTERS.map((letter, place) => [`${letter}: ${question.choices[place]}`, letter] as const),
    [l10n.t('Skip'), l10n.t('Skip')],
  ]);
}
