import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { operationNamed } from '../../src/operations/registry';
import { HANDSHAKE, hook, hooked } from '../assistants/support';
import { claudeRows, jsonLines } from '../record/transcripts';
import { Sandbox } from '../support/sandbox';

const FAILED = ['npm test', 'npm error Missing script: "test"'] as const;
const REMEDY = 'npm run test:unit';
const LESSON = `\`npm test\` failed with "npm error Missing script: 'test'"; \`${REMEDY}\` worked.`;
const MANIFEST = JSON.stringify({ scripts: { 'test:unit': 'mocha' } });

const shop = (files = {}) => new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, 'package.json': MANIFEST, ...files });

/** One turn of Claude Code, which runs these commands. One with an output fails. */
function work(project, id, commands, parentUuid = 'first', request = 'Round the fares') {
  const transcript_path = join(project.folder, `${id}.jsonl`);
  const turn = `${id}-${fs.existsSync(transcript_path) ? fs.statSync(transcript_path).size : 0}`;
  const rows = [
    claudeRows.user(`${request}, ${turn}`, { parentUuid }),
    ...commands.flatMap((each, index) => {
      const [command, output] = [each].flat();
      const result = output === undefined ? '' : `Exit code 1\n${output}`;
      return claudeRows.tool(`${turn}-${index}`, 'Bash', { command }, result, { is_error: output !== undefined });
    }),
    claudeRows.reply('Done.'),
  ];
  const stamp = { cwd: project.root, timestamp: new Date().toISOString() };
  fs.appendFileSync(
    transcript_path,
    jsonLines(rows.map((row, index) => ({ ...row, ...stamp, uuid: `${turn}.${index}` }))),
  );
  hooked(project, id).send('Stop', { transcript_path, prompt_id: turn });
}

const fail = (session, [command, output] = FAILED) =>
  session.send('PostToolUseFailure', { tool_name: 'Bash', tool_input: { command }, error: `Exit code 1\n${output}` });
const listed = (project) => project.json('lessons').lessons;

describe('lessons', function () {
  this.timeout(120_000);

  it('tells one that was seen once when its failure happens, and once', () => {
    const project = shop();
    work(project, 'a', [FAILED, REMEDY]);
    const session = hooked(project, 'b');
    assert.doesNotMatch(session.start(), /test:unit/);
    assert.equal(fail(session, ['npm test', 'AssertionError: Missing script of the play']), '');
    assert.ok(fail(session).endsWith(LESSON));
    assert.equal(fail(session), '');
  });

  it('tells none whose remedy a guard stops', () => {
    const project = shop();
    for (const id of ['a', 'b']) work(project, id, [FAILED, 'yarn test']);
    const isTold = (id) => {
      const session = hooked(project, id);
      return [session.start().includes('`yarn test` worked'), listed(project).length > 0];
    };
    assert.deepEqual(isTold('c'), [true, true]);
    project.cli(['rule', 'add', 'Never use yarn']);
    assert.deepEqual(isTold('d'), [false, false]);
    assert.equal(fail(hooked(project, 'd')), '');
  });

  it('tells it beforehand, once, to a request like the one that led to it', () => {
    const project = shop();
    work(project, 'a', [FAILED, REMEDY], 'first', 'Run the tests');
    const session = hooked(project, 'b');
    const told = (prompt) => session.send('UserPromptSubmit', { prompt }).includes(LESSON);
    session.start();
    assert.deepEqual(['Run the seed', 'Now test the fares', 'Test them again'].map(told), [false, true, false]);
    assert.ok(fail(session).endsWith(LESSON));
  });

  it("knows the failure in each client's event, with or without a status", () => {
    const project = shop();
    work(project, 'a', [FAILED, REMEDY]);
    const [command, output] = FAILED;
    const after = (tool_name, more) => ({
      hook_event_name: 'PostToolUse',
      tool_name,
      tool_input: { command },
      ...more,
    });
    const events = {
      claude: after('Bash', {
        tool_input: { command: `${command} 2>&1 | tail` },
        tool_response: { stdout: output, interrupted: false },
      }),
      codex: after('Bash', { tool_response: output }),
      gemini: after('run_shell_command', {
        hook_event_name: 'AfterTool',
        tool_response: { llmContent: `Output: ${output}\nExit Code: 1` },
      }),
      copilot: after('Bash', { tool_result: { text_result_for_llm: `${output}\n<exited with exit code 1>` } }),
      cursor: after('Shell', { hook_event_name: 'postToolUseFailure', error_message: output }),
      opencode: after('bash', { tool_response: { output, exitCode: 1 } }),
    };
    for (const [agent, event] of Object.entries(events))
      assert.match(
        JSON.stringify(hook(project, agent, { ...event, session_id: agent, cwd: project.root })) ?? agent,
        /test:unit/,
      );
  });

  it('learns from hooks alone, where the transcript has no results', () => {
    const project = shop();
    const send = (hook_event_name, more = {}) =>
      hook(project, 'cursor', { hook_event_name, conversation_id: 'a', workspace_roots: [project.root], ...more });
    const run = (command, output, exitCode) =>
      send('postToolUse', {
        tool_name: 'Shell',
        tool_input: { command },
        tool_output: JSON.stringify({ output, exitCode }),
      });
    send('beforeSubmitPrompt', { prompt: 'Seed the fares' });
    run('python seed.py', 'zsh: command not found: python', 127);
    run('python3 seed.py', '', 0);
    send('stop');
    assert.match(listed(project)[0].text, /`python3 seed.py` worked/);
  });

  it("tells one that has recurred at each start and to a subagent, with the instructions' line, and not again", () => {
    const project = shop({ 'AGENTS.md': '# Shop\n\nCheck with `npm test`.\n' });
    work(project, 'a', [FAILED, REMEDY]);
    work(project, 'b', [FAILED]);
    const session = hooked(project, 'c', 'codex');
    assert.ok(session.start().includes(`- ${LESSON} AGENTS.md line 3 gives the form that fails.`));
    assert.ok(session.send('SubagentStart', { agent_id: 'x' }).includes(LESSON));
    const [{ id, evidence, ...lesson }] = listed(project);
    assert.deepEqual(lesson, {
      text: LESSON,
      sessions: 2,
      standing: true,
      pinned: false,
      prescribed: { file: 'AGENTS.md', line: 3 },
    });
    assert.deepEqual(
      evidence.map(({ worked }) => worked),
      [undefined, REMEDY],
    );
    assert.equal(fail(session), '');
  });

  it('proposes one that keeps recurring, and then leaves it to the handshake', () => {
    const project = shop();
    const proposed = () => project.json('review').proposals.filter(({ kind }) => kind === 'lesson');
    for (const id of ['a', 'b']) work(project, id, [FAILED, REMEDY]);
    assert.deepEqual(proposed(), []);
    work(project, 'c', [FAILED, REMEDY]);
    project.json('review', 'accept', proposed()[0].id);
    assert.ok(project.read().includes(`- \`${REMEDY}\` works, where \`npm test\` fails.`));
    assert.deepEqual(proposed(), []);
    assert.equal(hooked(project, 'd').start().split(`\`${REMEDY}\` work`).length, 2);
  });

  it("proposes none that names a place in the user's home folder", () => {
    const project = shop();
    for (const id of ['a', 'b', 'c']) work(project, id, [FAILED, '/home/dev/bin/npm test']);
    assert.equal(listed(project).length, 1);
    assert.deepEqual(
      project.json('review').proposals.filter(({ kind }) => kind === 'lesson'),
      [],
    );
  });

  it('keeps a pin and a drop when the index is lost', () => {
    const project = shop();
    const loseIndex = () => fs.rmSync(project.path('.git/handshake/index'), { recursive: true });
    work(project, 'a', [FAILED, REMEDY]);
    const [{ id }] = listed(project);
    project.json('lesson', 'pin', id);
    loseIndex();
    assert.ok(hooked(project, 'b').start().includes(LESSON));
    project.json('lesson', 'drop', id);
    loseIndex();
    work(project, 'c', [FAILED, REMEDY]);
    assert.deepEqual([listed(project), fail(hooked(project, 'd'))], [[], '']);
    assert.ok(!hooked(project, 'e').start().includes(LESSON));
    const { status, stderr } = project.cli(['lesson', 'pin', 'l-000000']);
    assert.deepEqual([status, /There is no lesson/.test(stderr)], [1, true]);
  });

  it('pins and drops from chat', () => {
    const [chat] = operationNamed('lessons').chat;
    assert.deepEqual(chat.redirect('drop l-12ab34'), { name: 'lesson drop', input: { id: 'l-12ab34' } });
    assert.equal(chat.redirect(' '), undefined);
  });

  it('rebuilds a damaged view', () => {
    const project = shop();
    work(project, 'a', [FAILED, REMEDY]);
    const folder = project.path('.git/handshake/index/root/lessons');
    for (const name of ['stumbles.json', 'all.json']) fs.writeFileSync(join(folder, name), '{"vers');
    assert.equal(listed(project)[0].text, LESSON);
  });

  it('retires one whose failing form works, or whose script a commit has removed', () => {
    const [mended, removed] = [shop(), shop({ 'package.json': '{}' })];
    removed.write({ 'package.json': MANIFEST });
    for (const project of [mended, removed]) for (const id of ['a', 'b']) work(project, id, [FAILED, REMEDY]);
    work(mended, 'c', ['npm test']);
    removed.advance(1);
    removed.commit('Add the script');
    removed.write({ 'package.json': '{}' });
    assert.equal(listed(removed).length, 1);
    removed.advance(1);
    removed.commit('Remove the script');
    for (const project of [mended, removed]) {
      assert.deepEqual(listed(project), []);
      assert.ok(!hooked(project, 'd').start().includes(LESSON));
    }
    assert.equal(fail(hooked(removed, 'e')), '');
  });

  it('loses the evidence of a turn that was taken back, and of a session that was forgotten', () => {
    const project = shop();
    for (const id of ['a', 'b']) work(project, id, [FAILED, REMEDY]);
    work(project, 'a', ['ls']);
    assert.equal(listed(project)[0].sessions, 1);
    project.json('forget', '--session', 'b');
    assert.deepEqual(listed(project), []);
    assert.ok(!Object.values(project.snapshot()).some((text) => text.includes('` worked')));
  });
});
