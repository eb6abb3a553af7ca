import { termsOf } from '../../../src/core/language/terms';
import { GUESS } from '../../../src/core/memory/answers';
import { choose } from '../../../src/core/threads/choose';
import { findCompletionClaims } from '../../../src/core/threads/completion-claims';
import { judgeCompletion, judgeFinishedTask } from '../../../src/core/threads/completion';
import { fits, REPLY_CUES, REQUEST_CUES } from '../../../src/core/threads/cues';
import { dismissedIn, isOverruled } from '../../../src/core/threads/overruled';
import { passagesOf } from '../../../src/core/threads/passages';
import { isPastedPlan, readPlan, remainingIn, tickByWords } from '../../../src/core/threads/plans';
import { branchIn, isNamedBy, isSameWork, isTaskOf, keepsakesOf } from '../../../src/core/threads/proposals';
import { requestKind } from '../../../src/core/threads/subjects';
import { presentOf } from '../../../src/core/threads/summary';
import { WHY_CUES } from '../../../src/core/why/cues';

export const reply = (text) =>
  passagesOf(text)
    .map(({ kind, claims }) => claims ?? kind)
    .join(' ');

export const request = requestKind;

/** Which thread a request goes on with: the latest, or an older one that has the words of going on in its subject. */
export function goesOnWith(text) {
  const cards = [
    { id: 't-latest', terms: ' refund | | ' },
    {
      id: 't-older',
      terms: ` ${termsOf('continue carry keep resume pick finish left rest work status').join(' ')} | | `,
    },
  ];
  return choose(text, cards, { here: cards, isTrunk: true }).clear?.id;
}

/** For the cues that several callers ask directly. */
export const cue = (text, name) => fits({ ...REPLY_CUES, ...REQUEST_CUES, guess: GUESS }[name], text);

export const overrules = (text) => isOverruled(text.split(' ⇒ ')[0], dismissedIn(text.split(' ⇒ ')[1]));

export const why = (text, name) => fits(WHY_CUES[name], text);

const LIST = '\n1. Add the table\n2. Fill it';
export const headsSteps = (heading) => readPlan(`## ${heading}${LIST}`) !== undefined;
export const headsRemaining = (heading) => remainingIn(`## ${heading}${LIST}`).length > 0;
export const firstStep = (text) => readPlan(text)?.steps[0].text;
export const doneSteps = (text) => readPlan(text).steps.filter(({ state }) => state === 'done').length;
export const pastedPlan = isPastedPlan;

export const ticked = (text) =>
  tickByWords(
    ['Add the table', 'Fill it', 'Read from it'].map((step) => ({ text: step, state: 'open' })),
    text,
  )
    .flatMap(({ state }, index) => (state === 'done' ? index + 1 : []))
    .join(' ');

/** What is proposed of a reply, or of the one open step of a to-do list. */
export function keepsake(text, from) {
  const passages = from === 'step' ? [] : passagesOf(text);
  const plan = { source: 'todo', progress: 'tracked', requestsSince: 0, steps: [{ text, state: 'open' }] };
  const questions = passages.filter(({ kind }) => kind === 'question').map((passage) => passage.text);
  return keepsakesOf({ plan: from === 'step' && plan, questions, remarks: passages }, () => true)[0]?.kind;
}

export const asksFor = (text, task) => isTaskOf(task, text);
export const namesBranch = (text, task) => isNamedBy(task, text);
export const sameWork = isSameWork;
/** Whether the work in hand is kept, and the past is not. */
export const present = (text) => presentOf(text).includes('Add refunds') && !presentOf(text).includes('old.ts');

export const claims = (text) =>
  findCompletionClaims(text)
    .map(({ kind, about }) => [kind, ...about].join(' '))
    .join(', ');

export const claimWords = (text) => findCompletionClaims(text)[0]?.text;

export const total = (text) => findCompletionClaims(text)[0]?.isTotal;

const failed = { scope: [], kind: 'test', command: 'npm test', passed: false, failing: [] };
export const afterFailure = (text) => judgeCompletion(text, { checks: [failed] })[0]?.verdict;
export const withUnpushed = (text) => judgeCompletion(text, { git: { unpushed: 1 } })[0]?.verdict;
export const taskClaims = (text) => judgeFinishedTask(text, { checks: [] })[0]?.kind;

export const branch = branchIn;
