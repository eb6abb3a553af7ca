import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { HANDSHAKE } from '../assistants/support';
import { Sandbox } from '../support/sandbox';
import { Editor, EDITOR_TIMEOUT } from './support/editor';
import { filesHolding } from './support/files';
import { claudeSession, installCommands } from './support/work';

const TYPED = 'Show <b>totals</b> as [links](command:workbench.action.quit) and *stars*';

describe('threads and memory in a real editor', function () {
  this.timeout(EDITOR_TIMEOUT);
  let project, editor, other;
  const thread = (goal) => project.json('threads').threads.find((each) => each.goal.includes(goal));
  const tab = (title) => editor.page.locator('.tab.active', { hasText: title });
  const button = (name) => editor.webview.getByRole('link', { name });
  const inDiff = (side, text) => editor.page.locator(`.monaco-diff-editor .editor.${side}`).getByText(text).first();
  const dialog = (name) => editor.page.locator('.monaco-dialog-box').getByRole('button', { name, exact: true });
  const open = async (goal) => {
    // A click is lost when the list scrolls on under the pointer.
    await editor.until(async () => {
      await (await editor.scrollTo('Work', goal)).click();
      return editor.appears(editor.webview.getByRole('heading', { name: goal }));
    }, `the page of ${goal}`);
  };
  const type = async (prompt, text) => {
    await editor.page.locator('.quick-input-widget').getByText(prompt).waitFor();
    await editor.page.locator('.quick-input-box input').fill(text);
    await editor.page.keyboard.press('Enter');
  };

  before(async () => {
    project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, 'src/fares.js': 'export const fare = 250;\n' });
    installCommands(project, 'codex');
    await project.call('connect', { agents: ['claude'] });
    project.commit('Connect');
    other = join(project.folder, 'night');
    project.git('worktree', 'add', '-qb', 'night-fares', other);
    await project.call('rule add', { text: 'Never push to main.' });
    project.commit('Add a rule');

    const first = claudeSession(project, 'first');
    first.ask('Print a receipt for each ticket. Always write amounts in cents.');
    first.fail('python print.py', 'bash: python: command not found');
    first.run('python3 print.py');
    first.write('src/receipt.js', 'export const receipt = (ticket) => ticket.number;\n');
    first.reply(`The receipt is printed by \`receipt\`.\n\n${'- It shows one more field of the ticket.\n'.repeat(30)}`);
    first.ask(TYPED);
    first.write('src/receipt.js', 'export const total = (tickets) => tickets.length;\n');
    first.reply('The thermal printer cannot draw links, so totals are underlined.');
    first.end();
    project.commit('Print receipts');

    const second = claudeSession(project, 'second');
    second.ask('Give Zorblatt Industries a group discount');
    second.plan({ 'Store the groups': 'completed', 'Apply the discount': 'in_progress' });
    second.write('src/groups.js', 'export const groups = new Map();\n');
    second.write('src/fares.js', 'export const groupFare = 200;\n');
    second.fail(
      'npm test',
      'FAIL src/fares.test.js\n  ● rounds to cents\n\nTests:       1 failed, 11 passed, 12 total',
    );
    second.reply('The groups are stored. Zorblatt has one. Should half a cent round up or down?');

    const killed = claudeSession(project, 'killed', other);
    killed.ask('Charge a surcharge on night buses');
    killed.write('src/fares.js', 'export const nightSurcharge = 50;\n');

    editor = await Editor.start(project, { laptop: true });
    await editor.command('workbench.action.closeAuxiliaryBar');
    await editor.command('handshake.showView');
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed')
      await editor.screenshot(`work-failure-${this.currentTest.title.slice(0, 12)}`);
    await editor.page.keyboard.press('Escape');
    await editor.command('workbench.action.closeAllEditors');
    await editor.command('notifications.clearAll');
  });
  after(() => editor?.stop());

  it('lists the work of all worktrees, with what needs the user first and in sight', async () => {
    await editor.row('Memory', 'Not guarded in Codex').waitFor();
    await editor.row('Memory', 'Not guarded on night-fares yet').waitFor();
    await editor.row('Work', 'Finished').waitFor();
    const rows = await editor.pane('Work').locator('.monaco-list-row').allInnerTexts();
    assert.match(
      rows.join('|').replaceAll('\n', ' '),
      /^Needs You.*group discount.*round up or down.*npm test failed.*Continue in Codex.*At Work.*night buses.*night-fares.*Finished/,
    );
    await open('group discount');
    await editor.look('work');
    await editor.row('Work', 'group discount').click({ button: 'right' });
    await editor.page.getByRole('menuitem', { name: 'Close Thread' }).waitFor();
    await editor.look('work-menu');
  });

  it("opens a collision as a diff of the two copies, and a thread's changes against its start", async () => {
    await editor.row('To Review', 'fares.js is changed by 2 sessions').click();
    await tab(/fares\.js \(Claude Code on .* ↔ Claude Code on /).waitFor();
    for (const text of ['groupFare', 'nightSurcharge'])
      await editor.page.locator('.monaco-diff-editor').getByText(text).first().waitFor();
    await editor.look('work-collision');
    await editor.press(editor.row('Work', 'group discount'), 'Open Changes');
    await tab('working tree').waitFor();
    for (const text of ['groupFare', 'Map']) await inDiff('modified', text).waitFor();
    await editor.look('work-changes');
  });

  it('shows a deleted file as a diff, and says so where it is asked for itself', async () => {
    rmSync(project.path('src/groups.js'));
    await editor.row('Work', /^Changes/).click();
    const file = await editor.scrollTo('Work', 'groups.js');
    await file.click();
    await tab('groups.js').waitFor();
    await editor.page.locator('.monaco-diff-editor').waitFor();
    await editor.press(file, 'Open File');
    await editor.notice('groups.js has been deleted or moved').waitFor();
    await editor.row('Work', /^Changes/).click();
  });

  it("finds a sentence as one types, and opens its turn, with the user's text as text and a link to the commit", async () => {
    await editor.press(editor.pane('Work').locator('.pane-header'), 'Recall');
    await editor.page.locator('.quick-input-list').getByText('night buses').waitFor();
    await editor.page.keyboard.type('thermal printer', { delay: 30 });
    await editor.page.locator('.quick-input-list').getByText('cannot draw links').waitFor();
    await editor.look('work-search');
    await editor.pick('cannot draw links');
    const request = editor.webview.locator('.revealed .request');
    assert.equal(await request.innerText(), TYPED);
    await editor.until(() => request.evaluate((node) => node.getBoundingClientRect().bottom < innerHeight));
    await editor.look('work-turn');
    await button(project.git('rev-parse', '--short=7', 'HEAD')).click();
    await inDiff('modified', 'tickets').waitFor();
  });

  it("reads what was told, from a session's row and from the status bar", async () => {
    await (await editor.scrollTo('Work', /^Claude Code/)).click();
    await editor.webview.getByText(/Session second .* was told/).waitFor();
    await editor.webview.locator('pre', { hasText: 'Never push to main.' }).waitFor();
    await editor.look('work-told');
    await editor.page.locator('.statusbar').getByRole('button', { name: 'What Was the Assistant Told?' }).click();
    await editor.webview.getByText(/Session killed .* was told/).waitFor();
  });

  it('continues a killed thread in its own worktree, once for a double click', async () => {
    await open('night buses');
    await button('Continue in Codex').dblclick();
    const started = () => (project.exists('../home/codex.args') ? project.read('../home/codex.args') : '');
    await editor.until(() => started().includes('night buses'));
    assert.match(started(), /last turn did not finish/);
    assert.ok(started().startsWith(`in ${other}\n`));
    await editor.command('workbench.action.closePanel');
    assert.equal(await editor.evaluate((vscode) => vscode.window.terminals.length), 1);
    rmSync(project.path('../home/codex.args'));
  });

  it('corrects a goal, in the row and on the open page', async () => {
    await open('night buses');
    await editor.choose(editor.row('Work', 'night buses'), 'Rename');
    await type('What this work is for', 'Night fares for the winter timetable');
    await editor.row('Work', 'Night fares for the winter').waitFor();
    await editor.webview.getByRole('heading', { name: 'Night fares for the winter' }).waitFor();
    assert.match(project.json('handover', '--thread', thread('winter').id).context, /winter timetable/);
  });

  it('forgets a name, which then is on no screen and in no stored byte', async () => {
    await open('group discount');
    assert.notDeepEqual(filesHolding(project, /zorblat/i), []);
    await editor.palette('Handshake: Forget a Name');
    await type('A name or a phrase', 'Zorblatt');
    await editor.notice('Took each sentence').waitFor();
    await editor.row('Work', 'Zorblatt').waitFor({ state: 'detached' });
    await editor.webview.getByText('Zorblatt').first().waitFor({ state: 'detached' });
    await editor.look('work-forgotten');
    assert.deepEqual(filesHolding(project, /zorblat/i), []);
  });

  it('closes the page of what was told when the command line forgets something', async () => {
    await editor.page.locator('.statusbar').getByRole('button', { name: 'What Was the Assistant Told?' }).click();
    await editor.webview.getByText(/Session .* was told/).waitFor();
    const page = editor.page.locator('.tab', { hasText: 'Told' });
    assert.equal(await page.count(), 1);
    project.json('forget', '--text', 'thermal printer');
    await page.waitFor({ state: 'detached' });
  });

  it('shows how often a thing was told, and drops a lesson and a sentence', async () => {
    await editor.pane('Work').locator('.pane-header').click();
    await editor.row('Memory', /Never push to main.*told 2×/).waitFor();
    await (await editor.scrollTo('Memory', /Always write amounts in cents.*told 2×/)).hover();
    await editor.page.locator('.monaco-hover', { hasText: 'Told in 2 of the last 3 sessions' }).waitFor();
    await editor.look('work-memory');
    for (const text of ['python3 print.py', 'Always write amounts in cents']) {
      await editor.press(await editor.scrollTo('Memory', text), 'Drop');
      await editor.row('Memory', text).waitFor({ state: 'detached' });
    }
    assert.deepEqual(project.json('lessons').lessons, []);
    assert.doesNotMatch(project.json('boot').context, /Said by the user/);
    await editor.pane('Work').locator('.pane-header').click();
  });

  it('closes a thread, and forgets it after asking', async () => {
    await open('Night fares');
    await button('Close').click();
    await editor.webview.locator('.state', { hasText: 'done' }).waitFor();
    await button('Forget').click();
    await dialog('Forget').waitFor();
    await editor.look('work-forget');
    await dialog('Forget').click();
    await tab('Night fares').waitFor({ state: 'detached' });
    assert.equal(thread('winter'), undefined);
  });

  it('shows a pause from the command line, ends it with a click, and uninstalls', async () => {
    project.json('pause');
    await editor.statusItem.getByText('Handshake paused').waitFor();
    const row = await editor.scrollTo('Work', 'Paused');
    await editor.openMenu();
    await editor.page.mouse.move(800, 600);
    await editor.look('work-paused');
    await editor.page.keyboard.press('Escape');
    await row.click();
    await row.waitFor({ state: 'detached' });
    assert.equal(project.json('status').paused, false);
    await editor.palette('Handshake: Uninstall');
    await dialog('Remove').waitFor();
    await editor.look('work-uninstall');
    await dialog('Remove').click();
    await editor.pane('Work').getByText('No work is recorded yet').waitFor();
    await editor.look('work-empty');
    assert.deepEqual(filesHolding(project, /thermal/), []);
  });
});
