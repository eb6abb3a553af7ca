import assert from 'node:assert/strict';
import { readJournal } from '../../src/io/journal';
import { openProject } from '../../src/io/project';
import { standingSaid } from '../../src/io/rules/said';
import { Sandbox } from '../support/sandbox';
import { Editor, EDITOR_TIMEOUT } from './support/editor';
import { filesUnder } from './support/files';
import { reload } from './support/reload';

const HANDSHAKE = '# Shop\n\n## Rules\n\n- Prices are whole cents.\n\n## In flight\n\n- [ ] Price the cart\n';
const RESET = `To reset it:

1. Stop the server.
2. Delete the local state:

   \`\`\`sh
   rm -rf .data
   \`\`\`
3. Seed the catalogue:

   \`\`\`sh
   npm run seed -- --all
   \`\`\`

Before you start, back up .data.`;

const FAILING = "require('node:test')('rounds the tax', () => require('node:assert').equal(1, 2));\n";

const terminal = (command) => ({
  tool: 'run_in_terminal',
  input: { command, explanation: 'Runs it', goal: 'Run', isBackground: false },
});

describe('chat in a real editor', function () {
  this.timeout(EDITOR_TIMEOUT);
  let project, editor;
  const say = (message) => editor.ask(`@handshake ${message}`);
  const button = (name) => editor.lastReply.getByRole('button', { name, exact: true });
  const click = (name) => editor.replyTo(() => button(name).click());
  const lastPrompt = () => editor.model.prompts.at(-1).text;
  const input = () => editor.page.locator('.interactive-input-part .monaco-editor').first();
  const openSessions = async () =>
    readJournal(await openProject(project.root, project.context())).sessions.map(({ id }) => id);
  const savedChats = () => filesUnder(project.folder, (path) => /chatSessions.+\.jsonl?$/.test(path)).join();

  /** Sends a message, and confirms each of the tool calls that it leads to. */
  async function sayAndAllow(message, calls, lastWords) {
    const asked = editor.model.prompts.length;
    await editor.replyTo(async () => {
      await editor.send(`@handshake ${message}`);
      for (let call = 1; call <= calls; call++) {
        await editor.until(() => editor.model.prompts.length === asked + call);
        await editor.lastReply
          .getByRole('button', { name: /^Allow/ })
          .first()
          .click();
      }
      await editor.lastReply.getByText(lastWords).waitFor();
    });
  }

  /** Retry puts a new reply in the old one's place. */
  async function retry() {
    await editor.lastReply
      .locator('.rendered-markdown')
      .first()
      .evaluate((node) => node.classList.add('replaced'));
    await editor.lastReply.getByRole('button', { name: /^Retry/ }).click();
    await editor.page.locator('.replaced').waitFor({ state: 'detached' });
    await editor.page
      .locator('.chat-most-recent-response:not(.chat-response-loading) .rendered-markdown')
      .first()
      .waitFor();
    return editor.lastReply.innerText();
  }

  before(async () => {
    project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    editor = await Editor.start(project, { tokens: 200_000, settings: { 'chat.restoreLastPanelSession': true } });
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed')
      await editor.screenshot(`chat-failure-${this.currentTest.title.slice(0, 20)}`);
  });
  after(() => editor?.stop());

  it('says so when a request ends the calibration, and answers the request', async () => {
    await say('/calibrate');
    assert.match(await say('one at a time, please'), /2\/3/);
    editor.model.reply('Run `npm test` in the project folder.');
    assert.match(await say('how do I check my change?'), /The questions end here[^]*npm test/);
  });

  it('keeps a lone step out of the file', async () => {
    await say('which bank takes card payments in Portugal');
    assert.equal(project.read(), HANDSHAKE);
  });

  it('shows the warning that follows the steps at once, and again with the step that it is about', async () => {
    editor.model.reply(...RESET.match(/[^]{1,9}/g));
    const first = await say('how do I reset the shop');
    assert.match(first, /Stop the server[^]*Before you start, back up \.data[^]*Step 1 of 3/);
    assert.doesNotMatch(first, /Delete the local state/);
    await editor.look('chat-warning');
  });

  it('keeps the step open through a question about it', async () => {
    editor.model.reply('No, a signal is enough.');
    assert.match(await say('do I need sudo on my laptop'), /Step 1 of 3\./);
    assert.equal(project.read(), HANDSHAKE);
  });

  it('keeps a half-typed message, and the clipboard, when a button is clicked', async () => {
    await editor.evaluate((vscode) => vscode.env.clipboard.writeText('copied earlier'));
    await input().click();
    await editor.page.keyboard.insertText('and what about the');
    assert.match(await click('Done'), /back up \.data[^]*Delete the local state[^]*Step 2 of 3/);
    await input()
      .getByText(/and\swhat\sabout\sthe/)
      .waitFor();
    assert.equal(await editor.evaluate((vscode) => vscode.env.clipboard.readText()), 'copied earlier');
    await editor.screenshot('chat-draft');
  });

  it('stays on the same step at Retry', async () => {
    assert.match(await retry(), /Delete the local state[^]*Step 2 of 3/);
  });

  it('parks a step with its command and its warning, and leads back to it', async () => {
    assert.match(await click('Park'), /Step 3 of 3\. Step 2 is parked/);
    assert.match(project.read(), /Delete the local state: `rm -rf \.data` \(Before you start, back up \.data\.\)/);
    await editor.screenshot('chat-parked');
    assert.match(await click('Resume'), /Delete the local state[^]*Step 2 of 3/);
  });

  it('shows the way back after a change of subject, in words that work after a reload', async () => {
    const file = project.read();
    await say('write a haiku about autumn');
    assert.equal(project.read(), file);
    // In a browser the editor saves chats every few seconds, and not in a reload.
    await editor.until(() => savedChats().includes('Step 2 of 3 waits'));
    await reload(editor);
    await editor.command('workbench.action.chat.open');
    await editor.lastReply
      .getByText('Step 2 of 3 waits: Delete the local state. Click a button, or type its word.')
      .waitFor();
    await editor.lastReply.locator('.monaco-button.disabled', { hasText: 'Resume' }).waitFor();
    await editor.look('chat-reloaded');
    assert.match(await say('resume'), /Delete the local state[^]*Step 2 of 3/);
  });

  it('keeps the commands of the steps that are left at /close, and gives the steps whole to a later chat', async () => {
    assert.match(await say('/close'), /Session closed/);
    assert.match(project.read(), /- \[ \] Seed the catalogue: `npm run seed -- --all`/);
    await editor.screenshot('chat-closed');
    await editor.newChat();
    assert.match(await say('resume'), /back up \.data[^]*Delete the local state[^]*Step 2 of 3/);
    await click('Done');
    assert.match(project.read(), /- \[x\] Delete the local state/);
    const plan = async () => (await project.call('handover')).handover.plan.steps.map(({ state }) => state);
    assert.deepEqual(await plan(), ['done', 'done', 'active']);
    assert.match(await click('Done'), /That was the last step/);
  });

  it('tells the model of a new rule, a finished task and another branch', async () => {
    await say('what is in the cart');
    assert.match(lastPrompt(), /## In flight\n- (?:\[ \] )?Price the cart[^]*Branch `main`/);
    project.write({
      'HANDSHAKE.md': project.read().replace('whole cents.', 'whole cents.\n- Never log a card number.'),
    });
    await project.call('note', { kind: 'done', text: 'Price the cart' });
    project.git('switch', '-q', '-c', 'coupons');
    await say('and what comes after that');
    assert.match(lastPrompt(), /Never log a card number[^]*Branch `coupons`/);
    assert.doesNotMatch(lastPrompt(), /## In flight\n- (?:\[ \] )?Price the cart|Branch `main`/);
    project.git('switch', '-q', 'main');
  });

  it('takes its own turns into the handover: the request, a red check, the files and the reply', async () => {
    project.write({ 'package.json': JSON.stringify({ scripts: { test: 'node --test' } }), 'tax.test.js': FAILING });
    project.commit('Add a test');
    await editor.newChat();
    editor.model.reply(terminal('touch tax.js'));
    editor.model.reply(terminal('npm test'));
    editor.model.reply('The rounding in tax.js is still wrong. Should half a cent round up?');
    await sayAndAllow('make the tax on a cart round to whole cents', 2, 'Should half a cent');
    const { context } = await project.call('handover');
    for (const part of [
      '@handshake',
      'make the tax on a cart round',
      'npm test',
      'rounds the tax',
      'tax.js',
      'Should half a cent round up?',
    ])
      assert.ok(context.includes(part), `${part} is not in:\n${context}`);

    const { sessions } = await project.call('crew');
    assert.ok(sessions.some(({ assistant, goal }) => assistant === '@handshake' && goal.startsWith('make the tax')));

    editor.model.reply('All tests pass.');
    assert.match(await say('how does it look'), /The record contradicts/);

    editor.model.reply({ error: 'Rate limit reached' });
    await say('yes, round it up');
    assert.equal((await project.call('handover')).handover.ending, 'error');
    await editor.newChat();
    await say('carry on with that');
    assert.match(lastPrompt(), /make the tax on a cart round[^]*yes, round it up/);
  });

  it('offers a correction as a rule, and then stops the tool call that breaks it', async () => {
    assert.match(await say('No, never edit db/migrations/'), /Keep "Never edit db\/migrations\/" as a rule/);
    await editor.look('chat-rule-offer');
    const asked = editor.model.prompts.length;
    assert.match(await click('Keep rule'), /is now a rule/);
    assert.equal(editor.model.prompts.length, asked);

    project.write({ 'db/migrations/001.sql': 'create table cart;\n' });
    editor.model.reply(terminal('cd db && echo drop > migrations/001.sql'));
    assert.match(await say('fix the cart table'), /echo drop[^]*stopped this for the repository's rule/);
    await editor.screenshot('chat-guard');
    assert.match(lastPrompt(), /\[result Stopped by the repository's rule: "Never edit db\/migrations\/"/);
    assert.equal(project.read('db/migrations/001.sql'), 'create table cart;\n');
  });

  it('adds a rule with /rule, and asks the user before the command that it names', async () => {
    await say("/rule Don't commit without asking");
    assert.match(await say('/rule'), /Never edit db\/migrations[^]*commit without asking/);
    editor.model.reply(terminal('git commit -am done'));
    await editor.replyTo(async () => {
      await editor.send('@handshake wrap it up');
      const dialog = editor.page.locator('.monaco-dialog-box', { hasText: 'commit without asking' });
      await dialog.waitFor();
      await editor.screenshot('chat-guard-asks');
      await dialog.getByRole('button', { name: 'Cancel' }).click();
    });
    assert.match(lastPrompt(), /\[result The user declined this call/);
    assert.match(project.git('log', '-1', '--format=%s'), /Add a test/);
  });

  it('counts a phrase once, however often it is retried', async () => {
    await say('too little');
    await retry();
    assert.doesNotMatch(await retry(), /third time/);
  });

  it('takes no stray word after /handshake for a crew member', async () => {
    assert.match(await say('/handshake please'), /No crew member is called "please"/);
    assert.equal(project.exists('PLEASE_HANDSHAKE.md'), false);
  });

  it('takes a note whole when its first word only starts a sentence', async () => {
    await say('/note Next release needs a changelog');
    await say('/note Done button is hidden');
    assert.match(project.read(), /- \[ \] Next release needs a changelog\n- \[ \] Done button is hidden/);
  });

  it("closes no other chat's session, and offers the one that has the work", async () => {
    const before = await openSessions();
    await editor.newChat();
    assert.match(await say('/close'), /nothing was closed[^]*Still open[^]*@handshake, [^]*too little/);
    await say('/status');
    assert.match(await say('/close'), /Session closed[^]*Still open/);
    await editor.screenshot('chat-still-open');
    assert.deepEqual(await openSessions(), before);
    await button('Close that session').first().click();
    await editor.until(async () => (await openSessions()).length < before.length);
    assert.deepEqual(await openSessions(), before.slice(0, -1));
  });

  it('closes the session with the work from the palette, and asks when two have some', async () => {
    for (const session of await openSessions()) await project.call('close', { session });
    for (const session of ['one', 'two'])
      await project.call('note', { kind: 'decision', text: `Plan ${session}`, session });
    await project.call('boot', { session: 'empty' });
    const asked = editor.command('handshake.close');
    await editor.pick('Plan one');
    await asked;
    assert.deepEqual(await openSessions(), ['two', 'empty']);
    await editor.command('handshake.close');
    assert.deepEqual(await openSessions(), ['empty']);
  });

  describe('in a chat of its own', () => {
    beforeEach(async () => {
      await editor.command('workbench.action.chat.open');
      await editor.newChat();
    });

    it('shows a note on step 2 at once and at step 2, which "done, but it failed" leaves open', async () => {
      editor.model.reply(
        '1. Stop the server.\n2. Run `dropdb shop`.\n3. Start the server.\n    - Note: step 2 deletes everything.',
      );
      assert.match(await say('how do I start afresh'), /Stop the server[^]*step 2 deletes everything[^]*Step 1 of 3/);
      assert.match(await say('done'), /step 2 deletes everything[^]*dropdb shop[^]*Step 2 of 3/);
      await editor.screenshot('chat-remark');
      assert.match(await say('Done, but it failed with an error'), /Step 2 of 3\./);
      assert.match(lastPrompt(), /dropdb shop`\. \(open\)/);
      assert.match(await say('done, but no'), /Step 2 of 3\./);
      assert.doesNotMatch(await say('done'), /deletes/);
    });

    it("offers a rule despite the model's error, and hears a retried first message once", async () => {
      const before = await openSessions();
      editor.model.reply({ error: 'Overloaded' });
      assert.match(await say('Never edit vendor/'), /Keep "Never edit vendor\/" as a rule[^]*Overloaded/);
      await editor.screenshot('chat-rule-error');
      assert.match(await retry(), /Understood[^]*Keep "Never edit vendor\/" as a rule/);
      assert.equal((await openSessions()).filter((id) => !before.includes(id)).length, 1);
      const said = standingSaid(await openProject(project.root, project.context()), new Date());
      assert.equal(said.find(({ text }) => text.includes('vendor')).times, 1);
      assert.match(await click('Keep rule'), /is now a rule/);

      editor.model.reply({ error: 'Overloaded' });
      await say('Never edit dist/');
      assert.match(await click('Keep rule'), /dist\/" is now a rule/);
    });

    it('tells of no reminder once the profile is reset', async () => {
      for (let time = 0; time < 3; time++) await say('which terminal?');
      assert.match(await say('/profile why'), /reminder/);
      await say('/profile reset');
      assert.doesNotMatch(await say('/profile why'), /reminder/);
    });

    it('boots a crew member that exists, and creates one only with --as', async () => {
      await say('/handshake --as reviewer');
      assert.ok(project.exists('REVIEWER_HANDSHAKE.md'));
      assert.match(await say('/handshake reviewer'), /REVIEWER_HANDSHAKE/);
    });
  });
});
