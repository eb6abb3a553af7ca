import { l10n } from 'vscode';
import { understandAnswer } from '../../core/profile/answers';
import { LETTERS, questions } from '../../core/profile/calibration';
import { calibrate } from '../../operations/profile/commands';
import { renderTold } from '../../operations/profile/render';
import { takeCalibrationOffer } from '../../operations/profile/style';
import type { Turn } from '../turn/turn';
import { offer } from '../turn/buttons';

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
  const answer = question ? understandAnswer(question, request.prompt) : 'request';
  const answers = typeof answer === 'number' ? [...memory.answers, answer] : memory.answers;
  if (answer === 'unclear' || (typeof answer === 'number' && answers.length < asked.length)) {
    if (answer === 'unclear') stream.markdown(`${l10n.t('Which answer is that? Type A, B or C, or "skip".')}\n\n`);
    memory.answers = answers;
    askNext(turn);
    return true;
  }
  memory.answers = undefined;
  const result = await calibrate(answers, user);
  if (answer !== 'request') stream.markdown(renderTold(result, host.format));
  else if (request.command !== 'calibrate')
    stream.markdown(
      `> ${l10n.t('The questions end here, and your answers so far are kept. {0} asks them again.', '`/calibrate`')}\n\n`,
    );
  return answer !== 'request';
}

/** Comes after a reply, so that it never stands between a request and its answer. */
export async function offerCalibration(turn: Turn): Promise<void> {
  if (!(await takeCalibrationOffer(turn.user))) return;
  turn.stream.markdown(
    `\n\n> ${l10n.t('Three quick questions would fit these replies to how you work: {0}', '`/calibrate`')}\n\n`,
  );
  offer(turn, [{ title: l10n.t('Calibrate'), words: '/calibrate', lasting: true }]);
}

function askNext(turn: Turn): void {
  const index = turn.memory.answers?.length ?? 0;
  const question = questions(l10n.t)[index];
  if (!question) return;
  turn.stream.markdown(`**${index + 1}/3 ${question.text}**`);
  offer(turn, [
    ...LETTERS.map((letter, place) => ({ title: `${letter}: ${question.choices[place]}`, words: letter })),
    { title: l10n.t('Skip'), words: l10n.t('Skip') },
  ]);
}
