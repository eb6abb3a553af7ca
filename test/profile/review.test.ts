import assert from 'node:assert/strict';
import { ANTI_PATTERNS } from '../../src/core/profile/anti-patterns';
import { User } from './support';

const STEP = 'In the terminal, run `npm run migrate`.';
const BACKGROUND =
  'The schema lives in several files, and each of them is applied in turn when the tool starts up.\n\n';
const LESSON = `${BACKGROUND}A migration that has been applied is never applied again, since its name is recorded.`;
const steps = (count) =>
  ['Open', 'Copy', 'Edit', 'Save', 'Close']
    .slice(0, count)
    .map((verb, index) => `${index + 1}. ${verb} the file.`)
    .join('\n');

/** For each anti-pattern: what came before, a reply that shows it, and a like one that does not. */
const CASES = {
  'task-dump': { shows: steps(5), silent: `I did this:\n${steps(5)}` },
  'phantom-completion': {
    earlier: STEP,
    prompt: 'what does migrate do?',
    shows: "Now that you've migrated, the tables exist.",
    silent: 'It creates the tables.',
  },
  'terminal-roulette': {
    shows: 'Run this:\n\n```sh\nmake\n```',
    silent: 'Run this in the project root:\n\n```sh\nmake\n```',
  },
  'context-avalanche': { shows: BACKGROUND.repeat(3) + STEP, silent: `${STEP}\n\n${BACKGROUND.repeat(3)}` },
  'amnesia-reset': { prompt: 'where are we?', shows: "I don't have our earlier context.", silent: 'The cart is next.' },
  'apology-spiral': { shows: 'Sorry! My mistake, and I apologize.', silent: 'Sorry, the port is 8080.' },
  'enthusiasm-mismatch': { prompt: 'next', shows: BACKGROUND.repeat(10), silent: BACKGROUND },
  'human-as-typist': { hasTools: true, shows: STEP, silent: 'I ran `npm run migrate` in the terminal.' },
  're-explainer': { earlier: LESSON, shows: `As before.\n${LESSON}`, silent: 'Each is applied once.' },
  'topic-hijacker': {
    earlier: STEP,
    prompt: 'which licence suits a library',
    shows: "MIT. Now let's get back to the migration.",
    silent: 'MIT.',
  },
};

describe('reply review', () => {
  for (const name of Object.keys(ANTI_PATTERNS)) {
    it(`finds ${name}, and is silent without it`, async () => {
      const { earlier, prompt, hasTools = false, shows, silent } = CASES[name];
      for (const [reply, found] of [
        [shows, [name]],
        [silent, []],
      ]) {
        const user = new User();
        if (earlier) await user.review(earlier, { hasTools });
        if (prompt) await user.say('s', prompt);
        assert.deepEqual(await user.review(reply, { prompt, hasTools }), found);
      }
    });
  }

  it('judges by the profile', async () => {
    const user = new User().save('{"pacing": "parallel", "depth": "full-explanation", "delegation": "let-me-drive"}');
    assert.deepEqual(await user.review(`${BACKGROUND.repeat(3)}${STEP}\n\n${steps(5)}`), []);
  });

  it('corrects the next turn once, and leaves a reminder after the fifth time', async () => {
    const user = new User();
    await user.review(steps(5));
    assert.match((await user.say('s', 'ok')).lines.join(), /Your last reply gave too many steps/);
    assert.deepEqual((await user.say('s', 'ok')).lines, []);
    for (let time = 2; time <= 5; time++) {
      assert.doesNotMatch(user.directives(), /Keep to the pace/);
      await user.review(steps(5));
    }
    assert.match(user.directives(), /Keep to the pace/);
    await user.call('profile undo');
    assert.doesNotMatch(user.directives(), /Keep to the pace/);
  });
});
