import assert from 'node:assert/strict';
import { fares, FILE, GUARD, shop, work } from '../why/support';
import { Editor, EDITOR_TIMEOUT } from './support/editor';

const REQUEST = 'Checkout crashes for [guests](command:evil) without an account';

describe('"Why Is This Here?" in a real editor', function () {
  this.timeout(EDITOR_TIMEOUT);
  let project, editor;
  const at = (line: number, command: string) =>
    editor.evaluate(
      async (vscode, given) => {
        const place = new vscode.Range(given.line, 8, given.line, 8);
        await vscode.window.showTextDocument(vscode.Uri.file(given.file), { selection: place });
        void vscode.commands.executeCommand(given.command);
      },
      { file: project.path(FILE), line: line - 1, command },
    );

  before(async () => {
    project = shop();
    project.clock = undefined;
    project.advance = () => undefined;
    await work(project, REQUEST, { [FILE]: fares(GUARD) }, 'It crashed because guests have no balance.');
    project.commit('wip');
    editor = await Editor.start(project, { laptop: true });
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await editor.screenshot('why-failure');
  });
  after(() => editor?.stop());

  it('shows the request as text in a hover, unless that is turned off', async () => {
    const hover = editor.page.locator('.monaco-hover', { hasText: /Asked.on.*guests\]\(command:evil\)/ });
    // A new window closes a hover when its chat takes the focus.
    await editor.until(() => at(4, 'editor.action.showHover').then(() => editor.appears(hover)), 'the hover');
    await editor.look('why-hover');
    const hovers = await editor.evaluate(async (vscode, file) => {
      await vscode.workspace.getConfiguration('handshake').update('whyHover', false, true);
      const uri = vscode.Uri.file(file);
      const all = await vscode.commands.executeCommand('vscode.executeHoverProvider', uri, new vscode.Position(3, 8));
      return all.flatMap(({ contents }) => contents.map(({ value }) => value)).join();
    }, project.path(FILE));
    assert.doesNotMatch(hovers, /Asked/);
  });

  it("gives git's answer for a line that no session wrote", async () => {
    await at(5, 'handshake.why');
    await editor.notice('No captured session').filter({ hasText: '"Start"' }).waitFor();
  });

  it('opens the thread', async () => {
    const [{ id }] = (await project.call('threads', { all: true })).threads;
    await at(4, 'handshake.why');
    await editor.page.locator('.tab.active', { hasText: new RegExp(`${id}|Checkout crashes`) }).waitFor();
    await editor.screenshot('why-thread');
  });
});
