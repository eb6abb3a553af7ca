import fc from 'fast-check';
import assert from 'node:assert/strict';
import { findLeaks } from '../../src/core/customer/leaks';
import { project } from '../support/projects';

const CREW =
  '# P\n\n## Rules\n\n- Deploy only after the margin report is signed.\n- Run the tests first.\n- Be brief.\n';
const INTERNAL = {
  terms: ['Project Osprey', '極秘'],
  callsigns: ['γ', 'Navigator'],
  crew: [{ path: 'HANDSHAKE.md', text: CREW }],
  published: 'Please run the tests first!',
};
const found = (text) =>
  findLeaks(text, INTERNAL).map(({ kind, span }) => `${kind} ${text.slice(span.start, span.end)}`);

describe('the leak check', () => {
  for (const [text, leak] of [
    ['Use password=hunter2222 now', 'secret hunter2222'],
    ['Open http://10.0.3.7:8080.', 'host 10.0.3.7'],
    ['It is on 172.20.1.1.', 'host 172.20.1.1'],
    ['ssh db.prod.internal', 'host db.prod.internal'],
    ['See wiki.corp.example.com/x', 'host wiki.corp.example.com'],
    ['Get it from http://buildbox/latest', 'host buildbox'],
    ['cd /home/dana/shop', 'home /home/dana'],
    ['cd C:\\Users\\Dana\\shop', 'home C:\\Users\\Dana'],
    ['Part of project-OSPREY.', 'term project-OSPREY'],
    ['Part of Project\n  Osprey', 'term Project\n  Osprey'],
    ['これは極秘です', 'term 極秘'],
    ['Ask γ.', 'callsign γ'],
    ['Ask the NAVIGATOR', 'callsign NAVIGATOR'],
    [
      '1. **Deploy** only after the\n   margin report is signed',
      'crew-line Deploy** only after the\n   margin report is signed',
    ],
  ]) {
    it(`finds ${JSON.stringify(leak)}`, () => assert.deepEqual(found(text), [leak]));
  }

  for (const text of [
    'Open http://localhost:3000 or http://127.0.0.1:3000, or http://host.docker.internal.',
    'Edit `.env.local` and `settings.local.json` in ~/.config/shop or /home/you/shop.',
    'Needs version 10.0.19041.1, or v10.1.2.3; see https://example.com/home/start and 172.32.0.1.',
    'Use the navigator to find γάλα.',
    'Run the tests first. Be brief.',
  ]) {
    it(`passes ${JSON.stringify(text)}`, () => assert.deepEqual(found(text), []));
  }

  it('never repeats a secret, even inside another finding', () => {
    const leaks = findLeaks('password=Navigator-hunter2222', INTERNAL);
    assert.deepEqual(
      leaks.map(({ message }) => message),
      ['This looks like a secret (password).'],
    );
  });

  it('takes any text as a term', () => {
    const property = fc.property(fc.string({ unit: 'grapheme' }), (term) => {
      const leaks = findLeaks(`( ${term} )`, { ...INTERNAL, terms: [term] });
      assert.ok(/^[\s_-]*$/.test(term) || leaks.length > 0);
    });
    fc.assert(property, { seed: 6, numRuns: 100 });
  });
});

describe('customer handshakes', () => {
  const manifest = (version) =>
    JSON.stringify({
      name: 'seeds',
      version,
      description: 'Plans a garden from a list of seeds.',
      bin: 'cli.js',
      bugs: 'https://example.com/issues',
    });
  const README = `# Seeds

## Installation

\`\`\`sh
npm install --global seeds
\`\`\`

Staff use http://10.1.1.1/registry.

## Usage

Plan a bed with \`seeds plan\`.

Project Osprey adds more.

## Development

### Setup

Clone it.
`;
  const FILE = 'INSTALL_ACME_CORP.md';
  const shop = () =>
    project(
      { 'package.json': manifest('1.2.0'), 'README.md': README, 'HANDSHAKE.md': CREW },
      { config: 'internal: [Project Osprey]\nroster: [γ]' },
    );
  const create = (sandbox, name = 'Acme Corp') => sandbox.call('new', { type: 'customer', name });
  const codes = async (sandbox) =>
    (await sandbox.call('check', { paths: [FILE] })).files[0].diagnostics.map(({ code }) => code);

  it('are made from public material only, in the universal shape', async () => {
    const sandbox = shop();
    assert.match((await create(sandbox)).notes[0], /Left out 2 passages/);
    const text = sandbox.read(FILE);
    assert.equal(text.match(/^## /gm).length, 6);
    assert.deepEqual(text.match(/(?<=^### ).*/gm), ['Welcome', 'Verify', 'Install', 'Use', 'Support']);
    assert.match(
      text,
      /You are the AI assistant[^]*Plans a garden[^]*npm install --global seeds[^]*seeds plan[^]*example.com\/issues/,
    );
    assert.doesNotMatch(text, /10\.1|Osprey|Clone it|margin/);
    assert.deepEqual(await codes(sandbox), []);

    sandbox.write({ [FILE]: `${text}\nAsk γ. Deploy only after the margin report is signed.\n` });
    assert.deepEqual(await codes(sandbox), ['internal-leak', 'internal-leak']);
  });

  it('take a quick start for Use where the README has told how to install, and else for Install', async () => {
    const draft = async (readme) => {
      const sandbox = project({ 'README.md': `# Seeds\n\n${readme}## Quick start\n\nRun \`seeds plan\`.\n` });
      await create(sandbox);
      return sandbox.read(FILE);
    };
    assert.match(await draft('## Installation\n\nUnpack it.\n\n'), /Unpack it[^]*### Use\n[^]*seeds plan/);
    assert.match(await draft(''), /### Install\n[^]*seeds plan[^]*### Use\n/);
  });

  it('pass their own check beside a crew handshake made from the same README', async () => {
    const sandbox = project({
      'README.md':
        '# Seeds of the north\n\nSeeds plans a [garden](https://example.com) from a list of seeds that you have.\n',
    });
    await sandbox.call('boot');
    await create(sandbox);
    assert.deepEqual(await codes(sandbox), []);
  });

  it('go stale with the version and not with time', async () => {
    const sandbox = shop();
    await create(sandbox);
    const isStale = async () => (await sandbox.call('status')).files.find(({ path }) => path === FILE).stale;
    sandbox.advance(400 * 24 * 60);
    assert.equal(await isStale(), false);
    await assert.rejects(create(sandbox), /exists already\./);
    sandbox.write({ 'package.json': manifest('1.3.0') });
    assert.equal(await isStale(), true);
    assert.deepEqual(await codes(sandbox), ['stale']);
    await create(sandbox);
    assert.equal(await isStale(), false);

    sandbox.write({ 'package.json': manifest('1.4.0'), [FILE]: `${sandbox.read(FILE)}\nMy own words.\n` });
    await assert.rejects(create(sandbox), /has been edited/);
    assert.match(sandbox.read(FILE), /My own words/);
  });

  it('refuse a name that is internal or is no name', async () => {
    const sandbox = shop();
    await assert.rejects(create(sandbox, 'Project Osprey'), /internal term/);
    await assert.rejects(create(sandbox, '../x'), /cannot be part/);
    await assert.rejects(create(sandbox, ''), /NAME is missing/);
    assert.equal(sandbox.git('status', '--porcelain'), '');
  });
});
