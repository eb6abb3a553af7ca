import assert from 'node:assert/strict';
import { parseDocument } from '../../src/core/document/parse';
import { readStamp, setStamp } from '../../src/core/document/stamp';
import { applyEdits } from '../../src/core/text/edits';

const reading = (text) => readStamp(parseDocument(text))?.reading;
const stamped = (text) => applyEdits(text, setStamp(parseDocument(text), new Date('2027-01-02T03:04:05Z')));

describe("a file's own date", () => {
  const JUNE_23 = [
    '---\nupdated: 2026-06-23\n---\n',
    '\n\n# Title\n\n---\nUpdated: "23 June 2026"\n---\n',
    '**Last updated:** 2026-06-23',
    '> _Last Updated: June 23rd, 2026_',
    '## Date: 2026/6/23',
    '## Current state (as of Jun 23, 2026)',
    'Text\n\n<!-- Last reviewed: 23.06.2026 by a model -->',
    'LAST UPDATED\t06/23/26',
    '| Last updated | Tuesday, 23 Jun 2026 |',
    'Version 2 · Updated on 23-Jun-2026',
    'Last\u00A0updated:\u00A020260623',
    'Zuletzt aktualisiert: 23. Juni 2026',
    'Última actualización: 23 de junio de 2026',
    '最終更新: 2026年6月23日',
    '## Done\n\n- A task\n\n*Last updated 2026-06-23*',
  ];
  for (const text of JUNE_23) {
    it(`is read from ${JSON.stringify(text)}`, () => assert.deepEqual(reading(text)?.time, new Date(2026, 5, 23)));
  }

  it('has its time and zone', () => {
    assert.deepEqual(reading('Last updated: 29/06/2025, 8:30 PM').time, new Date(2025, 5, 29, 20, 30));
    assert.equal(reading('Last updated: 2026-07-23 12:15 AEST').time.toISOString(), '2026-07-23T02:15:00.000Z');
    assert.equal(
      reading('---\nupdated: 2026-07-23T12:15:30.5-04:00\n---\n').time.toISOString(),
      '2026-07-23T16:15:30.500Z',
    );
  });

  it('is never guessed', () => {
    assert.deepEqual(reading('Last updated: 02.05.2025').readings, ['2025-05-02', '2025-02-05']);
    assert.equal(reading('Last updated: 2026-02-30').kind, 'impossible');
    assert.equal(reading('Last updated: 31/31/2026').kind, 'impossible');
  });

  it('is not taken from prose, code, a task or a label without a date', () => {
    const texts = [
      'Date: ask the team, 3/4 tests pass',
      'Updated the cart on 2026-06-23',
      '```\nLast updated: 2026-06-23\n```\n',
      '## Session log\n\n- Date: 2026-06-23\n',
    ];
    for (const text of texts) assert.equal(reading(text), undefined, text);
  });

  it('is set in the frontmatter, and nowhere else', () => {
    assert.equal(
      stamped("---\nupdated:  '2020-01-01' # kept\n---\n"),
      "---\nupdated:  '2027-01-02T03:04:05Z' # kept\n---\n",
    );
    assert.equal(stamped('---\nupdated:\n---\n'), '---\nupdated: 2027-01-02T03:04:05Z\n---\n');
    assert.equal(stamped('---\r\na: 1\r\n---\r\n'), '---\r\na: 1\r\nupdated: 2027-01-02T03:04:05Z\r\n---\r\n');
    assert.equal(
      stamped('Last updated: 2026-01-01\n'),
      '---\nupdated: 2027-01-02T03:04:05Z\n---\n\nLast updated: 2026-01-01\n',
    );
  });
});
