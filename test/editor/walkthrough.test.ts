import assert from 'node:assert/strict';
import { Sandbox } from '../support/sandbox';
import { Editor, EDITOR_TIMEOUT, EXTENSION_ID } from './support/editor';

describe('the first five minutes in a real editor', function () {
  this.timeout(EDITOR_TIMEOUT);
  let project, editor;

  const step = (id) => editor.page.locator(`.getting-started-step[data-step-id$="#${id}"]`);

  /** Opens a step of the walkthrough, and presses its button. */
  const take = async (id, button) => {
    await editor.command('notifications.clearAll');
    await step(id).locator('.step-title').click();
    await step(id).locator('.monaco-button', { hasText: button }).click();
  };

  before(async () => {
    project = new Sandbox({ 'README.md': '# Bank\n\nKeeps the books of a small bank.\n', 'CLAUDE.md': 'Be brief.\n' });
    editor = await Editor.start(project);
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await editor.screenshot('walkthrough-failure');
  });
  after(() => editor?.stop());

  it('goes through the walkthrough', async () => {
    await editor.command('workbench.action.closeAuxiliaryBar');
    // The first time, the editor shows a walkthrough of its own, whichever was asked for.
    await editor.until(async () => {
      await editor.command('workbench.action.openWalkthrough', `${EXTENSION_ID}#start`);
      return editor.appears(step('boot'));
    }, 'the walkthrough');
    await take('boot', 'Boot');
    await editor.page.locator('.view-line', { hasText: /Keeps.the.books/ }).waitFor();
    await step('note').waitFor();
    await editor.command('workbench.action.closeActiveEditor');

    await take('note', 'Add a Note');
    await editor.page.getByText('A task; or start with').waitFor();
    await editor.page.keyboard.insertText('Add interest');
    await editor.page.keyboard.press('Enter');
    await editor.notice('Add interest').waitFor();
    await take('check', 'Check');
    await editor.notice('No problems').waitFor();
    await take('connect', 'Connect');
    await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await editor.notice('Connected Claude Code').waitFor();
    await take('close', 'Close the Session');
    await editor.notice('Session closed').waitFor();
    await editor.webview.getByText('Nothing to remember').waitFor();
    await editor.screenshot('walkthrough');
    assert.match(project.read(), /Keeps the books[^]*- \[ \] Add interest[^]*Session log/);
  });

  it('takes #handshake as a reference to its tool', async () => {
    await editor.ask('What is open? #handshake');
    await editor.page
      .locator('.interactive-request .chat-attached-context-attachment', { hasText: 'handshake' })
      .waitFor();
  });
});
