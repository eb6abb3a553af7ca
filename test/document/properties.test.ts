import fc from 'fast-check';
import assert from 'node:assert/strict';
import { parseConfig } from '../../src/core/config/parse';
import { classify } from '../../src/core/document/classify';
import { readDate } from '../../src/core/document/dates';
import { mergeConflicts } from '../../src/core/document/merge';
import { parseDocument } from '../../src/core/document/parse';
import { readStamp } from '../../src/core/document/stamp';
import { readTasks } from '../../src/core/document/tasks';
import { NOTE_KINDS } from '../../src/core/journal/records';
import { applyChange } from '../../src/core/project/changes';
import { flatten } from '../../src/core/text/words';
import { Sandbox } from '../support/sandbox';
import { assertLinesKept, occurrences } from '../support/text';

const PIECES = [
  '# Title',
  '## In flight',
  '### Next Steps',
  '## Done',
  '## Rules',
  '## Context',
  '## Current State',
  '## Session Log',
  '**In progress**',
  'Decisions\n---------',
  '## Misc',
  '---',
  'Some prose\nthat wraps.',
  '> - [ ] quoted',
  '日本語の段落。',
  '- [ ] open',
  '* [x] ticked',
  '1. first\n2. second',
  '- a\n  - [ ] nested\n\n  more',
  '+\ttabbed',
  '- ✅ fine',
  '-',
  '```\n## In flight\n- [ ] fake\n```',
  '    indented code',
  '<!-- a\ncomment -->',
  '| a | b |\n|---|---|\n| 1 | 2 |',
  '[ref]: ./a.md',
  '<details>\n<summary>More</summary>',
  '- item\nlazy continuation',
  '  - [ ] indented',
];
const documents = fc
  .tuple(
    fc.array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom('\n\n', '\n\n', '\n', '\n\n\n')), { maxLength: 14 }),
    fc.constantFrom('\n', '\r\n'),
    fc.boolean(),
  )
  .map(([pieces, eol, trim]) => {
    const text = `# Shop\n\n${pieces.flat().join('')}`;
    return (trim ? text.trimEnd() : text).replaceAll('\n', eol);
  });
const BITS = [
  '#',
  '`',
  '```',
  '~~~',
  '<!--',
  '-->',
  '<b>',
  '-',
  '[x]',
  '[',
  ']',
  '!',
  '1.',
  '&lt;',
  '&',
  '\\',
  '>',
  '*',
  ' ',
  '\n',
  'word',
  'é',
  ':',
];
const hostile = fc
  .array(fc.constantFrom(...BITS), { minLength: 1, maxLength: 8 })
  .map((bits) => flatten(`${bits.join('')} x9`));

const place = { id: 'a', session: 's', by: 'user', at: '2027-01-02T12:00:00.000Z', file: 'HANDSHAKE.md', write: true };
const noted = (document, kind, text) => applyChange(document, { type: 'note', ...place, kind, text });

describe('edits of generated files', () => {
  it('keep every line, the line ends and the other tasks, through any note and a close', () => {
    const property = fc.property(
      documents,
      fc.array(fc.tuple(fc.constantFrom(...NOTE_KINDS), hostile), { maxLength: 4 }),
      (text, notes) => {
        const before = parseDocument(text);
        fc.pre(before.problems.length === 0);
        const after = notes.reduce((document, [kind, words]) => noted(document, kind, words), before);
        const closed = applyChange(after, {
          type: 'close',
          ...place,
          summary: 'Did it.',
          state: ['- Version: 1'],
          renews: true,
        });
        assert.deepEqual(closed.problems, []);
        assertLinesKept(text, closed.text);
        if (text.includes('\r\n')) assert.doesNotMatch(closed.text, /(?<!\r)\n/);
        const own = (document) =>
          readTasks(document)
            .filter((task) => !task.text.endsWith('x9'))
            .map((task) => `${task.list} ${task.text}`);
        assert.deepEqual(own(closed), own(before));
        assert.equal(readStamp(closed).reading.time.toISOString(), place.at);
      },
    );
    fc.assert(property, { seed: 2, numRuns: 1500 });
  });

  it('read a task back as it was given, and once, open and then done', () => {
    const property = fc.property(documents, hostile, (text, words) => {
      fc.pre(parseDocument(text).problems.length === 0);
      const mine = (document) =>
        readTasks(document)
          .filter((task) => task.text.endsWith('x9'))
          .map((task) => [task.list, task.text]);
      const open = noted(parseDocument(text), 'task', words);
      assert.deepEqual(mine(open), [['inflight', words]]);
      const done = noted(open, 'done', words);
      assert.deepEqual(mine(done), [['done', words]]);
      assertLinesKept(text.replace(/^\s*\n/gm, ''), done.text);
    });
    fc.assert(property, { seed: 3, numRuns: 1500 });
  });

  it('keep every line through a real boot, note and close', async () => {
    const property = fc.asyncProperty(documents, async (text) => {
      const project = new Sandbox({ 'HANDSHAKE.md': text }, { git: false });
      await project.call('boot');
      await project.call('note', { kind: 'task', text: 'Paint the fence' });
      await project.call('close');
      assertLinesKept(text, project.read());
      assert.equal(occurrences((await project.call('boot')).context, '[ ] Paint the fence'), 1);
    });
    await fc.assert(property, { seed: 4, numRuns: 40 });
  });
});

describe('the parsers, given anything', () => {
  const SYNTAX = [
    '\n',
    '\r',
    '---\n',
    '<<<<<<< a\n',
    '|||||||\n',
    '=======\n',
    '>>>>>>> b\n',
    '<!-- handshake:begin log -->\n',
    'updated: ',
    '2026-',
    '12/',
    '\t',
    '\uFEFF',
    '&a ',
    '*a',
    '{',
    '? ',
    'metrics:',
    'roster:',
  ];
  const junk = fc
    .array(fc.oneof(fc.constantFrom(...BITS, ...PIECES, ...SYNTAX), fc.string({ unit: 'binary', maxLength: 3 })), {
      maxLength: 30,
    })
    .map((bits) => bits.join(''));

  it('never throw, and give ranges inside the text', () => {
    const property = fc.property(junk, (text) => {
      const document = parseDocument(text);
      for (const { span } of [...document.sections, ...document.items, ...document.blocks, ...document.problems]) {
        assert.ok(0 <= span.start && span.start <= span.end && span.end <= text.length);
      }
      classify('HANDSHAKE.md', document);
      readTasks(document);
      readStamp(document);
      readDate(text);
      mergeConflicts(text);
      parseConfig(text);
    });
    fc.assert(property, { seed: 5, numRuns: 2000 });
  });
});
