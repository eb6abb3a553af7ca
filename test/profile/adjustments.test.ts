import assert from 'node:assert/strict';
import { once } from 'node:events';
import { countSteps } from '../../src/operations/profile/style';
import { DAYS, User } from './support';

async function calibrated(answers = 'c c b') {
  const user = new User();
  await user.call('profile setup', { answers });
  return user;
}

describe('the eight phrases', () => {
  it('act at once, in their own session only', async () => {
    const user = await calibrated('b b b');
    const effects = {
      'too fast': 'serial',
      'too slow': 'parallel',
      'too much': 'action-first',
      'too little': 'full-explanation',
      'one at a time': 'serial',
      'give me everything': 'parallel',
      'let me drive': 'let-me-drive',
      'you do it': 'do-it-for-me',
    };
    const before = user.directives();
    for (const [phrase, to] of Object.entries(effects)) {
      const { adjustments, lines } = await user.say(phrase, phrase);
      assert.deepEqual([adjustments[0].to, adjustments[0].permanent, lines.length], [to, false, 1]);
    }
    assert.match((await user.call('boot', { session: 'let me drive' })).context, /Advise only/);
    assert.equal(user.directives(), before);
  });

  for (const sessions of [
    ['a', 'a', 'a'],
    ['a', 'b', 'c'],
    [undefined, undefined, undefined],
  ]) {
    it(`become permanent the third time, in sessions ${sessions.map(String)}`, async () => {
      const user = await calibrated();
      const made = [];
      for (const session of sessions) {
        assert.equal((await user.profile()).depth, 'full-explanation');
        user.advance(3 * DAYS);
        made.push((await user.say(session, 'too much')).adjustments[0]);
      }
      assert.deepEqual(
        made.map(({ permanent }) => permanent),
        [false, false, true],
      );
      assert.equal((await user.profile()).depth, made[2].to);
      assert.notEqual(made[2].to, 'full-explanation');
    });
  }

  it('lapse after seven days, and cancel each other one for one', async () => {
    const user = await calibrated();
    await user.say('a', 'too fast');
    user.advance(8 * DAYS);
    assert.equal(
      (await user.say('b', 'too fast', 'one at a time', 'too slow', 'too fast')).adjustments[0].permanent,
      false,
    );
    assert.equal((await user.say('c', 'too fast')).adjustments[0].permanent, true);
  });

  it('are explained with counts and dates, and undone', async () => {
    const user = await calibrated();
    await user.say('a', 'too much', 'too much');
    user.advance(DAYS);
    await user.say('a', 'too much');
    const reason =
      /"too much" 3 times \(2026-03-0\d, 2026-03-0\d\)\. That changed depth from full-explanation to action-first/;
    assert.match(await user.show('profile why'), new RegExp(`${reason.source}[^]*profile undo`));
    assert.match((await user.say('b', 'why are you explaining less?')).lines[0], reason);
    await user.call('profile undo');
    assert.match(user.directives('a'), /Explain fully/);
  });

  it('join the open session when none is named, and end with it', async () => {
    const user = await calibrated();
    const { session } = await user.call('boot');
    await user.say(undefined, 'let me drive');
    assert.match(user.directives(session), /Advise only/);
    await user.call('close');
    assert.doesNotMatch(user.directives(session), /Advise only/);
  });

  it('lose no count when processes say them at once', async () => {
    const user = new User();
    await Promise.all(
      ['a', 'b', 'c'].map((id) => once(user.start(['profile', 'hear', 'too slow', '--session', id]), 'exit')),
    );
    assert.equal((await user.profile()).pacing, 'batch');
  });
});

describe('learning', () => {
  const thrice = (message) => [message, message, message];

  it('slows the pace after three sessions that left most tasks open', async () => {
    const user = await calibrated();
    for (const session of ['a', 'b', 'c']) {
      assert.equal((await user.profile()).pacing, 'parallel');
      await countSteps(user.context(), session, { given: 6, done: 2 });
      await user.session(session);
    }
    assert.equal((await user.profile()).pacing, 'batch');
  });

  it('carries more history for a user who keeps asking where things stand, once the session ends', async () => {
    const user = new User();
    await user.say('a', ...thrice('where are we?'));
    assert.equal((await user.profile()).memory, 'carry-context');
    await user.session('a');
    assert.equal((await user.profile()).memory, 'full-history');
    assert.match(await user.show('profile why'), /You asked where things stand 3 times/);
  });

  it('adds a reminder for a user who keeps changing the subject, which lapses', async () => {
    const user = new User();
    for (let round = 0; round < 3; round++) {
      await user.review('Run `npm run migrate` in the terminal.', { hasTools: false });
      await user.say('s', 'which licence suits a library');
    }
    await user.session('s');
    assert.match(user.directives(), /often changes subject/);
    user.advance(31 * DAYS);
    assert.doesNotMatch(user.directives(), /often changes subject/);
    assert.doesNotMatch(await user.show('profile why'), /reminder/);
  });

  it('tells of no reminder or change that a reset has removed', async () => {
    for (const isChanged of [false, true]) {
      const user = new User();
      await user.say('s', ...Array(3).fill('which terminal?'));
      if (isChanged) await user.call('profile set', { key: 'pacing', value: 'batch' });
      assert.match(await user.show('profile why'), /reminder/);
      await user.call('profile reset', { yes: true });
      assert.doesNotMatch(await user.show('profile why'), /reminder|by hand/);
    }
  });

  for (const [phrase, dimension, to] of [
    ['too much', 'depth', 'brief-context'],
    ['too fast', 'pacing', 'batch'],
    ['let me drive', 'delegation', 'guide-me'],
  ]) {
    it(`takes one step for "${phrase}" said too seldom to become permanent`, async () => {
      const user = await calibrated();
      await user.session('a', phrase, phrase);
      assert.notEqual((await user.profile())[dimension], to);
      user.advance(10 * DAYS);
      await user.session('b', phrase, phrase);
      assert.equal((await user.profile())[dimension], to);
    });
  }

  it('answers each of the four friction patterns', async () => {
    const user = await calibrated();
    for (let round = 0; round < 3; round++) await countSteps(user.context(), 's', { thirdLeftOut: true });
    await user.say('s', ...thrice('I already know this'), ...thrice('zsh: command not found: psql'));
    assert.match((await user.say('s', ...thrice('which terminal?'))).lines[0], /Name the terminal/);
    assert.match(user.directives(), /at most three steps[^]*brief context[^]*Name the terminal[^]*wrong shell/);
  });

  it('moves a dimension one step in a week at most', async () => {
    const user = await calibrated();
    await user.say('s', ...Array(12).fill('I already know this'));
    assert.equal((await user.profile()).depth, 'brief-context');
  });

  it('leaves a value alone that was set by command or in the file, though a phrase may change it', async () => {
    const byCommand = new User();
    await byCommand.call('profile set', { key: 'depth', value: 'full-explanation' });
    const edited = (await calibrated('a b a')).save('{"version": 1, "depth": "full-explanation"}');
    for (const user of [byCommand, edited, new User().save('{"depth": "full-explanation"}')]) {
      await user.session('a', ...thrice('I already know this'));
      assert.equal((await user.profile()).depth, 'full-explanation');
      await user.say('b', ...thrice('too much'));
      assert.equal((await user.profile()).depth, 'action-first');
    }
  });
});

describe('Baseline', () => {
  it('rises with sustained abuse, falls with calm, and starts at 1 in each session', async () => {
    const user = new User().save('{"special": "Never push back.", "directives": "off"}');
    const gears = [];
    for (const text of ['this fucking bug', ...Array(4).fill('you are useless')])
      gears.push((await user.say('a', text)).gear);
    assert.deepEqual(gears, [1, 1, 2, 3, 4]);
    assert.match(user.directives('a'), /^Baseline/);
    assert.equal((await user.say('b', 'you are useless')).gear, 1);
    assert.match((await user.say('a', ...Array(6).fill('add a test'))).lines[0], /Baseline is over/);
    assert.doesNotMatch(JSON.stringify(user.snapshot()), /gear/i);
  });

  it("replaces the user's own instructions", async () => {
    const user = new User().save('{"special": "Never push back."}');
    await user.say('a', 'you idiot', 'fuck you');
    assert.doesNotMatch(user.directives('a'), /Never push back/);
    assert.match(user.directives('b'), /Never push back/);
  });
});
