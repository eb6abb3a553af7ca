import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { HANDSHAKE, shell } from '../assistants/support';
import { Sandbox } from '../support/sandbox';
import { Editor, EDITOR_TIMEOUT } from './support/editor';

describe('assistants in a real editor', function () {
  this.timeout(EDITOR_TIMEOUT);
  let project, editor;

  /** Calls a tool as another extension would, agreeing if the editor asks. */
  const invoke = async (name, input = {}) => {
    const outcome = editor.evaluate(
      (vscode, call) =>
        vscode.lm.invokeTool(call.name, { input: call.input }).then(
          (result) => result.content[0].value,
          (error) => `failed: ${error.message}`,
        ),
      { name, input },
    );
    const agree = editor.page.locator('.monaco-dialog-box .monaco-button', { hasText: 'Yes' });
    let isDone = false;
    const finish = () => (isDone = true);
    outcome.then(finish, finish);
    await editor.until(async () => isDone || ((await agree.isVisible()) && (await agree.click())));
    return outcome;
  };

  before(async () => {
    project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, 'CLAUDE.md': 'Be brief.\n' });
    editor = await Editor.start(project, {
      settings: { 'handshake.offerToConnect': true, 'handshake.mcpServer': true },
    });
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await editor.screenshot('tools-failure');
  });
  after(() => editor?.stop());

  it('offers to connect, and the hooks then run with no Node on the PATH', async () => {
    await editor.notice("Give this project's handshake to Claude Code").waitFor();
    await editor.screenshot('connect-offer');
    assert.equal(project.git('status', '--porcelain', '--ignored'), '');
    await editor.notice('Claude Code').getByRole('button', { name: 'Connect' }).click();
    await editor.notice('Connected Claude Code').waitFor();
    await editor.screenshot('connected');
    const { command } = JSON.parse(project.read('.claude/settings.local.json')).hooks.SessionStart[0].hooks[0];
    const started = shell(project, `PATH=/nowhere; ${command}`, { session_id: 's', hook_event_name: 'SessionStart' });
    assert.match(started.stdout, /Price the cart/);
  });

  it('runs the operations as language model tools', async () => {
    assert.match(await invoke('handshake_boot'), /Prices are whole cents/);
    await invoke('handshake_note', { kind: 'task', text: 'Add a coupon field' });
    assert.match(await invoke('handshake_status'), /Price the cart[^]*Add a coupon field/);
    assert.match(await invoke('handshake_note', { kind: 'done', text: 'Fly' }), /^failed: No open task fits "Fly"/);
    await invoke('handshake_close', { summary: 'Sketched the form.' });
    assert.match(project.read(), /\(copilot\): Sketched the form\./);
  });

  it('lists the MCP server, which starts', async () => {
    await editor.palette('MCP: List Servers');
    await editor.pick('Handshake');
    await editor.pick('Start Server');
    const tools = () => editor.evaluate((vscode) => vscode.lm.tools.map(({ name }) => name));
    await editor.until(async () => (await tools()).includes('mcp_handshake_note'));
  });

  it('puts back a launcher that a rebuilt container has lost', async () => {
    const launcher = join(project.home, '.obi', 'bin', 'launcher.json');
    fs.rmSync(join(project.home, '.obi'), { recursive: true });
    await editor.open(project.root);
    await editor.until(() => fs.existsSync(launcher));
    assert.equal((await project.call('doctor')).checks.find(({ name }) => name === 'Launcher').state, 'ok');
  });

  it('connects for all projects, and takes that back', async () => {
    const choose = async (title) => {
      await editor.palette(title);
      await editor.pick('Codex');
      await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    };
    await choose('Handshake: Connect Assistants for All Projects');
    await editor.notice('Connected Codex for all projects').waitFor();
    assert.match(project.read('../home/.codex/hooks.json'), /SessionStart/);
    assert.equal(project.exists('.codex'), false);
    await choose('Handshake: Disconnect Assistants from All Projects');
    await editor.notice('Disconnected Codex').waitFor();
    assert.equal(project.exists('../home/.codex/hooks.json'), false);
  });

  it('disconnects from the palette; a new window repoints the launcher and does not ask again', async () => {
    await editor.palette('Handshake: Disconnect Assistants…');
    await editor.pick('Claude Code');
    await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await editor.notice('Disconnected Claude Code').waitFor();
    assert.deepEqual([project.exists('.claude'), project.exists('.mcp.json')], [false, false]);

    const stored = join(project.home, '.obi', 'bin', 'launcher.json');
    const current = fs.readFileSync(stored, 'utf8');
    fs.writeFileSync(stored, current.replace('cli.js', 'gone.js'));
    await editor.open(project.root);
    await editor.until(() => fs.readFileSync(stored, 'utf8') === current);
    await invoke('handshake_status');
    assert.equal(await editor.notice('Give this project').count(), 0);
  });
});
