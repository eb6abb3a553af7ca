import assert from 'node:assert/strict';
import { mkdirSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { changesAfterRenames } from '../../src/operations/check/renames';
import { Sandbox } from '../support/sandbox';

describe('following a rename that the editor reports', () => {
  async function follow(text, [from, to], { file = 'AGENTS.md', git = true } = {}) {
    const project = new Sandbox({ [file]: text, 'src/shop/cart.ts': 'export {};\n', 'src/pay.ts': '' }, { git });
    mkdirSync(dirname(project.path(to)), { recursive: true });
    renameSync(project.path(from), project.path(to));
    const changes = await changesAfterRenames([{ from: project.path(from), to: project.path(to) }], project.context());
    return changes[0]?.after ?? text;
  }
  const FILE = ['src/shop/cart.ts', 'src/shop/basket.ts'];

  for (const [name, before, rename, after, options] of [
    ['a path, before any commit', 'See `src/shop/cart.ts`.\r\n', FILE, 'See `src/shop/basket.ts`.\r\n'],
    ['a path, outside git', 'See `./src/shop/cart.ts`.', FILE, 'See `./src/shop/basket.ts`.', { git: false }],
    ['the end of a path', 'See `shop/cart.ts`.', FILE, 'See `shop/basket.ts`.'],
    ['a folder', 'See `src/shop/` and `src/shop/cart.ts`.', ['src/shop', 'lib'], 'See `lib/` and `lib/cart.ts`.'],
    ['a link', '[a](shop/cart.ts#L1)', [FILE[0], 'my cart.ts'], '[a](../my%20cart.ts#L1)', { file: 'src/AGENTS.md' }],
    ['nothing else', 'See `src/pay.ts` and `web/cart.ts`.', FILE, 'See `src/pay.ts` and `web/cart.ts`.'],
  ]) {
    it(`rewrites ${name}`, async () => assert.equal(await follow(before, rename, options), after));
  }
});
