import fc from 'fast-check';
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { parseDocument } from '../../src/core/document/parse';
import { adopt, newPieces } from '../../src/core/history/adopt';
import { sortOut } from '../../src/core/history/import';
import { archiveFiles, linesOf, project, session, texts } from '../support/projects';
import { describeShared, SHARED } from '../support/sandbox';

describe('recall', () => {
  it('dates what it finds in the journal, and changes nothing but its index', async () => {
    const sandbox = project();
    await session(sandbox, ['decision Use SQLite for the cache'], { actor: 'codex' });
    const files = () => Object.entries(sandbox.snapshot()).filter(([path]) => !/handshake.index./.test(path));
    const before = files();
    assert.match(
      await sandbox.show('recall', { query: 'sqlite' }),
      /^- 2026-03-0[23]: Use SQLite for the cache \(decision, codex\)/,
    );
    assert.match(await sandbox.show('recall', { query: 'zeppelin' }), /^Nothing/);
    assert.deepEqual(files(), before);
  });
});

describe('export', () => {
  it('prints a pair for each summary, without secrets', async () => {
    const sandbox = project();
    assert.equal(sandbox.cli(['export']).stdout, '');
    await session(sandbox, ['task Price the cart'], { summary: 'Began the "cart". PLACE' });
    await session(sandbox, []);
    await session(sandbox, ['done cart']);
    // As if an earlier release had missed it.
    const journal = '.git/handshake/journal/main.root.jsonl';
    sandbox.write({ [journal]: sandbox.read(journal).replace('PLACE', 'password=hunter2222') });
    const pairs = linesOf(sandbox.cli(['export']).stdout).map((line) => JSON.parse(line));
    assert.equal(pairs.length, 2);
    assert.match(pairs[0].messages[0].content, /\n- task: Price the cart$/);
    assert.deepEqual(pairs[0].messages[1], { role: 'assistant', content: 'Began the "cart". password=[redacted]' });
  });
});

describe('import', () => {
  const FILES = {
    'AGENTS.md': '# Agents\n\n## Rules\n\n- Tabs, not spaces.\n',
    'memory-bank/projectbrief.md': '# Project Brief\n\nA shop for seeds.\n',
    'memory-bank/techContext.md': '# Tech Context\n\n## Database\n\n- SQLite, with password=hunter2222\n',
    'memory-bank/activeContext.md':
      '# Active Context\n\n## Current Work Focus\nThe checkout.\n\n## Recent Changes\n- Rewrote the zeppelin icon\n\n## Next Steps\n1. Add coupons\n   - Percent first\n2. Add gift wrap\n\n## Mood board\nGreen.\n',
    'memory-bank/progress.md':
      "# Progress\n\n## What Works\n- The cart\n\n## What's Left to Build\n- Add coupons\n  - Percent first\n\n## Known Issues\n- None\n",
    'HANDOFF.md': Buffer.from('\uFEFF# Handoff\r\n\r\n## What NOT to do\r\n\r\n- Touch the café table\r\n', 'utf16le'),
  };

  it('builds the six sections, links to instructions, and lists what has no place', async () => {
    const sandbox = project(FILES);
    const result = await sandbox.call('import');
    const text = sandbox.read();
    assert.equal(text.match(/^## /gm).length, 6);
    assert.match(
      text,
      /## Identity[^]*A shop for seeds[^]*## Current State[^]*The checkout[^]*## Tools[^]*SQLite[^]*## Rules/,
    );
    assert.match(text, /`AGENTS.md`[^]*### What NOT to do\n\n- Touch the café table/);
    assert.match(text, /- \[ \] Add coupons\n {2}- Percent first\n/);
    assert.doesNotMatch(text, /Tabs, not|hunter2222|zeppelin|Green/);
    const { tasks } = await sandbox.call('status');
    assert.deepEqual([texts(tasks.active), texts(tasks.done)], [['Add coupons', 'Add gift wrap'], ['The cart']]);
    assert.deepEqual(result.unplaced, [{ path: 'memory-bank/activeContext.md', line: 15, heading: 'Mood board' }]);
    assert.equal((await sandbox.call('recall', { query: 'zeppelin' })).total, 1);
    assert.equal(sandbox.git('diff', '--name-only'), '');
  });

  it('adds only what is new to a handshake that exists, and reopens no task', async () => {
    const sandbox = project(FILES);
    await sandbox.call('import');
    await sandbox.call('note', { kind: 'done', text: 'gift wrap' });
    const before = sandbox.read();
    sandbox.advance(3 * 24 * 60);
    await sandbox.call('import');
    assert.equal(sandbox.read(), before);
    assert.equal(archiveFiles(sandbox).length, 1);

    sandbox.write({ 'docs/plan.md': '## Next\n\n- Ship\n' });
    await sandbox.call('import', { files: ['plan.md'] }, { cwd: sandbox.path('docs') });
    assert.equal(sandbox.read().replace('- [ ] Ship\n', ''), before);
  });

  it('takes the open steps of the latest entry in a log, and of no other', async () => {
    const entry = (day) => `## 2026-01-${day}\n\n### Next steps\n\n- Step ${day}\n\n`;
    const sandbox = project({ 'HANDOFF.md': `# Handoff\n\n${entry(20)}${entry(10)}` });
    await sandbox.call('import');
    assert.deepEqual(texts((await sandbox.call('status')).tasks.active), ['Step 20']);
  });

  it('creates nothing when there is nothing sound to import', async () => {
    const sandbox = project({ 'conflict.md': '<<<<<<< a\nA\n=======\nB\n>>>>>>> b\n', '../out.md': '- [ ] A' });
    await assert.rejects(sandbox.call('import'), /no HANDOFF.md/);
    await assert.rejects(sandbox.call('import', { files: ['gone.md'] }), /does not exist/);
    await assert.rejects(sandbox.call('import', { files: ['../out.md'] }), /outside the project/);
    await assert.rejects(sandbox.call('import', { files: ['conflict.md'] }), /conflict markers/);
    assert.equal(sandbox.git('status', '--porcelain', '--ignored'), '');
  });

  it('never breaks the handshake, whatever the source holds', () => {
    const pieces = [
      '# T',
      '## Rules',
      '## Next',
      '## Decisions',
      '## Status',
      '- [ ] a',
      '  - b',
      '1. c',
      'Lead:',
      '',
      '---',
      '```',
      '<!--',
      '<!-- handshake:begin state -->',
      '> q',
      '    code',
    ];
    const target = parseDocument('# P\n\n## Current State\n\n## Rules\n\n- Mine\n');
    const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 20, size: 'max' }), (lines) => {
      const result = adopt(target, newPieces(target, sortOut('HANDOFF.md', parseDocument(lines.join('\n')))));
      assert.deepEqual(result.problems, []);
      assert.ok(texts(result.items).includes('Mine'));
    });
    fc.assert(property, { seed: 6, numRuns: 500 });
  });

  const corpus = join(SHARED, 'corpus');
  describeShared('real memory banks', () => {
    for (const name of fs.readdirSync(corpus).filter((it) => it.endsWith('activeContext.md'))) {
      it(`opens the next steps of ${name} as tasks`, async () => {
        const source = fs.readFileSync(join(corpus, name), 'utf8');
        const sandbox = project({ 'memory-bank/activeContext.md': source });
        await sandbox.call('import');
        const section = source.split(/^## /m).find((part) => /^(?:Next Steps|Ongoing Tasks|次のステップ)/.test(part));
        const steps = [...section.matchAll(/^(?:[-*]|\d\.) +(?:\[ \] )?(.+)/gm)].map((match) => match[1].trim());
        const active = texts((await sandbox.call('status')).tasks.active);
        assert.ok(steps.length > 0);
        assert.deepEqual(
          steps.filter((step) => !active.includes(step)),
          [],
        );
        assert.equal(sandbox.read('memory-bank/activeContext.md'), source);
      });
    }
  });
});
