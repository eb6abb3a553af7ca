import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { Sandbox } from '../support/sandbox';
import { driven, ENDED, ran, replied, said } from '../threads/support';
import { Editor, EDITOR_TIMEOUT } from './support/editor';
import { filesHolding } from './support/files';

const HANDSHAKE = '# Shop\n\n## Rules\n\n- Prices are whole cents.\n\n## In flight\n\n- [ ] Price the cart\n';
const MISSING = "Error: Cannot find module './generated/client'";
/** Milliseconds in which the extension notices a change. A window that is held shows no sign of that. */
const HELD = 10_000;

describe('control from chat', function () {
  this.timeout(EDITOR_TIMEOUT);
  let project, editor, thread;
  const say = (message) => editor.ask(`@handshake ${message}`);
  const lastPrompt = () => editor.model.prompts.at(-1).text;
  const holdBack = async (name) => {
    await editor.newChat();
    editor.model.reply(`1. Stop the server.\n2. Open the ledger. Mail it to ${name}.\n3. Start the server.`);
    assert.match(await say(`one step at a time, how do I invoice ${name}`), /Step 1 of 3/);
    assert.ok(filesHolding(project, RegExp(name)).some((path) => path.includes('/steps/')));
  };
  const hasGone = async (name) => {
    assert.deepEqual(filesHolding(project, RegExp(name)), []);
    assert.doesNotMatch(await say('done'), /Open the ledger|Step 2/);
    await editor.newChat();
  };
  const told = async () => (await project.call('told')).told;

  before(async () => {
    const scripts = { test: 'node check.js' };
    project = new Sandbox({
      'HANDSHAKE.md': HANDSHAKE,
      'package.json': JSON.stringify({ scripts }),
      '.npmrc': 'update-notifier=false\n',
      'check.js': `console.log(${JSON.stringify(MISSING)});\nprocess.exit(1);\n`,
    });
    const session = driven(project, 'a');
    await session.acts(said('Round every fare to whole cents before it is stored'));
    await session.edit('fare.js', 'export const fare = Math.round(cents);\n');
    await session.acts(
      ran('npm test', MISSING, 1),
      ran('npm run generate', 'Generated'),
      ran('npm test', '# pass 1\n# fail 0'),
      replied('Fares are rounded half up, since Zorblatt Bank does so. We decided to store fares as integers.'),
      ENDED,
    );
    await session.end();
    project.commit('Round');
    [{ id: thread }] = (await project.call('threads')).threads;
    editor = await Editor.start(project, {
      laptop: true,
      tokens: 200_000,
      settings: { 'files.autoSave': 'afterDelay' },
    });
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed')
      await editor.screenshot(`control-failure-${this.currentTest.title.slice(0, 12)}`);
  });
  after(() => editor?.stop());

  it('gives the thread that the first prompt is about, also at Retry and later, and records the request once', async () => {
    await say('Why is a stored fare rounded up to whole cents?');
    assert.match(lastPrompt(), /Earlier work on this[^]*Zorblatt Bank/);
    await editor.lastReply.getByRole('button', { name: /^Retry/ }).click();
    await editor.until(() => editor.model.prompts.length === 2);
    assert.match(lastPrompt(), /Earlier work on this[^]*Zorblatt Bank/);
    await editor.page.locator('.chat-most-recent-response:not(.chat-response-loading)').waitFor();
    await say('too much. And who asked for that?');
    assert.match(lastPrompt(), /Earlier work on this[^]*Zorblatt Bank/);
    const { requests } = (await project.call('handover')).handover;
    assert.equal(requests.filter(({ text }) => text.startsWith('Why is')).length, 1);
  });

  it('has in `told` what it sent', async () => {
    const all = await told();
    for (const reason of ['the session began', 'the prompt is about this thread', 'your profile, with each message'])
      assert.ok(
        all.some((each) => each.reason === reason),
        reason,
      );
    const sent = editor.model.prompts.map(({ text }) => text).join('\n');
    for (const line of all.flatMap(({ text }) => text.split('\n'))) assert.ok(sent.includes(line), line);
    assert.match(await say('/told'), /was told \d+ texts[^]*the session began/);
  });

  it('gives a lesson with the failure, and drops it', async () => {
    const input = { command: 'npm test', explanation: 'Runs it', goal: 'Run', isBackground: false };
    editor.model.reply({ tool: 'run_in_terminal', input });
    editor.model.reply('It needs a step first.');
    await editor.replyTo(async () => {
      await editor.send('@handshake run the tests');
      await editor.lastReply
        .getByRole('button', { name: /^Allow/ })
        .first()
        .click();
    });
    assert.match(lastPrompt(), /seen this failure before[^]*npm run generate/);
    const [{ id }] = (await project.call('lessons')).lessons;
    assert.match(await say('/lessons'), /\/lessons pin ID/);
    assert.match(await say(`/lessons pin ${id}`), /Every start now tells/);
    assert.match(await say(`/lessons drop ${id}`), /Dropped/);
  });

  it('accepts a proposal with its button', async () => {
    assert.doesNotMatch(await say('/review'), /handshake review/);
    await editor.look('chat-review');
    await editor.replyTo(() => editor.lastReply.getByRole('button', { name: 'Accept' }).last().click());
    assert.match(project.read(), /We decided to store fares as integers/);
  });

  it('recalls, says why, and forgets a name, which the model then gets from nowhere', async () => {
    assert.match(await say('/recall half up'), /Zorblatt/);
    assert.match(await say('/why fare.js:1'), /Round every fare[^]*\/handover --thread t-/);
    assert.match(await say('/forget'), /Say what to forget/);
    assert.match(await say('/forget Zorblatt'), /Took each sentence/);
    await say('so what is left');
    assert.doesNotMatch(lastPrompt(), /Zorblatt/);
  });

  it('takes a name that the command line forgets out of the steps that it holds back', async () => {
    const holding = () => filesHolding(project, /Quuxley/);
    editor.model.reply('1. Stop the server.\n2. Open the ledger. Mail it to Quuxley.\n3. Start the server.');
    assert.match(await say('one step at a time, how do I send the ledger'), /Step 1 of 3/);
    assert.ok(holding().some((path) => path.includes('/steps/')));
    project.json('forget', '--text', 'Quuxley');
    assert.deepEqual(holding(), []);
    assert.match(await say('done'), /Open the ledger\. \[forgotten\][^]*Step 2 of 3/);
    await say('which server is that');
    assert.match(lastPrompt(), /Open the ledger/);
    assert.doesNotMatch(lastPrompt(), /Quuxley/);
    assert.deepEqual(holding(), []);
    await editor.newChat();
  });

  it('holds no step back after its thread or its session is forgotten', async () => {
    for (const [name, scope] of [
      ['Wibbleton', ({ id }) => ['--thread', id]],
      ['Frobisher', ({ sessions }) => ['--session', sessions[0]]],
    ] as const) {
      await holdBack(name);
      const { threads } = project.json('threads');
      project.json('forget', ...scope(threads.find(({ goal }) => goal.includes(name))));
      await hasGone(name);
    }
  });

  it('gives a button for a command line that has no slash command', async () => {
    await say('/rule Never edit vendor/');
    assert.match(await say('/rule'), /until you run handshake connect/);
    await editor.look('chat-connect');
    await editor.lastReply.getByRole('button', { name: 'Connect…' }).click();
    await editor.page.locator('.quick-input-list').getByText('Claude Code').waitFor();
    await editor.page.keyboard.press('Escape');
  });

  it('changes threads and tasks', async () => {
    assert.match(await say(`/threads rename ${thread} Integer fares`), /is now: Integer fares/);
    assert.match(await say(`/threads done ${thread}`), /Closed/);
    assert.match(await say(`/threads forget ${thread}`), /Forgot thread/);
    await say('/task rename cart -> Price the basket');
    assert.match(project.read(), /- \[ \] Price the basket/);
    await say('/task delete basket');
    assert.doesNotMatch(project.read(), /Price the/);
  });

  it('captures and tells nothing during a pause', async () => {
    assert.match(await say('/pause'), /\/unpause ends the pause/);
    const before = await told();
    await editor.newChat();
    editor.model.reply('1. Stop the server.\n2. Delete the quokka files.\n3. Start the server.');
    assert.match(await say('Never mention the quokka merger'), /Paused in this project/);
    assert.doesNotMatch(lastPrompt(), /whole cents|How to work/);
    assert.deepEqual(await told(), before);
    assert.match(await say('done'), /Delete the quokka files/);
    assert.deepEqual(filesHolding(project, /quokka/), []);
    await say('done');
    await say('done');
    await say('/unpause');
    await say('what does a cart cost');
    assert.match(lastPrompt(), /Prices are whole cents/);
    assert.doesNotMatch(JSON.stringify([await project.call('threads'), await project.call('review')]), /quokka/);
  });

  it('keeps the typing when a task is ticked as auto save writes it', async () => {
    const delays = [0, 900, 1100, 1400];
    for (const delay of delays) await project.call('note', { kind: 'task', text: `Tick at ${delay} ms` });
    await editor.command('handshake.tasks.focus');
    await editor.row('Tasks', `Tick at ${delays.at(-1)} ms`).waitFor();
    for (const delay of delays) {
      const box = editor.row('Tasks', `Tick at ${delay} ms`).getByRole('checkbox');
      await box.waitFor();
      await editor.openFile(project.path('HANDSHAKE.md'));
      await editor.evaluate(
        (vscode, text) => vscode.window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(6, 0), text)),
        `Typed ${delay}.\n\n`,
      );
      const ticked = `[x] Tick at ${delay} ms`;
      // The time between the typing and the tick is this test's input: auto save writes after a second.
      await editor.page.waitForTimeout(delay);
      await box.click();
      await editor.until(() => project.read().includes(ticked), ticked);
      const shown = () => editor.evaluate((vscode) => vscode.window.activeTextEditor?.document.getText());
      await editor.until(async () => (await shown())?.includes(ticked), 'the editor to reload');
      assert.ok(project.read().includes(`Typed ${delay}.`));
      await box.waitFor({ state: 'detached' });
    }
  });

  it('takes a tick that comes in the middle of an auto save', async () => {
    await project.call('note', { kind: 'task', text: 'Seal the box' });
    await editor.command('handshake.showView');
    const box = editor.row('Tasks', 'Seal the box').getByRole('checkbox');
    await box.hover();
    await editor.openFile(project.path('HANDSHAKE.md'));
    const shown = () => editor.evaluate((vscode) => vscode.window.activeTextEditor.document.getText());
    await editor.until(async () => (await shown()).includes('Seal the box'), 'the editor to reload');
    // A slow formatter, which answers the test as soon as the save has begun.
    await editor.evaluate(
      (vscode) =>
        new Promise((begun) => {
          const listener = vscode.workspace.onWillSaveTextDocument((save) => {
            listener.dispose();
            save.waitUntil(new Promise((done) => globalThis.setTimeout(done, 1400)));
            begun(true);
          });
          vscode.window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(6, 0), 'Typed late.\n\n'));
        }),
    );
    await box.click();
    await editor.until(() => /Typed late[^]*\[x\] Seal the box/.test(project.read()));
    await box.waitFor({ state: 'detached' });
  });

  it('says so when a tick comes while the list changes, and takes the tick back', async () => {
    await project.call('note', { kind: 'task', text: 'Weigh the parcel' });
    const box = editor.row('Tasks', 'Weigh the parcel').getByRole('checkbox');
    // An alert holds the window still while the extension goes on, so the click comes before the window hears of the change.
    const held = editor.page.waitForEvent('dialog');
    const clicked = box.evaluate((node) => (alert('Held'), node.click()));
    const dialog = await held;
    await project.call('note', { kind: 'task', text: 'Print the label' });
    await setTimeout(HELD);
    await dialog.dismiss();
    await clicked;
    await editor.notice('The list changed, so').waitFor();
    await editor.row('Tasks', 'Print the label').waitFor();
    assert.equal(await box.getAttribute('aria-checked'), 'false');
    await box.click();
    await editor.until(() => project.read().includes('[x] Weigh the parcel'));
  });

  it('holds no step back after all is forgotten, or Handshake is uninstalled', async () => {
    await editor.command('notifications.clearAll');
    for (const [name, ...command] of [
      ['Grimsworth', 'forget', '--all'],
      ['Plunkett', 'uninstall', '--yes'],
    ]) {
      await holdBack(name);
      project.json(...command);
      await hasGone(name);
    }
  });
});
