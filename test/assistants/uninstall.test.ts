import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { operationNamed } from '../../src/operations/registry';
import { Sandbox } from '../support/sandbox';
import { HANDSHAKE, hooked } from './support';

const ALL = ['claude', 'codex', 'gemini', 'copilot', 'cursor', 'opencode'];

function work(project: Sandbox) {
  const session = hooked(project, 'a');
  session.start();
  session.prompt('Too much, just the command. Never use tabs.');
  session.stop('Done.');
  session.end();
  for (const command of ['check', 'brief']) project.cli([command]);
}

/** The files with their content. Git's index and the handshake change with use. */
function filesOf(project: Sandbox, within = /^(?!home)/) {
  const entries = Object.entries(project.snapshot()).filter(([path]) => within.test(path));
  return Object.fromEntries(entries.map(([path, text]) => [path, /(?:index|HANDSHAKE\.md)$/.test(path) ? '' : text]));
}

describe('uninstall', () => {
  it('gives back the clone as it was, in every worktree and inner project', () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, 'app/HANDSHAKE.md': HANDSHAKE });
    project.git('worktree', 'add', '-q', '-b', 'side', join(project.folder, 'second'));
    project.write({ '.gemini/settings.json': '{ "theme": "dark" }\n', '.git/info/attributes': '*.png binary\n' });
    const before = filesOf(project);
    for (const folder of ['.', '../second', 'app']) {
      project.json('-C', folder, 'connect', ...ALL);
      project.json('-C', folder, 'note', 'task', 'Paint');
    }
    project.json('merge-driver', 'install');
    work(project);
    const { outcome, leaves } = project.json('uninstall', '--yes');
    assert.equal(outcome, 'removed');
    assert.deepEqual(filesOf(project), before);
    assert.deepEqual([project.exists('.handshake'), project.exists('.git/handshake')], [false, false]);
    assert.ok(leaves.includes('HANDSHAKE.md'));
    assert.deepEqual(project.json('uninstall').removes, []);
  });

  it('names a private handshake, and removes it with the rules that hid the settings', () => {
    const project = new Sandbox({ 'a.js': '' });
    const before = filesOf(project);
    project.json('connect', ...ALL, '--private');
    work(project);
    assert.match(project.cli(['uninstall', '--yes']).stdout, /Removed[^]*private handshake/);
    assert.deepEqual(filesOf(project), before);
  });

  it('only lists until somebody says yes', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    project.json('connect', 'claude');
    const before = project.snapshot();
    const { status, stdout } = project.cli(['uninstall']);
    assert.equal(status, 1);
    assert.match(stdout, /To remove[^]*\.mcp\.json[^]*This stays[^]*HANDSHAKE\.md[^]*handshake uninstall --yes/);
    const asked = [];
    const answering = (answer) => ({ ask: async (question) => (asked.push(question), answer) });
    assert.equal((await project.call('uninstall', {}, answering(undefined))).outcome, 'declined');
    assert.deepEqual(project.snapshot(), before);
    assert.match(asked[0], /\.mcp\.json[^]*This stays[^]*HANDSHAKE\.md/);
    await project.call('uninstall', {}, answering('Remove'));
    assert.ok(!project.exists('.mcp.json'));
  });

  it('takes nothing but "yes" for a yes in chat', () => {
    const [{ input }] = operationNamed('uninstall').chat;
    const typed = ['', 'yes', 'user --yes', 'user', 'would yes remove it?'];
    assert.deepEqual(
      typed.map((text) => Object.values(input(text)).map(Number).join('')),
      ['00', '01', '11', '10', '00'],
    );
  });

  it('changes no tracked file, and follows no link', () => {
    const project = new Sandbox({
      'HANDSHAKE.md': HANDSHAKE,
      '.handshake/local/notes.md': 'Mine\n',
      'data/a.txt': 'a',
    });
    fs.mkdirSync(project.path('app/.handshake'), { recursive: true });
    fs.symlinkSync(project.path('data'), project.path('app/.handshake/local'));
    project.json('connect', 'codex');
    project.commit('Connect');
    assert.match(project.cli(['uninstall', '--yes']).stdout, /This stays[^]*\.codex\/hooks\.json, which git tracks/);
    project.json('-C', 'app', 'uninstall', '--yes');
    assert.equal(project.git('status', '--porcelain'), '');
  });

  it('works outside git', () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE }, { git: false });
    project.json('connect', 'claude');
    work(project);
    project.json('uninstall', '--yes');
    assert.deepEqual(fs.readdirSync(project.root), ['HANDSHAKE.md']);
  });

  it("with --user, clears the user's folder and settings, and not the clone", () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    project.json('connect', ...ALL, '--user');
    project.json('dock', 'chatgpt');
    project.json('profile', 'set', 'pacing', 'serial');
    work(project);
    const clone = filesOf(project);
    project.json('uninstall', '--user', '--yes');
    assert.deepEqual(fs.readdirSync(project.home), []);
    assert.deepEqual(filesOf(project), clone);
  });

  it('with --user, leaves what is not its own in a folder that OBI_HOME names', () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, 'mine/bin/tool': '', 'mine/notes.txt': '' });
    project.env.OBI_HOME = project.path('mine');
    project.json('connect', 'claude', '--user');
    assert.ok(project.json('uninstall', '--user', '--yes').leaves.includes(project.path('mine/notes.txt')));
    assert.deepEqual(Object.keys(filesOf(project, /mine/)).sort(), ['project/mine/bin/tool', 'project/mine/notes.txt']);
  });
});
