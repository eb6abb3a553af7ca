import assert from 'node:assert/strict';
import { passagesOf } from '../../src/core/claims/passages';
import { STANCE_RULES } from '../../src/core/claims/stance';
import { BRANCH_WORDING, ID_WORDING } from '../../src/core/claims/wording/refs';
import { readWording } from '../../src/core/claims/wording/rule';
import { NOT_IN_USE } from '../../src/core/claims/wording/versions';
import { parseDocument } from '../../src/core/document/parse';

const RULES = [...STANCE_RULES, ...BRANCH_WORDING, ...ID_WORDING, ...NOT_IN_USE];

function fires(rule, text) {
  const start = text.search(/\bX\b/);
  const passage = passagesOf(parseDocument(text)).findLast((each) => each.start <= start);
  return readWording([rule], passage, { start, end: start + 1 })[rule.says] === rule.id;
}

describe('the rules of wording', () => {
  it('have ids of their own', () => assert.equal(new Set(RULES.map(({ id }) => id)).size, RULES.length));

  for (const rule of RULES) {
    it(`${rule.id} fires on its example, and not on its counter-example`, () =>
      assert.deepEqual([fires(rule, rule.example), fires(rule, rule.counter)], [true, false]));
  }
});
