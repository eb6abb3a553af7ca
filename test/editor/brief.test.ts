import assert from 'node:assert/strict';
import { grownHandshake } from '../history/grown';
import { linesOf, project, session } from '../support/projects';
import { Editor, EDITOR_TIMEOUT } from './support/editor';

const METRICS = 'metrics:\n  Specs: { count: "specs/*.md" }\n  Treasury: { run: node treasury.js }\n';
const SCHEDULE = '.handshake/local/schedule.json';

describe('the brief and the schedule in a real editor', function () {
  this.timeout(EDITOR_TIMEOUT);
  let shop, editor;

  before(async () => {
    const at = new Date(Date.now() - 3 * 86_400_000).toISOString();
    // Half a day away, so that no job comes due during the tests.
    const time = `"${new Date(Date.now() + 43_200_000).toTimeString().slice(0, 5)}"`;
    const schedule = `schedule: { refresh: ${time}, staleness: ${time}, brief: ${time} }\n`;
    shop = project(
      { 'specs/cart.md': '', 'treasury.js': 'console.log("$114.79")' },
      { config: METRICS + schedule, at, name: 'shop' },
    );
    await session(shop, ['task Price the cart']);
    await shop.call('schedule run');
    await shop.call('brief');
    shop.advance(60);
    shop.commit('Specify coupons', { 'specs/coupons.md': '' });
    await session(shop, ['question Which bank takes the payments?', 'blocked Get the [API](command:x) keys'], {
      actor: 'codex',
      summary: 'Specified coupons.',
    });
    editor = await Editor.start(shop, { settings: { 'handshake.schedule': true } });
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await editor.screenshot('brief-failure');
  });
  after(() => editor?.stop());

  it('runs the jobs that were missed while it was closed', async () => {
    const isDone = ({ at, state }) => state === 'done' && Date.parse(at) > shop.clock.getTime();
    await editor.until(() => Object.values(JSON.parse(shop.read(SCHEDULE)).jobs).every(isDone));
    await editor.statusItem.filter({ hasText: /Handshake (?:now|\dm)/ }).waitFor();
  });

  it('answers /brief without the model, with links that open the line', async () => {
    const reply = await editor.ask('@handshake /brief');
    await editor.screenshot('brief');
    assert.match(reply, /Overnight[^]*Specify coupons[^]*Session of codex: Specified coupons/);
    assert.match(reply, /Status[^]*Health 100[^]*Specs: 2 \(\+1, was 1\)[^]*Decisions[^]*Which bank/);
    assert.match(
      reply,
      /Today[^]*Price the cart, because[^]*Alerts[^]*Get the \[API\]\(command:x\) keys[^]*Failed metric/,
    );
    assert.equal(editor.model.prompts.length, 0);
    await editor.lastReply.getByRole('button', { name: 'Trust Metrics' }).waitFor();

    await editor.lastReply.locator('li', { hasText: 'Which bank' }).locator('a').click();
    const currentLine = (vscode) => {
      const active = vscode.window.activeTextEditor;
      return active?.document.lineAt(active.selection.active.line).text;
    };
    await editor.until(async () => (await editor.evaluate(currentLine)) === '- Which bank takes the payments?');
  });

  it('shows the exact command before it is trusted', async () => {
    await editor.palette('Handshake: Trust Metrics');
    const dialog = editor.page.locator('.monaco-dialog-box');
    assert.match(await dialog.innerText(), /run "node treasury.js"/);
    await dialog.getByRole('button', { name: 'Yes' }).click();
    await editor.until(() => shop.exists('../home/.obi/trust.json'));
    await editor.command('handshake.refresh');
    await editor.notice('Metrics: Specs: 2; Treasury: $114.79.').waitFor();
    await editor.command('notifications.clearAll');
    assert.match(shop.read(), /- Treasury: \$114\.79\n/);
  });

  it('previews /compress, moves on a yes, and finds the lines with /recall', async () => {
    shop.write({ 'HANDSHAKE.md': grownHandshake().text });
    assert.match(await editor.ask('@handshake /compress'), /Before: 2335 lines[^]*Nothing has changed yet/);
    await editor.screenshot('compress');
    assert.match(await editor.ask('@handshake /compress yes'), /Moved out of/);
    assert.ok(linesOf(shop.read()).length <= 370);
    assert.match(await editor.ask('@handshake /recall plan 2x3'), /2025-02-03: Chose plan 2x3/);
  });
});
