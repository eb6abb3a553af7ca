import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { shellQuote, shellWord, splitWords } from '../../src/core/text/quoting';

describe('quoting', () => {
  it('gives a real shell each word unchanged', function () {
    if (process.platform === 'win32') this.skip();
    const words = ["it's", '$HOME `id`', 'a\\b "c"', '', '*', '~', 'a=b', 'two\nlines', 'plain/path.md'];
    for (const quote of [shellQuote, shellWord]) {
      const printed = execFileSync('sh', ['-c', `printf '%s|' ${words.map(quote).join(' ')}`], { encoding: 'utf8' });
      assert.equal(printed, `${words.join('|')}|`);
    }
  });

  it('splits typed words at spaces outside quotes of any kind', () => {
    assert.deepEqual(splitWords(`set "a b" “c d” 'don't stop' C:\\notes\\a.md it's ""`), [
      'set',
      'a b',
      'c d',
      "don't stop",
      'C:\\notes\\a.md',
      "it's",
      '',
    ]);
  });
});
