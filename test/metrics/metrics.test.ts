import fc from 'fast-check';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describeChange, loopbackUrl, metricInLines, metricLine } from '../../src/core/metrics/metrics';
import { valueIn } from '../../src/core/metrics/value';
import { project, session } from '../support/projects';

const RUN = 'metrics:\n  Treasury: { run: node treasury.js }\n';
const SCRIPT = { 'treasury.js': "require('fs').appendFileSync('../ran', 'x'); console.log('$114.79')" };
const runs = (sandbox) => (sandbox.exists('../ran') ? sandbox.read('../ran').length : 0);
const values = ({ metrics }) => Object.fromEntries(metrics.map(({ name, value, cause }) => [name, cause ?? value]));

describe('metrics', () => {
  it('reads counts and values in files, without approval', async () => {
    const sandbox = project(
      {
        'specs/a.md': '',
        'specs/b.md': '',
        'specs/old/c.md': '',
        'specs/d.txt': '',
        'node_modules/x/e.md': '',
        'a.json': Buffer.from('\uFEFF{"deps": {"socket.io": "4"}, "list": [{"n": 0}],}', 'utf16le'),
        'Cargo.toml': '[package]\nedition = "2024"\n',
        'a.yaml': 'x:\r\n  y: true\r\n',
        COUNT: '7\n',
      },
      {
        config: `metrics:
  Specs: { count: "specs/*.md" }
  Deep: { count: './specs/**/*.md' }
  Windows: { count: 'specs\\*.md' }
  Folder: { count: specs }
  Absent: { count: "none/*" }
  Dotted: { file: a.json, path: deps.socket.io }
  Indexed: { file: a.json, path: "list[0].n" }
  Toml: { file: Cargo.toml, path: package.edition }
  Yaml: { file: a.yaml, path: x.y }
  Plain: { file: COUNT }
  Wrong: { file: a.json, path: constructor }
  Gone: { file: gone.json }`,
      },
    );
    assert.deepEqual(values(await sandbox.call('refresh')), {
      Specs: '2',
      Deep: '3',
      Windows: '2',
      Folder: '3',
      Absent: '0',
      Dotted: '4',
      Indexed: '0',
      Toml: '2024',
      Yaml: 'true',
      Plain: '7',
      Wrong: 'nothing is at constructor',
      Gone: 'gone.json does not exist',
    });
    assert.match(sandbox.read(), /## Current State[^]*- Specs: 2\n[^]*## Tools/);
  });

  it('runs a command only once it is trusted, in that folder and as it was written', async () => {
    const sandbox = project(SCRIPT, { config: RUN });
    await sandbox.call('refresh');
    await sandbox.call('brief');
    await session(sandbox, ['task Count']);
    assert.equal(sandbox.cli(['trust']).status, 1);
    assert.equal(runs(sandbox), 0);
    assert.match(sandbox.read(), /- Treasury: no value \(it waits for `handshake trust`\)/);

    const asked = [];
    await sandbox.call('trust', {}, { ask: async (question) => (asked.push(question), 'Yes') });
    assert.match(asked[0], /run "node treasury.js"/);
    await sandbox.call('refresh');
    assert.match(sandbox.read(), /- Treasury: \$114\.79\n/);
    assert.equal(runs(sandbox), 1);

    const copy = join(sandbox.folder, 'copy');
    fs.cpSync(sandbox.root, copy, { recursive: true });
    await sandbox.call('refresh', {}, { cwd: copy });
    await sandbox.call('refresh', {}, { trusted: false });
    sandbox.write({ '.handshake/config.yaml': RUN.replace('.js', '.js now') });
    await sandbox.call('refresh');
    sandbox.write({ '.handshake/config.yaml': RUN });
    await sandbox.call('trust', { revoke: true });
    await sandbox.call('refresh');
    assert.equal(runs(sandbox), 1);
  });

  it('uses the last value at a close that nobody asked for, also in a fresh clone', async () => {
    const sandbox = project(SCRIPT, { config: RUN });
    await sandbox.call('trust', { yes: true });
    await sandbox.call('refresh');
    fs.rmSync(sandbox.path('.handshake/local'), { recursive: true });
    await sandbox.call('note', { kind: 'task', text: 'Count' });
    const { close } = await import('../../src/operations/session/close');
    await close({ automatic: true }, sandbox.context());
    assert.match(sandbox.read(), /- Treasury: \$114\.79\n- Last close/);
    assert.equal(runs(sandbox), 1);
  });

  it('keeps the last value of one that fails, with its age and the cause', async () => {
    const sandbox = project(SCRIPT, { config: RUN });
    await sandbox.call('trust', { yes: true });
    await sandbox.call('refresh');
    sandbox.write({ 'treasury.js': "throw new Error('The bank is closed')" });
    sandbox.advance(3 * 24 * 60);
    assert.match(await sandbox.show('refresh'), /\$114\.79 \(stale, read 3 days ago: .*The bank is closed\)/);
    assert.match(sandbox.read(), /\$114\.79 \(stale, as of 2026-03-02 15:00 UTC: the command failed with exit code 1/);
    sandbox.write(SCRIPT);
    await sandbox.call('refresh');
    assert.match(sandbox.read(), /- Treasury: \$114\.79\n/);
  });

  it('runs them side by side, each within its limits', async () => {
    const meet = `const fs = require('fs'), [, , me, you] = process.argv; fs.writeFileSync('../' + me, '');
      const poll = setInterval(() => fs.existsSync('../' + you) && (console.log('met'), clearInterval(poll)), 10);`;
    const sandbox = project(
      {
        'meet.js': meet,
        'hang.js': 'setInterval(() => {}, 1000)',
        'flood.js': "setInterval(() => process.stdout.write('x'.repeat(1e5)))",
        'odd.js': "console.log('noise\\n\\x1b[1m<!-- handshake:end state --> password=hunter2222\\x1b[0m')",
      },
      {
        config: `metrics:
  A: { run: node meet.js a b, timeout: 60 }
  B: { run: node meet.js b a, timeout: 60 }
  Hang: { run: node hang.js, timeout: 0.3 }
  Flood: { run: node flood.js, timeout: 60 }
  Odd: { run: node odd.js, timeout: 60 }`,
      },
    );
    await sandbox.call('trust', { yes: true });
    assert.deepEqual(values(await sandbox.call('refresh')), {
      A: 'met',
      B: 'met',
      Hang: 'it timed out after 0.3 s',
      Flood: 'it gave more than 256 KB',
      Odd: '<!-- handshake:end state --> password=[redacted]',
    });
    assert.equal(sandbox.read().split('<!-- handshake:end state').length, 2);
  });

  it('calls a loopback URL once it is trusted, and follows no redirect', async () => {
    const calls = [];
    const server = createServer((request, response) => {
      calls.push(request.url);
      if (request.url === '/moved') response.writeHead(302, { location: '/elsewhere' });
      if (request.url !== '/silent') response.end('{"score": 97}');
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    try {
      const base = `http://127.0.0.1:${server.address().port}`;
      const sandbox = project(
        {},
        {
          config: `metrics:
  Health: { url: "${base}/health", path: score }
  Moved: { url: "${base}/moved" }
  Silent: { url: "${base}/silent", timeout: 0.2 }`,
        },
      );
      await sandbox.call('refresh');
      assert.deepEqual(calls, []);
      await sandbox.call('trust', { yes: true });
      assert.deepEqual(values(await sandbox.call('refresh')), {
        Health: '97',
        Moved: 'it answered with HTTP 302',
        Silent: 'it timed out after 0.2 s',
      });
      assert.ok(!calls.includes('/elsewhere'));
    } finally {
      server.closeAllConnections();
      server.close();
    }
  });

  it('takes only this machine for loopback', () => {
    for (const address of ['http://localhost:1/', 'https://127.0.0.2/', 'http://[::1]:80/'])
      assert.ok(loopbackUrl(address));
    for (const address of ['http://localhost.invalid/', 'http://127.0.0.1@a.invalid/', 'file:///a', 'nonsense'])
      assert.equal(loopbackUrl(address), undefined);
  });

  it('reads outside the project only with approval, and never through a link', async () => {
    const config = 'metrics:\n  Out: { file: ../out.txt }\n  Many: { count: "../*.txt" }\n  Link: { file: link.txt }';
    const sandbox = project({ '../out.txt': '42' }, { config });
    fs.symlinkSync(sandbox.path('../out.txt'), sandbox.path('link.txt'));
    assert.ok((await sandbox.call('refresh')).metrics.every(({ value }) => value === null));
    await sandbox.call('trust', { yes: true });
    assert.deepEqual(
      (await sandbox.call('refresh')).metrics.map(({ value }) => value),
      ['42', '1', null],
    );
  });

  it('reads data as people paste it', () => {
    for (const text of ['```json\n{"a": {"b": 1}}\n```\n', '[a]\rb\u00A0= 1\r', 'a:\n\tb: "\\e[32m1\\e[0m"\n'])
      assert.deepEqual(valueIn(text, 'a.b'), { value: '1' });
  });

  it('keeps its lines while the config has a fault', async () => {
    const sandbox = project({ COUNT: '7' }, { config: 'metrics:\n  Count: { file: COUNT }\n' });
    await sandbox.call('refresh');
    sandbox.write({ '.handshake/config.yaml': 'metrics:\n  Count: { file: COUNT }\n  Half: { fil' });
    await session(sandbox, ['task Count']);
    assert.match(sandbox.read(), /- Count: 7\n- Last close/);
  });

  it('says how a value has changed', () => {
    const change = (...all) =>
      describeChange({ value: all.at(-1), history: all.map((value) => ({ at: '', value })) }, undefined);
    assert.equal(change('10', '12'), '+2, was 10');
    assert.equal(change('$1,114.79', '$1,100.5'), '-14.29, was $1,114.79');
    assert.equal(change('1.2.0', '1.3.0'), 'was 1.2.0');
    assert.equal(change('3'), undefined);
  });

  it('reads back any line that it writes, and any input without throwing', () => {
    const property = fc.property(fc.string({ unit: 'grapheme' }), fc.string(), fc.boolean(), (text, path, failed) => {
      valueIn(text, path);
      const { value } = valueIn(text, undefined);
      fc.pre(value !== undefined);
      const metric = {
        name: 'M',
        value,
        at: '2026-03-02T15:00:00.000Z',
        cause: failed ? 'it broke' : null,
        history: [],
      };
      assert.equal(metricLine(metricInLines('M', [metricLine(metric)], metric.at)), metricLine(metric));
    });
    fc.assert(property, { seed: 6, numRuns: 300 });
  });
});

describe('refresh', () => {
  const config = 'metrics:\n  Specs: { count: "specs/*.md" }\n';
  const own = async (sandbox) => (await sandbox.call('status')).files[0];

  it('renews the age without changing a byte when nothing is new', async () => {
    const sandbox = project({}, { config });
    await sandbox.call('refresh');
    sandbox.commit('Add the handshake');
    sandbox.advance(3 * 24 * 60);
    assert.equal((await own(sandbox)).stale, true);
    assert.equal((await sandbox.call('refresh')).files[0].outcome, 'unchanged');
    assert.equal((await own(sandbox)).stale, false);
    assert.equal(sandbox.git('status', '--porcelain'), '');
  });

  it('sets the date and clears the drift after commits', async () => {
    const sandbox = project();
    await sandbox.call('boot');
    sandbox.advance(2 * 24 * 60);
    sandbox.commit('Work', { 'a.js': '' });
    await sandbox.call('refresh');
    assert.match(sandbox.read(), /updated: 2026-03-04T15:00:00Z/);
    assert.equal((await own(sandbox)).commits, 0);
  });

  it('keeps metrics out of the file on a side branch, and boot has them', async () => {
    const sandbox = project({}, { config });
    await sandbox.call('refresh');
    sandbox.commit('Add the handshake');
    sandbox.git('switch', '-qc', 'side');
    sandbox.commit('Specify', { 'specs/a.md': '' });
    assert.equal((await sandbox.call('refresh')).files[0].outcome, 'local');
    assert.equal(sandbox.git('status', '--porcelain'), '');
    assert.match((await sandbox.call('boot')).context, /Specs: 1/);
  });

  it('waits while the file has conflict markers', async () => {
    const text = '# P\n\n## In flight\n\n<<<<<<< a\n- [ ] A\n=======\n- [ ] B\n>>>>>>> b\n';
    const sandbox = project({ 'HANDSHAKE.md': text }, { config });
    assert.equal((await sandbox.call('refresh')).files[0].outcome, 'queued');
    assert.equal(sandbox.read(), text);
  });
});
