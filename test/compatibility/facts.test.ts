import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE_VERSION, readStored } from '../../src/io/evidence/stored';

describe('the cache of what a commit says', () => {
  const cache = JSON.parse(readFileSync(join(__dirname, 'fixtures', 'facts', 'facts.cache.json'), 'utf8'));

  it('is asked again when it is of an earlier release', () => {
    assert.ok(cache.deleted.length > 0);
    assert.equal(readStored(cache, '').deleted.entries.size, 0);
  });

  it('is used only at its own version and depth of clone', () => {
    const sizeOf = (version, edge) => readStored({ ...cache, version }, edge).deleted.entries.size;
    assert.equal(sizeOf(CACHE_VERSION, ''), cache.deleted.length);
    assert.equal(sizeOf(CACHE_VERSION + 1, ''), 0);
    assert.equal(sizeOf(CACHE_VERSION, 'abc'), 0);
  });
});
