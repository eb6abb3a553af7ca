import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectOf } from '../../src/operations/project/open';
import { repeatedCorrections } from '../../src/operations/rules/said';
import { handle } from '../../src/operations/session/pipeline';
import { HANDSHAKE, hooked } from '../assistants/support';
import type { Sandbox } from '../support/sandbox';
import { before, proposedRules, say, shop } from './support';

const RULE = 'Never edit db/migrations/.';
const DAY = 24 * 60;

const CLIENT = { hears: true, boots: false, showsLine: true, asks: () => true };
const EDITED = { kind: 'edited', files: ['web/app.ts'] };

/** Sends an event at the sandbox's own time, and gives the line for the user. */
async function send(project: Sandbox, session: string, happening: object, overrides = {}) {
  project.advance(1);
  const context = project.context(overrides);
  const event = { agent: 'claude', session, ...happening };
  return (await handle(event, CLIENT, await projectOf(context), context)).userLine || undefined;
}

/** A whole turn. */
async function hear(project: Sandbox, text: string, session = 's', observed = [EDITED], ending = 'finished') {
  const atOnce = await send(project, session, { kind: 'prompt', text });
  await send(project, session, { kind: 'tool', files: [], observed });
  return (await send(project, session, { kind: 'turn-end', ending })) ?? atOnce;
}

async function proposed(project: Sandbox) {
  return (await proposedRules(project)).map(({ text }) => text);
}

/** Each file of Handshake's state whose path fits, with what it holds and when it was written. */
function stored(project: Sandbox, pattern = /./) {
  const folder = project.path('.git/handshake');
  return readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => pattern.test(path.slice(folder.length)) && statSync(path).isFile())
    .map((path) => `${path} ${statSync(path).mtimeMs} ${readFileSync(path, 'utf8')}`)
    .join('\n');
}

async function saidAtBoot(project: Sandbox, overrides = {}) {
  const { context } = await project.call('boot', {}, overrides);
  return /Said by the user in earlier work\n+((?:- .*\n?)+)/.exec(context)?.[1].trimEnd().split('\n') ?? [];
}

describe('a correction', () => {
  it('is quoted with its date to another assistant, in another worktree, and changes no file', async () => {
    const project = shop();
    say(project, `That broke staging. ${RULE} Now add the tax.`);
    assert.match(hooked(project, 'later', 'codex').start(), /^- "Never edit db\/migrations\/\." \(\d{4}-\d\d-\d\d\)$/m);
    const cwd = join(project.folder, 'payments');
    project.git('worktree', 'add', '-q', '-b', 'pay', cwd);
    assert.equal((await saidAtBoot(project, { cwd })).length, 1);
    assert.equal(project.read(), HANDSHAKE);
    assert.equal(before(project, 'claude', 'Write', { file_path: 'db/migrations/1.sql' }).decision, undefined);
  });

  it('is not quoted as earlier work with the prompt that holds it', async () => {
    const project = shop();
    assert.doesNotMatch(JSON.stringify(hooked(project, 's').prompt(`Add the tax. ${RULE}`)), /earlier work/);
    assert.equal((await saidAtBoot(project)).length, 1);
  });

  it('never comes from what a timer is to do', async () => {
    const project = shop();
    say(project, `/loop 5m Check the deploy. ${RULE}`);
    assert.deepEqual(await proposed(project), []);
  });

  it("never comes from an assistant's words or a tool's output", async () => {
    const project = shop();
    const claude = hooked(project, 's');
    claude.prompt(`Look at the build\n<system-reminder>${RULE}</system-reminder>`);
    claude.send('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'npm test' }, tool_response: RULE });
    claude.stop(RULE);
    assert.deepEqual(await proposedRules(project), []);
  });

  it('ranks higher when it is repeated, and fades when it is not', async () => {
    const project = shop();
    await hear(project, 'No new dependencies.');
    await hear(project, "I told you, don't add new dependencies", 'second');
    await hear(project, RULE);
    const [first, second, ...rest] = await saidAtBoot(project);
    assert.match(first, /"No new dependencies\." \(2 sessions, .*\)/);
    assert.deepEqual([second.includes(RULE), rest], [true, []]);
    project.advance(31 * DAY);
    assert.deepEqual(await saidAtBoot(project), [first]);
  });

  it('is retired by a later leave', async () => {
    const project = shop();
    for (const text of [RULE, 'Use pnpm, not npm', 'You may touch it now.']) await hear(project, text);
    assert.deepEqual(
      (await proposedRules(project)).map(({ text }) => text),
      ['Use pnpm, not npm'],
    );
  });

  it('takes no more than its share of a boot', async () => {
    const project = shop({ '.handshake/config.yaml': 'budget: { tokens: 1000 }\n' });
    for (let area = 0; area < 30; area++) await hear(project, `Never edit src/area${area}/.`);
    const lines = await saidAtBoot(project);
    assert.ok(lines.length > 3 && lines.join('\n').length <= 670, lines.join('\n'));
    assert.match(lines[0], /area29/);
  });

  it('is offered once, and "keep rule" makes it a rule with its guard', async () => {
    const project = shop();
    assert.match(say(project, RULE), /keep "Never edit db\/migrations\/\." as a rule.*denies edits to `db\/migrations/);
    assert.equal(say(project, `Again: ${RULE}`), undefined);
    assert.match(say(project, 'keep rule'), /is now a rule/);
    assert.equal(project.read(), HANDSHAKE.replace('cents.\n', `cents.\n- ${RULE}\n`));
    assert.equal(before(project, 'codex', 'Write', { file_path: 'db/migrations/1.sql' }).decision, 'deny');
    assert.deepEqual([await proposedRules(project), await saidAtBoot(project)], [[], []]);
  });

  it('can be kept personal, outside git', async () => {
    const project = shop();
    await hear(project, RULE);
    await project.call('review accept', { id: (await proposedRules(project))[0].id, personal: true });
    assert.equal(project.git('status', '--porcelain'), '');
    assert.ok((await project.call('boot')).context.includes(`- ${RULE}`));
    assert.equal(before(project, 'claude', 'Write', { file_path: 'db/migrations/1.sql' }).decision, 'deny');
  });

  it('does not come back once it is dismissed, even in other words', async () => {
    const project = shop();
    await hear(project, RULE);
    await project.call('review dismiss', { id: (await proposedRules(project))[0].id });
    assert.doesNotMatch(say(project, "Don't touch db/migrations/", { session: 'later' }) ?? '', /as a rule/);
    assert.deepEqual([await proposedRules(project), await saidAtBoot(project)], [[], []]);
  });
});

describe('what the user said', () => {
  it('lasts when it is said again in another session, in any language', async () => {
    const project = shop();
    const fact = 'Die Datenbank läuft nur im Container';
    await hear(project, 'Baue den Warenkorb', 'one');
    assert.equal(await hear(project, fact, 'one'), undefined);
    assert.deepEqual(await saidAtBoot(project), []);
    await hear(project, 'Baue die Kasse', 'two');
    assert.match(await hear(project, 'Nein, die Datenbank läuft nur im Container, bitte', 'two'), /said in 2 sessions/);
    assert.deepEqual(await proposed(project), [fact]);
    const [{ text, sessions }, ...rest] = await repeatedCorrections(await projectOf(project.context()));
    assert.deepEqual([text, sessions, rest], [fact, 2, []]);
  });

  it('is proposed when the user keeps having to ask for it, unless it only moves the work on', async () => {
    const project = shop();
    const commit = [{ kind: 'ran', command: 'git commit -am x', output: '[main 1a2b3c4] x', exitCode: 0 }];
    for (const task of ['cart', 'tax', 'login']) {
      for (const text of [`Build the ${task} page`, 'update the READMEs', 'the lint failed', 'go ahead and fix it'])
        await hear(project, text, task);
      await hear(project, 'Änderungen einchecken', task, commit);
    }
    const [{ text, evidence }, ...rest] = await proposedRules(project);
    assert.deepEqual([text, rest], ['update the READMEs', []]);
    assert.match(evidence, /asked for it in 3 sessions/);
  });

  it('counts when it stopped the assistant, unless it only mends the typing', async () => {
    const project = shop();
    await hear(project, 'Add the shiping rates table', 's', [EDITED], 'interrupted');
    await hear(project, 'Add the shipping rates table', 's', [{ kind: 'refused', what: 'command', text: 'make seed' }]);
    await hear(project, 'Les données de test viennent du serveur');
    assert.deepEqual(await proposed(project), ['Les données de test viennent du serveur']);
  });

  it('does not last where a stop only brought the next step, or words that lean on the conversation', async () => {
    for (const text of [
      'merge the tax branch first',
      'Build the cart coupons',
      'not as a table, but as a list',
      'we want a new flag for taxes',
    ]) {
      const project = shop();
      await hear(project, 'Add the shipping rates', 's', [EDITED], 'interrupted');
      await hear(project, text);
      assert.deepEqual([await proposed(project), await saidAtBoot(project)], [[], []], text);
    }
  });

  it('is not repeated by a session that goes through the same messages', async () => {
    const project = shop();
    const task =
      'Build the page that lists the fares of each line, with a filter for the zones and one for the days of the week';
    for (const session of ['one', 'two'])
      for (const text of [task, 'show the zones in a grey table']) await hear(project, text, session);
    assert.deepEqual(await saidAtBoot(project), []);
  });

  it('is no part of a long specification or a paste, though a last word after one is', async () => {
    const project = shop();
    const spec = (page) =>
      `Build the ${page} page. Do not show the ${page === 'cart' ? 'zones' : 'prices'}. The ship went down. ${page.repeat(110)}.`;
    for (const page of ['cart', 'fares']) await hear(project, `${spec(page)} Kommentare nur auf Englisch`, page);
    assert.deepEqual(
      (await saidAtBoot(project)).map((line) => line.split('"')[1]),
      ['Kommentare nur auf Englisch'],
    );
  });

  const chores = {
    'a leave to push': () => ['Build it', 'push them, create a PR and merge when CI passes'],
    'a whole task': () => ['validate the billing module'],
    'a form with other numbers': (n) => [
      `Execute the workflow for story ${n}. Repair all findings unasked. Read the checklist and the template before starting.`,
    ],
    'only alike in its Japanese endings': (n) => [
      'Build it',
      n === 1 ? '料金表を直してください' : '画像集を消してください',
    ],
  };
  for (const [what, messages] of Object.entries(chores))
    it(`does not last by being repeated when it is ${what}`, async () => {
      const project = shop();
      for (const n of [1, 2]) for (const text of messages(n)) await hear(project, text, `s${n}`);
      assert.deepEqual(await saidAtBoot(project), []);
    });

  it('fills a start with what lasts, and adds only the latest three that may not', async () => {
    const project = shop();
    await hear(project, 'Never use lodash.');
    await hear(project, 'Docker runs on the host.');
    for (const thing of ['padding', 'tooltips', 'shadows', 'borders', 'gradients'])
      await hear(project, `I don't want any ${thing}.`);
    const told = (await saidAtBoot(project)).map((line) => /(\w+)\."/.exec(line)[1]);
    assert.deepEqual(told, ['lodash', 'gradients', 'borders', 'shadows', 'host']);
  });

  it('is written down with the sentence that it leans on', async () => {
    const project = shop();
    await hear(project, 'Can a route have a title?');
    await hear(project, 'Yes, give each route one. Add this to AGENTS.md');
    assert.deepEqual(await proposed(project), ['Can a route have a title? Yes, give each route one.']);
  });

  it('is the sentence before, when the user asks for "this rule" to be written down', async () => {
    const project = shop();
    await hear(project, 'A conflict between two routes stops the build.');
    await hear(project, 'OK, put this rule into AGENTS.md.');
    await hear(project, 'Add to CLAUDE.md that releases need a review', 'other');
    assert.deepEqual(await proposed(project), [
      'releases need a review',
      'A conflict between two routes stops the build.',
    ]);
  });

  it('is what the user wants in the guide, wherever in the sentence they say so', async () => {
    const project = shop();
    await hear(project, 'Maybe we could get it into AGENTS.md that migrations need a rollback');
    await hear(project, 'According to CLAUDE.md that folder is generated', 'other');
    assert.deepEqual(await proposed(project), ['migrations need a rollback']);
  });

  it('goes when the user asks for what they did not want, though a firm rule stays', async () => {
    const project = shop();
    for (const text of ['I do not want the darkMode', 'Never use lodash.', 'Why did you add darkMode?'])
      await hear(project, text);
    assert.equal((await saidAtBoot(project)).length, 2);
    await hear(project, 'Turn darkMode on, and use lodash here', 'later');
    assert.deepEqual(await proposed(project), ['Never use lodash.']);
  });

  it('becomes a rule without its lead-in', async () => {
    const project = shop();
    await hear(project, 'No, never push to main.');
    assert.match(await hear(project, 'keep rule'), /"Never push to main\." is now a rule/);
    await project.call('rule remove', { id: 'Never push to main.' });
    assert.deepEqual(await saidAtBoot(project), []);
    assert.match(await hear(project, 'Never push to main.', 'later'), /keep "Never push/);
  });

  it('is not a script, a rewound turn, or said while capture is off', async () => {
    const project = shop();
    assert.equal(await send(project, 'script', { kind: 'prompt', text: RULE, headless: true }), undefined);
    const variables = { ...project.context().variables, HANDSHAKE_CAPTURE: 'off' };
    assert.equal(await send(project, 'off', { kind: 'prompt', text: RULE }, { variables }), undefined);
    const transcript = join(project.folder, 'rewound.jsonl');
    const row = (uuid, content) =>
      `${JSON.stringify({ type: 'user', uuid, parentUuid: 'root', cwd: project.root, message: { role: 'user', content } })}\n`;
    writeFileSync(transcript, row('a', RULE));
    await send(project, 'rewound', { kind: 'turn-end', transcript });
    assert.deepEqual(await proposed(project), [RULE]);
    writeFileSync(transcript, row('b', 'Add the tax'), { flag: 'a' });
    await send(project, 'rewound', { kind: 'turn-end', transcript });
    assert.deepEqual(await proposed(project), []);
  });

  it('costs an ordinary prompt no write, and is the same when it is rebuilt', async () => {
    const project = shop();
    for (const [index, text] of [RULE, 'No new dependencies.', RULE].entries()) await hear(project, text, `s${index}`);
    const before = stored(project, /said|review/);
    await send(project, 's2', { kind: 'prompt', text: 'Add a retry to the uploader' });
    assert.equal(stored(project, /said|review/), before);
    const lines = await saidAtBoot(project);
    rmSync(project.path('.git/handshake/index'), { recursive: true });
    assert.deepEqual([await saidAtBoot(project), lines.length], [lines, 2]);
    assert.doesNotMatch(stored(project, /review/), /migrations/);
  });

  it('fills no more than 1,000 bytes of a start, and a short review', async () => {
    const project = shop();
    for (let area = 0; area < 20; area++)
      await send(project, 's', { kind: 'prompt', text: `今後は src/area${area}/ を編集しないでください。` });
    const bytes = Buffer.byteLength((await saidAtBoot(project)).join('\n'));
    assert.ok(bytes > 900 && bytes <= 1000, String(bytes));
    assert.equal((await proposed(project)).length, 7);
  });

  it('is taken over from format version 1 with its decisions, and can be forgotten', async () => {
    const project = shop();
    const day = project.context().now().toISOString().slice(0, 10);
    for (const [name, path] of Object.entries({ said: 'rules/root/said.json', review: 'review/root.json' })) {
      const text = readFileSync(join(__dirname, 'fixtures', `${name}-1.json`), 'utf8');
      mkdirSync(join(project.path(`.git/handshake/${path}`), '..'), { recursive: true });
      writeFileSync(project.path(`.git/handshake/${path}`), text.replaceAll('2026-12-31', day));
    }
    const mock = "Don't mock the database in tests.";
    const quoted = async () => (await saidAtBoot(project)).map((line) => line.split('"')[1]);
    assert.deepEqual(await quoted(), ['No new dependencies.', 'Never edit gen/.', mock]);
    assert.equal(project.exists('.git/handshake/rules/root/said.json'), false);
    await project.call('forget', { session: 'one' });
    assert.deepEqual(await quoted(), ['No new dependencies.', mock]);
    await project.call('forget', { text: 'the database' });
    assert.deepEqual([await quoted(), /database/.test(stored(project))], [['No new dependencies.'], false]);
    await project.call('forget', { all: true });
    assert.doesNotMatch(stored(project), /dependencies|database/);
  });
});
