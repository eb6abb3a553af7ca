import assert from 'node:assert/strict';
import { renameSync, utimesSync } from 'node:fs';
import { Disk, Remembered } from '../../src/io/evidence/disk';
import { Sandbox } from '../support/sandbox';

describe('a second look at the disk', () => {
  const changes = {
    'a new file': [(project) => project.write({ 'src/tax.ts': '' }), ['cart.ts', 'tax.ts']],
    'a change of letter case': [
      (project) => renameSync(project.path('src/cart.ts'), project.path('src/Cart.ts')),
      ['Cart.ts'],
    ],
    'another folder in its place': [
      (project) => {
        renameSync(project.path('src'), project.path('old'));
        renameSync(project.path('lib'), project.path('src'));
      },
      ['pool.ts'],
    ],
  } as const;

  for (const [name, [change, expected]] of Object.entries(changes))
    it(`sees ${name}, in a folder whose listing was kept`, () => {
      const project = new Sandbox({ 'src/cart.ts': '', 'lib/pool.ts': '' }, { git: false });
      for (const folder of ['src', 'lib']) utimesSync(project.path(folder), 1000, 1000);
      const remembered = new Remembered();
      const look = () => new Disk(project.root, remembered).children('src/').sort();
      assert.deepEqual(look(), ['cart.ts']);
      assert.equal(remembered.listings.size > 0, true);
      change(project);
      assert.deepEqual(look(), expected);
    });

  it('keeps no listing of a folder that could still change under the same time', () => {
    const project = new Sandbox({ 'src/cart.ts': '' }, { git: false });
    const later = new Date(Date.now() + 600_000);
    for (const folder of ['.', 'src']) utimesSync(project.path(folder), later, later);
    const remembered = new Remembered();
    assert.deepEqual(new Disk(project.root, remembered).children('src/'), ['cart.ts']);
    assert.equal(remembered.listings.size, 0);
  });
});
