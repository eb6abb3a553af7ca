import assert from 'node:assert/strict';
import { accountOf } from '../../src/core/convention/account';
import { respond } from '../../src/core/convention/party';
import { progressOf } from '../../src/core/convention/progress';
import { receive, seal, unseal } from '../../src/core/convention/wire';
import { amount, file, instance, mandate, NOW, run } from './support';

const BUYER = file('private', mandate('50 EUR'));

/** A real run with an offer of 40 EUR, cut where the buyer is about to consent. */
const atGate = () => {
  const { transcript } = run(BUYER, file('organization'), { offer: '40 EUR' });
  return transcript.slice(
    0,
    transcript.findIndex(({ message }) => message.kind === 'consent'),
  );
};
const reply = (transcript, stance = {}, text = BUYER, now = NOW) =>
  respond(instance(text), progressOf(transcript), stance, now);
const followedBy = (transcript, mine, theirs) => [
  ...transcript,
  { from: 'mine', message: mine },
  { from: 'theirs', message: theirs },
];
const consent = { kind: 'consent', commits: amount('40 EUR') };

describe('one party', () => {
  it('waits for a yes, even within its mandate', () => {
    assert.deepEqual(reply(atGate()), { kind: 'decision', about: 'their-offer' });
    assert.deepEqual(reply(atGate(), { move: 'yes' }), consent);
  });

  it('cannot be talked past its mandate by a yes', () => {
    const { outcome, cause } = reply(atGate(), { move: 'yes' }, file('private', mandate('39 EUR')));
    assert.deepEqual([outcome, cause], ['escalate', 'gate']);
  });

  it('stops when the mandate ends after its yes and before the close', () => {
    const agreed = followedBy(atGate(), consent, { kind: 'consent' });
    assert.equal(reply(agreed).kind, 'specify');
    assert.equal(reply(agreed, {}, BUYER, new Date(2100, 0, 1)).cause, 'gate');
  });

  it('hands a pause or second opinion to a person, and leaves cleanly on a no', () => {
    const outcomes = ['pause', 'second-opinion', 'no'].map((move) => reply(atGate(), { move }).outcome);
    assert.deepEqual(outcomes, ['escalate', 'escalate', 'clean-exit']);
  });

  it('asks for the assumptions, and then stands where it stood', () => {
    const ask = reply(atGate(), { move: 'assumptions' });
    assert.deepEqual(ask, { kind: 'ask-assumptions' });
    assert.equal(reply(followedBy(atGate(), ask, { kind: 'assumptions', assumptions: [] })).about, 'their-offer');
  });

  it('states its assumptions when asked', () => {
    const { assumptions } = reply(followedBy(atGate(), consent, { kind: 'ask-assumptions' }));
    assert.match(assumptions.join(' '), /recording: nothing declared/);
  });

  it('returns to Frame on new input, and keeps the offer that was set aside', () => {
    const stance = { proposal: 'Only the brakes' };
    const back = reply(atGate(), stance);
    assert.deepEqual(back, { kind: 'return', cause: 'new-input' });
    const reframed = followedBy(atGate(), back, { kind: 'frame' });
    assert.equal(reply(reframed, stance).proposal, 'Only the brakes');
    assert.deepEqual(accountOf(reframed, NOW).variants, ['The other side: 40 EUR']);
  });

  it('forces the return on dispersion, such as a price that changes after the gate', () => {
    const specified = followedBy(
      followedBy(atGate(), consent, { kind: 'consent' }),
      reply(followedBy(atGate(), consent, { kind: 'consent' })),
      {
        kind: 'specify',
        expects: amount('49 EUR'),
        assumptions: [],
      },
    );
    const strays = [{ kind: 'aside' }, { kind: 'close' }].map((stray) => followedBy(atGate(), consent, stray));
    for (const transcript of [specified, ...strays]) {
      assert.deepEqual(reply(transcript), { kind: 'return', cause: 'dispersion' });
    }
  });

  it('leaves cleanly after three returns', () => {
    let transcript = followedBy(atGate(), consent, { kind: 'aside' });
    for (let returns = 0; returns < 3; returns++)
      transcript = followedBy(transcript, reply(transcript), { kind: 'aside' });
    const { outcome, cause } = reply(transcript);
    assert.deepEqual([outcome, cause], ['clean-exit', 'dispersion']);
  });

  it('answers nothing to an agent that does not say for whom it acts', () => {
    const open = { kind: 'open', role: 'agent', answers: {}, asks: { mandate: 'mandatory' } };
    assert.equal(reply(followedBy([], reply([]), open)).cause, 'unnamed-agent');
  });
});

describe('messages on the wire', () => {
  const envelope = (run, turn, kind = 'close') => ({ run, turn, message: { kind } });

  it('come back as they were sent; an unknown one is an aside, and other text is nothing', () => {
    assert.deepEqual(unseal(seal(envelope('a', 3))), envelope('a', 3));
    assert.deepEqual(unseal(JSON.stringify(envelope('a', 3, 'chat'))), envelope('a', 3, 'aside'));
    assert.equal(unseal('hello'), undefined);
  });

  it('are taken once, and not from a run that was given up', () => {
    const arrived = [envelope('new', 0), envelope('old', 0), envelope('old', 1, 'end'), envelope('new', 0)];
    const { id, transcript } = receive({ id: undefined, transcript: [] }, arrived);
    assert.deepEqual([id, transcript.length], ['new', 1]);
  });
});
