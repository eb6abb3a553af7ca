import assert from 'node:assert/strict';
import { afterRename, crew } from '../check/support';
import { grownHandshake } from '../history/grown';
import { linesOf } from '../support/projects';
import { Editor, EDITOR_TIMEOUT } from './support/editor';

describe('native surfaces in a real editor', function () {
  this.timeout(EDITOR_TIMEOUT);
  let project, editor;
  const problemsIn = (name) =>
    editor.evaluate(
      (vscode, path) =>
        vscode.languages.getDiagnostics(vscode.Uri.file(path)).filter(({ code }) => code?.value === 'dead-path').length,
      project.path(name),
    );
  const preview = (title) => editor.page.locator('.tab.active', { hasText: title });
  const decide = (button) => editor.page.locator('.editor-actions').getByRole('button', { name: button }).click();

  before(async () => {
    project = afterRename({
      'HANDSHAKE.md': crew('- Payment is in `src/pay.ts`.'),
      'AGENTS.md': '# Agents\n\nThe cart is in `src/cart.ts`.\n',
      'HANDOFF.md': '# Handoff\n\n## Next steps\n\n- [ ] Add coupons\n',
    });
    editor = await Editor.start(project, { settings: { 'terminal.integrated.gpuAcceleration': 'off' } });
    await editor.command('workbench.action.closeAuxiliaryBar');
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed')
      await editor.screenshot(`surfaces-failure-${this.currentTest.title.slice(0, 12)}`);
    await editor.command('notifications.clearAll');
    await editor.command('workbench.action.closeAllEditors');
  });
  after(() => editor?.stop());

  it('checks from the tooltip into the Problems panel, where a code links to its page', async () => {
    await editor.statusItem.filter({ hasText: /Handshake (?:now|\d)/ }).waitFor();
    const check = editor.page.locator('.workbench-hover a', { hasText: 'Check' });
    await editor.until(async () => {
      await editor.page.mouse.move(600, 400);
      await editor.statusItem.hover();
      return editor.appears(check);
    }, 'the tooltip');
    await editor.screenshot('surfaces-tooltip');
    await check.click();
    const row = editor.page.locator('.markers-panel .monaco-list-row', { hasText: 'src/basket.ts' });
    await row.getByText('dead-path').click();
    await editor.webview.getByText('Correct the path or remove the line').waitFor();
    await editor.look('surfaces-problems');
  });

  it('shows a finding once when its file opens, and its verdict once on hover', async () => {
    await editor.openFile(project.path('AGENTS.md'));
    await editor.page.locator('.squiggly-warning').waitFor();
    const hover = editor.page.locator('.monaco-hover', { hasText: 'Rename the cart' });
    await editor.until(async () => {
      await editor.command('editor.action.marker.next');
      await editor.command('closeMarkersNavigation');
      await editor.command('editor.action.showHover');
      return editor.appears(hover);
    }, 'the hover');
    await editor.screenshot('surfaces-hover');
    assert.equal((await hover.innerText()).match(/was moved/g).length, 1);
    assert.equal(await problemsIn('AGENTS.md'), 1);
    await editor.command('workbench.action.closePanel');
  });

  it('previews a fix in the diff editor, and writes it only on Apply', async () => {
    await editor.palette('Handshake: Fix False Claims');
    await preview('Fix: AGENTS.md').waitFor();
    await decide('Discard');
    await preview('Fix: AGENTS.md').waitFor({ state: 'detached' });
    assert.match(project.read('AGENTS.md'), /src\/cart\.ts/);
    await editor.palette('Handshake: Fix False Claims');
    await editor.page.locator('.monaco-diff-editor .char-insert').first().waitFor({ state: 'attached' });
    await editor.look('surfaces-fix');
    await decide('Apply');
    await editor.notice('Fixed 1 problem').waitFor();
    assert.match(project.read('AGENTS.md'), /src\/basket\.ts/);
  });

  it('offers the fix as soon as a file is renamed', async () => {
    await editor.evaluate(
      async (vscode, [from, to]) => {
        const edit = new vscode.WorkspaceEdit();
        edit.renameFile(vscode.Uri.file(from), vscode.Uri.file(to));
        await vscode.workspace.applyEdit(edit);
      },
      ['src/pay.ts', 'src/checkout.ts'].map((name) => project.path(name)),
    );
    await editor.notice('HANDSHAKE.md still has the old path').getByRole('button', { name: 'Update' }).click();
    await editor.until(() => project.read().includes('Payment is in `src/checkout.ts`.'));
  });

  it('previews an import, which Escape cancels', async () => {
    await editor.palette('Handshake: Import Context Files');
    await editor.page
      .locator(
        '.monaco-diff-editor .modified .monaco-editor.focused, .monaco-diff-editor .modified-in-monaco-diff-editor.focused',
      )
      .waitFor();
    await editor.page.keyboard.press('Escape');
    await preview('Import').waitFor({ state: 'detached' });
    assert.doesNotMatch(project.read(), /Add coupons/);
    await editor.palette('Handshake: Import Context Files');
    await preview('Import Context Files: HANDSHAKE.md').waitFor();
    await decide('Apply');
    await editor.until(() => /Add coupons/.test(project.read()));
    await editor.webview.getByText('The originals are unchanged').waitFor();
  });

  it('renders the brief, the profile and the set-up check, with links', async () => {
    await editor.palette('Handshake: Show Profile');
    await editor.webview.getByText('(one step at a time)').waitFor();
    await editor.look('surfaces-profile');
    await editor.palette('Handshake: Check Setup');
    await editor.webview.getByRole('link', { name: 'handshake connect codex' }).waitFor();
    await editor.look('surfaces-doctor');
    await editor.palette('Handshake: Show Brief');
    await editor.webview.getByRole('heading', { name: 'Today' }).waitFor();
    await editor.look('surfaces-brief');
    await editor.webview.locator('li', { hasText: 'Add coupons' }).getByRole('link').first().click();
    await editor.page.locator('.tab.active', { hasText: 'HANDSHAKE.md' }).waitFor();
  });

  it('creates nothing when Escape answers a later question', async () => {
    await editor.palette('Handshake: New File');
    await editor.pick(/^convention/);
    await editor.page.getByText('In which role do you act?').waitFor();
    await editor.page.keyboard.press('Escape');
    await editor.page.locator('.statusbar-item', { hasText: 'New File' }).waitFor({ state: 'hidden' });
    await editor.command('handshake.status');
    assert.equal(project.exists('../home/.obi/handshake.md'), false);
  });

  it('lists a command only where it applies, and asks for missing text without a usage line', async () => {
    await editor.page.keyboard.press('F1');
    await editor.page.locator('.quick-input-box input').fill('>Handshake: Set');
    const list = editor.page.locator('.quick-input-list');
    await list.getByText('Check Setup').waitFor();
    assert.doesNotMatch(await list.innerText(), /Set Up This Project/);
    await editor.page.keyboard.press('Escape');
    await editor.command('handshake.recall', { input: { query: '' } });
    const notice = editor.notice('This needs words to look for');
    assert.doesNotMatch(await notice.innerText(), /Usage|QUERY/);
  });

  it('previews compress in the diff editor', async () => {
    project.write({ 'HANDSHAKE.md': grownHandshake().text });
    await editor.palette('Handshake: Compress');
    await editor.page.locator('.monaco-diff-editor .line-delete').first().waitFor({ state: 'attached' });
    await editor.look('surfaces-compress');
    assert.equal(linesOf(project.read()).length, 2335);
    await decide('Apply');
    await editor.webview.getByText('Moved out of').waitFor();
    assert.ok(linesOf(project.read()).length <= 370);
  });

  it('has the command in the integrated terminal', async () => {
    await editor.evaluate((vscode) => {
      const terminal = vscode.window.createTerminal({ shellPath: '/bin/sh' });
      terminal.sendText('handshake note task From the terminal');
    });
    await editor.until(() => /From the terminal/.test(project.read()));
  });
});
