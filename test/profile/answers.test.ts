import assert from 'node:assert/strict';
import { understandAnswer } from '../../src/core/profile/answers';
import { questions } from '../../src/core/profile/calibration';
import { UNTRANSLATED } from '../../src/core/profile/explain';

const [pacing, depth, errors] = questions(UNTRANSLATED);

describe('an answer to the calibration', () => {
  const check = (question, cases) =>
    assert.deepEqual(
      Object.fromEntries(Object.keys(cases).map((typed) => [typed, understandAnswer(question, typed)])),
      cases,
    );

  it('is understood in words', () => {
    check(pacing, {
      'one at a time please': 0,
      'a few steps at a time': 1,
      'Not step by step, give me the whole plan.': 2,
      'the second one': 1,
      "I'll take C": 2,
      'Schritt für Schritt': 0,
    });
    check(depth, { 'just the command': 0, 'a bit of context is nice': 1, 'explain it in detail': 2 });
    check(errors, { 'just fix it': 0, 'tell me what went wrong, then fix it': 1, 'I want to know why': 2 });
  });

  it('is asked for again when it picks no single choice, and a request is no answer', () => {
    check(pacing, {
      'it depends': 'unclear',
      'one at a time, or everything': 'unclear',
      skip: 'skip',
      'where are we': 'request',
      'why does everything fail?': 'request',
      'add everything to git': 'request',
      'move everything into src/cart.ts': 'request',
    });
    check(errors, { 'fix the login bug': 'request', 'explain why the build fails': 'request' });
  });
});
