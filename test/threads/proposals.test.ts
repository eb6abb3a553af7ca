import assert from 'node:assert/strict';
import { keepsakesOf } from '../../src/core/threads/proposals';

const kept = (handover) =>
  keepsakesOf({ questions: [], remarks: [], requests: [], ...handover }, () => true).map(({ text }) => text);

describe('what should outlast a thread', () => {
  it('is a decision that was made, and makes sense by itself', () => {
    const made = ['We decided to store fares as integers.', 'Decision: one queue for each tenant.'];
    const others = [
      'Agreed on both counts.',
      'We decided that.',
      'The id is `decision:7`.',
      'The docs explain why Go chose this.',
    ];
    assert.deepEqual(kept({ remarks: [...made, ...others].map((text) => ({ kind: 'decision', text })) }), made);
  });

  it('is a question about the project, and no offer', () => {
    const questions = [
      'Should refunds be rounded too?',
      'Want me to add the filter?',
      'Which option?',
      'Is that right?',
    ];
    assert.deepEqual(kept({ questions }), questions.slice(0, 1));
  });

  it('is a loose end of a to-do list, and not a whole plan', () => {
    const plan = (source, ...texts) => ({
      plan: { source, progress: 'tracked', requestsSince: 0, steps: texts.map((text) => ({ text, state: 'open' })) },
    });
    assert.deepEqual(kept(plan('todo', 'Migrate old rows', 'Run the tests')), ['Migrate old rows']);
    assert.deepEqual(kept(plan('todo', 'Add a', 'Add b', 'Add c', 'Add d')), []);
    assert.deepEqual(kept(plan('reply', 'Migrate old rows')), []);
  });
});
