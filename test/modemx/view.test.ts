import assert from 'node:assert/strict';
import { connect } from '../../src/io/modemx/client';
import { levelsOf, stepsOf } from '../../src/webview/steps';
import { pairOf, Traffic } from '../../src/webview/traffic';
import { crewProject, serve, stopServices } from './support';

describe("the MODEMX view's rows", () => {
  const traffic = new Traffic();
  const rows = (filter = {}) => traffic.matching({ text: '', outcome: 'all', session: '', ...filter });
  const marks = (checks) => checks.map(({ mark }) => mark).join(' ');

  before(async () => {
    const project = crewProject();
    const service = await serve(project);
    await service.open({ from: 'μ', to: 'γ', state: { facts: 1 } });
    await service.open({ state: { facts: 2 } });
    await service.frame(1, 'MEDX is on port 7001', { checksum: '0' });
    await service.post('/ack', { as: 'μ', ids: [(await service.frame(1, 'MEDX is on port 7001')).id] });
    await service.frame(1, 'A stranger', { from: 'ω' });
    await service.open({ to: 'σ' });
    await service.open({ to: 'π' });
    const client = await connect({ root: project.root, environment: project.context() }, project.context());
    traffic.add((await client.watch(0, 0)).events);
    client.close();
  });
  after(stopServices);

  it('mark each of the six steps as far as it came', () => {
    assert.deepEqual(
      rows().map((row) => marks(stepsOf(row.event, row))),
      [
        'passed warning passed failed failed passed',
        'passed warning passed passed passed passed',
        'failed idle idle idle failed failed',
        'passed idle failed idle idle idle',
        'passed passed passed idle idle idle',
      ],
    );
  });

  it('call a refused frame resent only when a later one names it, or corrects nothing but its false value', async () => {
    const project = crewProject();
    const send = (text, resends?) => project.call('modemx send', { from: 'γ', to: 'μ', text, resends });
    await send('The bug is in `src/till.ts`');
    await send('The bug is in `src/cart.ts`');
    await send('GLOSS is on port 9299.');
    await send('ROUTX is on port 9191.');
    await send('GLOSS is on port 9292.');
    const { id } = await send('Φ = 0.05');
    await send('Φ = 0.06', id);
    await send('I cannot find that constant', id);
    const client = await connect({ root: project.root, environment: project.context() }, project.context());
    const own = new Traffic();
    own.add((await client.watch(0, 0)).events);
    client.close();
    assert.deepEqual(
      own.matching({ text: '', outcome: 'all', session: '' }).map((row) => stepsOf(row.event, row)[5].text),
      [
        ...['resend asked for', 'none needed', 'resent and accepted as frame 3', 'none needed', 'after 1 refusal'],
        ...['resent and accepted as frame 4', 'resent and accepted as frame 4', 'after 2 refusals'],
      ],
    );
    assert.equal(own.awaitingResend, 1);
  });

  it('mark no level that was not reached', () => {
    const levels = rows().flatMap(({ event }) => (event.kind === 'frame' ? marks(levelsOf(event)) : []));
    assert.deepEqual(levels, ['passed failed idle', 'passed passed warning', 'failed idle idle']);
  });

  it('are filtered by words, outcome and session', () => {
    const filters = [
      { text: 'port medx' },
      { text: 'γ -> μ #1 refused' },
      { text: 'handshake' },
      { outcome: 'refused' },
      { outcome: 'unverified' },
      { outcome: 'unread' },
      { session: pairOf('μ', 'γ') },
    ];
    assert.deepEqual(
      filters.map((filter) => rows(filter).length),
      [2, 1, 2, 3, 1, 0, 2],
    );
  });
});
