import fc from 'fast-check';
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { parseDocument } from '../../src/core/document/parse';
import { readTasks } from '../../src/core/document/tasks';
import { planCompression } from '../../src/core/history/compress';
import { excerpt, moveOut } from '../../src/core/history/move';
import { countTokens } from '../../src/core/text/tokens';
import { archiveFiles, archiveOf, linesOf, lostLines, project, session } from '../support/projects';
import { grownHandshake } from './grown';

function compressed(text, budget = 200) {
  const document = parseDocument(text);
  const move = moveOut(document, new Set(planCompression(document, budget, '2026-03-02').keys()));
  return { text: move.text, archive: excerpt(document, move.lines) };
}
const filler = (n) => Array.from({ length: n }, (_, index) => `- Did thing ${index}.`).join('\n');

describe('compress', () => {
  const grown = grownHandshake();

  it('takes 2,335 lines to at most 370 and 40% of the tokens, and loses no line', async () => {
    const sandbox = project({ 'HANDSHAKE.md': grown.text });
    const { before, after } = await sandbox.call('compress', { yes: true });
    const text = sandbox.read();
    assert.deepEqual(before, { lines: 2335, tokens: countTokens(grown.text) });
    assert.deepEqual(after, { lines: linesOf(text).length, tokens: countTokens(text) });
    assert.ok(after.lines <= 370 && after.tokens <= 0.4 * before.tokens, JSON.stringify(after));
    assert.deepEqual(lostLines(grown.text, text, archiveOf(sandbox)), []);
    for (const kept of [...grown.open, ...grown.rules, ...grown.critical])
      assert.equal(text.split(`${kept}\n`).length, 2, kept);
    const [found] = (await sandbox.call('recall', { query: 'plan 2x3' })).results;
    assert.deepEqual([found.date, found.text], ['2025-02-03', 'Chose plan 2x3 for the export.']);
    assert.match(linesOf(sandbox.read(found.path))[found.line - 1], /plan 2x3/);
    assert.equal((await sandbox.call('compress', { yes: true })).outcome, 'unchanged');
  });

  it('shows the change first, and moves nothing until it is agreed', async () => {
    const sandbox = project({ 'HANDSHAKE.md': grown.text });
    const before = sandbox.snapshot();
    assert.match(
      await sandbox.show('compress'),
      /^@@ line \d+ @@\n-- \[x\] Fix fault 0[^]*Before: 2335 lines[^]*--yes/,
    );
    await sandbox.call('compress', {}, { ask: async () => 'No' });
    assert.deepEqual(sandbox.snapshot(), before);

    const editsMeanwhile = async () => (sandbox.write({ 'HANDSHAKE.md': `${grown.text}- New\n` }), 'Yes');
    await assert.rejects(sandbox.call('compress', {}, { ask: editsMeanwhile }), /changed meanwhile/);
    assert.equal((await sandbox.call('compress', {}, { ask: async () => 'Yes' })).outcome, 'moved');
  });

  it('keeps the encoding and the line ends', async () => {
    const wide = (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
    const sandbox = project({ 'HANDSHAKE.md': wide(grown.text) });
    await sandbox.call('compress', { yes: true });
    assert.ok(fs.readFileSync(sandbox.path('HANDSHAKE.md')).equals(wide(compressed(grown.text).text)));
  });

  it('changes neither the file nor the archive when one of them cannot be written', async () => {
    const sandbox = project({ 'HANDSHAKE.md': grown.text, '.handshake/archive': 'a file' });
    await assert.rejects(sandbox.call('compress', { yes: true }), /Cannot use/);
    assert.equal(sandbox.read(), grown.text);
    fs.rmSync(sandbox.path('.handshake/archive'));
    fs.chmodSync(sandbox.path('HANDSHAKE.md'), 0o444);
    await assert.rejects(sandbox.call('compress', { yes: true }), /read-only/);
    assert.deepEqual(archiveFiles(sandbox), []);
  });

  it('finishes a move that died between the archive and the file, without a second copy', async () => {
    const sandbox = project({ 'HANDSHAKE.md': grown.text });
    const first = await sandbox.call('compress', { yes: true });
    sandbox.write({ 'HANDSHAKE.md': grown.text });
    sandbox.advance(3 * 24 * 60);
    assert.deepEqual(await sandbox.call('compress', { yes: true }), first);
    assert.equal(archiveFiles(sandbox).length, 1);
  });

  for (const [what, text] of Object.entries({
    'the same words under another heading': '## Rules\n\n### Web\n\n- Lint first\n\n### Api\n\n- Lint first\n',
    'the same words after another lead-in':
      '## Rules\n\nNever:\n\n- force a push\n\nAsk before you:\n\n- force a push\n',
    'a step that comes twice': '## Setup\n\n1. Restart\n2. Edit the config\n3. Restart\n',
    'ticks in a list of rules': `## Rules\n\n${filler(9).replaceAll('- ', '- ✅ ')}\n`,
    'a finished task with an open subtask': `## Done\n\n- [x] A\n  - [ ] B\n${filler(5)}\n`,
    'a plan for a coming date': `## Launch plan 2027-01-05\n\n${filler(40)}\n`,
    'dates to come': `## Releases\n\n${filler(9).replaceAll('- ', '- 2027-01-05: ')}\n`,
    'the weeks of a roadmap': `## Roadmap\n\n### Week 1\n\n${filler(40)}\n`,
    'a phase that is not finished': `## Phase 2: Cart (not done)\n\n${filler(40)}\n`,
    'a section that it does not know': `## Architecture\n\n${filler(300)}\n`,
    'a list under an order in an old session': `## Session 1\n\nNever touch these:\n\n${filler(40)}\n`,
  })) {
    it(`leaves ${what}`, () => assert.equal(compressed(`# P\n\n${text}`).text, `# P\n\n${text}`));
  }

  for (const title of [
    'Notes from thread 7',
    'Context (session 3)',
    'March 2025',
    'Login rework, 2025-03-04',
    'Sitzung vom 02.05.2025',
    'Phase 1: Cart — COMPLETE',
    '✅ Milestone 2',
  ]) {
    it(`moves a long section called "${title}"`, () =>
      assert.equal(
        compressed(`# P\n\n## Context\n\nNow.\n\n## ${title}\n\n${filler(40)}\n`).text,
        '# P\n\n## Context\n\nNow.\n',
      ));
  }

  it('keeps the newest entries of a log, whichever way it runs', () => {
    const entries = [1, 2, 3, 4, 5].map((day) => `- 2026-01-0${day}: work\n`);
    const log = (list) => `# P\n\n## Session log\n\n${list.join('')}`;
    assert.equal(compressed(log(entries)).text, log(entries.slice(2)));
    assert.equal(compressed(log(entries.toReversed())).text, log(entries.slice(2).reverse()));
  });

  it('keeps the newest entries when some dates have two readings', () => {
    const entries = ['20.03', '25.03', '30.03', '01.04', '02.04'].map(
      (day) => `## Stand vom ${day}.2025\n\n- ${day}\n`,
    );
    const log = (list) => `# P\n\n${list.join('\n')}`;
    assert.equal(compressed(log(entries)).text, log(entries.slice(2)));
    assert.equal(compressed(log(entries.toReversed())).text, log(entries.slice(2).reverse()));
  });

  for (const titles of [
    ['v0.9.0', 'v0.10.0', 'v1.0', 'Version 1.0.1: fixes', 'v1.2.0 (coupons)'],
    ['Dec 20', 'December 28th', 'Friday, 2 January', 'Jan 9: coupons', 'Feb. 1'],
  ]) {
    it(`keeps the newest of sections titled like "${titles[0]}", whichever way they run, and all of a roadmap`, () => {
      const log = (list, top = '##') => list.map((title) => `${top} ${title}\n\n- Of ${title}\n`).join('\n');
      assert.equal(compressed(log(titles)).text, log(titles.slice(2)));
      assert.equal(compressed(log(titles.toReversed())).text, log(titles.slice(2).reverse()));
      const roadmap = `## Roadmap\n\n${log(titles, '###')}`;
      assert.equal(compressed(roadmap).text, roadmap);
    });
  }

  it('takes no version of an API, numbered heading or verb for a record', () => {
    const text = ['v2.1 API', '3.1 Storage', '5 may be too few', 'Market 2'].map(
      (title) => `## ${title}\n\n${filler(40)}\n`,
    );
    assert.equal(compressed(text.join('\n')).text, text.join('\n'));
  });

  it('moves the old next steps of a diary dated in words, and not those of a roadmap', () => {
    const day = (n) => `### January ${n}, 2026\n\n${filler(40)}\n\n**Next steps:**\n- Step ${n}\n\n`;
    const days = [1, 2, 3].map(day).join('');
    assert.deepEqual(compressed(`# P\n\n${days}`).text.match(/Step \d/g), ['Step 3']);
    assert.equal(readTasks(parseDocument(`# P\n\n## Roadmap\n\n${days}`)).length, 3);
  });

  it('moves old updates out of Current State', () => {
    const updates = [1, 2, 3, 4].map((day) => `**Update 2026-01-0${day}:** work\n`);
    const state = (list) => `## Current State\n\n${list.join('\n')}`;
    assert.equal(compressed(state(updates)).text, state(updates.slice(1)));
  });

  it('keeps warnings, blockers and orders in an old session', () => {
    const kept = ['⚠️ The database is shared', 'BLOCKED: the bank', 'You must sign commits', 'Niemals löschen'];
    const session = `# P\n\n## Session 1\n\n${kept.map((line) => `- ${line}\n`).join('')}`;
    assert.equal(compressed(`${session}${filler(40)}\n`).text, session);
  });

  it('keeps a numbered list a list when its first items leave', () => {
    const { text } = compressed(`**Tasks**\n${[1, 2, 3, 4, 5, 6].map((n) => `${n}. [x] T${n}\n`).join('')}7. Open\n`);
    assert.deepEqual(
      readTasks(parseDocument(text)).map((task) => task.text),
      ['T2', 'T3', 'T4', 'T5', 'T6', 'Open'],
    );
  });

  it("keeps the newest record's identity, tools and next steps in a file that is nothing but records", () => {
    const thread = (n) => `## Thread ${n}\n\n### Identity\n\nI am ${n}.\n\n### Next\n\n- Step ${n}\n\n`;
    const notes = `### Notes\n\n${filler(40)}\n\n`;
    assert.equal(
      compressed(`# P\n\n${thread(2)}${notes}${thread(1)}${notes}`).text.trim(),
      `# P\n\n${thread(2)}`.trim(),
    );
  });

  it('keeps a task that was opened again after it was ticked', () => {
    const log = (...boxes) =>
      boxes.map((box, n) => `## Session ${n + 1}\n\n- [${box}] Deploy\n\n${filler(40)}\n\n`).join('');
    assert.match(compressed(log('x', ' ')).text, /- \[ \] Deploy/);
    assert.doesNotMatch(compressed(log(' ', 'x')).text, /Deploy/);
  });

  it('keeps the newest of several dated states', () => {
    const state = (day) => `## Current State (as of 2026-01-${day})\n\n${filler(40).replaceAll('.', ` on ${day}.`)}\n`;
    assert.doesNotMatch(compressed(`# P\n\n${state(20)}\n${state(10)}`).text, /on 10|01-10/);
    assert.match(compressed(`# P\n\n${state(10)}\n${state(20)}`).text, /^# P\n\n## Current State \(as of 2026-01-20\)/);
  });

  it('moves decisions only while the file is over its budget', () => {
    const text = `# P\n\n## Decisions\n\n${filler(30)}\n`;
    assert.equal(compressed(text).text, text);
    assert.equal(linesOf(compressed(text, 20).text).length, 14);
  });

  it('loses no line and no open task of any file', () => {
    const pieces = [
      '# T',
      '## Rules',
      '## In flight',
      '## Done',
      '## Session log',
      '### 2025-01-02',
      '## Thread 3',
      '### Next',
      '**Decisions**',
      '- [ ] a',
      '- [x] a',
      '- [ ] b',
      '  - [ ] c',
      '- d',
      '1. e',
      'Lead:',
      'text',
      '',
      '',
      '---',
      '```\ncode\n```',
      '> - [ ] q',
      filler(35),
    ];
    const open = (text) =>
      new Set(readTasks(parseDocument(text)).flatMap((task) => (task.list === 'done' ? [] : [task.text])));
    const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }), (lines) => {
      const before = `${lines.join('\n')}\n`;
      const { text, archive } = compressed(before, 20);
      assert.deepEqual(lostLines(before, text, archive), []);
      const left = open(text);
      assert.deepEqual(
        [...open(before)].filter((task) => !left.has(task)),
        [],
      );
    });
    fc.assert(property, { seed: 6, numRuns: 500 });
  });
});

describe('compression at close', () => {
  const config = 'budget: { lines: 60 }';
  const OWN = '# P\n\n## Rules\n\n- Be exact.\n\n## Decisions\n\n- My own decision\n\n## Done\n\n- [x] My own task\n';
  const work = async (sandbox, from, to, decides = false) => {
    for (let n = from; n < to; n++)
      await session(sandbox, [`task Job ${n}`, `done Job ${n}`, ...(decides ? [`decision Choice ${n}`] : [])]);
  };

  it('moves only what the product wrote, the oldest first', async () => {
    const sandbox = project({ 'HANDSHAKE.md': OWN }, { config, git: false });
    await work(sandbox, 0, 30, true);
    assert.ok(linesOf(sandbox.read()).length < 60);
    assert.deepEqual(lostLines(OWN, sandbox.read(), ''), []);
    assert.match(sandbox.read(), /- Choice 29\n[^]*Job 29 \(done/);
    assert.match(archiveOf(sandbox), /- \[x\] Job 0 \(done/);
    assert.match(archiveOf(sandbox), /- Choice 0\n/);
    assert.match((await sandbox.call('boot')).context, /handshake recall/);
  });

  it('leaves a long file alone after an empty session and on a side branch', async () => {
    const sandbox = project({ 'HANDSHAKE.md': OWN });
    await work(sandbox, 0, 20);
    sandbox.commit('Tighten the budget', { '.handshake/config.yaml': 'budget: { lines: 50 }' });
    await session(sandbox, []);
    assert.equal(sandbox.git('status', '--porcelain'), '');

    sandbox.git('switch', '-qc', 'side');
    await session(sandbox, ['decision On the side']);
    assert.deepEqual(archiveFiles(sandbox), []);
    sandbox.commit('Decide');
    sandbox.git('switch', '-q', 'main');
    await work(sandbox, 20, 21);
    assert.equal(archiveFiles(sandbox).length, 1);
    sandbox.commit('Work');
    sandbox.git('merge', '-q', 'side');
    assert.match(sandbox.read(), /On the side/);
  });
});
