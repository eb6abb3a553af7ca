import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { judgeHealth } from '../../src/core/freshness/health';
import { countTokens } from '../../src/core/text/tokens';
import { dayOf } from '../../src/core/text/words';
import { toolSchema } from '../../src/operations/input';
import { OPERATION_GROUPS } from '../../src/operations/registry';
import { linesOf, project, session, texts } from '../support/projects';

const BRIEF = '.handshake/local/CAPTAIN_BRIEF.md';
const DAY = 24 * 60;

describe('the brief', () => {
  it('tells what happened since it was last read, be that three weeks', async () => {
    const sandbox = project();
    await session(sandbox, ['event Old news']);
    await sandbox.call('brief');
    sandbox.advance(60);
    sandbox.commit('Price the cart', { 'cart.js': '' });
    sandbox.git('commit', '-q', '--allow-empty', '--author', 'Second <second@example.com>', '-m', 'Fix the tax');
    await session(sandbox, ['event The forge finished'], { actor: 'codex', summary: 'Priced the cart.' });
    sandbox.commit('Update the handshake');
    sandbox.advance(21 * DAY);
    await session(sandbox, ['task Ship'], { actor: 'claude' });
    await sandbox.call('note', { kind: 'next', text: 'Announce' }, { actor: 'gemini' });

    assert.deepEqual(texts((await sandbox.call('brief')).overnight), [
      'Second, 1 commit: Fix the tax',
      'Test, 1 commit: Price the cart',
      'Session of gemini: not closed; its last note was next: Announce',
      'Session of claude: Started "Ship".',
      'Session of codex: Priced the cart.',
      'Event: The forge finished',
    ]);
    assert.match(await sandbox.show('brief'), /Overnight\n- Nothing new\./);
  });

  it('says how far back a first one goes', async () => {
    const sandbox = project();
    await session(sandbox, ['event Old news']);
    sandbox.advance(9 * DAY);
    const { from, now, overnight } = await sandbox.call('brief', { peek: true });
    assert.ok(texts(overnight).includes('Event: Old news'));
    assert.equal(Math.floor((Date.parse(now) - Date.parse(from)) / 60_000 / DAY), 9);
    const day = dayOf(new Date(from));
    assert.match(await sandbox.show('brief'), new RegExp(`, going back to ${day}\\.`));
    assert.match(sandbox.read(BRIEF), new RegExp(`covers the time since ${day}\\.`));
    assert.match(await sandbox.show('brief'), /, last read /);
  });

  it('has the commits and sessions of other worktrees, and the sessions after their removal', async () => {
    const sandbox = project();
    await sandbox.call('boot');
    sandbox.commit('Add the handshake');
    const cwd = join(sandbox.folder, 'tax');
    sandbox.git('worktree', 'add', '-q', cwd);
    sandbox.git('-C', cwd, 'commit', '-q', '--allow-empty', '-m', 'Round the tax');
    await session(sandbox, ['decision Tax is rounded per line'], { cwd, actor: 'codex' });
    assert.match(await sandbox.show('brief', { peek: true }), /Round the tax/);
    sandbox.git('worktree', 'remove', '--force', cwd);
    assert.match(await sandbox.show('brief'), /Session of codex in worktree tax: Decided "Tax is rounded per line"/);
    assert.equal((await sandbox.call('recall', { query: 'rounding' })).results[0].text, 'Tax is rounded per line');
  });

  it('gives status, decisions, a priority and alerts', async () => {
    const queue = `# Queue\n\n- [ ] Approve the budget\n- [x] Approve the logo\n\n| What | State |\n|---|---|\n| Hire | pending |\n| Move | approved |\n\n## Done\n\n- Buy a desk\n`;
    const config = 'metrics:\n  Specs: { count: "specs/*" }\n  Cash: { file: cash.txt }\n';
    const sandbox = project(
      { 'TASK_QUEUE.md': queue, 'specs/a': '', 'cash.txt': '5', 'src/cart.js': '', 'src/tax.js': '' },
      { config },
    );
    await session(sandbox, [
      'task Price the cart',
      'blocked Get the keys',
      'question Which bank?',
      'decision The cart is in `src/cart.js`',
    ]);
    await sandbox.call('brief');
    sandbox.git('rm', '-q', 'cash.txt', 'src/cart.js');
    sandbox.commit('Change', { 'specs/b': '', 'specs/c': '' });
    sandbox.advance(3 * DAY);

    const brief = await sandbox.call('brief');
    assert.deepEqual(texts(brief.status), [
      'Health 80 of 100: 15 off because HANDSHAKE.md is stale (medium); 5 off because HANDSHAKE.md has 1 false claim',
      'Tasks: 1 in flight, 1 blocked',
      'Specs: 3 (+2, was 1)',
      'Cash: 5 (stale, read 3 days ago: cash.txt does not exist)',
    ]);
    assert.deepEqual(texts(brief.decisions), ['Which bank?', 'Approve the budget', 'Hire, pending']);
    assert.deepEqual(texts(brief.today), ['Price the cart, because it is in flight']);
    assert.match(linesOf(sandbox.read())[brief.today[0].line - 1], /Price the cart/);
    assert.match(
      texts(brief.alerts).join('\n'),
      /^HANDSHAKE.md is stale \(medium\). Updated 3 days ago, 1 commit since.\nRotted claim: .*src\/cart.js.*\nBlocked: Get the keys\nFailed metric: Cash/,
    );
    await session(sandbox, ['next Write the release notes']);
    assert.match((await sandbox.call('brief')).today[0].text, /^Write the release notes, because/);
  });

  it('alerts to crew messages that nobody has read', async () => {
    const sandbox = project({}, { config: 'roster: [γ, μ]' });
    await sandbox.call('boot');
    try {
      await sandbox.call('modemx send', { from: 'γ', to: 'μ', text: 'The build is ready' });
      await sandbox.call('modemx broadcast', { from: 'γ', text: 'Lunch' });
      assert.match((await sandbox.call('brief')).alerts[0].text, /^1 unread crew message and 1 unread broadcast/);
    } finally {
      await sandbox.call('modemx stop');
    }
  });

  it('stays on one screen after a long absence', async () => {
    const sandbox = project({}, { git: false });
    for (let n = 0; n < 30; n++)
      await session(sandbox, [`event E${n}`, `question Q${n}?`, `blocked B${n}`], {
        actor: n === 0 ? 'gemini' : 'claude',
      });
    const text = await sandbox.show('brief');
    assert.ok(linesOf(text).length <= 40, text);
    assert.match(
      text,
      /Session of gemini[^]*26 more sessions[^]*26 earlier events[^]*25 more decisions[^]*27 more blocked tasks/,
    );
  });

  it('is written at each close in the universal shape, outside git and without secrets', async () => {
    const sandbox = project();
    await sandbox.call('boot');
    sandbox.commit('Set password=hunter2222 <!-- oops', { 'a.js': '' });
    await session(sandbox, ['task Price the cart']);
    assert.equal(sandbox.read(BRIEF).match(/^## /gm).length, 6);
    assert.match(sandbox.read(BRIEF), /Price the cart.*\(<\.\.\/\.\.\/HANDSHAKE\.md#L\d+>\)/);
    assert.doesNotMatch(sandbox.read(BRIEF), /hunter2222|<!--/);
    assert.equal(sandbox.git('status', '--porcelain'), 'M HANDSHAKE.md');
    assert.deepEqual((await sandbox.call('check', { paths: [BRIEF] })).files[0].diagnostics, []);
  });

  it('changes nothing in a preview', async () => {
    const sandbox = project({}, { config: 'metrics:\n  Files: { count: "*" }' });
    const before = sandbox.snapshot();
    assert.match(await sandbox.show('brief', { peek: true }), /Run `handshake boot`/);
    assert.deepEqual(sandbox.snapshot(), before);
  });

  it('is rebuilt past its twelve hours by boot and by status, and is stale only when it cannot be', async () => {
    const sandbox = project();
    await session(sandbox, ['task A']);
    sandbox.advance(11 * 60);
    await sandbox.call('boot');
    assert.match(sandbox.read(BRIEF), /updated: 2026-03-02T15/);
    sandbox.advance(2 * 60);
    await sandbox.call('boot');
    assert.match(sandbox.read(BRIEF), /updated: 2026-03-03T04/);
    const own = async () => (await sandbox.call('status')).files.find(({ type }) => type === 'captain');
    sandbox.advance(13 * 60);
    assert.equal((await own()).stale, false);

    sandbox.advance(13 * 60);
    sandbox.write({ '.handshake/local/brief.json': '{"version": 2}' });
    const { stale, level, problems } = await own();
    assert.deepEqual([stale, level], [true, 'high']);
    assert.match(problems[0], /could not be rebuilt.*format 2/);
  });

  it('goes to the root on request, where an empty session leaves it alone', async () => {
    const sandbox = project({}, { config: 'root: { brief: true }' });
    await session(sandbox, ['task A']);
    assert.ok(sandbox.exists('CAPTAIN_BRIEF.md'));
    sandbox.commit('Add the handshake');
    sandbox.advance(60);
    await session(sandbox, []);
    assert.equal(sandbox.git('status', '--porcelain'), '');
  });

  it("watches the age of somebody's own brief, and never replaces it", async () => {
    const text = '# Brief\n\nLast updated: 2026-03-01 10:00 UTC\n';
    const sandbox = project({ 'CAPTAIN_BRIEF.md': text }, { config: 'root: { brief: true }' });
    await sandbox.call('boot');
    assert.match(await sandbox.show('brief'), /Health 75 of 100[^]*CAPTAIN_BRIEF.md is stale \(high\)/);
    assert.equal(fs.readFileSync(sandbox.path('CAPTAIN_BRIEF.md'), 'utf8'), text);
  });

  it('offers models the brief and recall, briefly, and never trust', () => {
    const tools = OPERATION_GROUPS.Upkeep.filter(({ tool }) => tool).map((operation) => ({
      name: operation.tool.name,
      description: operation.tool.description,
      inputSchema: toolSchema(operation),
    }));
    assert.deepEqual(
      tools.map(({ name }) => name),
      ['brief', 'recall'],
    );
    assert.ok(countTokens(JSON.stringify(tools)) < 110, String(countTokens(JSON.stringify(tools))));
  });
});

describe('the health score', () => {
  const file = (level, stale = true, rotted = 0) => ({ path: 'a', level, stale, rotted });

  it('falls by level and by rot', () => {
    const scores = [file('high', false), file('low'), file('medium'), file('high'), file('low', false, 2)].map(
      (it) => judgeHealth([it]).score,
    );
    assert.deepEqual(scores, [100, 95, 85, 75, 90]);
  });

  it('gives a cause for each lost point, and no more, when it reaches zero', () => {
    const { score, losses } = judgeHealth([file('high', true, 18), file('low')]);
    assert.deepEqual([score, losses.map(({ points }) => points)], [0, [90, 10]]);
  });
});
