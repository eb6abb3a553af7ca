import assert from 'node:assert/strict';
import { Sandbox } from '../support/sandbox';
import { Editor, EDITOR_TIMEOUT } from './support/editor';

describe('the Handshake view in a real editor', function () {
  this.timeout(EDITOR_TIMEOUT);
  let project, editor;
  const activeFile = () => editor.evaluate((vscode) => vscode.window.activeTextEditor?.document.uri.fsPath);

  before(async () => {
    project = new Sandbox({
      'README.md': '# Bank\n\nKeeps the books of a small bank.\n',
      'CLAUDE.md': 'Be brief.\n',
      'src/ledger.js': 'export const entries = [];\n',
    });
    editor = await Editor.start(project);
    await editor.command('workbench.action.closeAuxiliaryBar');
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed')
      await editor.screenshot(`view-failure-${this.currentTest.title.slice(0, 12)}`);
  });
  after(() => editor?.stop());

  it('goes from an empty project to a connected one with the welcome button', async () => {
    await editor.page.locator('.activitybar').getByRole('tab', { name: 'Handshake' }).click();
    const button = editor.page.locator('.welcome-view .monaco-button', { hasText: 'Set Up Handshake' });
    await button.waitFor();
    await editor.look('view-welcome');
    assert.equal(project.git('status', '--porcelain', '--ignored'), '');
    await button.click();
    await editor.notice('Connected Claude Code').waitFor();
    assert.match(project.read(), /Keeps the books/);
    assert.match(project.read('.claude/settings.local.json'), /SessionStart/);
    assert.equal(await activeFile(), project.path('HANDSHAKE.md'));
    await editor.page.getByText('No work is recorded on this branch yet').waitFor();
    await editor.look('view-connected');
    await editor.command('notifications.clearAll');
  });

  it('adds, parks, starts, opens and ticks a task', async () => {
    await editor.page.locator('.welcome-view .monaco-button', { hasText: 'Add a Task' }).click();
    await editor.page.getByText('The task, in one line').waitFor();
    await editor.page.keyboard.insertText('Next month, add interest');
    await editor.page.keyboard.press('Enter');
    const task = editor.row('Tasks', 'Next month, add interest');
    await editor.press(task, 'Park');
    await editor.row('Tasks', 'Parked').click();
    assert.match(project.read(), /Parking lot\n\n- \[ \] Next month, add interest/);
    await editor.press(task, 'Start');
    await editor.row('Tasks', 'Parked').waitFor({ state: 'detached' });

    await task.click();
    const cursorLine = (vscode) => {
      const { document, selection } = vscode.window.activeTextEditor;
      return document.lineAt(selection.active.line).text;
    };
    await editor.until(async () => (await editor.evaluate(cursorLine)) === '- [ ] Next month, add interest');
    await task.locator('.monaco-custom-toggle').click();
    await editor.row('Tasks', 'Done').waitFor();
    assert.match(project.read(), /- \[x\] Next month, add interest \(done/);
  });

  it('follows the command line, and leaves the focus where it is', async () => {
    await editor.openFile(project.path('src/ledger.js'));
    project.json('note', 'blocked', 'Get the [API](command:x) keys');
    await editor.row('Tasks', 'Get the [API](command:x) keys').waitFor();
    await editor.page.locator('.editor-instance .monaco-editor.focused').waitFor();
    await editor.look('view-tasks');
  });
});
