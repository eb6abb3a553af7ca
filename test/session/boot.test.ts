import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from '../../src/core/text/tokens';
import { Sandbox } from '../support/sandbox';
import { occurrences } from '../support/text';

const SHOP = {
  'README.md':
    '# Shop\n\n[![build](b.svg)](ci)\n\nA small shop that sells **socks** to [everyone](https://example.com).\n',
  'package.json': JSON.stringify({ name: 'shop', version: '1.2.0', scripts: { test: 'node --test', build: 'tsc' } }),
  Makefile: 'deploy:\n\ttrue\n',
};
const headings = (text) => text.match(/^## .*/gm);

describe('the first boot', () => {
  it('creates the six sections from what the repository says', async () => {
    const project = new Sandbox(SHOP);
    assert.equal((await project.call('boot')).created, true);
    const titles = [
      'Identity',
      'Current State',
      'Tools & Vocabulary',
      'Rules & Boundaries',
      'Context & Continuation',
      'Contacts & Crew',
    ];
    assert.deepEqual(
      headings(project.read()),
      titles.map((title) => `## ${title}`),
    );
    assert.match(
      project.read(),
      /A small shop that sells socks to everyone\.[^]*1\.2\.0[^]*`npm test`[^]*`make deploy`/,
    );
    assert.doesNotMatch(project.read(), /todo|tbd|placeholder|\.\.\./i);
    assert.equal(project.git('status', '--porcelain'), '?? HANDSHAKE.md');
  });

  it("keeps apart the words around a README's line break", async () => {
    const project = new Sandbox({ 'README.md': '# Socks\n\n<p>Warm feet for all.<br />Sold in pairs.</p>\n' });
    assert.match((await project.call('boot')).context, /Warm feet for all\. Sold in pairs\./);
  });

  it("takes neither a sponsor's slogan for the description nor a test's server for the stack", async () => {
    const readme =
      '<div align="center"><a href="x">Better meeting notes for your whole team</a></div>\n\nSpecial thanks to our friends.\n\n> A tiny HTTP client for browsers\n';
    const project = new Sandbox({
      'readme.md': readme,
      'package.json': '{"devDependencies":{"express":"5","vite":"7"}}',
    });
    await project.call('boot');
    assert.match(project.read(), /Project: project\. A tiny HTTP client for browsers\n- Built with Node\.js\./);
  });

  it('repeats nothing that AGENTS.md says', async () => {
    const project = new Sandbox({
      ...SHOP,
      'AGENTS.md': 'A small shop that sells socks to everyone.\nRun `npm run test`.\n',
    });
    await project.call('boot');
    assert.doesNotMatch(project.read(), /sells socks|npm test/);
    assert.match(project.read(), /npm run build[^]*AGENTS\.md/);
  });

  it('puts the file in the root when called from below', async () => {
    const project = new Sandbox({ 'src/ui/a.js': '' });
    await project.call('boot', {}, { cwd: project.path('src/ui') });
    assert.equal(project.git('status', '--porcelain', '--ignored'), '?? HANDSHAKE.md\n!! .handshake/');
  });

  it('leaves a document about a protocol alone', async () => {
    const tls = '# TLS\n\nThe client sends a nonce and its cipher list in a packet.\n';
    const project = new Sandbox({ 'HANDSHAKE.md': tls });
    await project.call('note', { kind: 'task', text: 'Resume sessions' });
    assert.equal(project.read(), tls);
    assert.match(project.read('.handshake/HANDSHAKE.md'), /Resume sessions/);
  });

  it('reads nothing through a link that leaves the project', async () => {
    const project = new Sandbox();
    writeFileSync(join(project.home, 'private.md'), '## Rules\n\nA private line that is long enough.\n');
    for (const name of ['README.md', 'HANDSHAKE.md']) symlinkSync(join(project.home, 'private.md'), project.path(name));
    const { context } = await project.call('boot');
    assert.doesNotMatch(context, /A private line/);
    assert.match(context, /link that leaves it/);
  });

  it('changes nothing with --peek, before or after', async () => {
    const project = new Sandbox(SHOP);
    for (const step of ['new', 'used']) {
      const before = project.snapshot();
      assert.match((await project.call('boot', { peek: true })).context, /sells socks/);
      assert.deepEqual(project.snapshot(), before, step);
      await project.call('note', { kind: 'task', text: 'One' });
      await project.call('close');
      project.commit('More', { [`${step}.txt`]: '' });
    }
  });
});

describe('the boot context', () => {
  it('puts identity, rules, critical context and open tasks first, then git', async () => {
    const file =
      '## Commands\n- build\n## Next\n- Ship\n## Critical context\n- Live data\n## Conventions\n- Tabs\n## Overview\nA shop.\n';
    const project = new Sandbox({ 'HANDSHAKE.md': file });
    project.commit('Add the cart', { 'cart.js': '' });
    project.write({ 'draft.js': '' });
    assert.match(
      (await project.call('boot')).context,
      /handshake[^]*1 commit since[^]*A shop[^]*Tabs[^]*Live data[^]*Ship[^]*`main`[^]*draft\.js[^]*Add the cart[^]*build/,
    );
  });

  for (const [language, line] of Object.entries({
    English: 'A rule that goes on for a while',
    Japanese: '長い規則をここに書いておきます',
  })) {
    it(`keeps to any budget, reaches the next steps and names what it left out, in ${language}`, async () => {
      const lines = Array.from({ length: 450 }, (_, index) => `- ${line} ${index}\n`).join('');
      const project = new Sandbox({
        'HANDSHAKE.md': `## Rules\n${lines}## Background\n${lines}## Next Steps\n- Ship the cart\n`,
      });
      for (const budget of [50, 120, 400, undefined]) {
        const { context, tokens, omitted } = await project.call('boot', { budget });
        assert.ok(tokens === countTokens(context) && tokens <= (budget ?? 1500), `${tokens} tokens of ${budget}`);
        assert.match(context, /Left out[^]*HANDSHAKE\.md/);
        assert.ok(omitted.some(({ section }) => section === 'Rules & Boundaries'));
        if (budget !== 50) assert.match(context, /Ship the cart/);
      }
    });
  }

  it('delivers a continuation note once, and not to a preview', async () => {
    const project = new Sandbox(SHOP);
    const { continuation } = await project.call('close', { summary: 'Priced the cart.' });
    assert.ok(continuation);
    const boots = [await project.call('boot', { peek: true }), await project.call('boot'), await project.call('boot')];
    assert.deepEqual(
      boots.map(({ context }) => context.includes('## Continuation note')),
      [true, true, false],
    );
    assert.deepEqual(
      boots.map(({ context }) => occurrences(context, 'Priced the cart.')),
      [1, 1, 1],
    );
  });

  it('delivers a CONTINUATION.md that somebody wrote once, and leaves it where it is', async () => {
    const project = new Sandbox(SHOP);
    project.write({ 'CONTINUATION.md': '## Next\n- Call the bank\n' });
    assert.match((await project.call('boot')).context, /Next:\n- Call the bank/);
    assert.doesNotMatch((await project.call('boot')).context, /Call the bank/);
    assert.equal(project.read('CONTINUATION.md'), '## Next\n- Call the bank\n');
  });

  it('reports a session that never closed, and closes it once idle, dated by its last event', async () => {
    const project = new Sandbox(SHOP);
    project.clock = new Date('2027-03-01T12:00:00Z');
    await project.call('boot', { session: 'killed' }, { actor: 'codex' });
    await project.call('note', { kind: 'decision', text: 'Use SQLite' });
    project.advance(10);
    assert.match((await project.call('boot')).context, /`killed` \(codex\) did not close/);
    assert.doesNotMatch(project.read(), /Decided/);
    project.advance(3 * 24 * 60);
    assert.match((await project.call('boot')).context, /`killed` \(codex\) did not close/);
    assert.match(project.read(), /updated: 2027-03-01T12:00:00Z[^]*2027-03-0\d \(codex\): Decided "Use SQLite"/);
    assert.doesNotMatch((await project.call('boot')).context, /did not close/);
  });

  it('does not report a boot by hand as a session that did not close, whoever commits after it', async () => {
    const project = new Sandbox(SHOP);
    await project.call('boot', { session: 'coder' });
    project.commit('Price the cart', { 'cart.js': '' });
    await project.call('boot', { session: 'reader' });
    assert.doesNotMatch((await project.call('boot')).context, /did not close/);
    project.advance(60);
    assert.doesNotMatch((await project.call('boot')).context, /did not close/);
  });

  it("boots a further crew member, whose notes go to its own file, under the project's rules", async () => {
    const project = new Sandbox({ ...SHOP, 'HANDSHAKE.md': '## Rules\n- No force push\n' });
    await project.call('new', { type: 'crew', name: 'Code Reviewer' });
    await assert.rejects(project.call('new', { type: 'crew', name: 'code reviewer' }), /exists already/);
    await assert.rejects(project.call('boot', { as: '../x' }), /cannot be part of a file's name/);
    assert.match(
      (await project.call('boot', { as: 'code reviewer' })).context,
      /You are Code Reviewer[^]*No force push/,
    );
    await project.call('note', { kind: 'task', text: 'Review the cart' });
    assert.match(project.read('CODE_REVIEWER_HANDSHAKE.md'), /Review the cart/);
    assert.doesNotMatch(project.read(), /Review the cart/);
  });

  it('says so when --as creates a file', async () => {
    const project = new Sandbox();
    await project.call('boot', { as: 'reviwer' });
    assert.match(project.warnings.join(), /REVIWER_HANDSHAKE\.md was created/);
  });

  it('treats a folder with its own handshake as a project of its own', async () => {
    const project = new Sandbox({
      'HANDSHAKE.md': '## In flight\n- Root task\n',
      'web/HANDSHAKE.md': '## In flight\n- Web task\n',
    });
    mkdirSync(project.path('web/src'));
    project.commit('Outside the web folder', { 'api.js': '' });
    const { context } = await project.call('boot', {}, { cwd: project.path('web/src') });
    assert.match(context, /Web task/);
    assert.doesNotMatch(context, /Root task|Outside the web/);
  });
});
