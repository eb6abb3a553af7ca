import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { serve, stopServices } from '../modemx/support';
import { atWork, twoWorktrees } from './support';

const OUTPUT = {
  red: 'Exit code 1\n  39 passing\n  1 failing\n\n  1) cart rounds half up:\n     AssertionError: 2 == 3',
  green: '  40 passing (1s)',
};

/** A session of Claude Code in mid-turn, which has edited the cart. `test` adds a run to its transcript. */
function midTurn() {
  const { project, pay } = twoWorktrees();
  const transcript_path = join(project.home, '.claude', 'a.jsonl');
  fs.mkdirSync(join(project.home, '.claude'));
  const add = (type, content) => {
    const row = { type, timestamp: new Date().toISOString(), gitBranch: 'main', message: { role: type, content } };
    fs.appendFileSync(transcript_path, `${JSON.stringify(row)}\n`);
  };
  const claude = atWork(project, 'claude', 'a');
  add('user', 'Round the prices half up');
  claude.send('UserPromptSubmit', { prompt: 'Round the prices half up', transcript_path });
  claude.edit('src/cart.ts');
  let serial = 0;
  const ran = (command, content, is_error) => {
    const id = `call${++serial}`;
    add('assistant', [{ type: 'tool_use', id, name: 'Bash', input: { command } }]);
    add('user', [{ type: 'tool_result', tool_use_id: id, content, is_error }]);
  };
  const test = (colour) => ran('npm test', OUTPUT[colour], colour === 'red');
  const run = (command) => {
    const { status, stdout, stderr } = spawnSync('sh', ['-c', command], { cwd: project.root, env: project.env });
    ran(command, `${status ? `Exit code ${status}\n` : ''}${stdout}${stderr}`, status !== 0);
  };
  const report = (text) => claude.answer('Stop', { last_assistant_message: text, transcript_path })?.systemMessage;
  const content = async (text, cwd = project.root) => (await project.call('modemx verify', { text }, { cwd })).content;
  return { project, pay, test, run, report, content };
}

describe('"done" needs evidence', () => {
  afterEach(stopServices);

  it('shows the user a report that a red run contradicts, and marks it in the handover', async () => {
    const { project, test, report } = midTurn();
    test('red');
    const contradiction = /"All tests pass"\. The last run of `npm test` failed.*cart rounds half up/;
    assert.match(report('Changes:\n\n- Added a null check\n- All tests pass'), contradiction);
    project.write({ 'src/cart.ts': 'a later edit\n' });
    const boot = atWork(project, 'codex', 'b').prompt('continue');
    assert.match(/^CONTRADICTED.*/m.exec(boot)?.[0] ?? boot, contradiction);
  });

  it('says nothing of a report that a later green run bears out', async () => {
    const { project, test, report } = midTurn();
    test('red');
    test('green');
    assert.equal(report('All tests pass.'), undefined);
    assert.doesNotMatch((await project.call('handover')).context, /CONTRADICTED/);
  });

  it('holds a message against the runs of the turn in progress, on its own branch', async () => {
    const { project, pay, test, content } = midTurn();
    assert.equal(await content('All 400 tests pass. See `src/cart.ts`.'), 'unverified');
    test('red');
    await serve(project);
    assert.match(
      await project.show('modemx send', { to: 'user', text: 'The tests pass.' }, { actor: 'claude' }),
      /^Not sent[^]*`npm test` failed/,
    );
    test('green');
    assert.deepEqual(
      [await content('The tests pass.'), await content('The tests pass.', pay)],
      ['verified', 'unverified'],
    );
    assert.equal(await content('All 400 tests pass.'), 'unverified');
    const later = new Date(Date.now() + 5000);
    fs.utimesSync(project.path('src/cart.ts'), later, later);
    assert.equal(await content('The tests pass.'), 'unverified');
  });

  it('holds "committed" and "pushed" against git', async () => {
    const { project, report, content } = midTurn();
    assert.match(report('Committed.'), /`src\/cart.ts` is uncommitted/);
    project.commit('Round half up');
    project.git('init', '-q', '--bare', '../remote');
    project.git('remote', 'add', 'origin', '../remote');
    assert.deepEqual([await content('I committed it.'), await content('I pushed it.')], ['verified', 'contradicted']);
    project.git('push', '-q', 'origin', 'main');
    assert.equal(await content('Committed and pushed.'), 'verified');
  });

  for (const [push, isContradicted] of [
    ['git push ../remote main', false],
    ['git push -q origin HEAD:refs/for/main', false],
    ['git remote set-branches origin trunk && git push origin main', false],
    ['git push nowhere main 2>&1 | tail -9', true],
    ['git push ../remote main && git commit --allow-empty -m More', true],
    ['true', true],
  ])
    it(`${isContradicted ? 'contradicts' : 'lets pass'} "pushed" after a commit and ${push}`, () => {
      const { project, run, report } = midTurn();
      project.git('init', '-q', '--bare', '../remote');
      project.git('remote', 'add', 'origin', '../remote');
      run('git commit -am "Round half up"');
      for (const command of push.split(' && ')) run(command);
      assert.equal(/that no remote has/.test(report('Committed and pushed.') ?? ''), isContradicted);
    });

  for (const [followed, isContradicted] of [
    ['trunk', false],
    ['main', true],
    ['*', true],
  ])
    it(`${isContradicted ? 'contradicts' : 'lets pass'} "pushed" after unseen work in a clone that follows ${followed}`, async () => {
      const { project, content } = midTurn();
      project.git('remote', 'add', '-t', followed, 'origin', '../remote');
      project.git('commit', '-qam', 'Round half up');
      assert.equal(await content('I pushed the fix.'), isContradicted ? 'contradicted' : 'unverified');
    });

  it('does not hold "pushed" against work that has nothing to push', () => {
    assert.equal(midTurn().report('First we pushed the name, and then the id.'), undefined);
  });

  it('records the evidence with a finished task', async () => {
    const { project, test } = midTurn();
    test('red');
    assert.match(
      await project.show('note', { kind: 'done', text: 'Price the cart' }),
      /Price the cart\n- "the tests pass" is contradicted\. The last run of `npm test` failed/,
    );
    assert.match(project.read('.git/handshake/journal/main.root.jsonl'), /"kind":"done".*"verdict":"contradicted"/);
  });

  it('puts whoever worked last into the slot, and stores no request for that', async () => {
    const { project, pay, report } = midTurn();
    report('Rounded.');
    atWork(project, 'codex', 'b', pay).send('SessionStart', { source: 'startup' });
    const service = await serve(project);
    const occupant = async () => (await service.post('/status')).slot_occupant;
    assert.equal(await occupant(), 'claude');
    const { delta } = await service.post('/sync', { brain: 'codex', slot: 'entering' });
    assert.deepEqual(delta, { previous_occupant: 'claude', last_operation: 'Round the prices half up', state: {} });
    assert.equal(await occupant(), 'codex');
    atWork(project, 'claude', 'c').prompt('Add the tax');
    assert.equal(await occupant(), 'claude');
    await service.kill('SIGTERM');
    assert.doesNotMatch(fs.readFileSync(project.env.MODEMX_STATE, 'utf8'), /Round the prices/);
  });
});
