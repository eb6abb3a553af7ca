import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { claudeRows } from '../record/transcripts';
import { Sandbox } from '../support/sandbox';
import { Sessions } from './sessions';

const { user, reply, tool } = claudeRows;

async function exported() {
  const shop = new Sessions();
  const edit = { file_path: shop.path('stops.ts'), old_string: '', new_string: 'export const colourOfStops = "teal";' };
  await shop.session(
    'a',
    'Paint the tram stops',
    'The stops are teal.',
    tool('1', 'Edit', edit),
    tool('2', 'Bash', { command: `cd ${shop.root} && paintctl ${shop.path('stops.ts')}` }),
  );
  const [{ id }] = (await shop.call('threads')).threads;
  await shop.call('thread rename', { id, goal: 'Colour the stops' });
  const file = join(shop.folder, 'memory.jsonl');
  return { shop, id, file, contents: await shop.call('memory export', { file }), text: fs.readFileSync(file, 'utf8') };
}

describe('memory export and import', () => {
  it("carry the default branch's work to a clone that is made afterwards", async () => {
    const { shop, file } = await exported();
    const clone = new Sandbox({}, { git: false });
    clone.git('clone', '-q', shop.root, '.');
    await clone.call('memory import', { file });
    assert.match((await clone.call('handover')).context, /The stops are teal/);
  });

  it('carry threads to a clone with another root, once', async () => {
    const { shop, id, file, contents, text } = await exported();
    assert.deepEqual([contents.sessions, contents.threads, contents.requests], [1, 1, 1]);
    assert.ok(!text.includes(shop.folder) && !text.includes('A shop.'));
    const clone = new Sessions();
    clone.clock = shop.clock;
    assert.match(await clone.show('memory import', { file }), /holds 1 session \(claude; [^]*Added 1 session/);
    const [thread] = (await clone.call('threads', { all: true })).threads;
    assert.deepEqual([thread.id, thread.goal, thread.worktree], [id, 'Colour the stops', clone.root]);
    // Its edits may not have been pushed, which does not make them discarded.
    assert.notEqual(thread.state, 'discarded');
    assert.deepEqual(await clone.recalled('paintctl'), ['cd . && paintctl ./stops.ts']);
    for (const again of [clone, shop]) {
      const logs = () => Object.entries(again.snapshot()).filter(([path]) => /record.*\.jsonl$/.test(path));
      const before = logs();
      assert.equal((await again.call('memory import', { file })).added, 0);
      assert.deepEqual(logs(), before);
    }
    await shop.turn('a', 'And the benches', 'The benches are ochre.');
    await shop.call('memory export', { file });
    clone.clock = shop.clock;
    assert.equal((await clone.call('memory import', { file })).added, 1);
    assert.deepEqual([(await clone.recalled('ochre')).length, (await clone.recalled('teal')).length], [1, 1]);
  });

  it('redact what a file brings, and take one that an editor has saved', async () => {
    const { file, text } = await exported();
    const secret = `ghp_${'a1B2'.repeat(9)}`;
    fs.writeFileSync(
      file,
      `\ufeff${text.replace('are teal.', `are teal, says ${secret}.`).replaceAll('\n', '\r\n').trimEnd()}`,
    );
    const clone = new Sessions();
    await clone.call('memory import', { file });
    assert.equal((await clone.recalled('teal')).length, 1);
    assert.deepEqual(clone.holders(new RegExp(secret)), []);
  });

  it('refuse a faulty file whole, and name the fault', async () => {
    const { shop, file, text } = await exported();
    const clone = new Sessions();
    const faults = [
      [
        text.replace('"path":"stops.ts"', '"path":"../stops.ts"'),
        /fault in session 1, at turns\.0\.acts\.1\.files\.0\.path/,
      ],
      [text.replace('"branch":"main"', '"branch":"--output=x"'), /branch/],
      [text.slice(0, -30), /cut short/],
      [text.replace('"turns":[', '"turns":[['), /0 of its 1 sessions/],
      [text.replace('"version":1', '"version":2'), /format 2/],
      ['# Notes\n', /does not start as an export/],
    ];
    for (const [content, message] of faults) {
      fs.writeFileSync(file, content);
      await assert.rejects(clone.call('memory import', { file }), message);
    }
    await assert.rejects(clone.call('memory import', { file: 'none.jsonl' }), /does not exist/);
    assert.deepEqual(clone.holders(/teal/), []);
    await assert.rejects(shop.call('memory export', { file }), /is not an earlier export/);
  });
});

describe('the first connect', () => {
  it('reads every transcript, however old, says what it found, and goes on where it was cut short', async () => {
    const shop = new Sessions();
    shop.advance(-300 * 24 * 60);
    for (const zone of [1, 2, 3]) shop.record(`s${zone}`, user(`Survey zone${zone}`), reply(`Surveyed zone${zone}.`));
    shop.advance(329 * 24 * 60);
    shop.record('last', user('Paint the tram stops'), reply('Should the stops be teal or ochre?'));
    const stop = new AbortController();
    const progress = (line) => line.includes('2 of 4') && stop.abort();
    assert.equal(
      (await shop.call('connect', { agents: ['claude'] }, { progress, signal: stop.signal })).read.length,
      2,
    );
    const { read, found } = await shop.call('connect', { agents: ['claude'] });
    assert.deepEqual(
      [read.length, found.sessions, found.open.map(({ goal }) => goal)],
      [2, 4, ['Paint the tram stops']],
    );
    assert.deepEqual(fs.readdirSync(shop.path('.git/handshake/record/root/live')), []);
    assert.match((await shop.recalled('zone1')).join(), /Surveyed zone1/);
  });
});
