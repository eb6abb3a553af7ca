import fc from 'fast-check';
import assert from 'node:assert/strict';
import { chmodSync, readFileSync } from 'node:fs';
import { difference } from '../../src/core/check/finding';
import { applyEdits } from '../../src/core/text/edits';
import { Sandbox } from '../support/sandbox';
import { afterRename, codes, crew, daysAgo, instance, TOKEN } from './support';

const updated = new Date().toISOString();
const sound = (body, options = {}) => crew(body, { updated, ...options });

async function fixed(text, name = 'HANDSHAKE.md') {
  const project = new Sandbox({ [name]: text }, { git: false });
  await project.call('check', { fix: true });
  return project.read(name);
}

describe('check --fix', () => {
  it('follows a rename, changes no other byte and leaves no file behind', async () => {
    const project = afterRename({ 'AGENTS.md': '# A\r\n\r\n* 🛒 Edit  `src/cart.ts` first.' });
    const report = await project.call('check', { fix: true });
    assert.equal(project.read('AGENTS.md'), '# A\r\n\r\n* 🛒 Edit  `src/basket.ts` first.');
    assert.deepEqual(report.fixed, [{ path: 'AGENTS.md', code: 'dead-path', title: 'Change to src/basket.ts' }]);
    assert.equal(report.failed, false);
    assert.equal(project.git('status', '--porcelain', '--ignored'), 'M AGENTS.md');
  });

  it('adds each missing section in its place', async () => {
    const without = ['Identity', 'Current State', 'Rules & Boundaries', 'Contacts & Crew'];
    assert.equal(await fixed(sound('- x', { without })), sound('- x'));
  });

  it('gives a bare declared file all six sections', async () => {
    const text = await fixed(`---\nhandshake: crew\nupdated: ${updated}\n---\n\n# Shop`);
    assert.equal(text, sound('').replace('\n\n\n\n', '\n\n'));
  });

  it('unwraps a file, and then fixes what that uncovers', async () => {
    assert.equal(await fixed(`\`\`\`markdown\n${sound('- x', { without: ['Identity'] })}\`\`\`\n`), sound('- x'));
  });

  it('corrects a level', async () => {
    const level = (word) => instance(`  intent: { requirement: ${word} } # mine`);
    assert.equal(await fixed(level('mandtory'), 'handshake.md'), level('mandatory'));
  });

  it('merges a real conflict by item, and lets a queued note land', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': sound('- x') });
    await project.call('note', { kind: 'task', text: 'Shared' });
    project.commit('Plan');
    for (const [branch, task] of [
      ['side', 'Theirs'],
      ['other', 'Ours'],
    ]) {
      project.git('checkout', '-q', '-b', branch, 'main');
      await project.call('note', { kind: 'task', text: task });
      project.commit(task);
    }
    assert.throws(() => project.git('merge', 'side'));
    assert.equal((await project.call('note', { kind: 'task', text: 'Queued' })).outcome, 'queued');
    assert.deepEqual(await codes(project), ['error merge-conflict']);
    assert.deepEqual(await codes(project, { fix: true }), []);
    assert.match(project.read(), /- \[ \] Shared\n- \[ \] Ours\n- \[ \] Theirs\n- \[ \] Queued\n/);
  });

  it('leaves alone what needs a person: prose in conflict, the date, a secret, an open fence', async () => {
    for (const text of [
      sound('<<<<<<< a\nWe use tabs.\n=======\nWe use spaces.\n>>>>>>> b', { without: ['Identity'] }),
      sound(`- ${TOKEN}`, { updated: daysAgo(9) }),
      sound('```sh\nls'),
    ]) {
      const project = new Sandbox({ 'HANDSHAKE.md': text }, { git: false });
      const report = await project.call('check', { fix: true });
      assert.equal(project.read(), text);
      assert.deepEqual([report.failed, report.fixed], [true, []]);
      assert.ok(report.files[0].diagnostics.every(({ fix }) => fix === undefined));
    }
  });

  it('writes a file back in its own encoding', async () => {
    const utf16 = (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
    const project = new Sandbox({ 'HANDSHAKE.md': utf16(sound('- café', { without: ['Identity'] })) }, { git: false });
    await project.call('check', { fix: true });
    assert.deepEqual(readFileSync(project.path('HANDSHAKE.md')), utf16(sound('- café')));
  });

  it('says that a read-only file was not fixed, and still reports it', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': sound('- x', { without: ['Identity'] }) }, { git: false });
    chmodSync(project.path('HANDSHAKE.md'), 0o444);
    assert.deepEqual(await codes(project, { fix: true }), ['warning missing-section']);
    assert.match(project.warnings.join(), /HANDSHAKE.md is read-only/);
  });

  it('describes any change as one edit that starts and ends at a line', () => {
    const text = fc.array(fc.constantFrom('a', 'b', '\n', '\r\n', '😀', '😁')).map((parts) => parts.join(''));
    const property = fc.property(text, text, (before, after) => {
      const edit = difference(before, after);
      assert.equal(applyEdits(before, [edit]), after);
      for (const offset of Object.values(edit.span))
        assert.ok([0, before.length].includes(offset) || before[offset - 1] === '\n');
    });
    fc.assert(property, { seed: 3, numRuns: 2000 });
  });
});
