import assert from 'node:assert/strict';
import { join } from 'node:path';
import { locate } from '../../src/io/location';
import { listState, stateFile } from '../../src/io/store/state';
import { Sandbox } from '../support/sandbox';

const at = (folder) => locate(folder, () => true);

describe('the store', () => {
  it('keeps unknown fields, and refuses a newer format untouched', () => {
    const file = stateFile(at(new Sandbox().path('.')), 'verdicts', 'feature/x');
    assert.deepEqual(file.read(), {});
    file.write('{"version":1,"later":true,"goal":"a"}');
    file.update({ goal: 'b' });
    assert.deepEqual(file.read(), { version: 1, later: true, goal: 'b' });
    file.write('{"version":2}');
    assert.throws(() => file.update({ goal: 'c' }), /format 2/);
    assert.equal(file.text(), '{"version":2}');
  });

  it("shares a project's state between worktrees, and keeps a worktree's own apart", async () => {
    const project = new Sandbox({ 'a.txt': '1\n' });
    project.git('worktree', 'add', '-q', join(project.folder, 'side'));
    const [main, side] = [at(project.path('.')), at(join(project.folder, 'side'))];
    await stateFile(side, 'personalRules').change((stored) => (stored.goal = 'cart'));
    stateFile(side, 'verdicts', 's1').update({ file: 'x' });
    assert.equal(stateFile(main, 'personalRules').read().goal, 'cart');
    assert.deepEqual(listState(main, 'verdicts'), []);
  });

  it('appends rows past a line that was cut short', () => {
    const location = at(new Sandbox().path('.'));
    const journal = stateFile(location, 'journal');
    journal.write('{"v":1,"a":1}\n{"v":1,"a');
    journal.append([{ a: 2 }]);
    assert.deepEqual(
      journal.rows().map(({ a }) => a),
      [1, 2],
    );
  });

  for (const format of ['2', '4']) {
    it(`neither reads nor replaces a file that git tracks, with an index in format ${format}`, () => {
      const project = new Sandbox({ '.handshake/local/x.cache.json': '{"planted":true}' });
      project.git('update-index', '--index-version', format);
      const file = stateFile(at(project.path('.')), 'cache', 'x');
      assert.deepEqual(file.read(), {});
      file.update({ ours: true });
      assert.deepEqual(file.read(), { ours: true, version: 1 });
      assert.equal(project.git('status', '--porcelain', '--ignored'), '');
    });
  }
});
