import fc from 'fast-check';
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { announce, parseNotice } from '../../src/core/modemx/notice';
import { parseSnapshot, printSnapshot, replayLog } from '../../src/core/modemx/stored';
import { crewProject, has, serve, stopServices } from '../modemx/support';

const fixture = (name) => fs.readFileSync(join(__dirname, 'fixtures', 'modemx', name), 'utf8');

describe('MODEMX state of version 1', () => {
  afterEach(stopServices);

  it('opens whole, with its log, and keeps the fields that it does not know', async () => {
    const project = crewProject();
    const state = project.env.MODEMX_STATE;
    const here = (name) => fixture(name).replaceAll('"ROOT"', JSON.stringify(project.root));
    fs.writeFileSync(state, here('state-v1.json'));
    fs.writeFileSync(`${state}.log`, here('state-v1.jsonl'));

    const service = await serve(project);
    has(await service.post('/status'), { active_sessions: 1, pending_frames: 2, slot_occupant: 'π', broadcasts: 1 });
    assert.deepEqual(await service.payloads(), ['GLOSS is on port 9292', 'Only in the log']);
    has(await service.frame(1, 'Read already'), { ack: true, duplicate: true });
    has(await service.open({ from: 'μ', to: 'γ' }), { receiver_state: { pending_facts: 3 } });
    const delta = { previous_occupant: 'π', last_operation: 'port scan', state: { open: 3 } };
    has(await service.post('/sync', { brain: 'γ', slot: 'entering' }), { delta });

    await project.call('modemx stop');
    const saved = JSON.parse(fs.readFileSync(state, 'utf8'));
    const [ledger] = saved.projects;
    assert.deepEqual(
      [saved.later, ledger.later, ledger.sessions[0].later, ledger.pending[0].later],
      ['top', 'project', 'session', 'frame'],
    );
  });

  it('outlives the temporary folder from then on, and takes in what an earlier release has written since', async () => {
    const project = crewProject();
    const state = project.env.MODEMX_STATE;
    const leaveOldFiles = () => {
      for (const [suffix, name] of [
        ['', 'state-v1.json'],
        ['.log', 'state-v1.jsonl'],
      ])
        fs.writeFileSync(state + suffix, fixture(name).replaceAll('"ROOT"', JSON.stringify(project.root)));
    };
    let service = await serve(project);
    await service.open();
    await service.frame(1, 'New');
    // The last round is a start that was killed before it removed the old log.
    for (const change of [leaveOldFiles, () => fs.rmSync(state), () => fs.writeFileSync(`${state}.log`, '')]) {
      await service.kill();
      change();
      service = await serve(project);
      assert.deepEqual(await service.payloads(), ['New', 'GLOSS is on port 9292', 'Only in the log']);
      assert.equal(fs.existsSync(`${state}.log`), false);
    }
  });

  it('announces what its notice holds', () => {
    assert.match(
      announce(parseNotice(fixture('waiting-v1.json'))!, 'codex').join('\n'),
      /2 messages for μ[^]*Only in the log/,
    );
  });

  it('is either read or refused as damaged, whatever value in it is changed', () => {
    const values = (text) => [...text.matchAll(/(?<=:)(?:"[^"]*"|\d+|null|false|\[\])/g)];
    const damage = (text) =>
      fc
        .tuple(fc.constantFrom(...values(text)), fc.json({ maxDepth: 2 }))
        .map(([{ index, 0: old }, value]) => text.slice(0, index) + value + text.slice(index + old.length));
    const opens = (snapshot, log) => {
      try {
        const ledgers = parseSnapshot(snapshot, 'state');
        replayLog(ledgers, log, 'log');
        printSnapshot(ledgers);
      } catch (error) {
        assert.match(error.code, /^(?:damaged-state|newer-version)$/);
      }
    };
    fc.assert(fc.property(damage(fixture('state-v1.json')), damage(fixture('state-v1.jsonl')), opens), {
      seed: 7,
      numRuns: 300,
    });
  });
});
