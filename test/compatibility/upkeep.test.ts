import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { project, texts } from '../support/projects';

const TRUST = '../home/.obi/trust.json';
const ARCHIVE = '.handshake/archive/2026-02-20-0123456789abcdef.md';
const local = (name) => `.handshake/local/${name}.json`;
const fixture = (name) => fs.readFileSync(join(__dirname, 'fixtures', 'upkeep', name), 'utf8');

async function stored() {
  const config = 'timezone: UTC\nmetrics:\n  Treasury: { run: node treasury.js }';
  const sandbox = project({ 'treasury.js': 'console.log(130)', VERSION: '1.11' }, { config, git: false });
  await sandbox.call('boot');
  sandbox.write({
    ...Object.fromEntries(['metrics', 'brief', 'schedule'].map((name) => [local(name), fixture(`${name}.json`)])),
    [TRUST]: fixture('trust.json').replace('"ROOT"', () => JSON.stringify(sandbox.root)),
    [ARCHIVE]: fixture('archive.md'),
    'INSTALL_ACME.md': fixture('INSTALL_ACME.md'),
  });
  return sandbox;
}

describe("upkeep's stored formats", () => {
  it('open whole, and keep the fields that this release does not know', async () => {
    const sandbox = await stored();
    const { since, status, alerts } = await sandbox.call('brief');
    assert.equal(since, '2026-02-28T15:00:00.000Z');
    assert.ok(texts(status).includes('Treasury: 130 (+30, was 100)'));
    assert.match(alerts[0].text, /version 1\.10, and the product is now at 1\.11/);
    const { ran, installed } = await sandbox.call('schedule run');
    assert.deepEqual([ran.map(({ name }) => name), installed], [['brief'], 'cron']);
    const found = async (query) =>
      (await sandbox.call('recall', { query })).results.map(({ date, text }) => `${date} ${text}`);
    assert.deepEqual(await found('sqlite'), ['2026-02-20 Use SQLite for the cache']);
    assert.deepEqual(await found('cart'), ['2026-01-05 Price the cart']);

    await sandbox.call('trust', { revoke: true });
    const kept = [local('metrics'), local('brief'), local('schedule'), TRUST].map(
      (path) => sandbox.read(path).match(/"kept"/g).length,
    );
    assert.deepEqual(kept, [2, 1, 2, 2]);
  });

  for (const [path, operation] of [
    [local('metrics'), 'refresh'],
    [local('brief'), 'brief'],
    [local('schedule'), 'schedule run'],
    [TRUST, 'trust'],
  ]) {
    it(`refuse a newer ${path} untouched`, async () => {
      const sandbox = await stored();
      const newer = sandbox.read(path).replace('"version": 1', '"version": 2');
      sandbox.write({ [path]: newer });
      await assert.rejects(sandbox.call(operation), /in format 2/);
      assert.equal(sandbox.read(path), newer);
    });
  }

  it('say that a newer archive was not searched', async () => {
    const sandbox = await stored();
    sandbox.write({ [ARCHIVE]: fixture('archive.md').replace('format: 1', 'format: 2') });
    assert.equal((await sandbox.call('recall', { query: 'sqlite' })).total, 0);
    assert.match(sandbox.warnings[0], /in format 2.*not searched/);
  });
});
