import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { AGENTS } from '../../src/core/assistants/names';
import { Sandbox } from '../support/sandbox';
import { HANDSHAKE, shell, stopClock } from './support';

const OWN = {
  '../home/.claude/settings.json': '{\r\n\t"model": "x" // mine\r\n}',
  '../home/.claude.json': '{\n  "numStartups": 3,\n  "mcpServers": {}\n}',
  '../home/.codex/config.toml': 'model = "x"',
};

const withoutOurs = (project) => Object.entries(project.snapshot()).filter(([path]) => !path.includes('.obi'));

describe('connect --user', () => {
  it('changes no project, works from the home folder, and is undone to the byte', async () => {
    const project = new Sandbox(OWN);
    const before = withoutOurs(project);
    const shown = await project.show('connect', { agents: AGENTS, user: true }, { cwd: project.home });
    assert.match(shown, /^Claude Code: connected for all your projects\n- Added to ~\/\.claude\/settings\.json/);
    assert.deepEqual(fs.readdirSync(project.root), ['.git']);
    const { agents } = await project.call('doctor');
    assert.deepEqual(
      agents.map(({ connected, through, problem }) => [connected, through, problem]),
      AGENTS.map(() => [true, ['user'], undefined]),
    );
    assert.match(await project.show('disconnect', { agents: ['codex'] }), /stays connected for all your projects/);
    await project.call('disconnect', { user: true });
    assert.deepEqual(withoutOurs(project), before);
    assert.deepEqual(fs.readdirSync(project.home).sort(), ['.claude', '.claude.json', '.codex', '.obi']);
  });

  it('follows the variables that move settings, and keeps a link a link', async () => {
    const project = new Sandbox({ 'dotfiles/hooks.json': '{}\n' });
    project.env.CODEX_HOME = join(project.folder, 'codex');
    project.env.CLAUDE_CONFIG_DIR = join(project.folder, 'work', 'claude');
    fs.mkdirSync(project.env.CODEX_HOME);
    fs.symlinkSync(project.path('dotfiles/hooks.json'), join(project.env.CODEX_HOME, 'hooks.json'));
    await project.call('connect', { agents: ['claude', 'codex'], user: true });
    assert.match(project.read('dotfiles/hooks.json'), /hook codex --user/);
    assert.deepEqual(fs.readdirSync(project.env.CLAUDE_CONFIG_DIR).sort(), ['.claude.json', 'settings.json']);
    await project.call('disconnect', { user: true });
    assert.equal(project.read('../codex/hooks.json'), '{}\n');
    assert.deepEqual([project.exists('../work'), fs.readdirSync(project.home)], [false, ['.obi']]);
  });

  it('needs the name of an assistant that has hooks', async () => {
    const project = new Sandbox({ 'CLAUDE.md': '' });
    await assert.rejects(project.call('connect', { user: true }), /only by name/);
    await assert.rejects(project.call('connect', { agents: ['aider'], user: true }), /Leave out --user/);
    assert.deepEqual(fs.readdirSync(project.home), []);
  });

  if (process.platform === 'win32') return;

  const commandIn = (project, path) => JSON.parse(project.read(path)).hooks.SessionStart[0].hooks[0].command;

  it('writes hooks that do nothing without a handshake, in the home folder too', async () => {
    const project = new Sandbox();
    await project.call('connect', { agents: ['codex'], user: true });
    const before = project.snapshot();
    for (const cwd of [project.root, project.home]) {
      const start = { session_id: 's', cwd, hook_event_name: 'SessionStart' };
      const answer = shell(project, commandIn(project, '../home/.codex/hooks.json'), start);
      assert.deepEqual(answer, { status: 0, stdout: '', stderr: '' });
    }
    assert.deepEqual(project.snapshot(), before);
  });

  it("writes hooks that count once beside a project's own", async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    await project.call('rule add', { text: 'Never edit db/', edit: ['db/**'] });
    await project.call('connect', { agents: ['gemini'], user: true });
    let time = 0;
    stopClock(project);
    const answers = (registrations, event) =>
      registrations
        .map((flags) => {
          const input = JSON.stringify({ session_id: 's', timestamp: `${++time}`, ...event });
          return project.cli(['hook', 'gemini', ...flags], { input }).stdout;
        })
        .filter(Boolean);
    const edit = { hook_event_name: 'BeforeTool', tool_name: 'write_file', tool_input: { file_path: 'db/a.sql' } };
    const both = [['--user'], []];
    assert.match(answers([both[0]], edit).join(), /"deny"/);

    await project.call('connect', { agents: ['gemini'] });
    assert.equal(answers(both, { hook_event_name: 'SessionStart' }).length, 1);
    assert.equal(answers(both, { hook_event_name: 'BeforeAgent', prompt: 'Too much, just the command.' }).length, 1);
    assert.equal(answers(both, edit).length, 1);
  });
});
