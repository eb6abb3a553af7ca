import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { driven } from '../threads/support';
import { CART, twoWorktrees } from './support';

const session = (project, id, cwd = project.root) => driven(project, id, { cwd });

describe('a collision with an unmerged branch', () => {
  const withBranch = () => {
    const { project, pay } = twoWorktrees();
    fs.writeFileSync(join(pay, 'src/cart.ts'), CART.replace('two', 'cards'));
    project.git('-C', pay, 'commit', '-qam', 'Take cards');
    return { project, own: session(project, 'a') };
  };

  it('is told once, and only when git could not merge the edit', async () => {
    const { own } = withBranch();
    assert.equal(await own.edit('src/cart.ts', CART.replace('six', 'tax')), '');
    assert.equal(await own.edit('src/cart.ts', CART.replace('six', 'tax').replaceAll('\n', '\r\n')), '');
    assert.equal(await own.edit('src/cart.ts', CART.replace('two', 'cards')), '');
    assert.match(
      await own.edit('src/cart.ts', CART.replace('two', 'tax')),
      /^`src\/cart.ts` now conflicts with the unmerged branch `pay` .*"Take cards"/,
    );
    assert.equal(await own.edit('src/cart.ts', CART.replace('two', 'more tax')), '');
  });

  it('is not told of a branch that was merged by squashing', async () => {
    const { project, own } = withBranch();
    project.git('merge', '--squash', 'pay');
    project.commit('Take cards, squashed');
    assert.equal(await own.edit('src/cart.ts', CART.replace('two', 'cards and cash')), '');
  });
});

describe('a collision with a live session', () => {
  it('is none for an ignored file, or for a change that has been merged here', async () => {
    const { project, pay } = twoWorktrees();
    const [own, other] = [session(project, 'a'), session(project, 'b', pay)];
    await other.edit('test.log', 'x');
    assert.equal(await own.edit('test.log', 'y'), '');

    await other.edit('src/cart.ts', 'cards\n');
    project.advance(1);
    project.git('-C', pay, 'commit', '-qam', 'Take cards');
    project.git('merge', '-q', 'pay');
    project.advance(1);
    assert.equal(await own.edit('src/cart.ts', 'tax\n'), '');
    assert.deepEqual((await project.call('crew')).collisions, []);
    project.advance(1);
    assert.match(await other.edit('src/cart.ts', 'cash\n'), /has changed `src\/cart.ts` too/);
  });

  it('is none for an edit that was planned and never made', async () => {
    const { project } = twoWorktrees();
    const other = session(project, 'b');
    project.advance(1);
    await other.send({ kind: 'before-tool', call: { files: [project.path('src/cart.ts')] } });
    await other.send({ kind: 'turn-end' });
    assert.equal(await session(project, 'a').edit('src/cart.ts', 'tax\n'), '');
  });

  it('outlives a damaged cache, since the log has it all', async () => {
    const { project } = twoWorktrees();
    await session(project, 'a').edit('src/cart.ts', 'tax\n');
    const folder = project.path('.git/handshake/record/root/live');
    fs.writeFileSync(join(folder, fs.readdirSync(folder)[0]), '{"offset":3,"head":{"changes":7}}');
    assert.deepEqual((await project.call('crew')).sessions[0].files, ['src/cart.ts']);
  });
});
