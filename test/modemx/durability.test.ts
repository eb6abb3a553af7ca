import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { LIMITS } from '../../src/core/modemx/model';
import { connect } from '../../src/io/modemx/client';
import { snapshotPath } from '../../src/io/modemx/notice';
import { CLI } from '../support/sandbox';
import { crewProject, has, serve, served, stopServices } from './support';

const SENDERS = [...'αβγδεζηθ'];

const snapshotOf = (project) => snapshotPath(project.context().home, project.env.MODEMX_STATE);

function clientOf(project) {
  return connect({ root: project.root, environment: project.context() }, { dist: project.context().dist });
}

describe("MODEMX's state", () => {
  afterEach(stopServices);

  it('loses no acknowledged frame of eight senders, and keeps their order, though killed again and again', async () => {
    const project = crewProject(`roster: [μ, ${SENDERS.join(', ')}]\n`);
    const [each, killEvery] = [150, 170];
    // Large enough for the log to be folded into the snapshot on the way.
    const payload = (index) => `message ${index} `.padEnd(6000, 'x');
    let service = await serve(project);
    let running = Promise.resolve();
    let [acknowledged, kills] = [0, 0];
    const restart = async () => {
      await service.kill();
      kills += 1;
      service = await serve(project);
    };
    const persist = async (attempt) => {
      for (;;) {
        await running;
        const reply = await attempt().catch(() => undefined);
        if (reply) return reply;
      }
    };

    await Promise.all(
      SENDERS.map(async (from) => {
        has(await persist(() => service.open({ from })), { ack: true });
        for (let seq = 1; seq <= each; seq++) {
          has(await persist(() => service.frame(seq, payload(seq), { from })), { ack: true });
          if (++acknowledged % killEvery === 0) running = restart();
        }
      }),
    );
    await running;
    await restart();

    assert.equal(kills, 8);
    const { frames } = await service.post('/inbox', { as: 'μ', limit: 10_000, size: 2 ** 24 });
    const sent = Array.from({ length: each }, (_, index) => payload(index + 1));
    for (const sender of SENDERS)
      assert.deepEqual(
        frames.filter(({ from }) => from === sender).map((frame) => frame.payload),
        sent,
      );
  });

  it('is carried on by clients, which start the killed service again and send each message once', async () => {
    const project = crewProject();
    const clients = await Promise.all([1, 2, 3].map(() => clientOf(project)));
    assert.equal(new Set(clients.map(({ service }) => service.pid)).size, 1);
    await Promise.all(
      clients.map(async (client, which) => {
        for (let index = 0; index < 12; index++) {
          // They share one callsign and one text, so they collide on both seq and checksum.
          has(await client.send({ from: 'γ', to: 'μ', payload: 'the same words' }), { ack: true });
          if (which === 0 && index % 5 === 2) process.kill(client.service.pid, 'SIGKILL');
        }
        client.close();
      }),
    );
    assert.equal((await project.call('modemx inbox', { as: 'μ' })).messages.length, 36);
  });

  it('keeps sessions, receipts, the slot and the bus through a kill, a torn write and a clean stop', async () => {
    const project = crewProject();
    let service = await serve(project);
    await service.open();
    await service.post('/ack', { as: 'μ', ids: [(await service.frame(1, 'one')).id] });
    await service.frame(2, 'two');
    await service.post('/sync', { brain: 'π', slot: 'entering' });
    await service.post('/broadcast', { from: 'π', payload: 'chirp' });
    const before = await service.post('/status');
    await service.kill();
    fs.appendFileSync(`${snapshotOf(project)}.log`, '{"root":"half a li');
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      service = await serve(project);
      assert.deepEqual(await service.post('/status'), before);
      has(await service.frame(1, 'one'), { ack: true, duplicate: true });
      assert.deepEqual(await service.payloads(), ['two']);
      await service.kill(signal);
    }
  });

  it("survives a cleaner's removal of its files while it runs, and a restart of the machine, and starts afresh when all is removed", async () => {
    const project = crewProject();
    const state = project.env.MODEMX_STATE;
    let service = await serve(project);
    await service.open();
    const clear = () => ['', '.service'].forEach((suffix) => fs.rmSync(state + suffix));
    clear();
    await service.http('/health');
    await service.frame(1, 'one');
    await service.kill();
    clear();
    has(await project.call('modemx status'), { running: false, messages: 1 });
    service = await serve(project);
    assert.deepEqual(await service.payloads(), ['one']);
    assert.equal(JSON.parse(fs.readFileSync(state, 'utf8')).projects[0].pending.length, 1);
    await service.frame(2, 'two');
    await service.kill();
    for (const file of [state, snapshotOf(project)]) fs.rmSync(file);
    has(await (await serve(project)).post('/status'), { active_sessions: 0, pending_frames: 0 });
  });

  it('forgets delivered history', async () => {
    const project = crewProject();
    const client = await clientOf(project);
    for (let index = 0; index < 30; index++) {
      const { id } = await client.send({ from: 'γ', to: 'μ', payload: 'x'.repeat(900_000) });
      await client.acknowledge('μ', [id!]);
    }
    await client.stop();
    client.close();
    const bytes = ['', '.log'].reduce((sum, suffix) => sum + fs.statSync(snapshotOf(project) + suffix).size, 0);
    assert.ok(bytes < LIMITS.history.size + 100_000, `${bytes} bytes`);
  });

  it("never writes or shows a guest's transient payload, and lets no guest reach the crew", async () => {
    const project = crewProject();
    const client = await clientOf(project);
    const message = {
      from: 'guest:a',
      to: 'guest:b',
      topic: 't',
      payload: 'my limit: GLOSS is on port 1234',
      transient: true,
    };
    has(await client.send(message), { ack: true, content: 'skipped' });
    has(await client.send({ ...message, to: 'μ' }), { ack: false });
    assert.equal((await client.inbox({ as: 'guest:b', topic: 't' })).frames[0].payload, message.payload);
    has(await client.send({ ...message, from: 'γ', to: 'μ', payload: 'GLOSS is on port 1234' }), {
      error: 'contradiction',
    });
    const isKept = async (shown) => JSON.stringify([shown, project.snapshot()]).includes('my limit');
    assert.equal(await isKept(await client.watch(0, 0)), false);
    await client.stop();
    client.close();
    assert.equal(await isKept(''), false);
  });

  it('ends by itself when idle', async () => {
    const { child } = await serve(crewProject(), '--idle', '0.002');
    assert.deepEqual(await once(child, 'exit'), [0, null]);
  });

  if (process.platform !== 'win32') {
    it('is private to its owner', async () => {
      const project = crewProject();
      fs.writeFileSync(project.env.MODEMX_STATE, '', { mode: 0o644 });
      await serve(project);
      const [state, snapshot] = [project.env.MODEMX_STATE, snapshotOf(project)];
      for (const file of [state, `${state}.service`, snapshot, `${snapshot}.log`])
        assert.equal(fs.statSync(file).mode & 0o777, 0o600);
    });

    it('acknowledges nothing that it could not write, and goes on', async () => {
      const project = crewProject();
      const limited = ['-c', 'ulimit -f 64; exec "$@"', 'sh', process.execPath, CLI, 'modemx', 'serve'];
      const service = await served(spawn('sh', limited, { cwd: project.root, env: project.env }));
      await service.open();
      has(await service.frame(1, 'x'.repeat(200_000)), { ack: false, error: 'EFBIG' });
      has(await service.frame(1, 'small'), { ack: true });
      await service.kill();
      assert.deepEqual(await (await serve(project)).payloads(), ['small']);
    });
  }
});
