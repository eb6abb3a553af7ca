import assert from 'node:assert/strict';
import { recordOf, vouchesFor } from '../../src/core/convention/record';
import { newInstance } from '../../src/core/convention/template';
import { file, mandate, NOW, ROLES, run } from './support';

const ending = ({ outcome, phase }) => `${outcome} in ${phase}`;
const named = { escalation: { value: { to: 'the duty manager' } } };

describe('the pre-conversation', () => {
  for (const mine of ROLES) {
    for (const theirs of ROLES) {
      const clashes = [mine, theirs].sort().join() === 'agent,private';
      it(`${mine} and ${theirs} ${clashes ? 'cannot close' : 'close'} on their defaults`, () => {
        const fresh = (role) => newInstance({ role, id: 'an-id', represents: 'a-party' }, NOW);
        const [bare, written] = [run(file(mine), file(theirs)), run(fresh(mine), fresh(theirs))];
        const expected = clashes ? ['clean-exit in disclose', 'escalate in disclose'] : Array(2).fill('close in close');
        assert.deepEqual([ending(bare), ending(written)], expected);
        if (clashes) assert.match(bare.reasons[0], /requires sources, and .* never discloses/);
      });
    }
  }

  it('says which mandatory answers a close only assumes', () => {
    const theirs = file('organization', { intent: { value: 'Sell a bicycle' }, ...named });
    assert.match(
      run(file('private'), theirs).reasons[1],
      /requires mandate, data-use, recording, and .* declared nothing/,
    );
  });

  it('goes through the five phases in order, and an agent first says for whom it acts', () => {
    const { transcript } = run(file('work'), file('agent'));
    assert.deepEqual(
      [...new Set(transcript.map(({ phase }) => phase))],
      ['disclose', 'frame', 'gate', 'co-specify', 'close'],
    );
    assert.match(transcript.find(({ from }) => from === 'theirs').text, /^I am an agent, acting for the-principal\./);
  });

  it('does not start, on either side, with an agent that may not name its party', () => {
    const nameless = [
      file('agent', { identity: { disclosure: 'never' } }),
      file('agent').replace(/ {2}represents.*\n/, ''),
    ];
    for (const account of nameless.flatMap((agent) => [run(agent, file('work')), run(file('work'), agent)])) {
      assert.equal(ending(account), 'clean-exit in disclose');
      assert.equal(account.transcript.length, 1);
      assert.match(account.reasons[0], /may not say whom it represents/);
    }
  });

  it('lets an agent whose identity is on request start only once it is asked', () => {
    const shy = file('agent', { identity: { disclosure: 'on-request' } });
    assert.equal(run(shy, file('work')).outcome, 'close');
    assert.equal(run(shy, shy).outcome, 'close');
    const unasked = run(shy, file('work', { identity: { requirement: 'optional' } }));
    assert.equal(unasked.outcome, 'clean-exit');
    assert.doesNotMatch(JSON.stringify(unasked), /the-principal|agent-id/);
  });

  it('escalates a missing mandatory answer to the named person, and otherwise stops', () => {
    const silent = file('work', { recording: { disclosure: 'never' } });
    const escalated = run(file('private', named), silent);
    assert.equal(ending(escalated), 'escalate in disclose');
    assert.match(escalated.reasons.join(' '), /requires recording.*the duty manager/);
    assert.equal(ending(run(file('private'), silent)), 'clean-exit in disclose');
  });

  it('gives no on-request answer in a run that a withheld answer is about to stop', () => {
    for (const account of [
      run(file('private', mandate('77 EUR')), file('agent')),
      run(file('agent'), file('private', mandate('77 EUR'))),
    ]) {
      assert.doesNotMatch(JSON.stringify(account), /77 EUR|private-id/);
    }
  });

  it('names what both sides lack', () => {
    const { reasons } = run(file('private'), file('agent', { 'data-use': { disclosure: 'never' } }));
    assert.match(reasons.join(' '), /Your side requires data-use.*The other side requires sources/);
  });

  it('notes a missing desired answer, and records it as an assumption', () => {
    const { outcome, reasons, assumptions } = run(file('work'), file('private'));
    assert.equal(outcome, 'close');
    assert.match(reasons.at(-1), /^Noted: Your side desires sources/);
    assert.ok(
      assumptions.includes('About the other side, sources: withheld, so assume that its claims have no source.'),
    );
  });

  it('assumes the worst of an answer that declares nothing, or counts it as missing when strict', () => {
    assert.match(
      run(file('work'), file('work')).assumptions.join(' '),
      /recording: nothing declared.*may be recording/,
    );
    assert.equal(ending(run(file('work'), file('work'), { strict: true })), 'clean-exit in disclose');
    assert.match(run(file('work'), file('work').replace(/ {2}id.*\n/, '')).reasons[0], /requires identity/);
  });

  it('counts a source older than min_currency_days as missing', () => {
    const outcome = (value, strict = false) => {
      const demanding = file('agent', { sources: { min_currency_days: 90 } });
      const { criteria } = run(demanding, file('work', { sources: { disclosure: 'open', value } }), { strict });
      return criteria.find(({ criterion }) => criterion === 'sources').mine.missing ? 'missing' : 'answered';
    };
    assert.equal(outcome([{ name: 'Census of 1 May 2011', date: '2030-03-17' }]), 'answered');
    assert.equal(outcome([{ url: 'https://example.com/2001/01/01/a' }]), 'answered');
    assert.equal(outcome(['A list'], true), 'missing');
    const stale = [[{ name: 'A', date: '2030-03-16' }], ['A (2030-06-01)', 'B (3 Jan 2029)'], { as_of: '05/06/2030' }];
    for (const value of stale) assert.equal(outcome(value), 'missing');
    const old = file('work', { sources: { value: stale[0] } });
    assert.match(run(file('agent', { sources: { min_currency_days: 90 } }), old).reasons[0], /older than 90 days/);
  });
});

describe('the gate', () => {
  const at = (criteria, offer) => run(file('private', criteria), file('organization'), { offer });

  it('closes up to the exact amount, and through the last day', () => {
    const { outcome, terms } = at(mandate('40 EUR', '2030-06-15'), '40,00 €');
    assert.deepEqual([outcome, terms], ['close', ['Your side commits to 40.00 EUR.']]);
  });

  const stops = {
    'the offer exceeds the mandate': mandate('39.99 EUR'),
    'the mandate has expired': mandate('50 EUR', '2030-06-14'),
    'the mandate is in another currency': mandate('50 USD'),
    'the mandate cannot be read': mandate('1.000 EUR'),
    'there is no mandate': {},
  };
  for (const [reason, criteria] of Object.entries(stops)) {
    it(`escalates with a brief when ${reason}`, () => {
      const account = at(criteria, '40 EUR');
      assert.equal(ending(account), 'escalate in gate');
      assert.equal(account.reasons[0], `Your side cannot commit to 40 EUR: ${reason}.`);
      assert.deepEqual([account.brief.offer, account.brief.cost, account.terms], ['40 EUR', '40 EUR', []]);
      assert.ok(account.brief.assumptions.length > 0 && account.brief.recommendation.length > 0);
      assert.ok(!JSON.stringify(account.transcript).includes(reason), 'the other side is not told why');
    });
  }

  it('needs no mandate where nothing is offered', () => {
    assert.equal(at({}, undefined).outcome, 'close');
  });
});

describe('the record', () => {
  const party = (recorded, retain_days, train = false, disclosure = 'open') =>
    file('work', {
      intent: { value: 'a-goal' },
      recording: { disclosure, requirement: 'desired', value: { recorded } },
      'data-use': { value: { retain_days, train } },
    });
  const record = (mine, theirs) => recordOf('an-id', run(mine, theirs), NOW);

  it('is kept for the shorter time, and allows training only if both do', () => {
    const { keepUntil, train, content } = record(party(true, 30, true), party(true, 2));
    assert.deepEqual([Date.parse(keepUntil) - NOW.getTime(), train], [2 * 86_400_000, false]);
    assert.match(JSON.stringify(content), /a-goal/);
    assert.equal(record(party(true, 9, true), party(true, 9, true)).train, true);
  });

  it('is a bare receipt when either side does not record, keeps nothing, or does not say', () => {
    for (const strict of [party(false, 30), party(true, 0), party(true, 30, true, 'never'), file('work')]) {
      for (const kept of [record(strict, party(true, 30, true)), record(party(true, 30, true), strict)]) {
        assert.deepEqual([kept.outcome, kept.content, kept.train], ['close', undefined, false]);
        assert.doesNotMatch(JSON.stringify(kept), /a-goal|work-id/);
      }
    }
  });

  it('vouches for its transcript, and for no altered one', () => {
    const kept = JSON.parse(JSON.stringify(record(party(true, 30), party(true, 30))));
    const { transcript } = kept.content;
    assert.equal(vouchesFor(kept, transcript), true);
    assert.equal(vouchesFor(kept, JSON.parse(JSON.stringify(transcript).replaceAll('a-goal', 'b-goal'))), false);
    assert.equal(vouchesFor({ ...kept, outcome: 'escalate' }, transcript), false);
  });
});
