import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { callTool } from '../../src/operations/assistants/tools';
import { markdownFormat } from '../../src/operations/format';
import { operationNamed } from '../../src/operations/registry';
import { HANDSHAKE, hook, hooked } from '../assistants/support';
import { Sandbox } from '../support/sandbox';
import { occurrences } from '../support/text';
import { driven, ENDED, ran, RED, replied, said } from './support';
import { claudeRows, jsonLines, transcripts, TURN } from '../record/transcripts';

const GOAL = 'Round every fare to whole cents before it is stored';
const DAY = 24 * 60;

describe('the handover, in a project', () => {
  let project;
  beforeEach(() => (project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, 'fare.go': '' })));
  const peek = async (input = {}, overrides = {}) =>
    (await project.call('boot', { peek: true, ...input }, overrides)).context;
  const stored = () => Object.values(project.snapshot()).join();
  const turn = (session, ...acts) => driven(project, session).acts(...acts);
  const finish = async (session, ...acts) => {
    await project.call('boot', { session });
    await turn(session, ...acts, ENDED);
    return project.call('close', { session });
  };

  it('is rendered in chat, where what was said stays text', async () => {
    await turn('a', said(`${GOAL}, as [this](https://shop.test/x) and <b>that</b> say`), ENDED);
    const shown = operationNamed('handover').render(await project.call('handover'), markdownFormat(String));
    assert.match(shown, /^\*\*Latest request\*\*\n\n- "Round every fare/m);
    assert.ok(shown.includes('[this\\](https://shop.test/x) and &lt;b>that&lt;/b>'), shown);
  });

  /** A Claude Code session that has a transcript. */
  function recorded(id) {
    const path = join(project.folder, `${id}.jsonl`);
    const { send } = hooked(project, id);
    const event = (name, fields = {}) => send(name, { transcript_path: path, ...fields });
    return { path, event, add: (...rows) => fs.appendFileSync(path, jsonLines(rows)) };
  }

  for (const [ending, events] of Object.entries({
    'a kill in mid-turn': [],
    'a clean exit': [['Stop', { last_assistant_message: TURN.reply }], ['SessionEnd']],
    'a rate limit': [['StopFailure', { error: 'rate_limit' }]],
    'a compaction': [['PreCompact']],
  })) {
    it(`reaches another assistant after ${ending}`, () => {
      const session = recorded('a');
      session.event('UserPromptSubmit', {
        prompt: `<ide_selection>${'x\n'.repeat(12)}</ide_selection>${TURN.request}`,
      });
      session.add(...transcripts(project.root).claude);
      for (const [name, fields] of events) session.event(name, fields);
      const next = hooked(project, 'b', 'codex');
      assert.match(
        next.start(),
        /## Earlier work\n- Here: t-\w{6} "Round fares to whole cents" \(open; claude.*`TestRounds`/,
      );
      const context = next.prompt('continue');
      assert.match(
        context,
        /"Round fares to whole cents"[^]*FAILED.*`TestRounds`[^]*unverified\)\n- The root cause[^]*\[ \] Store cents[^]*- `fare\.go`$/m,
      );
      assert.deepEqual([occurrences(context, `- "${TURN.request}`), occurrences(context, TURN.reply)], [1, 1]);
      assert.doesNotMatch(project.read(), /Round fares|root cause/);
    });
  }

  it("reads a check's result from Cursor's hook, since its transcript has none", async () => {
    const send = (name, fields) =>
      hook(project, 'cursor', {
        conversation_id: 'c',
        workspace_roots: [project.root],
        hook_event_name: name,
        ...fields,
      });
    send('beforeSubmitPrompt', { prompt: GOAL });
    send('postToolUse', {
      tool_name: 'Shell',
      tool_input: { command: 'go test ./...' },
      tool_output: JSON.stringify({ exitCode: 1, stdout: RED }),
    });
    assert.match(await peek(), /Round every fare[^]*`TestRounds`/);
  });

  it('does without a transcript that is missing, cut short, a folder, binary or unknown, and finds both ends of a huge one', async () => {
    const filler = jsonLines([{ type: 'progress', data: 'x'.repeat(100_000) }]).repeat(200);
    const forms = {
      missing: () => undefined,
      cut: (path) => fs.writeFileSync(path, '{"type":"user","mess'),
      folder: (path) => fs.mkdirSync(path),
      binary: (path) => fs.writeFileSync(path, Buffer.from([0, 255, 10, 123, 0])),
      unknown: (path) => fs.writeFileSync(path, jsonLines([{ a: 1 }, { b: 2 }, { c: 3 }, 4, null])),
      huge: (path) =>
        fs.writeFileSync(
          path,
          jsonLines([claudeRows.user(GOAL)]) + filler + jsonLines([claudeRows.user('Round the huge fares')]),
        ),
    };
    for (const [name, make] of Object.entries(forms)) {
      const session = recorded(name);
      make(session.path);
      session.event('UserPromptSubmit', { prompt: `Round the ${name} fares` });
      session.event('Stop', { last_assistant_message: `Rounded the ${name} ones.` });
      assert.match(
        await peek(),
        new RegExp(`Latest request\\n- "Round the ${name} fares"[^]*Rounded the ${name} ones`),
      );
    }
    assert.match(stored(), /Round every fare/);
    assert.doesNotMatch(await project.show('doctor'), /Unexpected/);
  });

  it('gives the context with the next prompt when the start hook died before it could', () => {
    const session = hooked(project, 'a');
    const kill = join(project.folder, 'kill.cjs');
    fs.writeFileSync(kill, "require('node:child_process').execFile = () => process.kill(process.pid, 'SIGKILL');");
    const input = JSON.stringify({ session_id: 'a', hook_event_name: 'SessionStart', source: 'startup' });
    assert.equal(project.cli(['hook', 'claude'], { input, env: { NODE_OPTIONS: `--require ${kill}` } }).stdout, '');
    assert.match(session.prompt('Hello'), /Prices are whole cents/);
    assert.equal(session.prompt('Go on'), '');
  });

  it("tells an idle session's closing note once, and says when one is from another branch", async () => {
    const earlier = { now: () => new Date(Date.now() - 3_600_000) };
    await project.call('boot', { session: 'idle' }, earlier);
    await project.call('note', { kind: 'decision', text: 'Fares are cents', session: 'idle' }, earlier);
    const next = hooked(project, 'next');
    assert.match(next.start(), /## Continuation note\n(?!On ).*Fares are cents/);
    assert.equal(next.prompt('Hello'), '');

    await project.call('close', { session: 'next', summary: 'Mended the login.' });
    project.git('checkout', '-qb', 'feat/other');
    const context = await peek();
    assert.match(context, /## Continuation note\nOn another branch: Mended the login\./);
    assert.doesNotMatch(context, /no open task/);
  });

  it('fills the five parts of the continuation note, marks what the repository contradicts, and is in the brief and status', async () => {
    project.commit('Add', { 'src/old.go': '1' });
    project.git('rm', '-q', 'src/old.go');
    project.commit('Remove', { 'src/new.go': '2' });
    const todo = {
      kind: 'listed',
      steps: [
        { text: 'Store cents', state: 'active' },
        { text: 'Migrate', state: 'open' },
      ],
    };
    const reply = replied('The cause is in `src/old.go`.\n\nShould refunds be rounded too?');
    const { continuation } = await finish('a', said(GOAL), todo, ran('go test ./...', RED, 1), reply);
    assert.match(
      fs.readFileSync(continuation, 'utf8'),
      /Last session[^]*Round every[^]*In flight[^]*Store cents[^]*TestRounds[^]*Parking lot[^]*refunds[^]*Next[^]*Migrate[^]*Critical context[^]*The cause/,
    );
    assert.match(await peek(), /The cause is in `src\/old\.go`\. \[STALE: /);
    assert.match(
      await project.show('status'),
      /Round every fare.*\n- Open steps: Store cents; Migrate\n- Failing: TestRounds/,
    );
    assert.match(await project.show('brief'), /Decisions\n- Should refunds[^]*Today\n- Fix "TestRounds"/);
    assert.doesNotMatch(project.read('.handshake/local/CAPTAIN_BRIEF.md'), /refunds|TestRounds/);
  });

  it('does not call stale what the project never had', async () => {
    project.commit('Add', { 'go.mod': 'module shop\n\ngo 1.26\n', 'src/fares.go': '1' });
    const cause = 'The cause is in `src/receive-pack.c` of the server, since commit `8ac0d38`. It needs `Go 1.20+`.';
    await finish('a', said(GOAL), replied(cause));
    assert.ok((await peek()).includes(`${cause}\n`));
  });

  it('holds to a budget that the user set, and is a pointer for one who wants a fresh start', async () => {
    await turn(
      'a',
      said(GOAL),
      replied(Array.from({ length: 60 }, (_, index) => `Zone ${index} is off because of a float.`).join('\n\n')),
    );
    const { context, tokens } = await project.call('boot', { peek: true, budget: 400 });
    assert.ok(tokens <= 400);
    assert.match(context, /Prices are whole cents[^]*Round every fare/);
    await project.call('profile set', { key: 'memory', value: 'fresh-start' });
    assert.match(await peek(), /## Handover\n- Earlier work is left out.*`handshake handover`/);
  });

  it('names the rot in the file that the assistant loads, and points to a handoff file', async () => {
    project.commit('Add', {
      'src/old.go': '1',
      'src/a.go': '',
      'AGENTS.md': '# Shop\n\nFares are in `src/old.go`.\n',
      'HANDOFF.md': '# Notes\n',
    });
    project.git('rm', '-q', 'src/old.go');
    project.commit('Remove');
    assert.match(
      await peek({}, { actor: 'codex' }),
      /AGENTS\.md line 3 is STALE: .*src\/old\.go[^]*handoff notes in `HANDOFF\.md`/,
    );
    assert.doesNotMatch(await peek({}, { actor: 'claude' }), /AGENTS\.md line/);
  });

  it("travels with its branch as the repository's file, and is offered for removal after the merge", async () => {
    project.git('checkout', '-qb', 'feat/cents');
    assert.equal(project.cli(['handover', '--write']).status, 1);
    await turn('a', said(`${GOAL}. Never touch the ledger.`), ran('go test ./...', RED, 1));
    const { written, context } = project.json('handover', '--write');
    assert.deepEqual([written, project.read(written).includes(context)], ['.handshake/handover/feat-cents.md', true]);
    project.commit('Hand over');
    const other = new Sandbox({}, { git: false });
    other.git('clone', '-q', project.root, '.');
    assert.match(
      (await other.call('boot')).context,
      /From the repository's file .*not this user's words[^]*\n> - "Round every[^]*TestRounds/,
    );
    assert.deepEqual((await other.call('review')).proposals, []);

    project.git('checkout', '-q', 'main');
    project.git('merge', '-q', 'feat/cents');
    const { id } = (await project.call('review')).proposals.find(({ text }) => text === `Remove ${written}`);
    await project.call('review accept', { id });
    assert.equal(project.exists(written), false);
  });

  it('is read from the transcripts on disk by connect, unless told not to, and never again once forgotten', async () => {
    const dashed = project.root.replace(/[^a-z0-9]/gi, '-');
    const rows = transcripts(project.root);
    const files = {
      [`.claude/projects/${dashed}/claude.jsonl`]: jsonLines([
        ...Array(40).fill({ type: 'summary', summary: 'Another session' }),
        ...rows.claude.map((row) => ({ ...row, parentUuid: 'in-an-earlier-file' })),
      ]),
      [`.claude/projects/${dashed}-two/foreign.jsonl`]: jsonLines(transcripts(`${project.root}-two`).claude),
      '.codex/sessions/2027/01/01/rollout-1.jsonl': jsonLines(rows.codex),
      '.gemini/tmp/shop/chats/session-1.jsonl': jsonLines(rows.gemini),
      '.gemini/tmp/shop/.project_root': project.root,
      '.copilot/session-state/copilot/events.jsonl': jsonLines(rows.copilot),
      [`.cursor/projects/${dashed.slice(1)}/agent-transcripts/cursor/cursor.jsonl`]: jsonLines(rows.cursor),
    };
    for (const [path, text] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(project.home, path)), { recursive: true });
      fs.writeFileSync(join(project.home, path), text);
    }
    assert.deepEqual(project.json('connect', 'claude', '--no-history').read, []);
    assert.match(project.cli(['connect', 'claude']).stdout, /Read 5 transcripts/);
    assert.match(await peek(), /Round fares to whole cents[^]*TestRounds/);
    assert.deepEqual(project.json('forget', '--all').sessions.sort(), [
      'claude',
      'codex',
      'copilot',
      'cursor',
      'gemini',
    ]);
    assert.deepEqual(project.json('resume').recent, []);
  });

  it("calls a turn unfinished, in a transcript that marks no turn's end, only if its last reply announces more", () => {
    const folder = join(project.home, '.claude', 'projects', project.root.replace(/[^a-z0-9]/gi, '-'));
    fs.mkdirSync(folder, { recursive: true });
    const sessions = {
      answered: ['Explain how refunds reach the ledger', 'They are booked at night, in one batch.'],
      killed: ['Find out why the favicon is blurry', 'Let me read the icon first.'],
    };
    for (const [id, [request, reply]] of Object.entries(sessions)) {
      const rows = [claudeRows.user(request), claudeRows.reply(reply)].map((row) => ({ ...row, cwd: project.root }));
      fs.writeFileSync(join(folder, `${id}.jsonl`), jsonLines(rows));
    }
    project.json('connect', 'claude');
    const states = Object.fromEntries(project.json('threads', '--all').threads.map(({ goal, state }) => [goal, state]));
    assert.deepEqual(states, { [sessions.answered[0]]: 'done', [sessions.killed[0]]: 'open' });
  });

  it('takes a Stop hook for the end of a turn, and edits that may have been committed by hand for finished work', () => {
    const folder = join(project.home, '.claude', 'projects', project.root.replace(/[^a-z0-9]/gi, '-'));
    fs.mkdirSync(folder, { recursive: true });
    for (const [day, what] of ['cents', 'cents in refunds'].entries()) {
      const rows = [
        claudeRows.user(`Round every stored fare to whole ${what}`),
        ...claudeRows.tool('1', 'Write', { file_path: project.path('fare.go'), content: what }),
        claudeRows.reply('Next, I will wait for your review.'),
        { type: 'progress', data: { type: 'hook_progress', hookEvent: 'Stop' } },
      ];
      const stamp = { cwd: project.root, gitBranch: 'main', timestamp: new Date(Date.now() - (2 - day) * 86_400_000) };
      fs.writeFileSync(join(folder, `s${day}.jsonl`), jsonLines(rows.map((row) => ({ ...row, ...stamp }))));
    }
    project.json('connect', 'claude');
    assert.deepEqual(
      project.json('threads', '--all').threads.map(({ open }) => open),
      [[], []],
    );
  });

  it('is forgotten everywhere, one session at a time, with what an earlier release journalled', async () => {
    const old = {
      v: 1,
      type: 'turn',
      session: 'old',
      by: 'codex',
      at: new Date().toISOString(),
      file: 'HANDSHAKE.md',
      branch: 'main',
    };
    project.write({
      '.git/handshake/journal/main.root.jsonl': jsonLines([
        { ...old, request: 'Ask about "zebras"', report: 'Zebras are striped.' },
      ]),
    });
    assert.match(await peek(), /Ask about "zebras"[^]*Zebras are striped/);
    await project.call('note', { kind: 'task', text: 'Keep this task', session: 'a' });
    await finish('a', said('Price the giraffes. Never feed the giraffes.'), replied('Giraffes are tall.'));
    assert.deepEqual([project.cli(['forget']).status, project.cli(['forget', '--session', 'none']).status], [2, 1]);
    await project.call('forget', { session: 'a' });
    assert.doesNotMatch(stored(), /giraffe/i);
    assert.match(await peek(), /Keep this task[^]*zebras/);
    await project.call('forget', { all: true });
    assert.doesNotMatch(stored(), /zebra/i);
  });

  it('is not kept at all when that is turned off', async () => {
    project.env.HANDSHAKE_CAPTURE = 'off';
    hooked(project, 'b').prompt('Price the zebras');
    hooked(project, 'b').stop('The zebras are priced.');
    assert.doesNotMatch(stored(), /zebra/);
  });

  it('starts an assistant with the handover as one argument, which its boot then leaves out', async function () {
    if (process.platform === 'win32') this.skip();
    const bin = join(project.folder, 'bin');
    fs.mkdirSync(bin);
    const script = `#!/bin/sh\nprintf '%s|%s|%s' "$#" "$1" "$2" > "${bin}/args"\nprintf %s "$HANDSHAKE_RESUMED" > "${bin}/resumed"\n`;
    fs.writeFileSync(join(bin, 'gemini'), script, { mode: 0o755 });
    project.env.PATH = bin + delimiter + project.env.PATH;
    assert.match(project.cli(['resume', 'gemini']).stderr, /No work has been captured on main/);
    await turn('a', said(`${GOAL}; $(touch ran)`));
    assert.match(project.cli(['resume']).stdout, /Round every.*\(open; on main, checked out/);
    assert.equal(project.cli(['resume', 'gemini']).status, 0);
    const [count, flag, prompt] = fs.readFileSync(join(bin, 'args'), 'utf8').split('|');
    assert.deepEqual([count, flag, prompt.includes('$(touch ran)'), project.exists('ran')], ['2', '-i', true, false]);
    project.env.HANDSHAKE_RESUMED = fs.readFileSync(join(bin, 'resumed'), 'utf8');
    assert.doesNotMatch(hooked(project, 'b').prompt(prompt), /## Handover/);
    assert.equal(project.json('handover').handover.requests.length, 1);
  });

  it('is searched by recall with the handshake, in any script', async () => {
    await turn('a', said('ปัดเศษค่าโดยสารเป็นสตางค์'), replied('Налоги считает функция `fareCents`.'));
    const found = async (query) =>
      (await project.call('recall', { query })).results.map(({ source, kind }) => `${source} ${kind}`);
    assert.deepEqual(await found('ค่าโดยสาร'), ['handover request']);
    assert.deepEqual(await found('нал'), ['handover reply']);
    assert.deepEqual(await found('prices whole'), ['handshake undefined']);
    assert.deepEqual(await found('ภาษี'), []);
  });

  it('proposes what outlived its session, and writes only what is accepted', async () => {
    const todo = {
      kind: 'listed',
      steps: [
        { text: 'Price the cart', state: 'done' },
        { text: 'Migrate old rows', state: 'open' },
      ],
    };
    const acts = [said(GOAL), todo, replied('We decided to store integers.\n\nShould refunds be rounded too?')];
    const proposed = async () => (await project.call('review')).proposals;
    await turn('a', ...acts, ENDED);
    assert.deepEqual(
      (await proposed()).map(({ kind }) => kind),
      ['done', 'decision'],
    );
    await driven(project, 'a').end();
    const all = await proposed();
    assert.deepEqual(
      all.map(({ kind, text }) => `${kind} ${text}`),
      [
        'done Price the cart',
        'task Migrate old rows',
        'question Should refunds be rounded too?',
        'decision We decided to store integers.',
      ],
    );
    assert.equal(project.read(), HANDSHAKE);
    for (const { id } of all) await project.call('review accept', { id });
    for (const line of ['[x] Price the cart', '[ ] Migrate old rows', 'Should refunds', 'We decided'])
      assert.equal(occurrences(project.read(), line), 1);
    assert.deepEqual(await proposed(), []);
    assert.doesNotMatch(await peek(), /\(user\) did not close/);
  });

  it('calls a task probably done once its branch is squashed and deleted, and not before', async () => {
    project.git('checkout', '-qb', 'tax');
    await project.call('note', { kind: 'task', text: 'Add the tax' });
    const done = async () =>
      (await project.call('review')).proposals.filter(({ kind }) => kind === 'done').map(({ text }) => text);
    assert.deepEqual(await done(), []);
    project.commit('Tax', { 'tax.go': '1\n' });
    assert.deepEqual(await done(), []);
    project.git('checkout', '-q', 'main');
    project.git('merge', '--squash', 'tax');
    project.commit('Tax (#2)');
    project.git('branch', '-qD', 'tax');
    assert.deepEqual(await done(), ['Add the tax']);
  });

  it('keeps a project fresh whose every day is a pull request, and not one that is left alone', async () => {
    project.advance(0);
    await project.call('refresh');
    project.commit('Date');
    for (let day = 1; day <= 6; day++) {
      project.advance(DAY);
      project.git('checkout', '-qb', `day-${day}`);
      assert.doesNotMatch((await project.call('boot')).context, /It is stale/, `day ${day}`);
      project.commit('Work', { [`${day}.go`]: '1' });
      await project.call('close');
      project.git('checkout', '-q', 'main');
      project.git('merge', '--squash', `day-${day}`);
      project.commit(`Day ${day}`);
    }
    project.advance(5 * DAY);
    assert.match(await peek(), /It is stale/);
  });

  it('credits a commit to the session that made it, whichever closes first', async () => {
    for (const session of ['coder', 'reader']) await project.call('boot', { session });
    project.commit('Round fares', { 'fare.go': '1' });
    await turn(
      'coder',
      said(GOAL),
      ran('git commit -am x', `[main ${project.git('rev-parse', '--short', 'HEAD')}] Round fares`),
      ENDED,
    );
    assert.equal((await project.call('close', { session: 'reader' })).summary, null);
    assert.match((await project.call('close', { session: 'coder' })).summary, /"Round fares"/);
  });

  it("credits a tool's note to the session that called it, in the worktree that it has entered", async () => {
    const tree = join(project.folder, 'tree');
    project.git('worktree', 'add', '-q', tree, '-b', 'side');
    const [first, second] = ['a', 'b'].map(recorded);
    first.event('UserPromptSubmit', { prompt: GOAL });
    second.event('UserPromptSubmit', { prompt: 'Translate the page' });
    const note = { kind: 'decision', text: 'Store "cents" as integers' };
    first.add({ ...claudeRows.tool('1', 'mcp__handshake__note', note)[0], cwd: tree });
    await callTool(operationNamed('note'), note, project.context({ actor: 'claude' }));
    assert.match(fs.readFileSync(join(tree, 'HANDSHAKE.md'), 'utf8'), /as integers/);
    assert.match(project.read('.git/handshake/journal/wt-tree.root.jsonl'), /"type":"note".*"session":"a"/);
    assert.equal(project.read(), HANDSHAKE);
  });

  it('goes on saving a session that steps into a repository inside its own', async () => {
    project.git('init', '-q', 'vendor/lib');
    const session = hooked(project, 'a');
    session.prompt(GOAL);
    session.send('Stop', { cwd: project.path('vendor/lib'), last_assistant_message: 'The fault is in the library.' });
    assert.match(await peek(), /The fault is in the library/);
    assert.equal(hooked(project, 'b').send('SessionStart', { cwd: project.path('vendor/lib') }), '');
  });
});
