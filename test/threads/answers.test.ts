import assert from 'node:assert/strict';
import { after, ENDED, replied, said } from './support';

const STEPS = '1. Write a test\n2. See it fail\n3. Commit';
const WAYS = '**1. Round on read** - no migration\n\n**2. Store integers** - one migration\n\nWhich way?';
const OPTIONS = `### Option A: Round on read\n\n${STEPS}\n\n### Option B: Store integers\n\n${STEPS}`;
const FAULTS = `### 1. Tax is added twice\n\n${STEPS}\n\n### 2. Refunds are negative\n\n${STEPS}`;
const LONG = [1, 2, 3, 4].map((n) => `${n}. ${'Rework the rounding of fares. '.repeat(4)}`).join('\n');

describe('how an earlier request is said to have turned out', () => {
  const FIXED = 'I fixed the rounding of fares in the nightly export, which until today did the following';
  for (const [reply, expected] of [
    ['All tests pass. Fares are whole cents from today on.', ' → Fares are whole cents from today on.'],
    ['Done:\n\n- `fare.ts` rounds half up', ' → `fare.ts` rounds half up'],
    [`${FIXED}:\n\n- Cut each fare off after one digit`, ` → ${FIXED} …`],
    ['All tests pass.\n\n- Cut each fare off after one digit', ''],
  ])
    it(`is "${expected}"`, () => {
      const turn = (request, text) => [said(request), replied(text), ENDED];
      const { text } = after([
        [...turn('Store every fare in whole cents', 'Stored.'), ...turn('Mend the export', reply), said('Add a log')],
      ]);
      assert.equal(/- "Mend the export"(.*)/.exec(text)[1], expected);
    });
});

describe('what an answer is said to refer to', () => {
  for (const [reply, answer, expected] of [
    [WAYS, '1', '1. Round on read - no migration'],
    [`The plan:\n\n${STEPS}\n\n${WAYS}`, '1', '1. Round on read - no migration'],
    [`${STEPS}\n\nOr:\n\n1. Log it\n2. Fix it\n3. Leave it`, 'yes, 2 and 3', '(2) Fix it (3) Leave it'],
    [`${STEPS}\n\nDone so far:\n\n1. Logged`, 'do 2-3', '(2) See it fail (3) Commit'],
    [`${STEPS}\n\nOption 2 is the simplest.`, 'option 2', '(2) See it fail'],
    [OPTIONS, 'go with option b', 'Option B: Store integers'],
    [FAULTS, 'fix 2', '2. Refunds are negative'],
    ['| # | Fault |\n|---|---|\n| 1 | Tax |\n| 2 | Refunds |', 'fix #2', '2 | Refunds'],
    [STEPS, 'fix 7', undefined],
    // A count, and the user's own list, name no option.
    [`${STEPS}\n\nShall I?`, 'yes, all 3', '(1) Write a test (2) See it fail (3) Commit Shall I?'],
    [`${LONG}\n\nShall I go on?`, 'yes, with 2 workers', 'Shall I go on?'],
    [`${LONG}\n\nShall I go on?`, 'ok, do this: 1. round it 2. store it', 'Shall I go on?'],
    [LONG, 'do it', undefined],
    ['Shall I round refunds?\n\nOr would you rather wait?', 'yes', 'Shall I round refunds? Or would you rather wait?'],
    ['The old column can be dropped safely.', 'ok, do it', 'The old column can be dropped safely.'],
    ['I rebased the branch and pushed it.', 'okay, now have a look at the review', undefined],
    ['All 16 tests pass.', 'no, add it to the base schema too', undefined],
  ])
    it(`is ${expected ?? 'nothing'} for "${answer}"`, () => {
      const { requests } = after([[said('Round every fare to whole cents'), replied(reply), ENDED, said(answer)]]);
      assert.equal(requests.at(-1).answers, expected);
    });
});
