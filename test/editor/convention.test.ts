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
    assert.match(reply, /Outcome: escalate, in phase gate[^]*exceeds the mandate[^]*Cost: 60 EUR/);
    assert.equal(await editor.lastReply.locator('table tbody tr').count(), 10);
    assert.match(reply, /Repair !\[x\]\(https/);
    assert.equal(project.exists('HANDSHAKE.md'), false);
    await editor.screenshot('convention-meet');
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
});
