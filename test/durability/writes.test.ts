import assert from 'node:assert/strict';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { archiveOf, lostLines } from '../support/projects';
import { Sandbox } from '../support/sandbox';
import { occurrences } from '../support/text';

const PRELOAD = `--require ${JSON.stringify(join(__dirname, 'kill-at.cjs'))}`;
const JOURNAL = '.git/handshake/journal/main.root.jsonl';

describe('writes', function () {
  this.timeout(300_000);

  it('lose nothing when 24 processes start at once, in a project with no handshake yet', async () => {
    const project = new Sandbox();
    const names = Array.from({ length: 24 }, (_, index) => `Task ${index}.`);
    const exits = await Promise.all(names.map((name) => once(project.start(['note', 'task', name]), 'exit')));
    assert.deepEqual(
      exits.map(([code]) => code),
      names.map(() => 0),
    );
    assert.deepEqual(
      names.map((name) => occurrences(project.read(), name)),
      names.map(() => 1),
    );
  });

  // Neither an event nor a summary is compared with the file, so one that is applied twice shows twice.
  for (const command of [
    ['note', 'event'],
    ['close', '--summary'],
  ]) {
    it(`apply each event once when \`${command[0]}\` is killed at any step`, async () => {
      const project = new Sandbox({ 'HANDSHAKE.md': '## In flight\n' });
      await project.call('boot');
      const outcomes = [];
      for (let step = 1; ; step++) {
        const text = `Happened ${step}.`;
        const { signal } = project.cli([...command, text], { env: { KILL_AT: String(step), NODE_OPTIONS: PRELOAD } });
        const journalled = readFileSync(project.path(JOURNAL), 'utf8')
          .split('\n')
          .some((line) => line.includes(text) && line.endsWith('}'));
        const landed = project.read().includes(text);
        await project.call('note', { kind: 'decision', text: `After ${step}` });
        assert.equal(occurrences(project.read(), text), journalled ? 1 : 0, `killed at step ${step}`);
        outcomes.push(!signal ? 'finished' : landed ? 'landed' : journalled ? 'recovered' : 'never acknowledged');
        if (!signal) break;
      }
      assert.deepEqual(new Set(outcomes), new Set(['never acknowledged', 'recovered', 'landed', 'finished']));
    });
  }

  it('lose no line, and archive each once, when `compress` is killed at any step', async () => {
    const entries = Array.from({ length: 9 }, (_, index) => `- 2025-01-0${index + 1}: work\n`);
    const text = `## In flight\n\n- [ ] Cart\n\n## Session log\n\n${entries.join('')}`;
    const outcomes = new Set();
    for (let step = 1; !outcomes.has('finished'); step++) {
      const project = new Sandbox({ 'HANDSHAKE.md': text }, { git: false });
      const { signal } = project.cli(['compress', '--yes'], { env: { KILL_AT: String(step), NODE_OPTIONS: PRELOAD } });
      assert.deepEqual(lostLines(text, project.read(), archiveOf(project)), [], `killed at step ${step}`);
      const archived = archiveOf(project).includes(entries[5]);
      outcomes.add(!signal ? 'finished' : project.read() !== text ? 'moved' : archived ? 'in both' : 'not begun');
      await project.call('compress', { yes: true });
      const copies = entries.map((entry) => occurrences(project.read() + archiveOf(project), entry));
      assert.deepEqual(copies, Array(9).fill(1), `killed at step ${step}`);
    }
    assert.deepEqual(outcomes, new Set(['not begun', 'in both', 'moved', 'finished']));
  });

  it('give the same state from a checkpoint as from the whole journal', async () => {
    const project = new Sandbox();
    for (let index = 0; index < 30; index++)
      await project.call('note', { kind: 'decision', text: `${'long '.repeat(150)}${index}`, session: 'long' });
    assert.ok(project.exists(`${JOURNAL}.sum`));
    const told = async () => (await project.call('boot', { peek: true, session: 'next' })).context;
    const fromCheckpoint = await told();
    project.write({ [`${JOURNAL}.sum`]: 'damaged' });
    assert.equal(await told(), fromCheckpoint);
    assert.match(fromCheckpoint, /Its 30 notes are kept/);
  });

  it('pass over an unknown kind of record, and refuse a newer format untouched', async () => {
    const project = new Sandbox();
    await project.call('boot');
    appendFileSync(project.path(JOURNAL), '{"v":1,"type":"later"}\n');
    await project.call('note', { kind: 'task', text: 'One' });
    appendFileSync(project.path(JOURNAL), '{"v":2,"type":"note"}\n');
    const before = project.snapshot();
    await assert.rejects(project.call('note', { kind: 'task', text: 'Two' }), /format 2/);
    assert.deepEqual(project.snapshot(), before);
  });
});
