import assert from 'node:assert/strict';
import { afterRename, crew, instance } from '../check/support';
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
