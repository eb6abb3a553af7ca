import assert from 'node:assert/strict';
import { judgeSentences } from './accuracy/project';

describe('the labelled sentences', () => {
  it('are flagged when they are false, and only then', async () => {
    const wrong = (await judgeSentences()).filter(({ isFalse, isFlagged }) => isFalse !== isFlagged);
    assert.deepEqual(wrong, []);
  });
});
