import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { CONFIG, crewProject, has, serve, stopServices } from './support';

/** A project with no roster, in which Claude Code and Codex are connected, and a second worktree on `pay`. */
async function twoWorktrees() {
  const project = crewProject('{}\n');
  await project.call('connect', { agents: ['claude', 'codex'] });
  const pay = join(project.folder, 'payments');
  project.git('worktree', 'add', '-q', '-b', 'pay', pay);
  const as = (actor, cwd = project.root) => ({
    send: (to, text) => project.call('modemx send', { to, text }, { actor, cwd }),
    read: async () => (await project.call('modemx inbox', {}, { actor, cwd })).messages.map(({ payload }) => payload),
    show: (name, input = {}) => project.show(name, input, { actor, cwd }),
  });
  return { project, pay, as };
}

describe('MODEMX with no set-up', () => {
  afterEach(stopServices);

  it('carries messages between connected assistants in two worktrees, judged where they are sent', async () => {
    const { project, pay, as } = await twoWorktrees();
    has(await as('claude').send('codex', 'See `src/cart.ts`'), { ack: true, content: 'verified' });
    assert.match(await as('codex', pay).show('boot'), /1 message for codex[^]*claude@main to codex \(verified\)/);
    assert.match(await as('codex', pay).show('modemx inbox'), /From claude@main at .*, verified:/);

    fs.writeFileSync(join(pay, 'src', 'pay.ts'), '');
    has(await as('codex', pay).send('claude', 'See `src/pay.ts`'), { content: 'verified' });
    assert.notEqual((await as('claude').send('codex', 'See `src/pay.ts`')).content, 'verified');
    assert.deepEqual(await as('claude').read(), ['See `src/pay.ts`']);
    has(await as('claude').send('gemini', 'hello'), { error: 'unknown-callsign' });
    assert.equal(project.git('status', '--porcelain', '--', '.handshake'), '');
  });

  it('tells two sessions of one assistant apart by branch', async () => {
    const { pay, as } = await twoWorktrees();
    const [onMain, onPay] = [as('claude'), as('claude', pay)];
    await as('codex').send('claude@pay', 'for pay');
    await onMain.send('claude', 'for the other me');
    assert.doesNotMatch(await onMain.show('boot'), /MODEMX holds/);
    assert.match(await onPay.show('boot'), /1 message for claude, 1 message for claude@pay/);
    assert.deepEqual(await onMain.read(), []);
    assert.deepEqual([await onPay.read(), await onPay.read()], [['for pay', 'for the other me'], []]);
    assert.match(
      await onMain.show('modemx send', { to: 'claude@paid', text: 'x' }),
      /No worktree .* is on "paid"[^]*claude, claude@main, claude@pay/,
    );
    await assert.rejects(onPay.show('modemx send', { to: 'codex', text: 'x', from: 'user@pay' }), {
      code: 'not-the-user',
    });
  });

  it('keeps to a written roster, also where only the main worktree has it, and adds to a list of people', async () => {
    const { project, pay, as } = await twoWorktrees();
    const roster = async () => (await project.call('modemx status', {}, { cwd: pay })).roster;
    await as('claude').send('codex', 'hello');
    project.write({ 'HANDSHAKE.md': '# Shop\n\n## Contacts & Crew\n\n- Security: ask before a release\n' });
    assert.deepEqual(await roster(), ['Security', 'claude', 'codex']);
    project.write({ '.handshake/config.yaml': 'roster: [gemini]\nmodemx: { tokens: true }\n' });
    assert.deepEqual(await roster(), ['gemini', 'Security']);
    const { port } = await project.call('modemx status');
    const body = JSON.stringify({ as: 'gemini', project: 'payments' });
    has(await (await fetch(`http://127.0.0.1:${port}/inbox`, { method: 'POST', body })).json(), { error: 'bad-token' });
  });

  it('joins the ledgers that version 1 kept for each worktree, and loses no message', async () => {
    const project = crewProject(CONFIG);
    const pay = join(project.folder, 'payments');
    project.git('worktree', 'add', '-q', '-b', 'pay', pay);
    const here = (name) =>
      fs
        .readFileSync(join(__dirname, '..', 'compatibility', 'fixtures', 'modemx', name), 'utf8')
        .replaceAll('"ROOT"', JSON.stringify(project.root))
        .replaceAll('"WORKTREE"', JSON.stringify(pay));
    fs.writeFileSync(project.env.MODEMX_STATE, here('worktrees-v1.json'));

    await (await serve(project)).kill();
    assert.match(await project.show('boot', {}, { actor: 'codex', cwd: pay }), /2 messages for μ/);
    const service = await serve(project);
    const { frames, broadcasts } = await service.post('/inbox', { as: 'μ', project: pay });
    assert.deepEqual(
      [...frames, ...broadcasts].map(({ payload }) => payload),
      ['Sent in the main checkout', 'Sent in the worktree', 'Broadcast in the worktree'],
    );
    has(await service.post('/ack', { as: 'μ', ids: frames.map(({ id }) => id) }), { acknowledged: 2 });
    has(await service.frame(2, 'The numbering goes on'), { ack: true });
  });
});
