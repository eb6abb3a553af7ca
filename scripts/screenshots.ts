import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { Editor } from '../test/editor/support/editor';
import { removeSandboxes, ROOT, Sandbox } from '../test/support/sandbox';

const CONFIG = `roster: [claude, codex]
glossary:
  ports: { shop: 8080 }
`;

/** The example project after one session and a few commits, which left two lines of its handshake untrue. */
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
  return project;
}

/** Takes the manual's pictures in a real editor. */
async function main() {
  const project = await shop();
  const editor = await Editor.start(project, { settings: { 'editor.wordWrap': 'on', 'breadcrumbs.enabled': false } });
  const save = (name) => editor.page.screenshot({ path: join(ROOT, 'docs', 'images', `${name}.png`) });
  try {
    await editor.command('workbench.action.closeSidebar');
    await editor.openFile(project.path('HANDSHAKE.md'));
    await editor.ask('@handshake /status');
    await editor.page.locator('.squiggly-warning').nth(2).waitFor();
    await editor.openFile(project.path('HANDSHAKE.md'));
    await editor.evaluate(async (vscode) => {
      const shown = vscode.window.activeTextEditor;
      const at = shown.document.positionAt(shown.document.getText().indexOf('cart.js'));
      shown.selection = new vscode.Selection(at, at);
      shown.revealRange(new vscode.Range(12, 0, 12, 0), vscode.TextEditorRevealType.AtTop);
      await vscode.commands.executeCommand('editor.action.marker.next');
    });
    await editor.page.locator('.marker-widget').waitFor();
    await editor.command('notifications.clearAll');
    await save('editor');

    await editor.command('workbench.action.closeAuxiliaryBar');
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
