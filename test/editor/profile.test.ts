import assert from 'node:assert/strict';
import { relative } from 'node:path';
import { Sandbox } from '../support/sandbox';
import { Editor, EDITOR_TIMEOUT } from './support/editor';
import { filesUnder } from './support/files';

const STEPS = [
  'Install the Postgres client.',
  'Create a database named shop:\n\n   ```sh\n   createdb shop\n   ```',
  'Copy the sample settings.',
  'Run the migrations.',
  'Seed the catalogue.',
  'Start the server.',
];
const SIX_STEPS = `Follow these steps:\n\n${STEPS.map((step, index) => `${index + 1}. ${step}`).join('\n')}\n\nThe shop is then up.`;

describe('the profile in a real editor', function () {
  this.timeout(EDITOR_TIMEOUT);
  let project, editor;
  const say = (message) => editor.ask(`@handshake ${message}`);
  const click = (title) => editor.replyTo(() => editor.lastReply.getByRole('button', { name: title }).click());
  const lastPrompt = () => editor.model.prompts.at(-1);

  before(async () => {
    project = new Sandbox({ 'HANDSHAKE.md': '# Shop\n\n## Rules\n\n- Prices are whole cents.\n\n## In flight\n' });
    editor = await Editor.start(project, { tokens: 200_000 });
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await editor.screenshot('profile-failure');
  });
  after(() => editor?.stop());

  it('answers a first request, offers the questions once, and takes answers by button and in words', async () => {
    editor.model.reply('It sells things.');
    assert.match(await say('what is this project for'), /It sells things[^]*Three quick questions/);
    assert.doesNotMatch(await say('and who runs the shop'), /Three quick questions/);
    assert.match(await say('/calibrate'), /1\/3/);
    await editor.screenshot('calibrate');
    assert.match(await click('A: One step at a time'), /2\/3/);
    assert.match(await say('it depends'), /Which answer is that[^]*2\/3/);
    assert.match(await say('I like it explained in detail'), /3\/3/);
    assert.match(await click(/^B:/), /You get one step at a time, a full explanation first, and a short note/);
    assert.equal(editor.model.prompts.length, 2);
  });

  it('walks a six-step reply one step at a time, without the model', async () => {
    editor.model.reply(...SIX_STEPS.match(/[^]{1,9}/g));
    const first = await say('how do I set up the database');
    assert.match(lastPrompt().text, /one step at a time[^]*Explain fully/);
    assert.match(first, /Install the Postgres client[^]*Step 1 of 6/);
    assert.doesNotMatch(first, /Create a database/);
    const asked = editor.model.prompts.length;
    assert.match(await click('Done'), /Create a database[^]*Step 2 of 6/);
    await editor.screenshot('steps');
    assert.match(await say('done'), /Copy the sample settings[^]*Step 3 of 6/);
    assert.match(await click('Park'), /Run the migrations[^]*Step 4 of 6/);
    assert.match(project.read(), /Parking lot\s+- (?:\[ \] )?Copy the sample settings/);
    assert.equal(editor.model.prompts.length, asked);
  });

  it('defers the open step on a change of subject, and lets a list of options pass whole', async () => {
    editor.model.reply('You have three options:\n\n1. Use MIT.\n2. Use Apache.\n3. Use GPL.');
    assert.match(await say('which licence suits a library'), /Use MIT[^]*Use GPL/);
    assert.doesNotMatch(project.read(), /Run the migrations/);
    assert.match(lastPrompt().text, /Run the migrations\. \(deferred\)/);
  });

  it('keeps the queue through a reload, and says where things stand without the model', async () => {
    await editor.open(project.root);
    const asked = editor.model.prompts.length;
    assert.match(await say('where are we?'), /Postgres client\. \(done\)[^]*migrations\. \(deferred\)/);
    await editor.screenshot('where');
    assert.match(await click('Resume'), /Run the migrations[^]*Step 4 of 6/);
    assert.match(await click('Skip'), /Seed the catalogue/);
    assert.match(await click('Show all'), /Seed the catalogue[^]*Start the server/);
    assert.match(await click('Done'), /That was the last step/);
    assert.equal(editor.model.prompts.length, asked);
  });

  it('runs the editor\'s tools after "you do it", and offers none that write after "let me drive"', async () => {
    const write = (name) => ({
      tool: 'run_in_terminal',
      input: { command: `git init ${name}`, explanation: 'Makes a folder', goal: 'Set up', isBackground: false },
    });
    await editor.newChat();
    editor.model.reply('I could set it up.');
    await say('the repository is missing');
    editor.model.reply(write('made'));
    editor.model.reply('All set.');
    const reply = await editor.replyTo(async () => {
      await editor.send('@handshake you do it');
      const allow = editor.lastReply.getByRole('button', { name: /^Allow/ }).first();
      await allow.waitFor();
      assert.ok(!project.exists('made'));
      await editor.screenshot('confirmation');
      await allow.click();
      await editor.lastReply.getByText('All set').waitFor();
    });
    assert.match(reply, /You already get the work done for you/);
    await editor.until(() => project.exists('made'));

    editor.model.reply(write('refused'));
    await say('let me drive');
    assert.ok(lastPrompt().tools.includes('handshake_status'));
    assert.deepEqual(
      lastPrompt().tools.filter((name) => /note|send|terminal|edit|task/i.test(name)),
      [],
    );
    assert.match(lastPrompt().text, /There is no tool run_in_terminal/);
    assert.ok(!project.exists('refused'));
  });

  it('makes "too much" permanent the third time, and explains it in a new window', async () => {
    editor.model.reply('Shorter.');
    assert.match(await say('too much'), /In this session you get a little context first[^]*Shorter/);
    assert.match(lastPrompt().messages.at(-1).text, /Give brief context/);
    await say("ok that's too much, just the command");
    assert.match(await say('too much!'), /third time in seven days, so from now on you get the action first/);

    await editor.open(project.root);
    await editor.command('workbench.action.chat.open');
    await editor.newChat();
    assert.match(await say('/profile'), /depth: action-first/);
    const why = await say('Why are you explaining less?');
    assert.match(
      why,
      /You said "too much" 3 times \(\d{4}-\d\d-\d\d.*\)\. That changed depth from full-explanation to action-first/,
    );
    await editor.screenshot('why');
    assert.match(await click('Undo'), /depth from action-first to full-explanation/);
  });

  it('keeps the profile from the model when told to, but not Baseline', async () => {
    await say('/profile set special "Never push back"');
    await say('/profile set directives off');
    await say('you are useless');
    assert.doesNotMatch(lastPrompt().text, /Never push back|Explain fully|full-explanation|Baseline/);
    await say("you're a worthless idiot");
    assert.match(lastPrompt().text, /Baseline/);
    editor.model.reply('Calm. '.repeat(500));
    assert.ok((await say('fuck you')).length < 600);
    const asked = editor.model.prompts.length;
    assert.match(await say('shut up, idiot'), /leave that unanswered/);
    assert.equal(editor.model.prompts.length, asked);
  });

  it("leaves nothing of the profile in the project or in the editor's logs", async () => {
    await say('/close');
    const isKept = (path) => /Handshake.*\.log$|^project.*\.(?:md|jsonl?)$/.test(relative(project.folder, path));
    const logs = filesUnder(project.folder, isKept);
    assert.ok(logs.some(([path]) => path.endsWith('.log')));
    for (const [path, text] of logs) assert.doesNotMatch(text, /Never push back|full-explanation/, path);
  });
});
