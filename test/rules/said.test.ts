import fc from 'fast-check';
import assert from 'node:assert/strict';
import { remarksIn } from '../../src/core/rules/remarks';
import { mayMatter, saidIn } from '../../src/core/rules/said';

const OPENINGS = ['', 'Never use', "Don't use", 'I do not want', 'Use', 'You may now use', 'update the'];
const THINGS = ['cache', 'queue', 'docs', 'lint', 'gen/', 'theme', 'pnpm', 'tax', 'cart'];

const sentence = fc
  .tuple(fc.constantFrom(...OPENINGS), fc.shuffledSubarray(THINGS, { minLength: 1, maxLength: 4 }))
  .map(([opening, things]) => [opening, ...things].join(' '));

/** Each list of sentences is a session, and each sentence a turn that edits. */
function remarksOf(sessions: string[][]) {
  return sessions.flatMap((texts, session) => {
    const turns = texts.map((text, turn) => {
      const at = new Date(1e12 + turn * 1e5 + session * 1e3).toISOString();
      return { at, who: 'user', request: { text }, acts: [{ kind: 'edited' }] };
    });
    return remarksIn({ turns }, `s${session}`);
  });
}

describe('what remarks add up to', () => {
  it("has no choice among the assistant's options, and no word to go on after a stop", () => {
    const edited = { kind: 'edited' };
    const stopped = { at: '1', who: 'user', acts: [edited, { kind: 'ended', ending: 'interrupted' }] };
    const why = (request) =>
      remarksIn({ turns: [stopped, { at: '2', who: 'user', request, acts: [edited] }] }, 's')[0]?.why;
    assert.equal(why({ text: 'Append an errata section' }), 'stopping');
    assert.equal(why({ text: 'Append an errata section', answers: 'How shall I correct it?' }), undefined);
    assert.equal(why({ text: 'Reload the files and continue' }), 'follow-up');
  });

  it('is the same in any order, and without one that is said not to matter', () => {
    let skipped = 0;
    fc.assert(
      fc.property(fc.array(fc.array(sentence, { maxLength: 4 }), { maxLength: 4 }), (sessions) => {
        const all = remarksOf(sessions);
        const of = (remarks) => [...saidIn(remarks).keys()];
        assert.deepEqual(of(all.toReversed()), of(all));
        for (const remark of all.filter((each) => !mayMatter(each, all))) {
          skipped++;
          assert.deepEqual(of(all.filter((each) => each !== remark)), of(all));
        }
      }),
      { seed: 1, numRuns: 400 },
    );
    assert.ok(skipped > 100);
  });
});
