import assert from 'node:assert/strict';
import { readTypedNote } from '../../src/core/session/typed-note';

describe('what is typed after /note', () => {
  it('is a task, whole, when its first word only starts a sentence', () => {
    for (const text of [
      'Next release needs a changelog',
      'next release needs a changelog',
      'Done button is hidden',
      "done button doesn't show",
      'Critical CSS is not inlined',
      'Event handlers leak',
      'Blocked users can log in',
      'Question marks break the search',
      'Task queue stalls',
      'Next.js needs an upgrade',
      'decision',
    ])
      assert.deepEqual(readTypedNote(text), { kind: 'task', text });
  });

  it('has the kind that is written as a label', () => {
    for (const [typed, kind, text] of [
      ['decision prices are whole cents', 'decision', 'prices are whole cents'],
      ['Decision Use SQLite', 'decision', 'Use SQLite'],
      ['Next: release needs a changelog', 'next', 'release needs a changelog'],
      ['next write the changelog', 'next', 'write the changelog'],
      ['BLOCKED - no API key', 'blocked', 'no API key'],
      ['question:who hosts it?', 'question', 'who hosts it?'],
      ['done coupon', 'done', 'coupon'],
    ])
      assert.deepEqual(readTypedNote(typed), { kind, text });
  });
});
