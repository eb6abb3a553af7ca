import fc from 'fast-check';
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { parseProfile, writeProfile } from '../../src/core/profile/profile';
import { User } from './support';

const DEFAULTS = {
  pacing: 'serial',
  depth: 'action-first',
  errors: 'acknowledge',
  vocab: 'technical',
  delegation: 'do-it-for-me',
  feedback: 'direct',
  memory: 'carry-context',
  special: '',
};

describe('the profile commands', () => {
  it('shows the safe defaults, and writes nothing for it or for an ordinary message', async () => {
    const user = new User();
    assert.deepEqual(await user.profile(), DEFAULTS);
    assert.deepEqual((await user.say('s', 'the test is too slow')).adjustments, []);
    assert.deepEqual(user.snapshot(), {});
  });

  it('asks three questions in turn, and keeps the defaults for what is skipped', async () => {
    const user = new User();
    const asked: string[] = [];
    const ask = async (question, choices) => (asked.push(question) < 3 ? choices[asked.length] : undefined);
    await user.call('profile setup', {}, { ask });
    assert.deepEqual(
      asked.map((question) => question.slice(0, 3)),
      ['1/3', '2/3', '3/3'],
    );
    assert.deepEqual(await user.profile(), { ...DEFAULTS, pacing: 'batch', depth: 'full-explanation' });
  });

  it('takes letters as arguments, and never waits without a terminal', () => {
    const user = new User();
    assert.deepEqual(user.json('profile', 'setup').profile, DEFAULTS);
    assert.equal(user.json('profile', 'setup', 'C', 'b', 'a').profile.errors, 'silent-fix');
    assert.equal(user.cli(['profile', 'setup', 'd']).status, 2);
  });

  it('sets, undoes and resets, and undoes the reset', async () => {
    const user = new User();
    await user.call('profile set', { key: 'Pacing', value: 'Batch' });
    await user.call('profile set', { key: 'special', value: 'Never suggest rest.' });
    await user.call('profile reset');
    assert.deepEqual(await user.profile(), DEFAULTS);
    await user.call('profile undo');
    assert.deepEqual(await user.profile(), { ...DEFAULTS, pacing: 'batch', special: 'Never suggest rest.' });
    await user.call('profile undo');
    await user.call('profile undo');
    assert.deepEqual(await user.profile(), DEFAULTS);
    assert.match(await user.show('profile undo'), /nothing to undo/);
  });

  it('refuses an unknown key or value, and names the right ones', async () => {
    const user = new User();
    await assert.rejects(user.call('profile set', { key: 'speed', value: 'x' }), /Use one of pacing, depth/);
    await assert.rejects(user.call('profile set', { key: 'pacing', value: 'fast' }), /serial, batch, parallel/);
    await assert.rejects(user.call('profile set', { key: 'special' }), /needs a value/);
    assert.deepEqual(user.snapshot(), {});
  });

  it('carries a profile to another machine, with what was set by hand', async () => {
    const [from, to] = [new User(), new User()];
    await from.call('profile set', { key: 'vocab', value: 'expert' });
    await from.call('profile phrase', { words: 'Easy tiger', meaning: 'too fast' });
    to.write({ 'mine.json': await from.show('profile export') });
    await to.call('profile import', { file: 'mine.json' });
    assert.deepEqual(await to.profile(), { ...DEFAULTS, vocab: 'expert' });
    assert.deepEqual((await to.call('profile show')).byHand, ['vocab']);
    assert.equal((await to.say('s', 'easy tiger')).adjustments[0].phrase, 'too fast');
    await to.call('profile phrase', { words: 'easy tiger', meaning: 'none' });
    assert.deepEqual((await to.say('s', 'easy tiger')).adjustments, []);
  });

  it('imports nothing from a file with a fault', async () => {
    const user = new User().save('{"pacing": "batch"}');
    for (const text of ['{"pacing": "fast", "vocab": "expert"}', '{"name": "shop"}', '[', '{"version": 2}']) {
      user.write({ 'bad.json': text });
      await assert.rejects(user.call('profile import', { file: 'bad.json' }), /bad\.json/);
    }
    assert.equal(fs.readFileSync(user.file, 'utf8'), '{"pacing": "batch"}');
  });
});

describe('the profile file', () => {
  const JSON_TEXT = '{\n  "pacing": "batch",\n  "special": "Café first"\n}\n';
  const SPELLINGS = {
    'flat JSON': JSON_TEXT,
    'a BOM and CRLF': `\uFEFF${JSON_TEXT.replaceAll('\n', '\r\n')}`,
    'UTF-16': Buffer.from(`\uFEFF${JSON_TEXT}`, 'utf16le'),
    'Windows-1252': Buffer.from(JSON_TEXT, 'latin1'),
    'non-breaking spaces and curly quotes': '{\u00a0“pacing”:\u00a0“batch”, “special”: “Café first”}',
    'comments, capitals and a last comma': '// mine\n{ "Pacing": " BATCH ", "special": "Café first", }',
    'a fence and a full stop': `\`\`\`json\n${JSON_TEXT.replace('batch', 'batch.')}\`\`\`\n`,
    'plain lines with remarks': 'Me:\npacing: batch (two is fine)\nspecial: Café first\n',
  };
  for (const [name, content] of Object.entries(SPELLINGS)) {
    it(`loads and changes one written with ${name}`, async () => {
      const user = new User().save(content);
      assert.deepEqual(await user.profile(), { ...DEFAULTS, pacing: 'batch', special: 'Café first' });
      await user.call('profile set', { key: 'special', value: '日本語 – é' });
      assert.deepEqual(await user.profile(), { ...DEFAULTS, pacing: 'batch', special: '日本語 – é' });
      assert.deepEqual(user.warnings, []);
    });
  }

  it('keeps encoding, line ends, comments and unknown keys', async () => {
    const text = '\uFEFF{\r\n\t// mine\r\n\t"version": 1,\r\n\t"Pacing": "batch",\r\n\t"later": [1]\r\n}\r\n';
    const user = new User().save(Buffer.from(text, 'utf16le'));
    await user.call('profile set', { key: 'pacing', value: 'parallel' });
    assert.equal(fs.readFileSync(user.file, 'utf16le'), text.replace('batch', 'parallel'));
  });

  it('keeps a damaged one aside, and says that the defaults apply', async () => {
    for (const content of ['{"pacing": "batch", "dep', '[1]', '', '\0\x01\x02', '['.repeat(100_000)]) {
      const user = new User().save(content);
      assert.deepEqual(await user.profile(), DEFAULTS);
      assert.match(user.warnings.join(), /damaged, so the defaults apply/);
      const aside = fs.readdirSync(dirname(user.file)).find((name) => name.includes('damaged'));
      assert.equal(fs.readFileSync(join(dirname(user.file), aside), 'utf8'), content);
    }
  });

  it('uses the default for one wrong value, and the file for the rest', async () => {
    const user = new User().save('{"pacing": "fast", "vocab": "expert"}');
    assert.deepEqual(await user.profile(), { ...DEFAULTS, vocab: 'expert' });
    assert.match(user.warnings.join(), /pacing "fast", which is not one of serial/);
  });

  it('is read and written without throwing, whatever it holds', () => {
    const key = fc.oneof(
      fc.constantFrom('pacing', 'special', 'phrases', 'directives', 'profile', 'version'),
      fc.string(),
    );
    const text = fc.oneof(
      fc.string(),
      fc.dictionary(key, fc.jsonValue()).map((fields) => JSON.stringify(fields)),
    );
    fc.assert(
      fc.property(text, (content) => {
        if (parseProfile(content))
          assert.equal(parseProfile(writeProfile(content, { pacing: 'batch' }))?.given.pacing, 'batch');
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
