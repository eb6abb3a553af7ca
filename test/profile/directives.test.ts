import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { DIMENSIONS } from '../../src/core/profile/dimensions';
import { DIRECTIVES } from '../../src/core/profile/directives';
import { countTokens } from '../../src/core/text/tokens';
import { OPERATIONS } from '../../src/operations/registry';
import { User } from './support';

describe('directives', () => {
  it('differ for every value of every dimension', () => {
    const user = new User();
    for (const [dimension, values] of Object.entries(DIMENSIONS)) {
      const texts = values.map((value) => user.save(JSON.stringify({ [dimension]: value })).directives());
      assert.equal(new Set(texts).size, values.length, dimension);
    }
  });

  it('stay within 250 tokens with the longest values, any special text, reminders and Baseline', async () => {
    const longest = Object.entries(DIMENSIONS).map(([name, values]) => [
      name,
      values.toSorted((a, b) => countTokens(DIRECTIVES[b]) - countTokens(DIRECTIVES[a]))[0],
    ]);
    for (const special of ['Revenue first. '.repeat(500), '日本語で答えて。'.repeat(500)]) {
      const user = new User().save(JSON.stringify({ ...Object.fromEntries(longest), special }));
      await user.say('angry', ...Array(3).fill('which terminal? you idiot'));
      assert.ok(user.directives().includes(special.slice(0, 14)));
      for (const session of ['new', 'angry'])
        assert.ok(countTokens(user.directives(session).replace(/^/gm, '- ')) <= 250);
    }
  });

  it('carry as much history as memory says, and rules and critical context always', async () => {
    const user = new User();
    user.write({ 'HANDSHAKE.md': '# Shop\n\n## Rules\n\n- Whole cents.\n\n## In flight\n' });
    await user.call('note', { kind: 'critical', text: 'Staging is shared' });
    for (let day = 1; day <= 6; day++) await user.call('close', { summary: `Finished part ${day}.` });
    await user.call('boot');
    const carried = [];
    for (const memory of DIMENSIONS.memory) {
      const { context } = await user.save(JSON.stringify({ memory })).call('boot', { peek: true });
      for (const always of ['Whole cents', 'Staging is shared']) assert.ok(context.includes(always));
      carried.push(context.match(/Finished part/g)?.length ?? 0);
    }
    assert.deepEqual(carried, [0, 3, 6]);
  });
});

describe('privacy', () => {
  const SIGNS = /Zebra|full-explanation|let-me-drive|Explain fully|Advise only|too much|How this user works/;

  it('keeps the directives from boot and from each turn when they are off, even after a reset', async () => {
    const user = new User().save('{"special": "Zebra", "depth": "full-explanation"}');
    assert.match((await user.call('boot')).context, SIGNS);
    await user.call('profile set', { key: 'directives', value: 'off' });
    const heard = await user.say('s', 'too much. why are you explaining less?');
    assert.deepEqual([heard.adjustments.length, heard.lines], [1, []]);
    await user.call('profile reset');
    assert.doesNotMatch((await user.call('boot', { session: 's' })).context, SIGNS);
  });

  it('lets nothing of the profile into the project, its journal, a brief or an export', async () => {
    const user = new User({ git: true });
    await user.call('profile set', { key: 'special', value: 'Zebra' });
    await user.call('profile set', { key: 'depth', value: 'full-explanation' });
    assert.match((await user.call('boot', { session: 's' })).context, /Zebra/);
    await user.say('s', 'let me drive', 'too much, my okapi is bored');
    await user.review('Please run `make okapi` now, because the okapi target builds every other part of the project.');
    await user.call('note', { kind: 'task', text: 'Price the cart' });
    await user.call('close');
    const printed = [await user.show('brief'), await user.show('export'), await user.show('status')];
    assert.match(printed[0], /Price the cart/);
    assert.doesNotMatch([...printed, ...user.warnings].join('\n'), SIGNS);
    for (const [path, content] of Object.entries(user.snapshot()))
      assert.doesNotMatch(content, path.startsWith('home') ? /okapi/ : SIGNS, path);
    assert.deepEqual(
      OPERATIONS.filter(({ name, tool }) => tool && name.startsWith('profile')),
      [],
    );
  });

  it('hides its files from git and from other users, and exports to no file that git sees', async () => {
    const user = new User({ git: true });
    await user.call('profile set', { key: 'pacing', value: 'batch' }, { home: user.path('.obi') });
    await assert.rejects(user.call('profile export', { file: 'me.json' }), /Git would see me\.json/);
    assert.equal(user.git('status', '--porcelain'), '');
    if (process.platform !== 'win32') assert.equal(fs.statSync(user.path('.obi/user_profile.json')).mode & 0o077, 0);
    await user.call('profile export', { file: join(user.home, 'me.json') });
    assert.equal(JSON.parse(fs.readFileSync(join(user.home, 'me.json'), 'utf8')).pacing, 'serial');
  });
});
