import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { Sandbox } from '../support/sandbox';
import { HANDSHAKE } from './support';

const ALL = ['claude', 'codex', 'gemini', 'copilot', 'cursor', 'opencode'];
const KEPT = '.git/handshake/private/HANDSHAKE.md';

const status = (project) => project.git('status', '--porcelain', '-uall');
const booted = async (project, cwd = project.root) => (await project.call('boot', {}, { cwd })).context;

async function privately(files = {}, agents = ['claude']) {
  const project = new Sandbox({ 'README.md': '# Shop\n\nSells socks to everyone.\n', 'src/cart.js': '', ...files });
  await project.call('connect', { agents, private: true });
  await project.call('note', { kind: 'task', text: 'Paint the door' });
  return project;
}

describe('a private handshake', () => {
  it('holds tasks, rules, guards and a further member, and git shows nothing', async () => {
    const project = await privately({}, ALL);
    project.json('rule', 'add', 'Never edit src/cart.js');
    project.json('boot', '--as', 'reviewer');
    project.json('close');
    project.json('brief');
    assert.match(await booted(project), /Never edit src\/cart\.js[^]*Paint the door/);
    assert.match(project.read('.git/handshake/private/.handshake/config.yaml'), /src\/cart\.js/);
    assert.ok(project.exists('.git/handshake/private/REVIEWER_HANDSHAKE.md'));
    assert.deepEqual([status(project), project.exists('.handshake')], ['', false]);
    assert.equal(project.cli(['doctor']).status, 0);
  });

  it('outlives git clean, and is the same in every worktree', async () => {
    const project = await privately();
    const second = join(project.folder, 'second');
    project.git('worktree', 'add', '-q', '-b', 'side', second);
    assert.match(await booted(project, second), /Paint the door/);
    await project.call('note', { kind: 'task', text: 'Oil the hinges' }, { cwd: second });
    project.git('worktree', 'remove', second);
    project.git('clean', '-xfdq');
    assert.match(await booted(project), /Paint the door[^]*Oil the hinges/);
    assert.equal(status(project), '');
  });

  it('loses no note when two worktrees write at once', async () => {
    const project = await privately();
    const second = join(project.folder, 'second');
    project.git('worktree', 'add', '-q', '-b', 'side', second);
    const notes = [0, 1, 2, 3, 4, 5].map((n) =>
      project.start(['-C', n % 2 ? second : '.', 'note', 'task', `Job ${n}`]),
    );
    await Promise.all(notes.map((child) => new Promise((resolve) => child.on('exit', resolve))));
    assert.equal(project.read(KEPT).match(/Job \d/g).length, 6);
  });

  it('is checked against the working tree, by its name or by its real path', async () => {
    const project = await privately();
    fs.appendFileSync(project.path(KEPT), '\n## Layout\n\nThe cart is in `src/cart.js`.\n');
    const found = (...paths) =>
      JSON.parse(project.cli(['check', ...paths, '--json']).stdout).files.map(
        ({ path, diagnostics }) => `${path} ${diagnostics.filter(({ message }) => message.includes('cart.js')).length}`,
      );
    assert.deepEqual(found(), ['HANDSHAKE.md 0']);
    project.git('rm', '-q', 'src/cart.js');
    project.commit('Drop the cart');
    assert.deepEqual([found(), found('HANDSHAKE.md'), found(KEPT)].flat(), Array(3).fill('HANDSHAKE.md 1'));
  });

  it('changes no tracked settings, and says what that costs', async () => {
    const project = new Sandbox({ '.mcp.json': '{}\n', '.gemini/settings.json': '{}\n', 'AGENTS.md': '# Shop\n' });
    const said = await project.show('connect', { agents: ['claude', 'gemini', 'other'], private: true });
    assert.match(
      said,
      /Claude Code: connected[^]*Git tracks \.mcp\.json[^]*Gemini CLI: not connected[^]*gemini --user/,
    );
    await project.call('connect', { agents: ['claude'] });
    assert.equal(status(project), '');
    assert.equal(project.cli(['doctor']).status, 0);
  });

  it('stands beside a HANDSHAKE.md that is about something else', async () => {
    const project = await privately({ 'HANDSHAKE.md': '# The TLS handshake\n\nThe client says hello.\n' });
    assert.match(await booted(project), /Paint the door/);
    assert.equal(status(project), '');
    assert.equal((await project.call('share')).files[0], '.handshake/HANDSHAKE.md');
  });

  it("gives way to the team's, and doctor says where it is", async () => {
    const project = await privately();
    project.commit('Add a handshake', { 'HANDSHAKE.md': HANDSHAKE });
    assert.doesNotMatch((await project.call('status')).tasks.active.map(({ text }) => text).join(), /Paint/);
    assert.match(project.cli(['doctor']).stdout, /Private handshake: It is not read here.*handshake.private/);
    assert.match(project.cli(['share']).stderr, /in the project already/);
    assert.match(project.read(KEPT), /Paint the door/);
  });

  it('moves into the repository with one command, in mid-session', async () => {
    const project = await privately({}, ['claude', 'codex']);
    project.json('rule', 'add', 'Never edit src/cart.js');
    const text = project.read(KEPT);
    const { files } = await project.call('share');
    assert.equal(project.read(), text);
    assert.deepEqual(
      status(project).split('\n'),
      files.toSorted().map((path) => `?? ${path}`),
    );
    assert.deepEqual(files.toSorted(), [
      '.codex/config.toml',
      '.codex/hooks.json',
      '.handshake/config.yaml',
      '.mcp.json',
      'HANDSHAKE.md',
    ]);
    await project.call('note', { kind: 'task', text: 'Oil the hinges' });
    assert.match(project.read(), /Oil the hinges/);
    assert.ok(!project.exists('.git/handshake/private'));
  });

  it("is not shared over a file of the user's", async () => {
    const project = await privately();
    project.json('rule', 'add', 'Never edit src/cart.js');
    project.write({ '.handshake/config.yaml': 'version: 1\n' });
    assert.match(project.cli(['share']).stderr, /config\.yaml exists already/);
    assert.deepEqual([project.read('.handshake/config.yaml'), project.exists('HANDSHAKE.md')], ['version: 1\n', false]);
  });

  it('is refused outside a repository, and is not made where git has a handshake', async () => {
    const folder = new Sandbox({}, { git: false });
    assert.equal(folder.cli(['connect', 'claude', '--private']).status, 1);
    assert.deepEqual(folder.snapshot(), {});
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    await project.call('connect', { agents: ['codex'], private: true });
    assert.deepEqual([status(project), project.exists('.git/handshake/private')], ['', false]);
  });
});
