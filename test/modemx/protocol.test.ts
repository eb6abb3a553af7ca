import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { CONFIG, crewProject, has, serve, sha256, stopServices } from './support';

describe('MODEMX over HTTP', () => {
  let project, service;
  beforeEach(async () => {
    project = crewProject();
    service = await serve(project);
  });
  afterEach(stopServices);

  it("answers each of the specification's examples", async () => {
    const post = async (path, text) => (await service.http(path, text)).body;
    const handshake =
      '{"from":"γ", "to":"μ", "state":{"last_entry":"2026-04-18T17:00", "pending_facts":3, "phiz":"nominal"}}';
    has(await post('/handshake', handshake), {
      ack: true,
      synced: true,
      receiver_state: {},
      mismatches: [],
      register: 'LX-P',
    });

    const payload = 'New fact: GLOSS is on port 9292';
    const frame = (seq, checksum) =>
      `{"from":"γ", "to":"μ", "seq":${seq}, "payload":"${payload}", "checksum":"${checksum}"}`;
    const right = `sha256:${sha256(payload)}`;
    has(await post('/frame', frame(1, 'sha256...')), {
      ack: false,
      seq: 1,
      checksum_valid: false,
      expected_checksum: right,
    });
    has(await post('/frame', frame(1, right)), { ack: true, seq: 1, checksum_valid: true, gloss_verified: true });
    has(await post('/frame', frame(2, '0')), { ack: false, expected_checksum: sha256(payload) });

    has(await post('/verify', '{"message":"Φ = 0.042", "tools":["gloss","nexus"]}'), {
      gloss: 'match',
      nexus: 'match',
      verified: true,
    });

    await service.post('/sync', { brain: 'π', slot: 'exiting', last_operation: 'port scan', state: { open: 3 } });
    const delta = { previous_occupant: 'π', last_operation: 'port scan', state: { open: 3 } };
    has(await post('/sync', '{"brain":"γ", "slot":"entering"}'), { delta });

    await service.post('/sync', { brain: 'μ', slot: 'entering' });
    await service.open({ to: 'π' });
    has(await post('/status', ''), { active_sessions: 2, pending_frames: 1, unacked: 1, slot_occupant: 'μ' });
    has((await service.http('/health')).body, { status: 'ok', service: 'modemx', port: service.port });
  });

  it('admits the roster by callsign or name, and nobody else', async () => {
    has(await service.open({ from: 'Claude', to: '\u00B5' }), { ack: true });
    has(await service.frame(1, 'hello'), { ack: true });
    for (const stranger of [{ from: 'ω' }, { to: 'ω' }, { from: '__proto__' }, { from: 'guest:a', to: 'guest:b' }]) {
      has(await service.open(stranger), { ack: false, error: 'unknown-callsign' });
      has(await service.frame(2, 'hello', stranger), { ack: false, error: 'unknown-callsign' });
    }
    has(await service.frame(1, 'hello', { to: 'π' }), { ack: false, error: 'no-session' });
  });

  it('asks for tokens once the config does', async () => {
    project.write({ '.handshake/config.yaml': `${CONFIG}modemx: { tokens: true }\n` });
    const [own, other] = [
      await project.show('modemx token', { callsign: 'γ' }),
      await project.show('modemx token', { callsign: 'μ' }),
    ];
    for (const token of [undefined, '', other]) has(await service.open({ token }), { ack: false, error: 'bad-token' });
    has(await service.open({ token: own }), { ack: true });
    has(await service.frame(1, 'hello'), { error: 'bad-token' });
    has(await service.post('/inbox', { as: 'μ', token: own }), { error: 'bad-token' });
    has((await service.http('/inbox', '{"as":"μ"}', { authorization: `Bearer ${other}` })).body, { frames: [] });
    await project.call('modemx token', { callsign: 'γ', renew: true });
    has(await service.frame(1, 'hello', { token: own }), { error: 'bad-token' });
    has(await project.call('modemx send', { from: 'γ', to: 'μ', text: 'hello' }), { ack: true });
  });

  it('reports the keys on which two states differ', async () => {
    const state = { pending_facts: 3, nested: { a: 1, b: [2] }, own: true };
    await service.open({ state });
    has(await service.open({ from: 'μ', to: 'γ', state: { pending_facts: 0, nested: { b: [2], a: 1 }, other: 1 } }), {
      ack: true,
      synced: false,
      receiver_state: state,
      mismatches: [{ key: 'pending_facts', sender: 0, receiver: 3 }],
    });
  });

  it('agrees on a register, or refuses with both lists', async () => {
    has(await service.open({ to: 'π' }), { register: 'LX formal' });
    has(await service.open({ from: 'π' }), { register: 'LX-P' });
    has(await service.open({ from: 'π', to: 'user' }), { ack: true, register: null });
    has(await service.open({ to: 'σ' }), {
      ack: false,
      sender_registers: ['LX formal', 'LX-P'],
      receiver_registers: ['Morse'],
    });
    has(await service.frame(1, 'hello', { to: 'σ' }), { error: 'no-session' });
    has(await service.open({ to: 'σ', registers: ['Morse'] }), { register: 'Morse' });
  });

  it('uses up a seq only by acknowledging it, and delivers a repeat once', async () => {
    await service.open();
    has(await service.frame(2, 'early'), { ack: false, error: 'bad-seq', expected_seq: 1 });
    has(await service.frame(1, 'GLOSS is on port 9299'), { ack: false, expected_seq: 1 });
    has(await service.frame(1, 'één 🍁', { checksum: sha256('één 🍁').toUpperCase() }), { ack: true });
    has(await service.frame(2, 'two'), { ack: true });
    has(await service.frame(1, 'één 🍁'), { ack: true, duplicate: true });
    has(await service.frame(1, 'één 🍁', { checksum: 'x' }), { ack: false, checksum_valid: false });
    has(await service.frame(1, 'other'), { ack: false, expected_seq: 3 });
    has(await service.open(), { next_seq: 3 });
    has(await service.frame(1, 'back', { from: 'μ', to: 'γ' }), { ack: true });
    assert.deepEqual(await service.payloads(), ['één 🍁', 'two']);
  });

  it('refuses a contradiction with the claim, the known value and its source, whatever the sender asks', async () => {
    await service.open();
    const reply = await service.frame(1, 'GLOSS is on port 9299', { verify: false });
    has(reply, { ack: false, checksum_valid: true, gloss_verified: false, error: 'contradiction' });
    has(reply.findings[0], { known: '9292', source: '.handshake/config.yaml' });
    assert.match(reply.findings[0].claim, /9299/);
    for (const lie of ['Φ = 0.043', 'I changed `src/basket.ts`', '17 * 3 = 52'])
      has(await service.frame(1, lie), { error: 'contradiction' });
    has(await service.frame(1, '17 * 3 = 52', { verify: false }), {
      ack: true,
      gloss_verified: false,
      content: 'skipped',
    });
    assert.deepEqual(await service.payloads(), ['17 * 3 = 52']);
  });

  it('never calls an unconfirmed fact verified, and refuses it in strict mode', async () => {
    await service.open();
    const mixed = 'GLOSS is on port 9292 and MEDX is on port 7001';
    has(await service.frame(1, mixed), { ack: true, gloss_verified: false, content: 'unverified' });
    has(await service.post('/verify', { message: mixed }), { gloss: 'unknown', verified: false });
    has(await service.post('/verify', { message: 'Good morning' }), { verified: false, content: 'none' });
    has(await service.post('/verify', { message: '2 + 2 = 4, and GLOSS is on port 1234', tools: ['nexus'] }), {
      nexus: 'match',
      verified: false,
    });
    project.write({ '.handshake/config.yaml': `${CONFIG}modemx: { strict: true }\n` });
    has(await service.frame(2, mixed), { ack: false, error: 'unconfirmed' });
    has(await service.frame(2, 'Good morning'), { ack: true });
  });

  it('notices a changed config, handshake or file at the next frame', async () => {
    await service.open();
    has(await service.frame(1, 'GLOSS is on port 9292, see `src/cart.ts`'), { gloss_verified: true });
    project.write({ '.handshake/config.yaml': CONFIG.replace('9292', '9293') });
    has(await service.frame(2, 'GLOSS is on port 9292'), { ack: false });
    has(await service.frame(2, 'See `src/coupon.ts`'), { ack: false });
    project.write({ 'src/coupon.ts': '' });
    has(await service.frame(2, 'See `src/coupon.ts`'), { gloss_verified: true });
    fs.rmSync(project.path('src/cart.ts'));
    has(await service.frame(3, 'See `src/cart.ts`'), { ack: false });
    has(await service.frame(3, 'I changed `wallet.ts`'), { ack: false });
    project.write({ 'src/deep/wallet.ts': '' });
    has(await service.frame(3, 'I changed `wallet.ts`'), { gloss_verified: true });
    project.git('branch', 'fix/rounding');
    has(await service.frame(4, 'It is on branch `fix/rounding`'), { gloss_verified: true });
    project.git('branch', '-D', 'fix/rounding');
    has(await service.frame(5, 'It is on branch `fix/rounding`'), { gloss_verified: false });
    has(await service.open({ from: 'κ' }), { ack: false });
    project.write({
      'HANDSHAKE.md':
        '---\ntype: crew\n---\n\n# Shop\n\n## Contacts & Crew\n\n| Callsign | Role |\n|---|---|\n| κ | cook |\n',
    });
    has(await service.open({ from: 'κ' }), { ack: true });
  });

  it('delivers to a long poll, and again until the receiver acknowledges', async () => {
    await service.open();
    const polled = service.post('/inbox', { as: 'μ', wait: 60 });
    await service.frame(1, 'for a program', { topic: 'meeting' });
    const { id } = await service.frame(2, 'for you');
    assert.deepEqual(
      (await polled).frames.map((frame) => frame.id),
      [id],
    );
    has(await service.post('/ack', { as: 'π', ids: [id] }), { acknowledged: 0 });
    assert.deepEqual(await service.payloads(), ['for you']);
    has(await service.post('/ack', { as: 'μ', ids: [id] }), { acknowledged: 1 });
    has(await service.post('/inbox', { as: 'μ', wait: 0.01 }), { frames: [] });
    has((await service.post('/inbox', { as: 'μ', topic: 'meeting' })).frames[0], { payload: 'for a program' });
  });

  it('gives a brain only what the last occupant changed', async () => {
    const sync = async (brain, slot, state?) => (await service.post('/sync', { brain, slot, state })).delta;
    has(await sync('π', 'entering'), { previous_occupant: null, state: {} });
    await sync('π', 'exiting', { ports: 3, mood: 'calm' });
    await sync('γ', 'entering');
    has(await service.post('/sync', { brain: 'σ', slot: 'exiting' }), { ack: false, error: 'not-in-slot' });
    await sync('γ', 'exiting', { ports: 3, mood: 'busy', facts: 1 });
    has(await sync('μ', 'entering'), { previous_occupant: 'γ', state: { mood: 'busy', facts: 1 } });
    has(await sync('π', 'entering'), { previous_occupant: 'μ', state: {} });
  });

  it('carries a broadcast to everyone else, unchecked', async () => {
    const { id } = await service.post('/broadcast', { from: 'γ', payload: 'GLOSS is on port 1234' });
    await service.post('/ack', { as: 'π', ids: [id] });
    const unread = async (as) => (await service.post('/inbox', { as })).broadcasts.length;
    assert.deepEqual([await unread('μ'), await unread('γ'), await unread('π')], [1, 0, 0]);
  });

  it('keeps each project apart, and serves only those that it knows', async () => {
    const other = crewProject('roster: [γ, μ]\nglossary: { ports: { GLOSS: 1111 } }\n');
    const inOther = { project: other.root };
    has(await service.open(inOther), { error: 'unknown-project' });
    has(await other.call('modemx status', { port: service.port }), { running: true, roster: ['γ', 'μ'] });
    await service.open(inOther);
    has(await service.frame(1, 'GLOSS is on port 1111', inOther), { gloss_verified: true });
    has(await service.post('/status'), { active_sessions: 0, pending_frames: 0 });
    has(await service.post('/verify', { message: 'GLOSS is on port 1111' }), { gloss: 'mismatch' });
  });
});
