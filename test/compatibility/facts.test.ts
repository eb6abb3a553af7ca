import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readStored } from '../../src/io/evidence/stored';

describe('the cache of what a commit says', () => {
  const cache = JSON.parse(readFileSync(join(__dirname, 'fixtures', 'facts', 'facts.cache.json'), 'utf8'));

  it('opens whole', () => {
    assert.deepEqual({ version: 1, edge: '', ...readStored(cache, '') }, cache);
  });

  it('is not used when it is of a newer version, or of a clone of another depth', () => {
    assert.deepEqual(readStored({ ...cache, version: 2 }, '').deleted, []);
    assert.deepEqual(readStored(cache, 'abc').deleted, []);
  });
});
