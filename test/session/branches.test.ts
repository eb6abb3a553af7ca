import assert from 'node:assert/strict';
import { mergeConflicts } from '../../src/core/document/merge';
import { Sandbox } from '../support/sandbox';

/** Runs one closed session on each of two branches, and leaves the first one checked out. */
async function diverge(left, right, base = 'main') {
  const project = new Sandbox();
  for (const text of ['Cart', 'Tax', 'Login']) await project.call('note', { kind: 'task', text });
  await project.call('close');
  project.commit('Add the handshake');
  project.git('branch', 'right');
  for (const [branch, notes] of [
    ['right', right],
    [base === 'main' ? 'left' : 'main', left],
  ]) {
    project.git('checkout', '-q', '-B', branch, 'main');
    project.advance(60);
    await project.call('boot');
    for (const [kind, text] of notes) await project.call('note', { kind, text });
    project.commit(`Work on ${branch}`, { [`${branch}.js`]: '' });
    await project.call('close');
    project.commit('Close');
  }
  return project;
}
const lists = async (project) =>
  Object.values((await project.call('status')).tasks).map((tasks) => tasks.map(({ text }) => text).sort());

describe('branches', () => {
  it('merge without a conflict when no task changed, and each boot has its own history', async () => {
    const project = await diverge([['event', 'Deployed left']], [['event', 'Deployed right']]);
    await project.call('boot');
    const { context } = await project.call('boot');
    assert.match(context, /Deployed left[^]*Work on left/);
    assert.doesNotMatch(context, /Deployed right|stale/);
    project.git('merge', '-q', 'right');
    assert.equal(project.git('diff', 'main', '--', 'HANDSHAKE.md'), '');
  });

  const left = [
    ['done', 'Cart'],
    ['task', 'Left task'],
    ['decision', 'Use SQLite'],
    ['park', 'Tax'],
  ];
  const right = [
    ['done', 'Tax'],
    ['task', 'Right task'],
    ['decision', 'Use cents'],
    ['next', 'Ship'],
  ];
  const expected = [['Left task', 'Login', 'Right task', 'Ship'], [], ['Cart', 'Tax']];

  for (const target of ['main', 'a side branch']) {
    it(`merge by item through the driver, with ${target === 'main' ? 'two side branches' : 'main'}`, async () => {
      const project = await diverge(left, right, target);
      project.json('merge-driver', 'install');
      project.git('merge', '-q', 'right');
      assert.deepEqual(await lists(project), expected);
      assert.match(project.read(), /### Decisions\n\n- Use SQLite\n- Use cents\n/);
      assert.deepEqual(project.read().match(/^### .*/gm), [...new Set(project.read().match(/^### .*/gm))]);
      assert.equal(project.git('status', '--porcelain'), '');
    });
  }

  it("conflict once the driver is removed, and git's own markers merge to the same tasks", async () => {
    const project = await diverge(left, right);
    project.json('merge-driver', 'install');
    project.json('merge-driver', 'remove');
    assert.throws(() => project.git('merge', '-q', 'right'));
    project.write({ 'HANDSHAKE.md': mergeConflicts(project.read()).text });
    assert.deepEqual(await lists(project), expected);
  });

  it('merge two histories when the config puts them in the file', async () => {
    const project = new Sandbox({ '.handshake/config.yaml': 'history: file\n' });
    await project.call('close', { summary: 'Base.' });
    project.commit('Base');
    for (const branch of ['b', 'a']) {
      project.git('checkout', '-q', '-b', branch, 'main');
      project.advance(24 * 60);
      await project.call('close', { summary: `Worked on ${branch}.` });
      project.commit(branch);
    }
    const stamp = /updated: .*/.exec(project.read())[0];
    project.json('merge-driver', 'install');
    project.git('merge', '-q', 'b');
    for (const part of [stamp, 'Worked on a.', 'Worked on b.', 'Last close'])
      assert.equal(project.read().split(part).length, 2, part);
  });

  it('leave prose that both sides changed to the user', () => {
    const text = '## Identity\n<<<<<<< a\nA shop.\n=======\nA bank.\n>>>>>>> b\n';
    assert.deepEqual(mergeConflicts(text), { text, unresolved: 1 });
  });
});
