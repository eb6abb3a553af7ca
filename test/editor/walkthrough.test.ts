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
    project = new Sandbox({
      'README.md': '# Bank\n\nKeeps the books of a small bank.\n',
      'CLAUDE.md': 'Be brief.\n',
      'package.json': JSON.stringify({ dependencies: { next: '15' }, scripts: { test: 'vitest' } }),
      '.github/memory-bank/activeContext.md':
        '# Active\n\n## Blockers\n\n- Excellent coverage\n\n## Start here next session\n\n- Add interest\n',
    });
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
      return editor.appears(step('setup'));
    }, 'the walkthrough');
    await take('setup', 'Set Up Handshake');
    await editor.notice('Connected Claude Code').waitFor();
    await editor.page.locator('.view-line', { hasText: /Keeps.the.books/ }).waitFor();
    await editor.command('workbench.action.closeActiveEditor');

    await take('handover', 'Show the View');
    await editor.row('Tasks', 'Add interest').waitFor();
    assert.match(project.read(), /Built with JavaScript, Next\.js[^]*Test: `npm test`/);
    assert.doesNotMatch(project.read(), /Excellent/);
    await editor.webview.getByText('Nothing to write down').waitFor();
    await editor.look('walkthrough');
    await take('rules', 'Add a Rule');
    await editor.page.getByText('The rule, in your own words').waitFor();
    await editor.page.keyboard.insertText('Never push to main.');
    await editor.page.keyboard.press('Enter');
    await editor.until(() => /Keeps the books[^]*- Never push to main\./.test(project.read()));
    await take('check', 'Check Files');
    await editor.notice('No problems').waitFor();
    await take('chat', 'Open Chat');
    await editor.page.locator('.interactive-input-part .view-line', { hasText: '@handshake' }).waitFor();
  });

  it('takes #handshake as a reference to its tool', async () => {
    await editor.ask('What is open? #handshake');
    await editor.page
      .locator('.interactive-request .chat-attached-context-attachment', { hasText: 'handshake' })
      .waitFor();
  });
});
