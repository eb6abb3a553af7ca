import assert from 'node:assert/strict';
import { crewProject, stopServices } from './support';

describe('what "verified" means', () => {
  afterEach(stopServices);

  it('finds no claim in a question, and keeps the claim beside one', async () => {
    const project = crewProject();
    const expected = {
      'Is GLOSS on port 9090?': 'none',
      'is the GLOSS service on port 9090': 'none',
      'GLOSS is on port 9090, right?': 'none',
      'Does `src/cart.ts` exist?': 'none',
      'Quick one: is Φ = 0.05?': 'none',
      'Please check whether GLOSS is on port 9090.': 'none',
      'GLOSS is on port 9292. Is ROUTX on port 9090?': 'verified',
      'Is it up? GLOSS is on port 9090.': 'contradicted',
      'GLOSS is on port 9090, can you restart it?': 'contradicted',
      'GLOSS is on port 9090 at /health?full=1': 'contradicted',
    };
    const actual = {};
    for (const text in expected) actual[text] = (await project.call('modemx verify', { text })).content;
    assert.deepEqual(actual, expected);
  });

  it('is not earned by a file that exists, when the claim is about what is in it', async () => {
    const project = crewProject(undefined, { 'src/logger.ts': 'export function log() {}\n' });
    const content = async (text) => (await project.call('modemx verify', { text })).content;
    assert.equal(await content('`log()` is defined in `src/logger.ts`'), 'verified');
    assert.notEqual(await content('`planChunks()` is defined in `src/logger.ts`'), 'verified');
    assert.equal(await content('All 400 tests pass. `log()` is defined in `src/logger.ts`'), 'unverified');
    for (const text of ['Done.\nI deleted `src/logger.ts`', 'src/logger.ts no longer exists'])
      assert.equal(await content(text), 'unverified');
    assert.equal(await content('I removed the retry from `src/logger.ts`'), 'verified');
  });

  it('says which parts were checked, to the sender and to the receiver', async () => {
    const project = crewProject();
    const text = 'I rewrote the pricing in `src/cart.ts`.';
    const covers = /Confirmed in it: .*src\/cart\.ts.* The rest of it was not checked\./;
    assert.match(await project.show('modemx send', { to: 'μ', text }), covers);
    assert.match(await project.show('modemx inbox', { as: 'μ' }), covers);
    assert.match(await project.show('modemx verify', { text }), /The rest of it was not checked/);
    assert.doesNotMatch(await project.show('modemx verify', { text: '17 * 3 = 51' }), /The rest/);
  });
});
