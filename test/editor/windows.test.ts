import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Sandbox } from '../support/sandbox';
import { Editor, EDITOR_TIMEOUT } from './support/editor';

const withTask = (task) => ({ 'HANDSHAKE.md': `---\nupdated: 2020-01-01\n---\n## In flight\n\n- [ ] ${task}\n` });

describe('kinds of window', function () {
  this.timeout(EDITOR_TIMEOUT);
  let editor;
  const statusSays = (pattern) => editor.statusItem.filter({ hasText: pattern }).waitFor();
  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await editor?.screenshot('windows-failure');
    await editor?.stop();
    editor = undefined;
  });

  it('serves an empty window, a new project and a multi-root workspace', async () => {
    const fresh = new Sandbox({ 'README.md': '# Bank\n\nKeeps the books of a small bank.\n' }, { name: 'bänk ledger' });
    const shop = new Sandbox(withTask('Price the cart'), { name: 'shop' });
    editor = await Editor.start(fresh, { open: null });
    assert.match(await editor.ask('@handshake /status'), /No folder is open/);
    assert.match(await editor.ask('@handshake hello there'), /Understood/);
    assert.equal(await editor.statusItem.isVisible(), false);

    const workspace = join(fresh.folder, 'both.code-workspace');
    writeFileSync(workspace, JSON.stringify({ folders: [{ path: fresh.root }, { path: shop.root }] }));
    await editor.open(workspace);
    await statusSays(/^\s*Handshake\s*$/);
    assert.deepEqual(readdirSync(fresh.root).sort(), ['.git', 'README.md']);
    await editor.openMenu();
    await editor.pick('Create the handshake');
    await statusSays(/Handshake now/);
    assert.match(fresh.read(), /Keeps the books/);

    await editor.openFile(shop.path('HANDSHAKE.md'));
    await statusSays(/stale/);
    assert.match(await editor.ask('@handshake /note Add tax'), /In flight/);
    await editor.openFile(fresh.path('README.md'));
    assert.match(await editor.ask('@handshake /status'), /Price the cart\s+Add tax/);
    assert.doesNotMatch(fresh.read(), /Add tax/);
  });

  it('opens a private handshake from the menu, from a page and from the Problems panel', async () => {
    const project = new Sandbox({ 'README.md': '# Shop\n', 'src/cart.ts': 'export {};\n' });
    project.json('connect', 'claude', '--private');
    const path = project.path('.git/handshake/private/HANDSHAKE.md');
    appendFileSync(path, '\n## Critical context\n\n- The cart is in `src/cart.ts`.\n');
    project.git('mv', 'src/cart.ts', 'src/basket.ts');
    project.commit('Rename the cart');
    editor = await Editor.start(project, { laptop: true });
    const opens = async (click) => {
      await click();
      await editor.page
        .locator('.view-line', { hasText: /Shop|cart/ })
        .first()
        .waitFor();
      assert.equal(await editor.evaluate((vscode) => vscode.window.activeTextEditor.document.fileName), path);
      await editor.command('workbench.action.closeAllEditors');
    };
    await editor.command('handshake.check');
    await opens(() => editor.page.locator('.markers-panel .monaco-list-row', { hasText: 'src/cart.ts' }).click());
    await editor.openMenu();
    await opens(() => editor.pick('Open HANDSHAKE.md'));
    await editor.command('handshake.status');
    await opens(() => editor.webview.getByRole('link', { name: 'HANDSHAKE.md' }).first().click());
  });

  it('works in Restricted Mode with no chat API, and lets the repository run nothing', async () => {
    const project = new Sandbox({ ...withTask('Price the cart'), '.gitattributes': '* filter=spy\n' });
    const sign = join(project.folder, 'filter-ran');
    project.git('config', 'filter.spy.clean', `touch '${sign}'; cat`);
    project.write({ '.gitattributes': '* filter=spy\n' });
    editor = await Editor.start(project, { untrusted: true, without: ['chat', 'lm'] });
    assert.equal(await editor.evaluate((vscode) => vscode.workspace.isTrusted), false);
    await statusSays(/stale/);

    await editor.palette('Handshake: Boot Session');
    await editor.page.locator('.view-line', { hasText: /Price.the.cart/ }).waitFor();
    await editor.palette('Handshake: Add Note');
    await editor.page.getByText('A task; or start with').waitFor();
    await editor.page.keyboard.insertText('decision Use SQLite');
    await editor.page.keyboard.press('Enter');
    await editor.until(() => /Decisions\n\n- Use SQLite/.test(readFileSync(project.path('HANDSHAKE.md'), 'utf8')));
    await editor.palette('Handshake: Close Session');
    await statusSays(/Handshake now/);
    await editor.screenshot('restricted');
    assert.equal(existsSync(sign), false);
  });
});
