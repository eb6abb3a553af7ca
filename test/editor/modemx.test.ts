import assert from 'node:assert/strict';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '../../src/io/modemx/client';
import { CONFIG, crewProject, stopServices } from '../modemx/support';
import { Editor, EDITOR_TIMEOUT } from './support/editor';
import { reload } from './support/reload';

describe('MODEMX in a real editor', function () {
  this.timeout(EDITOR_TIMEOUT);
  let project, editor, view, temp;
  const heading = (name) => view.getByRole('heading', { name }).waitFor();
  const rows = () => view.getByRole('listbox', { name: 'Frames' }).getByRole('option');
  const message = () => view.getByRole('textbox', { name: 'Message' });
  const selectedText = () =>
    editor.evaluate(({ window: { activeTextEditor: active } }) => active?.document.getText(active.selection));
  const client = () =>
    connect({ root: project.root, environment: project.context() }, { dist: project.context().dist });

  before(async () => {
    project = crewProject();
    temp = join(project.folder, 'temp');
    mkdirSync(temp);
    project.env.MODEMX_STATE = join(temp, 'modemx_state.json');
    editor = await Editor.start(project, { laptop: true });
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await editor.screenshot('modemx-failure');
  });
  after(async () => {
    await editor?.stop();
    await stopServices();
  });

  it('starts the service, and says that nothing has been sent', async () => {
    await editor.palette('Show MODEMX Sessions');
    view = editor.webview;
    await heading('No messages yet');
    await view.getByText('MODEMX carries messages between your assistants').waitFor();
    await editor.look('modemx-empty');
    await view.getByRole('button', { name: 'Write a message' }).click();
    await editor.page.keyboard.insertText('My own draft');
    assert.equal(await message().inputValue(), 'My own draft');
  });

  it('names a fault in the config, and opens it there', async () => {
    project.write({ '.handshake/config.yaml': CONFIG.replace('glossary:', 'glossary: [') });
    await view.getByRole('alert').getByText('config.yaml has a fault on line').waitFor();
    await heading('Messages between your assistants');
    await editor.screenshot('modemx-config');
    await view.getByRole('button', { name: 'Open the config' }).click();
    await editor.page.locator('.tab', { hasText: 'config.yaml' }).waitFor();
    await editor.command('workbench.action.closeActiveEditor');
    project.write({ '.handshake/config.yaml': CONFIG });
    await heading('No messages yet');
  });

  it('shows a wrong port refused beside the true one, and the corrected frame accepted', async () => {
    await project.call('modemx send', { from: 'γ', to: 'μ', text: 'GLOSS is on port 9299' });
    await heading('Frame 1 from γ to μ: refused');
    const [claim, truth] = await view.locator('.detail td').allInnerTexts();
    assert.match(claim, /False[^]*9299/);
    assert.match(truth, /config\.yaml\s+9292/);
    assert.equal(await view.getByRole('list', { name: 'The six steps' }).getByRole('listitem').count(), 6);
    await editor.look('modemx-refused');

    await view.getByRole('button', { name: '.handshake/config.yaml' }).click();
    assert.match(await editor.until(selectedText), /GLOSS: 9292/);
    await editor.command('workbench.action.closeActiveEditor');

    const fields = async () => [
      await view.getByLabel('From', { exact: true }).inputValue(),
      await message().inputValue(),
    ];
    await view.getByRole('button', { name: 'Edit and resend' }).click();
    await view.getByRole('button', { name: 'Cancel' }).click();
    assert.deepEqual(await fields(), ['user', 'My own draft']);
    await view.getByRole('button', { name: 'Edit and resend' }).click();
    await editor.screenshot('modemx-correcting');
    await message().fill((await message().inputValue()).replace('9299', '9292'));
    await message().press('Enter');
    await heading('Frame 1 from γ to μ: accepted');
    await view.getByText('Accepted as frame 1').waitFor();
    assert.deepEqual(await fields(), ['user', 'My own draft']);
    assert.match(await view.locator('.diagram').innerText(), /not read yet[^]*after 1 refusal/);

    const { messages } = await project.call('modemx inbox', { as: 'μ' });
    assert.deepEqual(
      messages.map(({ payload }) => payload),
      ['GLOSS is on port 9292'],
    );
    await view.getByText('accepted and read').waitFor();
  });

  it("keeps a payload text, shows a conversation's phases, and verifies without sending", async () => {
    const markup = '<img src=x onerror="document.body.remove()"><b>bold</b>';
    const guest = await client();
    for (const phase of ['Greeting', 'Scope'])
      await guest.send({ from: 'guest:a', to: 'guest:b', topic: 't', phase, payload: markup });
    guest.close();
    await heading('Frame 2 from guest:a to guest:b');
    assert.equal(await view.locator('.payload').innerText(), markup);
    assert.deepEqual(await view.getByRole('list', { name: 'Phases' }).getByRole('listitem').allInnerTexts(), [
      'Greeting',
      'Scope',
    ]);

    await view.getByRole('textbox', { name: 'Message' }).fill('Φ = 0.042');
    await view.getByRole('button', { name: 'Verify' }).click();
    await view.getByRole('status').getByText('Result: verified').waitFor();
    assert.equal(await rows().count(), 4);
    await editor.screenshot('modemx-phases');
  });

  it('takes /send and /verify in chat', async () => {
    assert.match(await editor.ask('@handshake /verify ROUTX is on port 9119'), /False[^]*9191/);
    assert.match(await editor.ask('@handshake /send μ ROUTX is on port 9191'), /Accepted for μ as frame 1: verified/);
    await heading('Frame 1 from user to μ: accepted');
    await editor.screenshot('modemx-chat');
    await editor.command('workbench.action.closeAuxiliaryBar');
  });

  it('does not take a later frame for a resend, and keeps the selected frame when a filter is cleared', async () => {
    for (const text of ['The bug is in `src/till.ts`', 'The bug is in `src/cart.ts`'])
      await project.call('modemx send', { from: 'π', to: 'μ', text });
    await heading('Frame 1 from π to μ: accepted');
    await view.getByRole('searchbox').fill('π → μ #1 refused');
    await heading('Frame 1 from π to μ: refused');
    assert.match(await view.locator('.diagram').innerText(), /resend asked for/);
    await view.getByText('1 awaiting a resend').waitFor();
    await view.getByRole('searchbox').fill('');
    await view.getByText('7 shown').waitFor();
    assert.equal(await view.locator('.detail h2').innerText(), 'Frame 1 from π to μ: refused');
  });

  it('links a message in other words to its refused frame, and leaves no refused text in the box', async () => {
    await message().fill('Φ = 0.05');
    await message().press('Enter');
    await view.getByText('2 awaiting a resend').waitFor();
    await view.getByRole('button', { name: 'Edit and resend' }).click();
    await message().fill('Never mind that constant');
    await message().press('Enter');
    await view.getByText('1 awaiting a resend').waitFor();
    await view.getByRole('status').getByText('Accepted as frame').waitFor();
    await view.getByText('after 1 refusal').waitFor();
    assert.equal(await message().inputValue(), '');
    await editor.screenshot('modemx-resent');
  });

  it('keeps the message and the form readable in a narrow or short pane', async () => {
    const size = editor.page.viewportSize();
    await message().fill('');
    await editor.command('workbench.action.closeSidebar');
    for (const [name, width, height] of [
      ['narrow', 420, 860],
      ['short', 1100, 400],
      ['small', 420, 460],
    ]) {
      await editor.page.setViewportSize({ width, height });
      await editor.until(() =>
        view
          .locator('body')
          .evaluate(
            (_, [wide, high]) => innerWidth < wide && innerWidth > wide - 100 && innerHeight < high,
            [width, height],
          ),
      );
      await editor.screenshot(`modemx-${name}`);
      assert.ok(await view.locator('.payload').evaluate((node) => node.clientHeight >= node.scrollHeight), name);
      assert.ok((await message().boundingBox()).width > 200, name);
    }
    await editor.page.setViewportSize(size);
  });

  it('comes back after a reload, with its draft, its filter and its frame', async () => {
    await view.getByRole('searchbox').fill('gloss');
    await view.getByText('2 shown').waitFor();
    await rows().first().click();
    await message().fill('Half a thought');
    // An answer from the extension shows that the editor has taken the view's earlier messages, its state among them.
    await view.getByRole('button', { name: 'Verify' }).click();
    await view.getByText('Result: no checkable claim').waitFor();
    await editor.page.locator('.tab', { hasText: 'MODEMX' }).click();
    await reload(editor);
    view = editor.webview;
    await heading('Frame 1 from γ to μ: refused');
    await view.getByText('2 shown').waitFor();
    assert.equal(await message().inputValue(), 'Half a thought');
    await view.getByRole('searchbox').fill('no such words');
    await view.getByRole('button', { name: 'Clear the filter' }).click();
    await view.getByText('9 shown').waitFor();
  });

  it('has a message that was read after the temp folder is cleared, as by a reboot', async () => {
    await message().fill('The till is counted');
    await message().press('Enter');
    await view.getByText('10 shown').waitFor();
    for (const as of ['γ', 'μ', 'π']) await project.call('modemx inbox', { as });
    await rows().last().click();
    await view.getByText('accepted and read').waitFor();

    await editor.command('workbench.action.closeAllEditors');
    await project.call('modemx stop');
    rmSync(temp, { recursive: true });
    mkdirSync(temp);
    await editor.palette('Show MODEMX Sessions');
    await view.getByText('10 shown').waitFor();
    await view.getByText('accepted and read').waitFor();
    assert.equal(await view.locator('.payload').innerText(), 'The till is counted');
  });

  it('draws few rows of 10,000, and filters and moves by keyboard', async () => {
    const sender = await client();
    const routes = ['γ', 'μ', 'π', 'user'].flatMap((from) => ['γ', 'μ', 'π', 'user'].map((to) => ({ from, to })));
    await Promise.all(
      routes.map(async (route) => {
        for (let index = 0; index < 625; index++) await sender.send({ ...route, payload: `report ${index}` });
      }),
    );
    sender.close();
    await view.getByText('10010 shown').waitFor();
    assert.ok((await rows().count()) < 60);

    await view.getByRole('listbox').press('Home');
    await heading('Frame 1 from γ to μ: refused');
    await view.getByRole('listbox').press('ArrowDown');
    await heading('Frame 1 from γ to μ: accepted');
    await view.getByRole('searchbox').fill('gloss');
    await view.getByText('2 shown').waitFor();
    await view.getByRole('searchbox').fill('');
    await view.getByText('10010 shown').waitFor();
    await view.getByRole('combobox', { name: 'Filter by outcome' }).selectOption('refused');
    await view.getByText('3 shown').waitFor();
    await view.getByRole('combobox', { name: 'Filter by outcome' }).selectOption('all');
  });

  it('follows the theme', async () => {
    const colours = new Set();
    for (const [theme, kind] of [
      ['Light Modern', 'light'],
      ['Default High Contrast', 'high-contrast'],
    ]) {
      await editor.evaluate(
        async (vscode, name) =>
          void (await vscode.workspace.getConfiguration().update('workbench.colorTheme', name, true)),
        theme,
      );
      await view.locator(`body.vscode-${kind}`).waitFor();
      colours.add(await view.locator('.detail h2').evaluate((node) => getComputedStyle(node).color));
      await editor.screenshot(`modemx-${kind}`);
    }
    assert.equal(colours.size, 2);
  });

  it('tells a service that hangs from one that has stopped', async function () {
    if (process.platform === 'win32') this.skip();
    const { pid } = await project.call('modemx status');
    process.kill(pid, 'SIGSTOP');
    try {
      await view.getByRole('alert').getByText(`does not answer. If that lasts, end its process (${pid})`).waitFor();
      await editor.screenshot('modemx-hung');
      assert.equal(await view.getByRole('button', { name: 'Start MODEMX' }).count(), 0);
    } finally {
      process.kill(pid, 'SIGCONT');
    }
    await view.getByRole('alert').waitFor({ state: 'hidden' });
  });

  it('says when the service has stopped, and starts it again on request', async () => {
    await project.call('modemx stop');
    await view.getByRole('alert').getByText('MODEMX is not running').waitFor();
    await editor.screenshot('modemx-disconnected');
    await view.getByRole('button', { name: 'Start MODEMX' }).click();
    await view.getByRole('alert').waitFor({ state: 'hidden' });
    await project.call('modemx broadcast', { text: 'Back again' });
    await view.getByText('10011 shown').waitFor();
  });
});
