import assert from 'node:assert/strict';
import { once } from 'node:events';
import { text as textOf } from 'node:stream/consumers';
import { countTokens } from '../../src/core/text/tokens';
import { toolInput, toolSchema } from '../../src/operations/input';
import { operationNamed } from '../../src/operations/registry';
import { Sandbox } from '../support/sandbox';
import { file, mandate } from './support';

const FILES = {
  'buyer.md': file('private', {
    ...mandate('50 EUR'),
    intent: { value: 'a-safe-bicycle' },
    sources: { value: 'a-withheld-source' },
    recording: { value: { recorded: false } },
  }),
  'shop.md': file('organization'),
};

describe('a live run over MODEMX', () => {
  let sandbox: Sandbox;
  before(() => void (sandbox = new Sandbox(FILES)));
  afterEach(() => void (sandbox.clock = undefined));
  after(() => sandbox.call('modemx stop'));

  async function side(...args: string[]) {
    const child = sandbox.start(['convention', 'talk', '--json', '--wait', '100', ...args]);
    const [stdout, stderr, [exit]] = await Promise.all([
      textOf(child.stdout),
      textOf(child.stderr),
      once(child, 'exit'),
    ]);
    assert.equal(stderr, '');
    return { ...JSON.parse(stdout), exit };
  }
  const twoProcesses = (offer: string) =>
    Promise.all([
      side('buyer.md', '--as', 'buyer', '--with', 'shop', '--yes'),
      side('shop.md', '--as', 'shop', '--with', 'buyer', '--offer', offer),
    ]);

  /** Two sides with names of their own, called in this process. */
  function pair(name: string) {
    const call =
      (file, as, other) =>
      (input = {}) =>
        sandbox.call('convention talk', { file, as: `${name} ${as}`, with: `${name} ${other}`, wait: 100, ...input });
    return { buyer: call('buyer.md', 'buyer', 'shop'), shop: call('shop.md', 'shop', 'buyer') };
  }

  it('closes between two processes, each of which can check the other against its receipt', async () => {
    const [buyer, shop] = await twoProcesses('40 EUR');
    assert.deepEqual([buyer.outcome, shop.outcome, buyer.exit, shop.exit], ['close', 'close', 0, 0]);
    assert.deepEqual(shop.terms, ['The other side commits to 40 EUR.']);
    assert.equal(buyer.record.digest, shop.record.digest);
    assert.doesNotMatch(JSON.stringify([buyer, shop]), /a-withheld-source/);

    const verdict = async (copy: string) => {
      sandbox.write({ 'copy.json': copy });
      return (await sandbox.call('convention audit', { file: 'copy.json' })).records[0].verdict;
    };
    assert.equal(await verdict(JSON.stringify(shop)), 'intact');
    assert.equal(await verdict(JSON.stringify(shop).replaceAll('"40"', '"45"')), 'altered');
  });

  it('escalates at the gate between two processes, with a brief for one side only', async () => {
    const [buyer, shop] = await twoProcesses('50.01 EUR');
    for (const { outcome, phase, exit } of [buyer, shop])
      assert.deepEqual([outcome, phase, exit], ['escalate', 'gate', 1]);
    assert.deepEqual([buyer.brief.cost, shop.brief], ['50.01 EUR', undefined]);
  });

  it('leaves no message of an unrecorded run on disk', async () => {
    const { buyer, shop } = pair('quiet');
    await Promise.all([buyer(), shop()]);
    const holders = Object.entries(sandbox.snapshot()).filter(([, content]) => content.includes('a-safe-bicycle'));
    assert.deepEqual(
      holders.map(([path]) => path).filter((path) => !/buyer\.md$|copy\.json$/.test(path)),
      [],
    );
  });

  it('stops for a decision, and takes a question, new input and a new offer before the yes', async () => {
    const { buyer, shop } = pair('haggle');
    const shopAsked = shop({ offer: '45 EUR', text: 'A full service' });
    assert.deepEqual((await buyer()).decision, { about: 'their-offer', theirs: '45 EUR for "A full service"' });
    assert.match((await buyer({ move: 'assumptions' })).transcript.at(-1).text, /^My assumptions about you/);
    const buyerAsked = buyer({ text: 'Only the brakes' });
    assert.deepEqual((await shopAsked).decision, { about: 'their-input', theirs: '"Only the brakes"' });
    const shopEnded = shop({ offer: '30 EUR' });
    assert.match((await buyerAsked).decision.theirs, /^30 EUR/);
    const { outcome, terms, variants } = await buyer({ move: 'yes' });
    assert.deepEqual([outcome, (await shopEnded).outcome], ['close', 'close']);
    assert.ok(terms.includes('Your side commits to 30 EUR.'));
    assert.deepEqual(variants, ['The other side: 45 EUR for "A full service"']);
  });

  it('does not apply a yes to an offer that its caller has not been shown', async () => {
    const { buyer, shop } = pair('early');
    assert.equal((await buyer({ wait: 0 })).status, 'waiting');
    const shopEnded = shop({ offer: '45 EUR' });
    assert.equal((await buyer({ move: 'yes' })).status, 'deciding');
    assert.deepEqual([(await buyer({ move: 'no' })).outcome, (await shopEnded).outcome], ['clean-exit', 'clean-exit']);
    await assert.rejects(buyer({ move: 'yes' }), /No run with early shop is open/);
  });

  it('brings together two sides that work in different projects', async () => {
    const there = { file: sandbox.path('shop.md'), as: 'far shop', with: 'far buyer', wait: 100 };
    const sides = [pair('far').buyer(), sandbox.call('convention talk', there, { cwd: new Sandbox().root })];
    for (const { outcome } of await Promise.all(sides)) assert.equal(outcome, 'close');
  });

  it('takes a pause out of turn', async () => {
    const { buyer, shop } = pair('pause');
    await buyer({ wait: 0 });
    await shop({ wait: 0 });
    assert.equal((await shop({ move: 'pause' })).outcome, 'escalate');
    assert.match((await buyer()).reasons[0], /The other side asks for a pause/);
  });

  it('ends in a clean exit when nobody answers, and the next run starts afresh', async () => {
    const { buyer, shop } = pair('alone');
    await buyer({ wait: 0 });
    sandbox.advance(11);
    assert.match((await buyer()).reasons.join(' '), /No answer came.*Nothing binds/);
    sandbox.clock = undefined;
    const outcomes = (await Promise.all([shop(), buyer()])).map(({ outcome }) => outcome);
    assert.deepEqual(outcomes, ['close', 'close']);
  });

  it('does not let a party meet itself, which would draw out its on-request values', async () => {
    const { buyer, shop } = pair('mirror');
    await buyer({ wait: 0 });
    await assert.rejects(shop({ file: 'buyer.md' }), /cannot meet itself/);
  });

  it('gives a model a small tool that can neither name an Instance nor agree in advance', () => {
    const talk = operationNamed('convention talk');
    assert.deepEqual(toolInput(talk, { as: 'a', file: 'other.md', yes: true }), { as: 'a' });
    const { name, description } = talk.tool;
    assert.ok(countTokens(JSON.stringify({ name, description, inputSchema: toolSchema(talk) })) < 150);
  });
});
