import assert from 'node:assert/strict';
import { indexPaths } from '../../src/io/evidence/names';

describe('paths by name', () => {
  it('are the same when searched for one by one as once they are all indexed', () => {
    const named = indexPaths(['src/Cart.ts', 'src/cart/index.ts', 'docs/cart.md', 'src/carts.ts']);
    for (let asked = 0; asked < 100; asked++) {
      assert.deepEqual(named('cart'), ['src/Cart.ts', 'src/cart/', 'docs/cart.md']);
      assert.deepEqual(named('art'), []);
    }
  });
});
