import assert from 'node:assert/strict';
import { Sandbox } from '../support/sandbox';
import { Editor, EDITOR_TIMEOUT } from './support/editor';

const HANDSHAKE = `---
updated: ${new Date(Date.now() - 3 * 86_400_000).toISOString()}
---

# Shop

## Rules

- Prices are whole cents.

## In flight

- [ ] Price the cart
`;

describe('the cycle in a real editor', function () {
  this.timeout(EDITOR_TIMEOUT);
  let project, editor;
  const statusSays = (pattern) => editor.statusItem.filter({ hasText: pattern }).waitFor();

  before(async () => {
    project = new Sandbox({
      'HANDSHAKE.md': HANDSHAKE,
      'big.txt': 'a long line of words\n'.repeat(5000),
      'a.js': 'const ANSWER = 42;',
    });
    editor = await Editor.start(project, { tokens: 6000 });
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await editor.screenshot('cycle-failure');
  });
  after(() => editor?.stop());

  it('shows a stale handshake with its drift, and creates no file by opening', async () => {
    await statusSays(/Handshake stale 3d · 1 commit/);
    assert.match(await editor.statusItem.getAttribute('class'), /warning-kind/);
    assert.match(await editor.statusItem.getAttribute('aria-label'), /^Handshake: stale \(medium\)/);
    assert.equal(project.git('status', '--porcelain', '--ignored'), '');
  });

  it('boots on the first turn, and lets the model note a task', async () => {
    editor.model.reply('I will track that. ', {
      tool: 'handshake_note',
      input: { kind: 'task', text: 'Add a coupon field' },
    });
    editor.model.reply('It is on the list.');
    assert.match(
      await editor.ask('@handshake we also need coupons'),
      /I will track that[^]*Add a coupon field[^]*It is on the list/,
    );
    const [first, second] = editor.model.prompts;
    assert.match(first.text, /Prices are whole cents[^]*Price the cart[^]*we also need coupons/);
    assert.match(second.text, /\[result In flight in HANDSHAKE.md: Add a coupon field\]/);
    assert.match(project.read(), /- \[ \] Add a coupon field/);
    await statusSays(/stale/);
  });

  it('runs slash commands without the model, and turns fresh at the close', async () => {
    const asked = editor.model.prompts.length;
    assert.match(await editor.ask('@handshake /done cart'), /Done in HANDSHAKE.md: Price the cart/);
    assert.match(
      await editor.ask('@handshake /note decision Use [SQLite](command:x) <b>now</b>'),
      /Use \[SQLite\]\(command:x\) <b>now<\/b>/,
    );
    assert.match(await editor.ask('@handshake /park Gift wrapping'), /Parking lot/);
    assert.match(await editor.ask('@handshake /done nothing like it'), /No open task fits/);
    assert.match(await editor.ask('@handshake /status'), /Active\s+Add a coupon field\s+Deferred\s+Gift wrapping/);
    assert.match(await editor.ask('@handshake /close'), /Finished "Price the cart"/);
    assert.equal(editor.model.prompts.length, asked);
    await statusSays(/Handshake now/);
    assert.doesNotMatch(await editor.statusItem.getAttribute('class'), /warning-kind/);
    await editor.screenshot('cycle');
  });

  it("has the task and the continuation note in a second chat's boot", async () => {
    await editor.newChat();
    await editor.ask('@handshake what is left to do');
    assert.match(
      editor.model.prompts.at(-1).text,
      /Add a coupon field[^]*## Continuation note\nFinished "Price the cart"/,
    );
  });

  it("gives the model attached files and earlier turns, within the model's limit", async () => {
    for (const name of ['a.js', 'big.txt']) {
      await editor.evaluate(
        (vscode, path) => vscode.commands.executeCommand('workbench.action.chat.attachFile', vscode.Uri.file(path)),
        project.path(name),
      );
    }
    assert.match(await editor.ask('@handshake explain these'), /big.txt was cut short/);
    const { text } = editor.model.prompts.at(-1);
    for (const part of ['const ANSWER = 42;', 'a long line of words', 'what is left to do', 'Continuation note'])
      assert.ok(text.includes(part), part);
    assert.ok(text.length / 4 <= 6000, `${text.length} characters`);
  });

  it('streams a reply, and acts on nothing that comes after a cancellation', async () => {
    const late = { tool: 'handshake_note', input: { kind: 'task', text: 'Too late' } };
    editor.model.reply('These are the first few words of a long answer.\n\n', { hold: true }, late);
    await editor.send('@handshake write a novel');
    await editor.lastReply.getByText('These are the first').waitFor();
    await editor.command('workbench.action.chat.cancel');
    await editor.until(() => editor.model.release());
    assert.doesNotMatch(await editor.ask('@handshake /status'), /Too late/);
    assert.doesNotMatch(project.read(), /Too late/);
  });

  it("names the model's failure", async () => {
    editor.model.reply({ error: 'Quota used up' });
    assert.match(await editor.ask('@handshake go on'), /Scripted did not answer: Quota used up/);
  });

  it('finishes a task from the command palette', async () => {
    await editor.palette('Handshake: Finish Task');
    await editor.pick('Add a coupon field');
    await editor.until(() => /- \[x\] Add a coupon field \(done/.test(project.read()));
  });

  it('turns stale by itself, in the configured colour, and offers the fix first', async () => {
    const age = (time) => {
      const updated = new Date(Date.now() - time).toISOString();
      project.write({ 'HANDSHAKE.md': project.read().replace(/updated: .*/, `updated: ${updated}`) });
    };
    project.write({ '.handshake/config.yaml': 'staleness:\n  crew: { hours: 1, level: high }\n' });
    // A slow machine may show the file only once it is stale, so it is tried again with more time left.
    for (let left = 5000, wasFresh = false; !wasFresh; left *= 2) {
      age(20 * 60_000);
      await statusSays(/Handshake 2\dm/);
      age(3_600_000 - left);
      await statusSays(/Handshake (?:5\dm|stale 1h)/);
      wasFresh = !(await editor.statusItem.innerText()).includes('stale');
    }
    await statusSays(/Handshake stale 1h/);
    assert.match(await editor.statusItem.getAttribute('class'), /error-kind/);
    await editor.openMenu();
    await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'Close the session' }).waitFor();
    await editor.screenshot('menu');
    await editor.pick('Close the session');
    await statusSays(/Handshake now/);
  });
});
