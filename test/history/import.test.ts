import assert from 'node:assert/strict';
import { utimesSync } from 'node:fs';
import { parseDocument } from '../../src/core/document/parse';
import { sortOut } from '../../src/core/history/import';
import { sourceOf } from '../../src/core/history/past';
import { Sandbox } from '../support/sandbox';

/** Each block's first line by where it goes. */
function sorted(name, text) {
  const document = parseDocument(text);
  const places = {};
  for (const piece of sortOut(`memory-bank/${name}`, document))
    (places[piece.topic ?? piece.to] ??= []).push(
      sourceOf(document, piece.block)
        .split('\n')[0]
        .replace(/^(?:[-*]|\d\.) /, ''),
    );
  return places;
}

describe('sorting a memory bank', () => {
  it('blocks no task on praise or on a known issue', () => {
    const text =
      '## Known Issues\n- ✅ All tests pass\n- Excellent coverage\n- Login is slow on Safari\n### Resolved\n- Memory leak\n\n## Current Challenges & Blockers\n- Learning the ORM\n\n## Blockers\n- No blockers right now\n- Robust error handling\n- Waiting for the API key\n';
    assert.deepEqual(sorted('progress.md', text), {
      archive: [
        '✅ All tests pass',
        'Excellent coverage',
        'Memory leak',
        'No blockers right now',
        'Robust error handling',
      ],
      issues: ['Login is slow on Safari', 'Learning the ORM'],
      blocked: ['Waiting for the API key'],
    });
  });

  for (const [name, text] of [
    [
      'decisionLog.md',
      '# Log\n## Use SQLite\n**Rationale:** one file.\n## Drop Redis\n- Reason: unused\n- Date: May\n',
    ],
    ['decisions.md', '# Decisions\n## Storage choices\n### Use SQLite\n### Drop Redis\n#### Context\nUnused.\n'],
    ['decisions.md', '# Use SQLite\nContext: one file.\n# Drop Redis\n# Use Mongo\nStatus: rejected\n'],
    [
      'decisions.md',
      '# Decisions\n## Template\n- Decision:\n## Use SQLite\n- Why: one file\n## Drop Redis\n## Rejected\n### Use Mongo\nNo joins.\n',
    ],
    [
      'decisions.md',
      '# Log\n## Use Mongo\n### Status\nSuperseded by 2\n### Decision\nWe use Mongo.\n## Use Redis\n**Status:** reverted\n\nIt is quick.\n## Use SQLite\n## Drop Redis\n',
    ],
    [
      'decisions.md',
      '# Decisions\n| What | Status |\n|-|-|\n| Use SQLite | |\n| Use Mongo | Rejected |\n| Drop Redis | |\n',
    ],
    [
      'activeContext.md',
      '## Decisions\n### Use SQLite\nRationale: one file.\n### Drop Redis\n## Next steps\n### Ship it\n',
    ],
  ])
    it(`takes a heading for the decision in ${JSON.stringify(text)}`, () => {
      const entries = sortOut(name, parseDocument(text)).flatMap(({ item }) => item ?? []);
      assert.deepEqual(entries.sort(), ['Drop Redis', 'Use SQLite']);
    });

  it('finds where to start, as a heading or in a paragraph', () => {
    for (const text of [
      '## Start here next session (2026-04-26)\n### Priority queue\n1. Fix the gate\n',
      '## Status\n**Start here next session.** In order:\n\n1. Fix the gate\n',
    ])
      assert.deepEqual(sorted('activeContext.md', text).start, ['Fix the gate']);
    assert.equal(sorted('progress.md', '## Notes\n**Start here next session**: fix the gate\n').start.length, 1);
  });

  it('takes decisions under any heading that names them, without their reasons', () => {
    assert.deepEqual(sorted('activeContext.md', '## Emerging Patterns / Decisions\n- One page\n').decisions, [
      'One page',
    ]);
    assert.deepEqual(
      sorted(
        'systemPatterns.md',
        '# P\n## ADR-3: CSS\n- **Decision:** One file\n- Fewer clashes\n- **Rule:** No new file\n',
      ),
      { decisions: ['**Decision:** One file'], archive: ['Fewer clashes'], rules: ['**Rule:** No new file'] },
    );
    const entry = (day) => `## Decision\n* [2026-01-${day}] Use ${day}\n## Rationale\n* Because ${day}\n`;
    assert.deepEqual(sorted('decisionLog.md', `# Log\n${entry(10)}${entry(20)}`).decisions, [
      '[2026-01-20] Use 20',
      '[2026-01-10] Use 10',
    ]);
  });

  it("drops a template's placeholder", () => {
    assert.deepEqual(sorted('projectbrief.md', '# Brief\n_Goals will be documented here._\n\nA shop for socks.\n'), {
      identity: ['A shop for socks.'],
    });
  });

  it("makes no task of a brief's goals", () => {
    assert.deepEqual(sorted('projectbrief.md', '# Brief\n## Next steps\n- [ ] Win the market\n'), {
      archive: ['[ ] Win the market'],
    });
  });
});

describe('importing a large memory bank', () => {
  const many = (words, total) => Array.from({ length: total }, (_, index) => `- ${words} number${index}\n`).join('');
  const BANK = {
    '.github/memory-bank/activeContext.md': `# Active\n\n## Next Steps\n${many('Step', 150)}\n## Active Decisions\n- Use SQLite\n\n## Start here next session\n- Fix the \u001B[32mgate\u001B[0m\n\n## Mood\nTurquoise.\n`,
    '.github/memory-bank/progress.md': `# Progress\n\n## What Works\n${many('Feature', 200)}\n## Next Steps\n${many('Step', 150)}`,
    '.github/memory-bank/techContext.md': `# Tech\n\n## Libraries\n${many('Library', 300)}`,
    '.github/memory-bank/tasks/TASK001-old.md': '# Old\n\n- [ ] Zeppelin\n',
  };

  it('ends within the budget, dated as its source, with the rest where recall finds it', async () => {
    const project = new Sandbox(BANK, { git: false });
    const then = new Date('2025-03-04T12:00:00Z');
    for (const path of Object.keys(BANK)) utimesSync(project.path(path), then, then);
    const { lines, budget, overflow } = await project.call('import');
    assert.ok(lines <= budget && overflow > 400, `${lines} lines, ${overflow} left out`);
    const text = project.read();
    assert.match(text, /updated: 2025-03-04[^]*### Next\n\n- \[ \] Fix the gate\n- \[ \] Step number0\n[^]*Use SQLite/);
    assert.doesNotMatch(text, /Zeppelin/);
    for (const query of ['number299', 'turquoise', 'zeppelin', 'sqlite'])
      assert.equal((await project.call('recall', { query })).results[0].date, '2025-03-04', query);

    await project.call('import');
    assert.equal(project.read(), text);
  });

  it('keeps to a smaller budget in a handshake that exists', async () => {
    const project = new Sandbox({ ...BANK, '.handshake/config.yaml': 'budget: { lines: 50 }\n' }, { git: false });
    await project.call('note', { kind: 'task', text: 'Mine' });
    assert.ok((await project.call('import')).lines <= 50);
    assert.match(project.read(), /Mine[^]*Fix the gate/);
  });
});
