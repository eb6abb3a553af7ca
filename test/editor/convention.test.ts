import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, Sandbox } from '../support/sandbox';
import { Editor, EDITOR_TIMEOUT } from './support/editor';

const example = (role: string) => readFileSync(join(ROOT, 'examples', 'convention', `${role}.md`), 'utf8');

describe('the Convention in a real editor', function () {
  this.timeout(EDITOR_TIMEOUT);
  let project, editor;

  before(async () => {
    const shop = example('organization').replace('Repair bicycles', 'Repair ![x](https://example.com/x.png) bicycles');
    project = new Sandbox({ 'me.md': example('private'), 'the shop.md': shop });
    editor = await Editor.start(project);
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await editor.screenshot('convention-failure');
  });
  after(async () => {
    await editor?.stop();
    await project.call('modemx stop');
  });

  it("shows /meet as a table with its outcome, and keeps the other side's words as text", async () => {
    const reply = await editor.ask('@handshake /meet me.md "the shop.md" 60 EUR');
    assert.match(
      reply,
      /Outcome: escalate, in phase gate[^]*exceeds the mandate[^]*Cost: 60 EUR\s+Your mandate: up to 50 EUR until 2099-12-31, in me\.md/,
    );
    assert.equal(await editor.lastReply.locator('table tbody tr').count(), 10);
    assert.match(reply, /Repair !\[x\]\(https/);
    assert.equal(project.exists('HANDSHAKE.md'), false);
    await editor.screenshot('convention-meet');
  });

  it('leads from a faulty Instance to its line, where a slip is marked, and from a missing one to a new one', async () => {
    const slips = example('private')
      .replace('{ to:', '{ too:')
      .replace('50 EUR', '50 EUE')
      .replace('exceeded', 'exceded');
    project.write({ 'slips.md': slips.replace('role: private', 'role: privat') });
    assert.match(await editor.ask('@handshake /meet slips.md me.md'), /slips\.md, line 5/);
    await editor.lastReply.getByRole('button', { name: 'Open slips.md' }).waitFor();
    await editor.command('handshake.conventionProject', { input: { file: 'slips.md' } });
    await editor.notice('line 5').getByRole('button', { name: 'Open slips.md' }).click();
    const marked = () =>
      editor.evaluate(({ window: { activeTextEditor: active }, languages }) => {
        const found = active?.selection.start.line === 4 ? languages.getDiagnostics(active.document.uri) : [];
        return found.length > 0 && found.map(({ range }) => active.document.getText(range));
      });
    assert.deepEqual(await editor.until(marked), ['privat', '50 EUE', 'too', 'authority_exceded']);

    await editor.command('handshake.conventionProject');
    const create = editor.notice('does not exist').getByRole('button', { name: 'New Instance…' });
    await create.waitFor();
    await editor.screenshot('convention-faults');
    await create.click();
    await editor.page.locator('.quick-input-widget', { hasText: 'In which role do you act?' }).waitFor();
    await editor.page.keyboard.press('Escape');
  });

  it('shows the phases of a live run in the MODEMX view', async () => {
    await Promise.all([
      project.call('convention talk', { file: 'me.md', as: 'cyclist', with: 'shop', yes: true }),
      project.call('convention talk', { file: 'the shop.md', as: 'shop', with: 'cyclist', offer: '40 EUR' }),
    ]);
    await editor.command('handshake.showModemx');
    for (const phase of ['frame', 'gate', 'co-specify', 'close']) {
      await editor.webview.getByText(phase, { exact: true }).first().waitFor({ state: 'attached' });
    }
    await editor.screenshot('convention-phases');
  });

  it('tells no model of the mandate that /meet has shown', async () => {
    await editor.ask('@handshake what now');
    assert.doesNotMatch(editor.model.prompts.at(-1).text, /50 EUR/);
  });
});
