import assert from 'node:assert/strict';
import { listen } from '../../src/core/profile/listen';
import { User } from './support';

const PLAN = ['Open', 'Copy', 'Edit', 'Save', 'Close']
  .map((verb, index) => `${index + 1}. ${verb} the file.`)
  .join('\n');

describe('the profile and an agent at work', () => {
  it('gives three lines at most, and no order to wait, until the user has chosen a style', async () => {
    const user = new User();
    const lines = () => user.directives('s').split('\n').length;
    assert.equal(lines(), 2);
    assert.match(user.directives(), /Where the user must act, give one step at a time; that is no limit on your own/);
    assert.doesNotMatch(user.directives(), /wait/);
    await user.say('s', 'too much', 'too slow', ...Array(3).fill('which terminal? zsh: command not found'));
    assert.equal(lines(), 3);
    await user.call('profile setup', { answers: 'skip' });
    assert.equal(lines(), 3);
    await user.call('profile setup', { answers: 'a a b' });
    assert.ok(lines() >= 10);
    await user.call('profile reset');
    assert.equal(lines(), 2);
  });

  it('hears "stop asking" as "you do it", and not a rule about asking', () => {
    const heard = [
      'Stop asking, just do it',
      "work through it all, don't stop to ask",
      'stop asking me for permission',
      'Finish the rest without asking.',
      "Fix the three failing tests. You don't need to ask me each time.",
      'Hör auf zu fragen, mach einfach',
      'Deja de preguntar y hazlo',
    ];
    const unheard = [
      "don't commit without asking",
      "Don't do it without asking",
      'the form should stop asking for a password',
      'Stop asking the API for every row',
      "don't just do it, explain first",
      'If the test fails, stop and ask',
      'Mach es einfach zu lesen',
    ];
    for (const text of heard) assert.deepEqual(listen(text).phrases, ['you do it'], text);
    for (const text of unheard) assert.deepEqual(listen(text).phrases, [], text);
  });

  it('corrects no pace after the user has said to work through, until they slow it again', async () => {
    const user = new User();
    await user.review(PLAN);
    const { lines } = await user.say('s', "work through it all, don't stop to ask");
    assert.match(lines.join(), /Work through to the end/);
    assert.doesNotMatch(lines.join(), /pace|too many/);
    assert.deepEqual(await user.review(PLAN), []);
    await user.say('s', 'one at a time');
    assert.deepEqual(await user.review(PLAN), ['task-dump']);
  });
});

describe('the end of a scale, and undo', () => {
  it('announces no change of the profile, and asks for more through the session', async () => {
    const user = new User();
    for (let time = 0; time < 4; time++) {
      const { adjustments, messages } = await user.say('s', 'too much');
      assert.equal(adjustments[0].permanent, false);
      assert.match(messages[0], /You already get the action first, and the profile goes no further/);
    }
    assert.match(user.directives('s'), /Be shorter still/);
    assert.doesNotMatch(user.directives('other'), /Be shorter still/);
    assert.doesNotMatch(await user.show('profile why', { session: 's' }), /permanent/);
  });

  it('undoes the phrases that stand on top, and leaves the calibration', async () => {
    const user = new User();
    await user.call('profile setup', { answers: 'c a b' });
    user.advance(1);
    await user.say(undefined, 'too much', 'too much', 'too much');
    assert.match(await user.show('profile why'), /The last change: You said "too much" 3 times/);
    await user.call('profile undo');
    assert.doesNotMatch(user.directives(''), /Be shorter still/);
    assert.equal((await user.profile()).pacing, 'parallel');
  });

  it('undoes a named change once, whatever came after, unless that replaced it', async () => {
    const user = new User();
    const set = async (key, value) => {
      user.advance(1);
      await user.call('profile set', { key, value });
      return (await user.call('profile why')).undo;
    };
    const [replaced, vocab] = [await set('pacing', 'batch'), await set('vocab', 'expert')];
    await set('pacing', 'parallel');
    assert.equal((await user.call('profile undo', { change: vocab })).profile.vocab, 'technical');
    for (const change of [vocab, replaced])
      assert.match(await user.show('profile undo', { change }), /undone already, or a later one has replaced it/);
    assert.equal((await user.profile()).pacing, 'parallel');
  });
});
