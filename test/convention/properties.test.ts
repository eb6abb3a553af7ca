import fc from 'fast-check';
import assert from 'node:assert/strict';
import { CRITERION_IDS } from '../../src/core/convention/catalogue';
import { respond } from '../../src/core/convention/party';
import { advance, START } from '../../src/core/convention/progress';
import { Sandbox } from '../support/sandbox';
import { amount, file, instance, mandate, NOW, ROLES, run } from './support';

const often = <T>(usual: T[], rare: T) => fc.constantFrom(...usual, ...usual, ...usual, rare);
const levels = fc.record({
  disclosure: often(['open', 'on-request'], 'never'),
  requirement: fc.constantFrom('mandatory', 'desired', 'optional', 'optional'),
});
const party = fc.record({
  role: fc.constantFrom(...ROLES),
  levels: fc.record(Object.fromEntries(CRITERION_IDS.map((id) => [id, levels]))),
  listed: fc.subarray(CRITERION_IDS),
  until: often(['2099-12-31'], '2001-01-01'),
});

/** Each value carries a mark that says whose it is. The mandate's amount is a mark too. */
const marks = (side: string, id: string) => [`<${side} ${id}>`, ...(id === 'mandate' ? [LIMITS[side]] : [])];
const LIMITS = { a: '7317.31', b: '9519.51' };

function marked(side: string, { role, levels, listed, until }) {
  const mark = (id: string) => marks(side, id)[0];
  const values = {
    mandate: { commit_up_to: `${LIMITS[side]} EUR`, until, revocable_by: mark('mandate') },
    'data-use': { retain_days: 5, note: mark('data-use') },
    escalation: { to: mark('escalation') },
    recording: { recorded: true, where: mark('recording') },
  };
  const criteria = Object.fromEntries(
    CRITERION_IDS.map((id) => [id, { ...levels[id], value: values[id] ?? mark(id) }]),
  );
  const party = { role, id: `id ${mark('identity')}`, represents: `for ${mark('identity')}` };
  const text = file(
    role,
    { ...criteria, 'budget-frame': { value: '<prose>' } },
    { party, projections: { default: listed } },
  );
  return `${text.replaceAll('requirement:', '# <prose>\n    requirement:')}\n<prose>\n`;
}

/** Worked out from the generated levels, not by the code under test. */
function withheld(side: string, { levels }, asker?) {
  const isAsked = (id: string) => asker !== undefined && asker.levels[id].requirement !== 'optional';
  const stays = (id: string) =>
    levels[id].disclosure === 'never' || (levels[id].disclosure === 'on-request' && !isAsked(id));
  return ['<prose>', ...CRITERION_IDS.filter(stays).flatMap((id) => marks(side, id))];
}

function assertAbsent(secrets: string[], output: unknown) {
  const text = JSON.stringify(output);
  for (const secret of secrets) assert.ok(!text.includes(secret), `${secret} left`);
}

describe('whatever the Instances', () => {
  it('no withheld value is in a projection, prompt, message, record or warning', async () => {
    const sandbox = new Sandbox({}, { git: false });
    sandbox.clock = NOW;
    const outcomes = new Set();
    const offers = fc.constantFrom(undefined, '40 EUR', '8000 EUR', '40 USD');
    const property = fc.asyncProperty(party, party, offers, async (a, b, offer) => {
      sandbox.write({ 'a.md': marked('a', a), 'b.md': marked('b', b) });
      sandbox.warnings.length = 0;
      assertAbsent(withheld('a', a), await sandbox.call('convention project', { file: 'a.md' }));
      assertAbsent(withheld('a', a), await sandbox.call('convention prompt', { file: 'a.md' }));
      assertAbsent(withheld('a', a, b), await sandbox.show('convention project', { file: 'a.md', for: 'b.md' }));
      const input = { mine: 'a.md', theirs: 'b.md', offer };
      // The user alone is shown their own mandate.
      const met = await sandbox.call('convention meet', input, { actor: 'claude' });
      const stored = met.record.path ? sandbox.snapshot()[met.record.path.slice(sandbox.folder.length + 1)] : '';
      assertAbsent([...withheld('a', a, b), ...withheld('b', b, a)], [met, stored, sandbox.warnings]);
      outcomes.add(`${met.outcome} in ${met.phase}`).add(stored ? 'stored' : 'not stored');
    });
    await fc.assert(property, { seed: 8, numRuns: 120 });
    const reached = ['clean-exit in disclose', 'close in close', 'escalate in disclose', 'escalate in gate'];
    assert.deepEqual([...outcomes].sort(), [...reached, 'not stored', 'stored']);
  });

  it('no error or warning about a damaged file quotes it', async () => {
    const sandbox = new Sandbox({}, { git: false });
    const junk = fc.constantFrom('"', ': ', '\n', '{', '[', '*', '&', ', ', '!', '| ', '%');
    let errors = 0;
    const property = fc.asyncProperty(party, fc.nat(), junk, fc.nat(3), async (a, pick, put, cut) => {
      const text = marked('a', a);
      const places = [...text.matchAll(/<a |7317/g)];
      const at = places[pick % places.length].index;
      sandbox.write({ 'a.md': text.slice(0, at - cut) + put + text.slice(at) });
      const error = await sandbox.call('convention project', { file: 'a.md' }).then(
        () => '',
        (failure) => failure.message,
      );
      if (error) errors++;
      assertAbsent(['<a', '7317', '<prose>'], [error, sandbox.warnings.splice(0)]);
    });
    await fc.assert(property, { seed: 8, numRuns: 200 });
    assert.ok(errors > 20);
  });

  it('every run ends, whatever the other side says and whatever my agent does', () => {
    const text = file('private', mandate('50 EUR'));
    const me = instance(text);
    const peer = instance(file('organization'));
    const sample = run(text, file('organization'), { offer: '40 EUR' }).transcript.map(({ message }) => message);
    const interjections = [
      ...['aside', 'ask-assumptions', 'knock'].map((kind) => ({ kind })),
      { kind: 'return', cause: 'new-input' },
      { kind: 'assumptions', assumptions: [] },
    ];
    const turn = fc.record({
      stray: fc.option(fc.constantFrom(...sample, ...interjections, ...interjections), { freq: 2, nil: undefined }),
      strays: often([false], true),
      move: often(['yes'], 'assumptions'),
      proposal: often([undefined, undefined], 'something new'),
      offer: often(['40 EUR', '40 EUR'], '45 EUR'),
    });
    const causes = new Set();
    const property = fc.property(fc.array(turn, { minLength: 1, maxLength: 30, size: 'max' }), (turns) => {
      let [mine, theirs] = [START, START];
      const say = (from, message) => {
        mine = advance(mine, { from, message });
        theirs = advance(theirs, { from: from === 'mine' ? 'theirs' : 'mine', message });
      };
      for (let count = 0; !mine.outcome; count++) {
        assert.ok(count < 50, 'the run goes on');
        const { stray, strays, move, proposal, offer } = turns[count % turns.length];
        const wanted = respond(me, mine, { move, proposal }, NOW);
        say('mine', wanted.kind === 'decision' ? respond(me, mine, { move: 'yes', proposal }, NOW) : wanted);
        if (!mine.outcome)
          say('theirs', (strays && stray) || respond(peer, theirs, { move: 'yes', offer: amount(offer) }, NOW));
      }
      assert.equal(theirs.outcome, mine.outcome);
      causes.add(mine.end?.cause ?? 'closed');
    });
    fc.assert(property, { seed: 8, numRuns: 500 });
    assert.ok(causes.has('closed') && causes.has('dispersion'));
  });
});
