import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { Editor } from '../test/editor/support/editor';
import { claudeSession, installCommands } from '../test/editor/support/work';
import { removeSandboxes, ROOT, Sandbox } from '../test/support/sandbox';

const CONFIG = `roster: [claude, codex]
glossary:
  ports: { shop: 8080 }
`;

/** The example project in the middle of a session, after commits that left two lines of its handshake untrue. */
async function shop() {
  const project = new Sandbox({ '.handshake/config.yaml': CONFIG }, { name: 'sock-shop' });
  cpSync(join(ROOT, 'examples', 'shop'), project.root, { recursive: true });
  project.advance(-26 * 60);
  project.commit('Add the shop');
  await project.call('boot', {}, { actor: 'claude' });
  const rules = [
    'Prices are whole cents, and live in `src/cart.js`.',
    'The shop listens on port 3000 (`src/server.js`).',
  ];
  project.write({
    'HANDSHAKE.md': project
      .read()
      .replace('## Rules & Boundaries\n', `$&\n${rules.map((rule) => `- ${rule}\n`).join('')}`),
  });
  const notes = [
    ['task', 'List the socks'],
    ['done', 'List the socks'],
    ['task', 'Add a coupon field'],
    ['blocked', 'Card payments wait for the bank'],
    ['park', 'Gift wrapping'],
  ];
  for (const [kind, text] of notes) await project.call('note', { kind, text }, { actor: 'claude' });
  await project.call('close');
  project.commit('Add the handshake');
  project.clock = undefined;
  project.git('mv', 'src/cart.js', 'src/basket.js');
  project.commit('Rename the cart to basket');
  installCommands(project, 'claude', 'codex');
  await project.call('connect', { agents: ['claude', 'codex'] });
  await project.call('rule add', { text: 'Never push to main.' });
  project.commit('Connect the assistants');
  const other = join(project.folder, 'sizes');
  project.git('worktree', 'add', '-qb', 'sizes', other);
  const second = claudeSession(project, 'sizes', other);
  second.ask('Let customers filter by size');
  second.write('src/sizes.js', "export const sizes = ['S', 'M', 'L'];\n");
  project.git('switch', '-qc', 'coupons');

  const claude = claudeSession(project, 'coupons');
  claude.ask('Add coupons to the basket: a percentage off, one per order.');
  claude.plan({ 'Store the codes': 'completed', 'Apply the discount': 'in_progress', 'Add the field': 'pending' });
  claude.write('src/coupons.js', 'export const coupons = { WARM10: 10 };\n');
  claude.reply('The codes are stored.');
  claude.ask('Go on. Never edit `package.json` without asking.');
  claude.write('src/basket.js', '\nexport const discount = (cents, percent) => (cents * percent) / 100;\n');
  claude.fail(
    'npm test',
    'FAIL src/basket.test.js\n  ● rounds to whole cents\n\nTests:       1 failed, 11 passed, 12 total',
  );
  claude.reply('The discount is applied, and one test fails. Should half a cent round up or down?');
  return project;
}

/** Takes the manual's pictures in a real editor. */
async function main() {
  const project = await shop();
  const editor = await Editor.start(project, { settings: { 'editor.wordWrap': 'on', 'breadcrumbs.enabled': false } });
  const save = (name) =>
    editor.page.screenshot({ path: join(ROOT, 'docs', 'images', `${name}.png`), animations: 'disabled' });
  try {
    await editor.command('workbench.action.closeAuxiliaryBar');
    await editor.openFile(project.path('HANDSHAKE.md'));
    await editor.command('handshake.showView');
    await editor.row('Memory', 'Rules').waitFor();
    await editor.page.mouse.move(347, 400);
    await editor.page.mouse.down();
    await editor.page.mouse.move(500, 400);
    await editor.page.mouse.up();
    await editor.page.locator('.squiggly-warning').first().waitFor();
    await editor.openFile(project.path('HANDSHAKE.md'));
    await editor.evaluate(async (vscode) => {
      const shown = vscode.window.activeTextEditor;
      const at = shown.document.positionAt(shown.document.getText().indexOf('cart.js'));
      shown.selection = new vscode.Selection(at, at);
      shown.revealRange(new vscode.Range(6, 0, 6, 0), vscode.TextEditorRevealType.AtTop);
    });
    await editor.page.mouse.move(1200, 20);
    await editor.until(async () => {
      await editor.command('notifications.clearAll');
      await editor.command('editor.action.showHover');
      return editor.appears(editor.page.locator('.monaco-hover', { hasText: 'Rename the cart' }));
    });
    await save('editor');

    await editor.row('Work', 'Add coupons').click();
    await editor.webview.getByText('The codes are stored.').waitFor();
    await editor.page.mouse.move(1200, 20);
    await save('thread');
    await editor.command('workbench.action.closeActiveEditor');

    await editor.command('workbench.action.closeSidebar');
    await editor.palette('Handshake: Fix False Claims');
    await editor.page.locator('.monaco-diff-editor .char-insert').first().waitFor();
    await save('preview');
    await editor.command('workbench.action.closeAllEditors');

    await editor.palette('Show MODEMX Sessions');
    for (const text of ['The totals are in src/basket.js', 'The shop is on port 8000']) {
      await project.call('modemx send', { from: 'claude', to: 'codex', text });
    }
    await editor.webview.getByRole('heading', { name: /refused/ }).waitFor();
    await save('modemx');
  } finally {
    await editor.stop();
    project.cli(['modemx', 'stop']);
    removeSandboxes();
  }
}

void main();
