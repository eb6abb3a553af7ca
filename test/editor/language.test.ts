import assert from 'node:assert/strict';
import { renameSync, rmSync } from 'node:fs';
import { afterRename, crew, daysAgo, instance } from '../check/support';
import { Editor, EDITOR_TIMEOUT } from './support/editor';

describe('checking in a real editor', function () {
  this.timeout(EDITOR_TIMEOUT);
  let project, editor;
  const problems = (name) =>
    editor.evaluate(
      (vscode, path) =>
        vscode.languages
          .getDiagnostics(vscode.Uri.file(path))
          .filter(({ source }) => source === 'handshake')
          .map(({ code }) => code.value),
      project.path(name),
    );
  const problemsAre = (name, expected) =>
    editor.until(async () => String(await problems(name)) === String(expected), `${name} to have [${expected}]`);
  const hasLenses = () =>
    editor.page
      .locator('.codelens-decoration', { hasText: /about\s\d+\stokens/ })
      .first()
      .waitFor();

  before(async () => {
    project = afterRename({
      'HANDSHAKE.md': crew(
        '- Payment is in `src/pay.ts`.\n- [x] Add coupons (done 2026-03-01, said user)\n- The cart is in',
      ),
      'README.md': '# Welcome\n',
      'me.md': instance('  intent: { disclosure: open, requirement: mandtory }\n  sources: { disclosure: never }'),
    });
    editor = await Editor.start(project);
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await editor.screenshot('language-failure');
  });
  after(() => editor?.stop());

  it('starts its server only for a file that it checks', async () => {
    const servers = () =>
      editor.evaluate(() => process._getActiveHandles().filter((handle) => handle.spawnargs?.includes('lsp')).length);
    await editor.openFile(project.path('README.md'));
    await editor.page.locator('.view-line', { hasText: 'Welcome' }).waitFor();
    assert.equal(await servers(), 0);
    await editor.openFile(project.path('HANDSHAKE.md'));
    await hasLenses();
    assert.equal(await servers(), 1);
  });

  it('shows the problem in a saved file, and clears it by the quick fix', async () => {
    await editor.page.locator('.view-line', { hasText: /The\scart\sis\sin/ }).click();
    await editor.page.keyboard.press('End');
    await editor.page.keyboard.insertText(' `src/cart.ts`');
    await editor.command('workbench.action.files.save');
    await problemsAre('HANDSHAKE.md', ['dead-path']);

    await editor.command('editor.action.marker.next');
    const fix = editor.page.locator('.action-widget .monaco-list-row', { hasText: 'Change to src/basket.ts' });
    // The editor drops the request if any extension's diagnostics arrive meanwhile, as they do just after a save.
    await editor.until(async () => {
      await editor.command('editor.action.quickFix');
      return editor.appears(fix);
    }, 'the quick fix');
    await editor.screenshot('language-quick-fix');
    await editor.page.keyboard.press('Enter');
    await problemsAre('HANDSHAKE.md', []);
    await editor.command('workbench.action.files.save');
    assert.match(project.read(), /The cart is in `src\/basket\.ts`/);
  });

  it('flags a line when the file that it names is moved outside the editor', async () => {
    project.git('mv', 'src/pay.ts', 'src/checkout.ts');
    await problemsAre('HANDSHAKE.md', ['dead-path']);
  });

  it('gives the same finding in chat', async () => {
    assert.match(await editor.ask('@handshake /check'), /HANDSHAKE\.md:14:\d+[^]*dead-path[^]*src\/checkout\.ts/);
    await editor.screenshot('language-chat');
  });

  it('checks and colours an Instance, which stays a Markdown file', async () => {
    await editor.openFile(project.path('me.md'));
    await problemsAre('me.md', ['schema']);
    assert.equal(await editor.evaluate((vscode) => vscode.window.activeTextEditor.document.languageId), 'markdown');
    // YAML gives every plain value one colour, so two colours are the injected grammar's work.
    const colourOf = (word) =>
      editor.page.locator('.view-line span span', { hasText: word }).first().getAttribute('class');
    await editor.until(async () => (await colourOf('never')) !== (await colourOf('buyer-17')), 'the grammar');
    await editor.command('editor.action.marker.next');
    await editor.screenshot('language-instance');
  });
});

describe('findings that come and go, in a real editor', function () {
  this.timeout(EDITOR_TIMEOUT);
  let project, editor;
  const RULE = '.cursor/rules/shop.mdc';
  const messagesAre = (name, ...expected) =>
    editor.until(async () => {
      const found = await editor.evaluate(
        (vscode, path) =>
          vscode.languages
            .getDiagnostics(vscode.Uri.file(path))
            .flatMap(({ code, message }) => (code?.value === 'dead-path' ? message : [])),
        project.path(name),
      );
      return found.length === expected.length && expected.every((pattern, at) => pattern.test(found[at]));
    }, `${name} to have ${expected}`);
  const takeFirstFix = async (title) => {
    await editor.command('cursorTop');
    await editor.command('editor.action.marker.next');
    const first = editor.page.locator('.action-widget .monaco-list-row.focused', { hasText: title });
    await editor.until(async () => {
      await editor.command('editor.action.quickFix');
      return editor.appears(first);
    }, `${title} to be preselected`);
    await editor.screenshot('language-first-fix');
    await editor.page.keyboard.press('Enter');
  };

  before(async () => {
    project = afterRename({
      [RULE]: 'The cart is in `src/cart.ts`.\n',
      'CLAUDE.md': '@docs/style.md\n\nTax is in `src/tax.ts`.\n',
      'docs/style.md': 'See `src/cart.ts`.\n',
      'AGENTS.md': `---\nupdated: ${daysAgo(400)}\n---\n\nLogging is in \`src/logger.ts\`.\n`,
      'GEMINI.md': 'See `src/rates.ts` and `src/pay.ts`.\n',
      'src/logger.ts': 'export const log = console.log;\n',
    });
    editor = await Editor.start(project);
    await editor.command('handshake.check');
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await editor.screenshot('language-failure');
  });
  after(() => editor?.stop());

  it("drops a closed file's finding once the terminal has put it right", async () => {
    await messagesAre('CLAUDE.md', /src\/tax\.ts/);
    project.write({ 'src/tax.ts': '' });
    await messagesAre('CLAUDE.md');
  });

  it('keeps the findings of a Cursor rule, and of an imported file, when they are opened', async () => {
    await editor.openFile(project.path('docs/style.md'));
    await editor.openFile(project.path(RULE));
    await editor.page.keyboard.insertText('See `src/cart.ts`. ');
    await messagesAre(RULE, /was moved/, /was moved/);
    await messagesAre('docs/style.md', /was moved/);
  });

  it('offers no command that makes a handshake, in the help for a stale AGENTS.md', async () => {
    await editor.command('workbench.panel.markers.view.focus');
    await editor.page
      .locator('.markers-panel .monaco-list-row', { hasText: 'may be stale' })
      .getByText('stale', { exact: true })
      .first()
      .click();
    await editor.webview.getByText('Read the file against the project').waitFor();
    assert.doesNotMatch(await editor.webview.locator('body').innerText(), /refresh/i);
  });

  it('calls a rename that is not staged a move, and preselects the fix that follows it', async () => {
    await editor.openFile(project.path('AGENTS.md'));
    renameSync(project.path('src/logger.ts'), project.path('src/log.ts'));
    await messagesAre('AGENTS.md', /was moved in the working tree; it is now `src\/log\.ts`/);
    await takeFirstFix('Change to src/log.ts');
    await messagesAre('AGENTS.md');
  });

  it('ignores one finding, and still shows a later one on its line', async () => {
    await editor.openFile(project.path('GEMINI.md'));
    await messagesAre('GEMINI.md', /rates/);
    await takeFirstFix('Ignore dead-path for "src/rates.ts"');
    await messagesAre('GEMINI.md');
    rmSync(project.path('src/pay.ts'));
    await messagesAre('GEMINI.md', /`src\/pay\.ts` was deleted/);
  });
});
