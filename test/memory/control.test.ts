import fc from 'fast-check';
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { digestOf, withoutForgotten } from '../../src/core/record/barrier';
import { openProject } from '../../src/io/project';
import { expire } from '../../src/operations/memory/keep';
import { operationNamed } from '../../src/operations/registry';
import { claudeRows, jsonLines } from '../record/transcripts';
import { Sessions } from './sessions';

const { user, reply, tool } = claudeRows;
const NAME = /zorblatt/i;

describe('forget --text', () => {
  const without = (text, name) => withoutForgotten(text, [digestOf(name)]);

  it('takes out each sentence that holds the text, however it is spelt', () => {
    for (const form of ['Acme Corp', 'ACME-CORP', 'billAcmeCorpNow', 'acme_corps', 'Acmé\u00a0Corp', 'x/acmecorp.ts'])
      assert.equal(without(`First. Bill ${form} today. Last.`, 'Acme Corp'), 'First. [forgotten] Last.', form);
    assert.equal(without('- Bill Acme\n  Corp today\n- Rest', 'Acme Corp'), '- [forgotten]\n  [forgotten]\n- Rest');
    assert.equal(without('請求書を直した。山田さんの分です。', '山田'), '請求書を直した。[forgotten]');
    assert.equal(without("Ask Ann's team.", 'ann'), '[forgotten]');
  });

  it('leaves words that only share its letters', () => {
    for (const [text, name] of [
      ['Planning the annual plan now.', 'Ann'],
      ['A smart investment.', 'Martin'],
    ])
      assert.equal(without(text, name), text);
  });

  it('leaves no byte of it in the state, keeps the rest, and says where it still stands', async () => {
    const shop = new Sessions({ 'src/bill.ts': '\n// for zorblatt\n' });
    await shop.session(
      'a',
      'Round the invoices. Zorblatt complained.',
      'Zorblatt is billed in cents. The float was the cause.',
      tool('1', 'Bash', { command: 'grep zorblatt src' }),
    );
    await shop.call('note', { kind: 'decision', text: 'Bill Zorblatt monthly' });
    await shop.call('close', { summary: 'Talked to Zorblatt.' });
    assert.match(await shop.turn('b', 'continue', 'Going on.'), NAME);
    assert.notDeepEqual(await shop.recalled('zorblatt'), []);

    const { stands } = (await shop.call('forget', { text: 'Zorblatt' })).text;
    assert.deepEqual(
      stands.map(({ path }) => path),
      ['HANDSHAKE.md', 'src/bill.ts'],
    );
    assert.equal(stands[1].line, 2);
    assert.deepEqual(await shop.recalled('zorblatt'), []);
    assert.match((await shop.recalled('float'))[0], /The float was the cause/);
    assert.match((await shop.call('threads')).threads[0].goal, /Round the invoices/);
    await shop.turn('c', 'continue', 'Going on.');
    assert.deepEqual(shop.holders(NAME), []);
    assert.equal((await shop.call('status')).queued, 0);
    assert.deepEqual(shop.warnings, []);
  });

  it('is told from a thread in chat, and a word for "everything" is no name', () => {
    const typed = ['"Acme Corp"', 't-1a2b3c', '--text t-1a2b3c', '--session a', '--all', 'everything', ''];
    assert.deepEqual(
      typed.map((text) => operationNamed('forget').chat[0].input(text)),
      [{ text: 'Acme Corp' }, { thread: 't-1a2b3c' }, { text: 't-1a2b3c' }, { session: 'a' }, { all: true }, {}, {}],
    );
  });

  it('refuses a text that is too short or too common, and two things at once', async () => {
    await assert.rejects(new Sessions().call('forget', { text: 'a.' }), /too short/);
    await assert.rejects(new Sessions().call('forget', { text: 'all' }), /so common/);
    await assert.rejects(new Sessions().call('forget', { text: 'Zorblatt', all: true }), /Say what to forget/);
  });
});

describe('what was forgotten', () => {
  const STEPS = {
    resume: async (shop) => {
      await shop.send('a', { kind: 'start', source: 'resume' });
      await shop.turn('a', 'Add a refund page with a table of payments', 'Added it.');
    },
    fork: async (shop, n) => {
      fs.copyFileSync(shop.transcript('a'), shop.transcript(`fork${n}`));
      await shop.turn(`fork${n}`, 'Try another way', 'Tried.');
    },
    unseenFork: async (shop, n) => fs.copyFileSync(shop.transcript('a'), shop.transcript(`unseen${n}`)),
    rewritten: async (shop) =>
      fs.writeFileSync(shop.transcript('a'), `{"type":"summary"}\n${fs.readFileSync(shop.transcript('a'), 'utf8')}`),
    compact: async (shop) =>
      shop.record(
        'a',
        user('This session is being continued from a previous conversation. Summary: Zorblatt was billed twice.', {
          isCompactSummary: true,
        }),
      ),
    connect: (shop) => shop.call('resume'),
    import: (shop) => shop.call('memory import', { file: join(shop.folder, 'before.jsonl') }),
    rebuild: async (shop) => fs.rmSync(shop.path('.git/handshake/index'), { recursive: true, force: true }),
    next: (shop, n) => shop.session(`next${n}`, 'continue', 'Going on.'),
  };

  for (const how of ['text', 'thread', 'session'])
    it(`with --${how} survives no sequence of resume, fork, import and rebuild`, async function () {
      this.timeout(120_000);
      const steps = fc.array(fc.constantFrom(...Object.keys(STEPS)), { minLength: 3, maxLength: 7 });
      const holds = async (names) => {
        const shop = new Sessions();
        await shop.session('other', 'Paint the tram stops', 'The stops are teal.');
        await shop.session(
          'a',
          'Fix the invoice of Zorblatt, who was billed twice',
          'Zorblatt had two rows.',
          tool('1', 'Bash', { command: 'grep zorblatt db' }),
        );
        await shop.call('memory export', { file: join(shop.folder, 'before.jsonl') });
        const [{ thread }] = (await shop.call('recall', { query: 'zorblatt' })).results;
        await shop.call('forget', { [how]: { text: 'zorblatt', thread, session: 'a' }[how] });
        for (const [n, name] of names.entries()) await STEPS[name](shop, n);
        await shop.call('resume');
        assert.deepEqual(await shop.recalled('zorblatt'), []);
        assert.deepEqual(shop.holders(NAME), []);
        assert.deepEqual(await shop.recalled('teal'), ['The stops are teal.']);
      };
      await fc.assert(fc.asyncProperty(steps, holds), {
        seed: 26,
        numRuns: Number(process.env.RUNS ?? 6),
        examples: [[Object.keys(STEPS)]],
      });
    });
});

describe('forget --thread', () => {
  it("leaves the session's other threads, and takes it out of what others were told", async () => {
    const shop = new Sessions();
    const on = (branch) => shop.git('checkout', '-qb', (shop.branch = branch));
    on('stops');
    await shop.turn(
      'a',
      'Paint the tram stops',
      'The stops are teal.',
      tool('1', 'Edit', { file_path: shop.path('stops.ts') }),
    );
    on('invoice');
    await shop.session(
      'a',
      'Fix the invoice of Zorblatt, who was billed twice',
      'Zorblatt had two rows.',
      tool('2', 'Edit', { file_path: shop.path('bill.ts') }),
    );
    assert.match(await shop.turn('b', 'continue', 'Going on.'), NAME);
    const goals = async () => (await shop.call('threads', { all: true })).threads;
    await shop.call('forget', { thread: (await goals()).find(({ goal }) => NAME.test(goal)).id });
    assert.deepEqual(
      (await goals()).map(({ goal }) => goal),
      ['Paint the tram stops'],
    );
    assert.deepEqual(shop.holders(NAME), []);
    await assert.rejects(shop.call('forget', { thread: 't-000000' }), /no thread/);
  });
});

describe('pause', () => {
  it('captures and tells nothing, and what happened meanwhile is never read', async () => {
    const shop = new Sessions();
    await shop.turn('a', 'Paint the tram stops', 'The stops are teal.');
    await shop.call('pause');
    assert.equal((await shop.call('status')).paused, true);
    assert.match(await shop.show('status'), /Paused/);
    assert.equal(await shop.turn('a', 'Bill Zorblatt', 'Billed Zorblatt.'), '');
    assert.equal(await shop.turn('new', 'continue with Zorblatt', 'Billed Zorblatt.'), '');
    shop.record('unseen', user('Ask Zorblatt'), reply('Asked Zorblatt.'));
    const cursor = join(
      shop.home,
      '.cursor/projects',
      shop.root.replace(/[^a-z0-9]+/gi, '-').slice(1),
      'agent-transcripts',
    );
    const timeless = (text) =>
      jsonLines([
        { role: 'user', message: { content: [{ type: 'text', text: `<user_query>\n${text}\n</user_query>` }] } },
      ]);
    fs.mkdirSync(cursor, { recursive: true });
    fs.writeFileSync(join(cursor, 'c.jsonl'), timeless('Call Zorblatt'));
    await shop.send('a', { kind: 'prompt', text: 'Remind Zorblatt' });
    shop.record('a', user('Remind Zorblatt'));
    await shop.call('unpause');

    shop.record('a', reply('Reminded Zorblatt.'));
    await shop.send('a', { kind: 'turn-end', report: 'Reminded Zorblatt.' });
    await shop.turn('a', 'Paint the benches', 'The benches are ochre.');
    await shop.turn('new', 'Paint the bins', 'The bins are mauve.');
    fs.appendFileSync(join(cursor, 'c.jsonl'), timeless('Paint the poles indigo'));
    await shop.call('resume');
    for (const colour of ['teal', 'ochre', 'mauve', 'indigo'])
      assert.equal((await shop.recalled(colour)).length, 1, colour);
    assert.deepEqual(shop.holders(NAME), []);
    assert.equal((await shop.call('status')).paused, false);
  });

  it('leaves the guards in force', async () => {
    const shop = new Sessions();
    shop.json('rule', 'add', 'Never force-push', '--run', 'git push --force');
    shop.json('pause');
    const event = {
      hook_event_name: 'PreToolUse',
      session_id: 'a',
      cwd: shop.root,
      tool_name: 'Bash',
      tool_input: { command: 'git push --force' },
    };
    assert.match(shop.cli(['hook', 'claude'], { input: JSON.stringify(event) }).stdout, /"deny"/);
    assert.deepEqual(shop.holders(/"type":"(?:told|event)"/), []);
    assert.match(shop.cli(['doctor']).stdout, /[Pp]aused/);
  });
});

describe('told', () => {
  it('gives each text that the latest session got, and no other', async () => {
    const shop = new Sessions();
    assert.deepEqual((await shop.call('told')).told, []);
    await shop.session('a', 'Paint the tram stops', 'The stops are teal.');
    const given = await shop.turn('b', 'continue', 'Going on.');
    const { told } = await shop.call('told');
    assert.ok(told.some(({ text }) => text.includes('teal')));
    for (const { session, moment, reason, text } of told)
      assert.ok(session === 'b' && moment === 'prompt' && reason && given.includes(text));
    assert.doesNotMatch(await shop.show('told', { session: 'a' }), /teal/);
    await assert.rejects(shop.call('told', { session: 'nobody' }), /no session/);
  });
});

describe('how long sessions are kept', () => {
  it('is for good, or for the days that the user sets; an expired one is not read again', async () => {
    const shop = new Sessions();
    await shop.session('a', 'Paint the tram stops', 'The stops are teal.');
    shop.advance(400 * 24 * 60);
    await shop.session('b', 'Paint the benches', 'The benches are ochre.');
    assert.equal((await shop.recalled('teal')).length, 1);
    assert.equal((await shop.call('memory keep', { days: '30' })).expired, 1);
    await shop.call('resume');
    assert.deepEqual([await shop.recalled('teal'), await shop.recalled('ochre')], [[], ['The benches are ochre.']]);
    shop.advance(31 * 24 * 60);
    await shop.session('c', 'Paint the bins', 'The bins are mauve.');
    assert.deepEqual(await shop.recalled('ochre'), []);
    await assert.rejects(shop.call('memory keep', { days: '0' }), /not a number of days/);
  });

  it('is bounded by size, and the oldest go first', async () => {
    const shop = new Sessions();
    for (const colour of ['teal', 'ochre', 'mauve']) await shop.session(colour, `Buy ${colour}`, 'Bought.');
    const { bytes } = await shop.call('memory keep');
    const project = await openProject(shop.root, shop.context());
    assert.equal(await expire(project, shop.clock, { most: bytes, trimmed: 0 }), 0);
    assert.equal(await expire(project, shop.clock, { most: bytes - 1, trimmed: bytes - 1 }), 1);
    assert.deepEqual((await shop.recalled('buy')).sort(), ['Buy mauve', 'Buy ochre']);
  });
});
