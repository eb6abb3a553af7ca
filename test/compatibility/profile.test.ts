import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { shortHash } from '../../src/core/text/hash';
import { locate } from '../../src/io/location';
import { adoptQueue, loadQueue, migrateQueues, queuesInEditor, saveQueue } from '../../src/io/profile-steps';
import { stateFile } from '../../src/io/store/state';
import { User } from '../profile/support';
import { Sandbox } from '../support/sandbox';

const FIXTURES = join(__dirname, 'fixtures', 'profile');
const readJson = (path) => JSON.parse(fs.readFileSync(path, 'utf8'));

function stored() {
  const user = new User();
  const home = dirname(user.file);
  fs.cpSync(FIXTURES, home, { recursive: true });
  return { user, files: [user.file, join(home, 'profile_state.json')] };
}

describe('format 1 of the profile', () => {
  it('opens whole, and keeps unknown fields', async () => {
    const { user, files } = stored();
    const { profile, byHand, session, phrases, sent } = await user.call('profile show', { session: 's1' });
    assert.deepEqual([profile.pacing, profile.depth, profile.special], ['batch', 'action-first', 'Revenue first.']);
    assert.deepEqual(
      [byHand, session, phrases],
      [['vocab'], { delegation: 'let-me-drive' }, { 'easy tiger': 'too fast' }],
    );
    assert.match(sent.join(), /Name the terminal/);
    assert.match(await user.show('profile why'), /"too much" 3 times/);
    assert.equal((await user.say('s2', 'let me drive', 'let me drive')).adjustments[0].permanent, true);
    for (const path of files) assert.equal(readJson(path).later, true);
  });

  it('refuses a newer version of either file untouched, and boot goes on', async () => {
    for (const index of [0, 1]) {
      const { user, files } = stored();
      fs.writeFileSync(files[index], '{"version": 2}');
      const before = user.snapshot();
      await assert.rejects(user.call('profile reset'), /format 2/);
      await assert.rejects(user.say('s', 'too much'), /format 2/);
      assert.match((await user.call('boot', { peek: true })).context, /format 2/);
      assert.deepEqual(user.snapshot(), before);
    }
  });

  it('opens a step queue whole, from another chat too, and refuses a newer one', () => {
    const project = new Sandbox({ 'HANDSHAKE.md': '# Shop\n' });
    const owner = locate(project.root, () => true);
    const released = join(project.folder, 'steps', shortHash(project.root));
    fs.mkdirSync(released, { recursive: true });
    fs.copyFileSync(join(FIXTURES, 'steps.json'), join(released, `${shortHash('old')}.json`));
    const { steps } = readJson(join(FIXTURES, 'steps.json'));
    migrateQueues(queuesInEditor(project.folder, project.root), owner);
    assert.deepEqual(fs.readdirSync(released), []);

    const [old, next] = ['old', 'new'].map((session) => ({ owner, session }));
    saveQueue(old, loadQueue(old));
    assert.deepEqual(adoptQueue(next, new Date()), steps);
    const file = stateFile(owner, 'steps', 'new').path();
    assert.equal(readJson(file).later, true);
    fs.writeFileSync(file, '{"version": 2}');
    assert.throws(() => saveQueue(next, steps), /format 2/);
  });
});
