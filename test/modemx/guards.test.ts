import fc from 'fast-check';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { crewProject, has, serve, stopServices } from './support';

describe('what MODEMX refuses', () => {
  describe('while it runs', () => {
    let service;
    before(async () => (service = await serve(crewProject())));
    after(stopServices);
    const refusal = async (...request) => {
      const { status, body } = await service.http(...request);
      return [status, body.error];
    };

    it('a web page', async () => {
      const pages = [
        { origin: 'https://example.com' },
        { origin: 'null' },
        { origin: 'http://127.0.0.1:3000' },
        { host: 'example.com' },
        { host: '127.0.0.1.example.com' },
      ];
      for (const headers of pages) assert.deepEqual(await refusal('/status', '', headers), [403, 'foreign-caller']);
      assert.deepEqual(await refusal('/health', undefined, { host: `localhost:${service.port}` }), [200, undefined]);
    });

    it('a body over 1 MB, whether or not it says so', async () => {
      const sized = (bytes) => '{"message":"hi"}'.padEnd(bytes);
      assert.deepEqual(await refusal('/verify', sized(2 ** 20)), [200, undefined]);
      assert.deepEqual(await refusal('/verify', sized(2 ** 20 + 1)), [413, 'too-large']);
      assert.deepEqual(await refusal('/verify', sized(2 ** 23), { 'transfer-encoding': 'chunked' }), [
        413,
        'too-large',
      ]);
    });

    it('bad JSON, a wrong route and a wrong method', async () => {
      for (const text of ['{', '[]', 'null', 'from=γ'])
        assert.deepEqual(await refusal('/frame', text), [400, 'bad-json']);
      const deep = `{"from":"γ","to":"μ","state":{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}}`;
      assert.deepEqual(await refusal('/handshake', deep), [400, 'bad-request']);
      assert.deepEqual(await refusal('/frames', '{}'), [404, 'no-route']);
      assert.deepEqual(await refusal('/frame'), [405, 'bad-method']);
      for (const path of ['/stop', '/watch']) assert.deepEqual(await refusal(path, '{}'), [403, 'owner-only']);
    });

    it('nothing for the encoding that a shell saved a body in', async () => {
      const text = '\uFEFF{"message":"Φ = 0.042"}';
      for (const bytes of [Buffer.from(text), Buffer.from(text, 'utf16le')])
        has((await service.http('/verify', bytes)).body, { verified: true });
    });

    it('any wrong field, without failing itself', async () => {
      const field = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('γ', 'μ', 'entering', 1));
      const names =
        'from to seq payload checksum state registers message tools brain slot as ids topic limit size token'.split(
          ' ',
        );
      const body = fc.record(Object.fromEntries(names.map((name) => [name, field])), { requiredKeys: [] });
      const path = fc.constantFrom('/handshake', '/frame', '/verify', '/sync', '/inbox', '/ack', '/broadcast');
      const answers = async (route, fields) =>
        assert.ok([200, 400].includes((await service.http(route, JSON.stringify(fields))).status));
      await fc.assert(fc.asyncProperty(path, body, answers), { seed: 7, numRuns: 300 });
    });

    it('a stalled client, while it serves the others', async () => {
      const starts = ['', 'POST /frame HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 50\r\n\r\n{"from"'];
      const answers = starts.map((text) => {
        const socket = connect(service.port, '127.0.0.1');
        socket.write(text);
        return socket.toArray();
      });
      has(await service.open(), { ack: true });
      for (const answer of await Promise.all(answers)) assert.match(answer.join(''), /^HTTP\/1.1 408[^]*"stalled"/);
    });

    it('a frame for a full inbox, until it is read', async () => {
      await service.open();
      const large = 'x'.repeat(1_000_000);
      let seq = 1;
      while ((await service.frame(seq, large)).ack) assert.ok(seq++ < 20);
      has(await service.frame(seq, large), { error: 'inbox-full', expected_seq: 17 });
      await service.post('/ack', {
        as: 'μ',
        ids: (await service.post('/inbox', { as: 'μ' })).frames.map(({ id }) => id),
      });
      has(await service.frame(seq, large), { ack: true });
    });
  });

  describe('at its start', () => {
    afterEach(stopServices);
    const fails = (project, pattern, ...flags) => {
      const { status, stderr } = project.cli(['modemx', 'serve', '--idle', '0.05', ...flags]);
      assert.notEqual(status, 0);
      assert.match(stderr, pattern);
      assert.equal(stderr.trim().split('\n').length, 2);
    };

    it('a link in place of any of its files', () => {
      const project = crewProject();
      const target = join(project.folder, 'precious');
      fs.writeFileSync(target, 'precious');
      for (const [suffix, link] of [
        ['', fs.symlinkSync],
        ['', fs.linkSync],
        ['.log', fs.symlinkSync],
        ['.service', fs.symlinkSync],
      ] as const) {
        link(target, project.env.MODEMX_STATE + suffix);
        fails(project, /is a (?:hard )?link/);
        fs.rmSync(project.env.MODEMX_STATE + suffix);
      }
      assert.equal(fs.readFileSync(target, 'utf8'), 'precious');
    });

    // Only root can give a file away.
    if (process.getuid?.() === 0) {
      it("another user's file", () => {
        const project = crewProject();
        fs.writeFileSync(project.env.MODEMX_STATE, '');
        fs.chownSync(project.env.MODEMX_STATE, 4242, 4242);
        fails(project, /belongs to another user/);
      });
    }

    it('damaged or newer state, which it leaves as it is', () => {
      const project = crewProject();
      for (const [text, pattern] of [
        ['{"version":1,"proj', /damaged/],
        ['{"version":2}', /newer Handshake/],
      ] as const) {
        fs.writeFileSync(project.env.MODEMX_STATE, text);
        fails(project, pattern);
        assert.equal(fs.readFileSync(project.env.MODEMX_STATE, 'utf8'), text);
      }
    });

    it('a second service on its port or its state', async () => {
      const project = crewProject();
      const { port } = await serve(project);
      fails(project, /already running on port/);
      fails(project, /already running on port/, '--port', `${port}`, '--state', 'other.json');
    });

    it("another program's port", async () => {
      const project = crewProject();
      const other = createServer((_, response) => response.end('{"status":"ok"}')).listen(0, '127.0.0.1');
      await once(other, 'listening');
      try {
        const { port } = other.address();
        await assert.rejects(serve(project, '--port', `${port}`), /in use by another program/);
        await assert.rejects(project.call('modemx send', { to: 'μ', text: 'hello', port }), { code: 'port-taken' });
      } finally {
        other.close();
      }
    });
  });
});
