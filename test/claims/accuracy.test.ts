import assert from 'node:assert/strict';
import { judgeSentences } from './accuracy/project';

describe('the labelled sentences', () => {
  it('are flagged when they are false, and only then', async () => {
    const wrong = (await judgeSentences()).filter(({ label, isFlagged }) => (label === 'false') !== isFlagged);
    assert.deepEqual(wrong, []);
  });
});
