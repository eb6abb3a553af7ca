import assert from 'node:assert/strict';
import { FIXTURES, textOf, uncovered, wordingsOf } from './support';

for (const name of FIXTURES)
  describe(`the wording of ${name}`, () => {
    let wordings;
    before(async () => (wordings = await wordingsOf(name)));

    it('is read as each example is labelled', () => assert.deepEqual(wordings.misread(), []));

    it('has no alternative that the examples could do without', async () => {
      assert.ok(wordings.mutants.length > 0);
      assert.deepEqual(await wordings.needless(), []);
    });
  });

describe('a pattern with alternatives', () => {
  it('is covered by a fixture, or is counted in syntax.list', () => {
    assert.deepEqual(
      uncovered().sort(),
      textOf('syntax.list')
        .match(/^[^#\n].*/gm)
        .sort(),
    );
  });
});
