import assert from 'node:assert/strict';
import { Sandbox } from '../support/sandbox';
import { Editor, EDITOR_TIMEOUT } from './support/editor';
import { claudeSession, installCommands } from './support/work';

describe('the Handshake view in a real editor', function () {
  this.timeout(EDITOR_TIMEOUT);
  let project, editor, claude;
  const badge = () =>
    editor.page.locator('.activitybar').getByRole('tab', { name: 'Handshake' }).locator('.badge-content');
  const activeFile = () => editor.evaluate((vscode) => vscode.window.activeTextEditor?.document.uri.fsPath);

  before(async () => {
    project = new Sandbox({
      'README.md': '# Bank\n\nKeeps the books of a small bank.\n',
      'CLAUDE.md': 'Be brief.\n',
      'src/ledger.js': 'export const entries = [];\n',
    });
    installCommands(project, 'codex');
    for (const id of ['old', 'older']) {
      const earlier = claudeSession(project, id, project.root, { hooks: false });
      earlier.ask(`Explain the ${id} ledger. Always write amounts in cents. Never use floating point for money.`);
      earlier.fail('python report.py', 'bash: python: command not found');
      earlier.run('python3 report.py');
      earlier.reply(id === 'old' ? 'It is a list. Should it be sorted by date or by amount?' : 'It is a list.');
    }
    editor = await Editor.start(project, { laptop: true, settings: { 'handshake.offerToConnect': true } });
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
    await button.dblclick();
    await editor.notice('Connected Claude Code, Codex').waitFor();
    assert.match(project.read(), /Keeps the books/);
    assert.match(project.read('.claude/settings.local.json'), /SessionStart/);
    await editor.pane('Work').locator('.monaco-list-row', { hasText: 'Assistants' }).waitFor();
    assert.equal(await editor.notice('Give this project').count(), 0);
    assert.equal(await editor.page.locator('.notification-toast .codicon-error').count(), 0);
    await editor.command('notifications.clearAll');
  });

  it('ends Set Up on what the history holds, which one click accepts or drops', async () => {
    const found = (text) => editor.webview.locator('.found', { hasText: text });
    await editor.webview.getByText('It read 2 earlier sessions').waitFor();
    await editor.look('view-found');
    for (const [text, name] of [
      ['Always write amounts in cents.', 'Accept'],
      ['Never use floating point for money.', 'Drop'],
      ['python3 report.py', 'Pin'],
    ]) {
      const item = found(text).filter({ has: editor.webview.getByRole('link', { name }) });
      await item.getByRole('link', { name }).click();
      await item.waitFor({ state: 'detached' });
    }
    assert.match(project.read(), /- Always write amounts in cents\./);
    assert.doesNotMatch(project.read() + JSON.stringify(project.json('review')), /floating point/);
    assert.equal(project.json('lessons').lessons[0].pinned, true);
    await editor.command('workbench.action.closeActiveEditor');
    await editor.until(async () => (await activeFile()) === project.path('HANDSHAKE.md'));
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
  });

  it('renames and deletes a task from its menu', async () => {
    await editor.look('view-tasks');
    await editor.choose(editor.row('Tasks', 'Get the [API]'), 'Rename');
    await editor.page.getByText('The task, in one line').waitFor();
    await editor.page.keyboard.insertText('Ask the bank for keys');
    await editor.page.keyboard.press('Enter');
    const task = editor.row('Tasks', 'Ask the bank for keys');
    await editor.choose(task, 'Delete Task');
    await task.waitFor({ state: 'detached' });
    assert.doesNotMatch(project.read(), /keys/);
    await editor.command('notifications.clearAll');
    await editor.openFile(project.path('src/ledger.js'));
  });

  it("shows a hooked assistant's work by itself", async () => {
    claude = claudeSession(project, 'first');
    claude.ask('Add monthly interest to every savings account. Never edit `db/migrations/` by hand.');
    claude.plan({
      'Read the ledger': 'completed',
      'Work out the interest': 'in_progress',
      'Post it monthly': 'pending',
    });
    claude.write('src/interest.js', 'export const rate = 0.02;\n');
    claude.fail(
      'npm test',
      'FAIL src/interest.test.js\n  ● rounds to whole cents\n\nTests:       1 failed, 11 passed, 12 total',
    );
    claude.reply('The rate is in place, and one test still fails. Should half a cent round up or to even?');
    for (const text of [/npm test failed/, 'round up or to even?', 'Next: Work out the interest', 'Continue in Codex'])
      await editor.row('Work', text).waitFor();
    await editor.page.locator('.editor-instance .monaco-editor.focused').waitFor();
    await editor.look('view-now');
  });

  it('counts a proposed rule on its badge, and accepts it in one click', async () => {
    await editor.row('To Review', 'Never edit db/migrations/').waitFor();
    await badge()
      .getByText(String(project.json('review').proposals.length), { exact: true })
      .waitFor();
    await editor.press(editor.row('To Review', 'Never edit db/migrations/'), 'Accept');
    await editor.scrollTo('Memory', /Never edit db\/migrations.*denies edits/);
    await editor.row('To Review', 'Never edit').waitFor({ state: 'detached' });
    assert.match(project.read(), /- Never edit `db\/migrations\/` by hand\./);
  });

  it('fixes a claim that has become false, and dismisses a collision', async () => {
    project.commit('Note the ledger', {
      'HANDSHAKE.md': project.read().replace('## Tools & Vocabulary\n', '$&\n- The books are in `src/ledger.js`.'),
    });
    project.git('mv', 'src/ledger.js', 'src/books.js');
    project.commit('Rename the ledger');
    claude.ask('Round to even.');
    claude.write('src/interest.js', 'export const rounding = "even";\n');
    const second = claudeSession(project, 'second');
    second.ask('Give business accounts a rate of their own');
    second.write('src/interest.js', 'export const businessRate = 0.01;\n');
    const collision = editor.row('To Review', 'interest.js is changed by 2 sessions');
    const claim = editor.row('To Review', 'src/ledger.js was moved');
    await collision.waitFor();
    await editor.look('view-review');
    await editor.press(collision, 'Dismiss');
    await collision.waitFor({ state: 'detached' });
    await editor.statusItem.getByText('1 false claim').waitFor();
    await editor.press(claim, 'Fix');
    await claim.waitFor({ state: 'detached' });
    assert.match(project.read(), /The books are in `src\/books\.js`/);
  });
});
