import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { pathToFileURL } from 'node:url';
import { writeMarketplace } from '../support/marketplace.mjs';
import { Sandbox } from '../support/sandbox';
import { HANDSHAKE, hook, shell } from './support';

const FOLDERS = {
  claude: 'plugins/claude',
  codex: 'plugins/codex',
  gemini: '.',
  copilot: 'plugins/copilot',
  cursor: 'plugins/cursor',
};
const SETTINGS = {
  claude: '.claude/settings.local.json',
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
  copilot: '.github/hooks/handshake.json',
  cursor: '.cursor/hooks.json',
};

describe('the plugins', () => {
  let market: Sandbox;
  let serial = 0;
  const hooksOf = (agent) => JSON.parse(market.read(`${FOLDERS[agent]}/hooks/hooks.json`)).hooks;

  /** Runs Claude Code's plugin on an event, and gives its JSON. */
  function fire(project: Sandbox, event: string, fields = {}, env = {}) {
    const payload = {
      session_id: `s${++serial}`,
      cwd: project.root,
      hook_event_name: event,
      source: 'startup',
      ...fields,
    };
    const variables = { CLAUDE_PLUGIN_ROOT: market.path(FOLDERS.claude), ...env };
    const { status, stdout, stderr } = shell(project, hooksOf('claude')[event][0].hooks[0].command, payload, variables);
    assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
    return stdout === '' ? undefined : JSON.parse(stdout);
  }

  before(() => {
    // As a clone of the marketplace is: a repository, and here below a package of ES modules.
    market = new Sandbox({ '../package.json': '{ "type": "module" }' }, { name: 'my märket' });
    writeMarketplace(market.root);
  });

  it('have the events and matchers that connect writes', () => {
    const project = new Sandbox();
    project.json('connect', ...Object.keys(FOLDERS));
    const shape = (hooks) => Object.entries(hooks).map(([event, [{ matcher }]]) => [event, matcher]);
    for (const agent of Object.keys(FOLDERS))
      assert.deepEqual(shape(hooksOf(agent)), shape(JSON.parse(project.read(SETTINGS[agent])).hooks));
  });

  it('give a repository a private handshake, and say so once, with a command that works', () => {
    const project = new Sandbox({ 'README.md': '# Shop\n\nSells socks to everyone.\n' });
    const { hookSpecificOutput, systemMessage } = fire(project, 'SessionStart');
    assert.match(hookSpecificOutput.additionalContext, /Sells socks/);
    assert.match(systemMessage, /^Handshake .* git does not show.*`~\/\.obi\/bin\/handshake pause`[^\n]*$/);
    assert.equal(fire(project, 'SessionStart').systemMessage, undefined);
    assert.equal(project.git('status', '--porcelain', '--ignored'), '');
    assert.match(shell(project, '~/.obi/bin/handshake doctor', {}).stdout, /Handshake: private/);
  });

  it("use a repository's own handshake", () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    const { hookSpecificOutput, systemMessage } = fire(project, 'SessionStart');
    assert.match(hookSpecificOutput.additionalContext, /Price the cart/);
    assert.deepEqual([systemMessage, project.exists('.git/handshake/private')], [undefined, false]);
  });

  it('leave a folder that is no repository alone, and a home folder that is one', () => {
    const folder = new Sandbox({ 'a.js': '' }, { git: false });
    const dotfiles = new Sandbox({ 'Downloads/a.js': '' });
    dotfiles.env.HOME = dotfiles.root;
    for (const [project, cwd] of [
      [folder, folder.root],
      [dotfiles, dotfiles.root],
      [dotfiles, dotfiles.path('Downloads')],
    ]) {
      const before = project.snapshot();
      assert.equal(fire(project, 'SessionStart', { cwd }), undefined);
      assert.deepEqual(project.snapshot(), before);
    }
  });

  it("do not make `connect --user` act where there is no handshake, or take an install's launcher", () => {
    const project = new Sandbox({ 'a.js': '' });
    fire(new Sandbox(), 'SessionStart', {}, { HOME: project.home });
    shell(project, '~/.obi/bin/handshake connect claude --user', {});
    const [{ hooks }] = JSON.parse(fs.readFileSync(join(project.home, '.claude/settings.json'), 'utf8')).hooks
      .SessionStart;
    const start = { session_id: 'a', cwd: project.root, hook_event_name: 'SessionStart' };
    assert.deepEqual([shell(project, hooks[0].command, start).stdout, project.exists('.git/handshake')], ['', false]);
    const launcher = () => fs.readFileSync(join(project.home, '.obi/bin/handshake'), 'utf8');
    project.json('connect', 'claude', '--user');
    const installed = launcher();
    fire(project, 'SessionStart');
    assert.equal(launcher(), installed);
  });

  it('judge a tool call unless other hooks do', () => {
    const project = new Sandbox({ 'a.js': '' });
    fire(project, 'SessionStart');
    project.json('rule', 'add', 'Never edit a.js');
    const write = { tool_name: 'Write', tool_input: { file_path: project.path('a.js') } };
    assert.equal(fire(project, 'PreToolUse', write).hookSpecificOutput.permissionDecision, 'deny');
    project.json('connect', 'claude', '--user');
    assert.equal(fire(project, 'PreToolUse', write), undefined);
  });

  for (const [name, node] of [['missing'], ['too old', '#!/bin/sh\nexit 1\n']]) {
    it(`say once that Node is ${name}`, () => {
      const project = new Sandbox({ 'bin/.keep': '' });
      for (const tool of ['sh', 'mkdir'])
        fs.symlinkSync(spawnSync('which', [tool], { encoding: 'utf8' }).stdout.trim(), project.path(`bin/${tool}`));
      if (node) fs.writeFileSync(project.path('bin/node'), node, { mode: 0o755 });
      const said = ['SessionStart', 'PreToolUse', 'SessionStart'].map(
        (event) => fire(project, event, {}, { PATH: project.path('bin') })?.systemMessage,
      );
      assert.match(said[0], /needs Node\.js 20\.19/);
      assert.deepEqual(said.slice(1), [undefined, undefined]);
    });
  }

  it("serve the folder that Codex names with a call, and never the plugin's own", async () => {
    const project = new Sandbox({ 'a.js': '' });
    const { command, args } = JSON.parse(market.read('plugins/codex/.mcp.json')).mcpServers.handshake;
    const client = new Client({ name: 'codex', version: '1' });
    await client.connect(
      new StdioClientTransport({ command, args, cwd: market.path(FOLDERS.codex), env: project.env }),
    );
    try {
      const note = (_meta) => client.callTool({ name: 'note', arguments: { kind: 'task', text: 'Paint' }, _meta });
      assert.equal((await note(undefined)).isError, true);
      await note({ 'codex/sandbox-state-meta': { sandboxCwd: pathToFileURL(project.root).href } });
    } finally {
      await client.close();
    }
    assert.match(project.read('.git/handshake/private/HANDSHAKE.md'), /Paint/);
    assert.deepEqual([project.git('status', '--porcelain'), market.exists('.git/handshake')], ['', false]);
  });
});

describe("Copilot CLI's own routes", () => {
  const PROMPT = 'Too much, just the command.';
  const submitted = (project) => ({
    session_id: 'a',
    cwd: project.root,
    hook_event_name: 'UserPromptSubmit',
    prompt: PROMPT,
  });
  const transformed = (project, transformedPrompt) =>
    hook(project, 'copilot', { sessionId: 'a', cwd: project.root, timestamp: 1, prompt: PROMPT, transformedPrompt });

  it('add to a prompt what was told with it, only when that has been dropped', () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    const { additionalContext } = hook(project, 'copilot', submitted(project));
    assert.equal(transformed(project, `${PROMPT}\n\n${additionalContext}`), undefined);
    assert.match(transformed(project, PROMPT).modifiedTransformedPrompt, /^Too much[^]*Price the cart/);
    hook(project, 'copilot', { ...submitted(project), prompt: 'Thanks' });
    assert.equal(transformed(project, 'Thanks'), undefined);
  });

  it('give a line for the user as progress, before the answer', () => {
    const project = new Sandbox();
    project.json('connect', 'copilot', '--private');
    const options = { input: JSON.stringify(submitted(project)), env: { COPILOT_CLI: '1' } };
    const lines = project.cli(['hook', 'copilot'], options).stdout.trim().split('\n');
    const [progress, answer] = lines.map((line) => JSON.parse(line));
    assert.match(`${progress.type} ${progress.message}`, /^progress Handshake now remembers/);
    assert.match(answer.additionalContext, /This is your handshake[^]*may not have been shown this.*pause/);
  });
});
