import { StepGate } from '../../../src/core/profile/gate';
import { understandAnswer } from '../../../src/core/profile/answers';
import { questions } from '../../../src/core/profile/calibration';
import { asksToRun, isInstruction } from '../../../src/core/profile/instructions';
import { readLedger } from '../../../src/core/profile/ledger';
import { DEFAULT_PROFILE } from '../../../src/core/profile/profile';
import { separate } from '../../../src/core/profile/remarks';
import { review } from '../../../src/core/profile/review';
import { findSteps } from '../../../src/core/profile/steps';
import { changesSubject, topicOf } from '../../../src/core/profile/topic';

export const answer = (text, dimension) =>
  understandAnswer(
    questions(String).find((question) => question.dimension === dimension),
    text,
  );

export const instruction = isInstruction;
export const toRun = asksToRun;
export const leavesStep = (text) => changesSubject(text, topicOf('Install Postgres with brew'));
export const stepsIn = (text) => findSteps(text).length;

/** The steps under an introduction. Half of those under `half` give no order, so the introduction must announce them. */
export const stepsUnder = (intro, half) =>
  stepsIn(`${intro}\n1. Open the file.\n2. ${half ? 'The port is on line 3.' : 'Save it.'}`);

/** Which of nine steps a closing remark is about. */
export function about(remark) {
  const reply = `${Array.from('123456789', (number) => `${number}. Open file ${number}.`).join('\n')}\n\n${remark}`;
  return warned(reply);
}

export const warned = (reply) =>
  separate(reply, findSteps(reply))
    .steps.flatMap(({ warning }, index) => (warning ? index + 1 : []))
    .join(' ');

function faults(turn, left?) {
  const now = new Date();
  const ledger = readLedger({ sessions: [{ id: 's', at: now.toISOString(), left }] });
  const book = { profile: { ...DEFAULT_PROFILE, delegation: 'do-it-for-me' }, byHand: new Set(), ledger };
  return (...turns) => [turn, ...turns].map((each) => review(book, 's', each, now).join(' ')).at(-1);
}

export const fault = (reply, left) => faults({ reply, hasTools: false }, left)();
export const faultWithTools = (reply) => faults({ reply })();
export const faultAfter = (reply, prompt) => faults({ reply, prompt })();

const LESSON =
  'The schema lives in several files, and each of them is applied in turn. A migration that has been applied is never applied again by the tool. ';
export const longAfter = (prompt) => faults({ reply: LESSON.repeat(8), prompt })();
export const repeatedAfter = (prompt) => faults({ reply: LESSON })({ reply: LESSON, prompt });

export const shownAtOnce = (chunk) => new StepGate(1).push(chunk);
