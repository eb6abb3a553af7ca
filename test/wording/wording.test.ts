import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { wordingsOf } from './support';

for (const name of readdirSync(__dirname).filter((file) => file.endsWith('.txt')))
  describe(`the wording of ${name}`, () => {
    let wordings;
    before(async () => (wordings = await wordingsOf(name)));

    it('is read as each example is labelled', () => assert.deepEqual(wordings.misread(), []));

    it('has no alternative that the examples could do without', async () => {
      assert.ok(wordings.mutants.length > 0);
      assert.deepEqual(await wordings.needless(), []);
    });
  });
