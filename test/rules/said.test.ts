import fc from 'fast-check';
import assert from 'node:assert/strict';
import { remarksIn } from '../../src/core/rules/remarks';
import { mayMatter, saidIn } from '../../src/core/rules/said';
import { distinct } from '../../src/core/rules/standing';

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

  it('has no request for a commit, also through a wrapper, and no word that a review has come', () => {
    const why = (text, act) =>
      remarksIn(
        {
          turns: [
            { at: '1', who: 'user', acts: [{ kind: 'edited' }] },
            { at: '2', who: 'user', request: { text }, acts: [act] },
          ],
        },
        's',
      )[0]?.why;
    assert.equal(why('commit the recent tariff changes', { kind: 'edited' }), 'follow-up');
    assert.equal(
      why('commit the recent tariff changes', { kind: 'ran', command: 'rtk git commit', commits: true }),
      undefined,
    );
    assert.equal(why('respond to the review comments', { kind: 'edited' }), undefined);
  });

  it("has no pick from a list in the assistant's reply", () => {
    const why = (reply) => {
      const asking = { at: '1', who: 'user', acts: [{ kind: 'replied', text: reply }] };
      const request = { text: 'Option 2 suits the cart best' };
      return remarksIn({ turns: [asking, { at: '2', who: 'user', request, acts: [{ kind: 'edited' }] }] }, 's')[0]?.why;
    };
    assert.equal(why('Two ways:\n\n1. Keep a cache\n2. Use a queue\n\nWhich one?'), undefined);
    assert.equal(why('The cart is priced.'), 'follow-up');
  });

  it("takes no option's label for a rule, but an answer that was typed", () => {
    const why = (text) =>
      remarksIn({ turns: [{ at: '1', who: 'user', request: { text, answers: 'Which?' }, acts: [] }] }, 's')[0]?.why;
    assert.equal(why('Always keep a version on upload (Recommended)'), undefined);
    assert.equal(why('Neither of those. Never overwrite a file that a customer has uploaded.'), 'firm');
  });

  it('counts no task that was left unanswered and sent again', () => {
    const times = (...acts) => {
      const session = (key, ask) =>
        remarksIn(
          { turns: [{ at: key, who: 'user', request: { text: `${ask} The cart has gift cards.` }, acts }] },
          key,
        );
      const remarks = [session('1', 'How would we test refunds?'), session('2', 'What is the best test of refunds?')];
      return [...saidIn(remarks.flat()).keys()].map((said) => said.times);
    };
    assert.deepEqual(times({ kind: 'replied' }), []);
    assert.deepEqual(times({ kind: 'replied' }, { kind: 'ended', ending: 'finished' }), [2]);
  });

  it('keeps the rule that follows a dash, and quotes no half without what it leans on', () => {
    const remarks = remarksOf([['add this to AGENTS.md - never ignore errors. always log them or raise them']]);
    const told = distinct([...saidIn(remarks).keys()]).map(({ text }) => text);
    assert.equal(told.length, 1);
    assert.match(told[0], /^never ignore errors\./);
  });

  it('takes no description of what happens before a commit for a rule', () => {
    const whys = (text) => remarksOf([[text]]).map(({ why }) => why);
    assert.ok(
      !whys('If a file changes before the prompt but before committing, those edits are lost.').includes('firm'),
    );
    assert.deepEqual(whys('Before committing, run the linter.'), ['firm']);
  });

  const counted = (...texts) => {
    const all = saidIn(remarksOf(texts.map((text) => ['ok', text])));
    return distinct([...all.keys()]).map(({ text, times }) => `${times}: ${text}`);
  };

  it('counts a session only if it has the quoted sentence, and not just two words of a shorter one', () => {
    assert.deepEqual(
      counted(
        'and the tax hooks',
        'give the tax hooks a timeout of their own',
        'log each call of the tax hooks to disk',
      ),
      [],
    );
    assert.deepEqual(
      counted('the branch name', 'a branch name comes from user input', 'Use prefix rk for branch names'),
      ['1: Use prefix rk for branch names'],
    );
  });

  it('counts like words, and two words of which one is a name', () => {
    assert.deepEqual(counted('update the changelog', 'please update the changelog too'), ['2: update the changelog']);
    const inProject = (name) =>
      counted(
        `log tickets in project ${name}`,
        `log a ticket on rounding, tax rates, gift cards, coupons, shipping zones, invoices and refunds in project ${name}`,
      );
    assert.deepEqual([inProject('Atlas'), inProject('settings')], [['2: log tickets in project Atlas'], []]);
  });

  it('tells one of two repeated sentences that say much the same', () => {
    const [short, long] = [
      'when finished, delete the plan document',
      'once fully shipped and tagged, delete the plan document',
    ];
    const [one, other] = [short, long].map(
      (text) =>
        [
          ...saidIn(
            remarksOf([
              ['ok', text],
              ['ok', text],
            ]),
          ).keys(),
        ][0],
    );
    assert.deepEqual(distinct([one, other]), [one]);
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
