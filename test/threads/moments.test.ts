import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { HANDSHAKE, hook } from '../assistants/support';
import { Sandbox } from '../support/sandbox';
import { driven, ENDED, ran, RED } from './support';

const FARES = [
  'Round every fare to whole cents before it is stored',
  'fare.js',
  'Fares are rounded half up, since the bank does so.',
];
const ICON = ['Add a favicon to the documentation site', 'docs/icon.svg', 'The favicon is a blue square.'];
const MANY_WORDS = Array.from(
  { length: 60 },
  (_, index) => `case${'abcdefgh'[index % 8]}${'ijklmnop'[index >> 3]}x`,
).join(' ');

describe('the moment at which a thread is told', () => {
  let project;
  beforeEach(() => (project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, 'fare.js': '' })));
  async function work(id, [request, file, report], options = {}) {
    const session = driven(project, id, options);
    const told = await session.prompt(request);
    await session.edit(file, `const writtenBySession = '${id} for ${file}';\n`);
    if (report) await session.stop(report);
    return { ...session, told };
  }
  const threads = async () => (await project.call('threads', { all: true })).threads;

  it('is not the start, nor an unrelated prompt, and two tasks on one branch are two threads', async () => {
    await work('a', FARES);
    const start = await driven(project, 'b').start();
    assert.match(start, /t-\w{6} "Round every fare/);
    assert.doesNotMatch(start, /half up/);
    assert.doesNotMatch((await work('b', ICON)).told, /fare/i);
    assert.deepEqual(
      (await threads()).map(({ goal }) => goal),
      [ICON[0], FARES[0]],
    );
    assert.doesNotMatch((await project.call('handover')).context, /fare/i);
  });

  for (const request of [
    'Implement a cache for avatars',
    'Fix 404 on the login page',
    'Next.js 16 upgrade',
    'No results page is blank',
    'Add a dark mode and make it the default',
  ])
    it(`is not ${JSON.stringify(request)}, which only starts as an answer does`, async () => {
      await work('a', FARES);
      assert.doesNotMatch((await work('b', [request, 'site.js', 'It is in place.'])).told, /since the bank does so/);
      assert.deepEqual(
        (await threads()).map(({ goal }) => goal),
        [request, FARES[0]],
      );
    });

  it('is not a start a week after a prompt that was never answered, unless it left edits', async () => {
    await work('a', FARES.slice(0, 2));
    await driven(project, 'b').prompt(ICON[0]);
    project.advance(3 * 24 * 60);
    assert.match(await driven(project, 'c').start(), /Add a favicon/);
    project.advance(4 * 24 * 60);
    const start = await driven(project, 'd').start();
    assert.match(start, /Round every fare/);
    assert.doesNotMatch(start, /favicon/);
  });

  for (const request of [
    'Can you continue?',
    'Yes, and round the old stored fares too',
    'Yes, go ahead',
    'Claude has hit its limit. Please pick up where it left off.',
  ])
    it(`is ${JSON.stringify(request)}, which is no goal`, async () => {
      await work('a', FARES);
      const next = driven(project, 'b', { by: 'codex' });
      assert.match(await next.prompt(request), /since the bank does so/);
      await next.stop('The fares are rounded.');
      assert.deepEqual(
        (await threads()).map(({ goal }) => goal),
        [FARES[0]],
      );
    });

  it('names an approved plan by its title, and a pasted link once', async () => {
    const link = 'https://example.com/issues/7';
    await work('a', [
      `Implement the following plan:\n\n# Plan: Round fares\n\nSee [${link}](${link})`,
      ...FARES.slice(1),
    ]);
    assert.equal((await threads())[0].goal, `Plan: Round fares. See ${link}`);
  });

  it('adds what a thread made, where its goal does not tell', async () => {
    const commit = (subject) => ran('git commit -am x', `[main 1a2b3c4] ${subject}`);
    const link = await work('a', ['look into https://example.com/issues/7', 'tax.js']);
    await link.acts(commit('Round the tax down'), commit('Answer the review'), ENDED);
    await (await work('b', ['/weekly-audit', 'ledger.js', 'Audited.'])).end();
    await (await work('c', ['1. Add a favicon to the site', 'icon.svg'])).acts(commit('Add the site favicon'), ENDED);
    assert.deepEqual(
      (await threads()).map(({ made }) => made),
      [undefined, 'edited `ledger.js`', 'made the commit "Round the tax down"'],
    );
    const start = await driven(project, 'd').start();
    assert.match(start, /"\/weekly-audit", which edited `ledger\.js` \(/);
    assert.match(start, /"1\. Add a favicon to the site" \(/);
  });

  for (const [language, first, second] of [
    [
      'Portuguese',
      'Quero que você arredonde as tarifas na loja',
      'Agora quero que você coloque um ícone na documentação',
    ],
    ['Japanese', '運賃の端数を丸めてください', '文書サイトにアイコンを追加してください'],
  ])
    it(`parts two tasks in ${language} that share only their grammar`, async () => {
      const session = await work('a', [first, 'fare.js', 'OK.']);
      await session.prompt(second);
      await session.edit('icon.svg', '<svg>the blue square</svg>');
      await session.stop('OK.');
      assert.equal((await threads()).length, 2);
    });

  it("says in a thread's line when its red check is older than its edits", async () => {
    const session = await work('a', FARES.slice(0, 2));
    await session.acts(ran('go test ./...', RED, 1), ENDED);
    assert.deepEqual((await threads())[0].open[0], '`go test ./...` failed (`TestRounds`)');
    project.advance(1);
    await work('a', ['Try rounding the fare half up', 'fare.js', 'Changed.']);
    assert.deepEqual((await threads())[0].open[0], '`go test ./...` failed before later changes (`TestRounds`)');
  });

  it('keeps a plan of its own, and a slash command that is run again, out of open work on the same things', async () => {
    await (await work('a', [FARES[0], FARES[1], MANY_WORDS])).end();
    const plan = await work('b', [`${FARES[0]} for refunds too. ${FARES[2]} ${MANY_WORDS}`, 'refund.js', 'Done.']);
    assert.match(plan.told, /Earlier work on this/);
    await plan.end();
    for (const id of ['c', 'd']) await (await work(id, ['/weekly-ledger-audit', `${id}.js`, 'Audited.'])).end();
    assert.equal((await threads()).length, 4);
  });

  const PLAN = `# Plan: Night tariff\n\n1. Add the tariff to the table\n2. Charge it after ten\n\n${MANY_WORDS}`;
  async function plan(session, request) {
    await session.prompt(request);
    await session.acts({ kind: 'planned', text: PLAN }, { kind: 'refused', what: 'plan' });
    await session.acts({ kind: 'ended', ending: 'interrupted' });
    await session.end();
  }
  const carryOut = (text) => work('b', [`Implement the following plan:\n\n${text}`, 'night.js', 'It is charged.']);

  for (const [text, count] of [
    [PLAN, 1],
    [PLAN.replace('table', 'brochure'), 2],
  ] as const)
    it(`gives ${count > 1 ? 'another plan of that title a thread of its own' : 'a plan that a fresh session carries out to the thread that wrote it'}`, async () => {
      await plan(await work('a', ['/todos', 'TODO.md', 'The night tariff is next.']), 'yes, go ahead');
      await carryOut(text);
      const all = await threads();
      assert.deepEqual([all.length, all[0].ending], [count, 'finished']);
      assert.match(all[0].goal, /^Plan: Night tariff/);
    });

  it('gives a plan to one of two sessions that carry it out side by side', async () => {
    await plan(await work('a', ['/todos', 'TODO.md', 'The night tariff is next.']), 'yes, go ahead');
    for (const id of ['b', 'c']) {
      project.advance(1);
      await driven(project, id).prompt(`Implement the following plan:\n\n${PLAN}`);
    }
    assert.deepEqual(
      (await threads()).map(({ sessions }) => sessions),
      [['c'], ['a', 'b']],
    );
  });

  it('parts a plan from the committed work before it', async () => {
    const first = await work('a', FARES);
    project.commit('Round fares');
    await plan(first, 'Every stored fare should have a night tariff');
    await carryOut(PLAN);
    const [night, fares, ...others] = await threads();
    assert.deepEqual([night.sessions, night.files, others], [['a', 'b'], ['night.js'], []]);
    assert.deepEqual([fares.goal, fares.state], [FARES[0], 'committed']);
  });

  for (const [branch, threadCount] of [
    ['feat/cents', 1],
    ['develop', 2],
  ] as const)
    it(`takes a short request on ${branch} for ${threadCount > 1 ? 'new' : "that branch's"} work`, async () => {
      project.git('checkout', '-qb', branch);
      await (await work('a', FARES)).end();
      await work('b', ICON);
      assert.equal((await threads()).length, threadCount);
    });

  it('keeps a remark in its thread when the answer speaks of the same things', async () => {
    const session = await work('a', FARES);
    await session.prompt('Looked myself, seems alright tonight');
    await session.stop('Yes, every fare is stored rounded to whole cents.');
    assert.equal((await threads()).length, 1);
    await session.prompt('Which licence covers our documentation theme');
    await session.stop('The documentation theme is under the MIT licence.');
    assert.equal((await threads()).length, 2);
  });

  it('is the first prompt that is about it, once, with a line for the user', async () => {
    await (await work('a', FARES)).end();
    project.commit('Round');
    await (await work('b', ICON)).end();
    project.commit('Icon');
    const next = driven(project, 'c');
    const { text, userLine } = await next.answer({
      kind: 'prompt',
      text: 'Why is a stored fare rounded up to whole cents?',
    });
    assert.doesNotMatch(text, /icon\.svg|blue square/);
    assert.match(text, /## Earlier work on this\nThread t-\w{6}.*committed[^]*since the bank does so/);
    assert.match(userLine, /^Handshake handed over t-\w{6}: "Round every fare.*" \(committed\)\.$/);
    await next.stop('Because of the bank.');
    assert.equal(await next.prompt('And is a refunded fare rounded to whole cents when it is stored?'), '');
  });

  it('is a change of subject in a later prompt', async () => {
    await (await work('a', FARES)).end();
    project.commit('Round');
    const next = await work('b', ICON);
    assert.equal(await next.prompt('Make it green'), '');
    await next.stop('It is green.');
    assert.match(
      await next.prompt('Customers complain that every stored fare is rounded to whole cents in fare.js'),
      /the bank/,
    );
  });

  it('is a compaction, after which the session has its own thread whole', async () => {
    const session = await work('a', FARES);
    await work('b', ICON);
    const told = await session.start('compact');
    assert.match(told, /## Handover\n[^]*the bank/);
    assert.doesNotMatch(told, /blue square/);
  });

  it('is the first tool call in Cursor, which takes no text with a prompt', async () => {
    await (await work('a', FARES)).end();
    const send = (hook_event_name, fields) =>
      JSON.stringify(
        hook(project, 'cursor', {
          conversation_id: 'c',
          cursor_version: '2',
          workspace_roots: [project.root],
          hook_event_name,
          ...fields,
        }),
      ) ?? '';
    const tool = () => send('postToolUse', { tool_name: 'Shell', tool_input: { command: 'ls' }, tool_output: '{}' });
    const told = [send('sessionStart'), send('beforeSubmitPrompt', { prompt: 'continue' }), tool(), tool()];
    assert.deepEqual(
      told.map((text) => text.includes('the bank')),
      [false, false, true, false],
    );
  });

  it('gives a subagent the rules and the goal', async () => {
    const session = await work('a', FARES);
    assert.match(await session.send({ kind: 'subagent' }), /^(?=[^]*Prices are whole cents)(?=[^]*Round every fare)/);
  });

  it('makes one thread of one task in three assistants, and retires the session that was killed', async () => {
    await work('a', FARES.slice(0, 2));
    for (const by of ['codex', 'gemini']) {
      const next = driven(project, by, { by });
      assert.match(await next.prompt('continue'), /## Handover\n.*Its last turn did not finish/);
      assert.equal(await next.edit('fare.js', `const finishedByAnother = '${by}';\n`), '');
      assert.equal(
        (await next.answer({ kind: 'before-tool', call: { files: [], command: 'git restore fare.js' } })).stop,
        undefined,
      );
    }
    assert.deepEqual(
      (await threads()).map(({ sessions }) => sessions),
      [['a', 'codex', 'gemini']],
    );
    assert.deepEqual(
      (await project.call('crew')).sessions.map(({ assistant, goal }) => [assistant, goal]),
      [['gemini', FARES[0]]],
    );
  });

  it('is never, once the user has closed it, and a corrected goal stands everywhere', async () => {
    await work('a', FARES);
    const [{ id }] = await threads();
    await project.call('thread rename', { id, goal: 'Whole cents for the ledger' });
    assert.match(await driven(project, 'b').start(), /"Whole cents for the ledger"/);
    assert.equal((await project.call('crew')).sessions[0].goal, 'Whole cents for the ledger');
    await project.call('thread done', { id });
    assert.doesNotMatch(await driven(project, 'c').prompt('continue'), /## Handover|half up/);
    await assert.rejects(project.call('thread done', { id: 't-000000' }), /t-000000/);
    await assert.rejects(project.call('thread rename', { id, goal: ' ' }), /GOAL is missing/);
  });

  it('keeps its order when the clock is set back', async () => {
    project.advance(120);
    await (await work('a', FARES)).end();
    project.advance(-100);
    await (await work('b', ICON)).end();
    assert.match(await driven(project, 'c').prompt('continue'), /## Handover\n[^]*blue square/);
  });

  it("is `resume`, which starts in the thread's worktree", async function () {
    if (process.platform === 'win32') this.skip();
    const [side, bin] = ['side', 'bin'].map((name) => join(project.folder, name));
    project.git('worktree', 'add', '-q', side);
    await work('a', FARES, { cwd: side });
    fs.mkdirSync(bin);
    fs.writeFileSync(join(bin, 'codex'), `#!/bin/sh\nprintf '%s|%s' "$(pwd -P)" "$*" > "${bin}/seen"\n`, {
      mode: 0o755,
    });
    const [{ id }] = await threads();
    const { status, stderr } = project.cli(['resume', 'codex', '--thread', id], {
      env: { PATH: bin + delimiter + project.env.PATH },
    });
    assert.equal(status, 0, stderr);
    const [folder, prompt] = fs.readFileSync(join(bin, 'seen'), 'utf8').split('|');
    assert.deepEqual([folder, prompt.includes('the bank')], [side, true]);
  });
});
