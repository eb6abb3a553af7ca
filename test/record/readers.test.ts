import assert from 'node:assert/strict';
import { readRows } from '../../src/core/record/readers';
import { toolCall } from '../../src/core/record/tool-call';
import { joinCalls } from '../../src/core/record/tools';
import { claudeRows, transcripts, TURN } from './transcripts';

/** Each act with only the fields that the expected one in its place names. */
function check(assistant, rows, expected) {
  const acts = joinCalls(readRows(assistant, rows), new Map());
  const shown = acts.map((act, index) =>
    Object.fromEntries(Object.keys(expected[index] ?? act).map((key) => [key, act[key]])),
  );
  assert.deepEqual(shown, expected);
}

const { user, tool } = claudeRows;
const said = (text, more = {}) => ({ kind: 'said', text, ...more });
const ran = (command, exitCode, more = {}) => ({ kind: 'ran', command, exitCode, ...more });
const BY_CLIENT = { kind: 'said', text: '', byClient: true };

describe('the readers of transcripts', () => {
  for (const [assistant, rows] of Object.entries(transcripts('/shop'))) {
    it(`find the same turn in ${assistant}'s, among rows that they do not know`, () => {
      const read = () => joinCalls(readRows(assistant, [{ type: 'new', message: 7 }, ...rows]), new Map());
      const of = (kind) => read().filter((act) => act.kind === kind && !act.byClient && !act.running);
      assert.deepEqual(
        [of('said').map(({ text }) => text), of('listed')[0].steps[0].text, of('replied').at(-1).text],
        [[TURN.request], 'Store cents', TURN.reply],
      );
      assert.match(
        of('edited')
          .flatMap(({ files }) => files)
          .join(),
        /^(?:\/shop\/)?fare\.go$/,
      );
      assert.deepEqual(
        of('ran').map(({ output }) => output.includes(TURN.output)),
        assistant === 'cursor' ? [] : [true],
      );
      assert.ok(read().every(({ id }) => id));
      assert.deepEqual(read(), read());
    });
  }
});

describe("the reader of Claude Code's transcripts", () => {
  const queued = (content) => ({ type: 'queue-operation', operation: 'enqueue', content });
  const refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";
  const notification = (code) =>
    `<task-notification>\n<task-id>b1</task-id>\n<status>failed</status>\n<summary>Background command "Test" failed with exit code ${code}</summary>\n</task-notification>`;
  const background = tool('1', 'Bash', { command: 'npm test' }, 'Command running in background with ID: b1.');

  it("takes a queued message, a refusal and an answer for the user's words", () => {
    const [question, result] = tool('2', 'AskUserQuestion', { questions: [{ question: 'Which way?' }] });
    const rows = [
      user('Round fares'),
      queued('and add a test'),
      queued('{"task_id":"a","description":"b"}'),
      ...tool('1', 'Edit', { file_path: 'a.sql' }, `${refusal}leave the schema`, { is_error: true }),
      question,
      { ...result, toolUseResult: { answers: { 'Which way?': 'Half up' } } },
    ];
    check('claude', rows, [
      said('Round fares'),
      said('and add a test', { midTurn: true }),
      { kind: 'refused', what: 'edit', text: 'a.sql' },
      said('leave the schema'),
      { kind: 'asked' },
      said('Half up', { answers: 'Which way?' }),
    ]);
  });

  it('tells a plan that was turned down', () => {
    const rows = tool('1', 'ExitPlanMode', { plan: 'Drop it' }, `${refusal}keep it`, { is_error: true });
    check('claude', rows, [{ kind: 'planned' }, { kind: 'refused', what: 'plan' }, said('keep it')]);
  });

  it('tells a rate limit and an interrupt from a reply', () => {
    const limit = { type: 'assistant', isApiErrorMessage: true, message: { model: '<synthetic>', content: 'Limit' } };
    check('claude', [limit, user('[Request interrupted by user]')], [{ ending: 'error' }, { ending: 'interrupted' }]);
  });

  it('gives a parent to typed prompts alone', () => {
    const rows = ['Add tax', '/model', notification(1)].map((text) => user(text, { uuid: 'u', parentUuid: 'a' }));
    check('claude', rows, [said('Add tax', { id: 'u', parent: 'a' }), { ...BY_CLIENT, parent: undefined }]);
  });

  it("does not take a wake-up for the user's words, in the queue or after it", () => {
    const rows = [queued('Never test'), user('Never test', { isMeta: true, promptSource: 'loop_wakeup' })];
    check('claude', rows, [BY_CLIENT]);
  });

  it('tells a scripted session, and a person who resumes it', () => {
    const rows = ['sdk-cli', 'cli'].map((entrypoint) => user('Go', { entrypoint }));
    const headers = readRows('claude', rows).filter(({ kind }) => kind === 'header');
    assert.deepEqual(
      headers.map(({ isHeadless }) => isHeadless),
      [true, false],
    );
  });

  it('places a command in the folder where it started', () => {
    const [call, result] = tool('1', 'Bash', { command: 'cd web && npm test' });
    const rows = [
      { ...call, cwd: '/shop' },
      { ...result, cwd: '/shop/web' },
    ];
    check('claude', rows, [{ id: '1', cwd: '/shop' }]);
  });

  it('does not know the status of a line that ends in a search which found nothing', () => {
    const [call, result] = tool('1', 'Bash', { command: 'make && grep a b' });
    const rows = [call, { ...result, toolUseResult: { returnCodeInterpretation: 'No matches found' } }];
    check('claude', rows, [ran('make && grep a b', undefined)]);
  });

  it("gives a background command's end once, and its output when that is read", () => {
    const output = tool('2', 'Read', { file_path: '/tmp/tasks/b1.output' }, '     1→1 failing');
    check(
      'claude',
      [...background, queued(notification(1)), user(notification(1)), ...output],
      [
        ran('npm test', undefined, { running: true }),
        ran('npm test', 1),
        BY_CLIENT,
        { output: '1 failing', exitCode: 1 },
      ],
    );
  });

  it('says that files were edited while a command ran', () => {
    const rows = [...background, ...tool('2', 'Edit', { file_path: 'a.ts' }), queued(notification(0))];
    check('claude', rows, [{ overtaken: undefined }, { kind: 'edited' }, ran('npm test', 0, { overtaken: true })]);
  });

  it('takes the lines that a Write changed from its result, and keeps no text while it waits', () => {
    const [call, result] = tool('1', 'Write', { file_path: 'a.ts', content: 'same\nnew' });
    const toolUseResult = { filePath: 'a.ts', structuredPatch: [{ lines: [' same', '-old', '+new'] }] };
    check(
      'claude',
      [call, { ...result, toolUseResult }],
      [{ edits: [{ path: 'a.ts', before: 'same\nold', after: 'same\nnew' }] }],
    );
    const waiting = new Map();
    joinCalls(readRows('claude', [call]), waiting);
    assert.doesNotMatch(JSON.stringify([...waiting]), /same/);
  });
});

describe("the reader of Codex's rollouts", () => {
  const item = (payload) => ({ type: 'response_item', payload });
  const event = (payload) => ({ type: 'event_msg', payload });
  const prompt = (message) => event({ type: 'user_message', message });
  const printed = (call_id, ...parts) =>
    item({ type: 'custom_tool_call_output', call_id, output: parts.map((text) => ({ text })) });
  const script = (input) => item({ type: 'custom_tool_call', name: 'exec', call_id: 's', input });
  const call = (name, call_id, input) =>
    item({ type: 'function_call', name, call_id, arguments: JSON.stringify(input) });
  const DONE = 'Script completed\nWall time 0.1 seconds\nOutput:\n';
  const exited = (exit_code) => JSON.stringify({ exit_code, output: '' });

  it("tells a script's commands apart, each with its folder and status", () => {
    const text = `const workdir = '/web';\nawait Promise.all([tools.exec_command({cmd:"go test", "workdir":"/api"}), tools.exec_command({ cmd: \`npm test\`, workdir })])`;
    check(
      'codex',
      [script(text), printed('s', DONE, exited(1), exited(0))],
      [ran('go test', 1, { folder: '/api' }), ran('npm test', 0, { folder: '/web' })],
    );
    check(
      'codex',
      [script(text), printed('s', DONE, exited(0))],
      [ran('go test', undefined), ran('npm test', undefined)],
    );
  });

  it('takes a status that the script prints itself, unless that word and a number come twice', () => {
    const text = 'const r = await tools.exec_command({cmd:"tsc"}); text(r.output); text(`exit=${r.exit_code}`)';
    const read = (parts, ...acts) => check('codex', [script(text), printed('s', DONE, ...parts)], acts);
    read(['', 'exit=0'], ran('tsc', 0));
    read(['a.ts: error', 'exit=2'], ran('tsc', 2));
    read(['exit=0', 'exit=2'], ran('tsc', undefined));
    read(['exit=0', 'exit=undefined'], ran('tsc', undefined));
    const two = `${text}; const s = await tools.exec_command({cmd:"make"}); text(s.output); text("exit=" + s.exit_code)`;
    check('codex', [script(two), printed('s', DONE, '', 'exit=0', 'no', 'exit=1')], [ran('tsc', 0), ran('make', 1)]);
  });

  it('follows a script that outlasts its call', () => {
    const rows = [
      script('text(await tools.exec_command({cmd:"make"}))'),
      printed('s', 'Script running with cell ID 4\n'),
      call('wait', 'w', { cell_id: '4' }),
      printed('w', DONE, exited(2)),
    ];
    check('codex', rows, [ran('make', 2)]);
  });

  it('takes a command for unfinished when the script waited its full time and printed no status', () => {
    const text = 'text((await tools.exec_command({cmd:"cargo test",yield_time_ms:100})).output)';
    check('codex', [script(text), printed('s', DONE, 'test result: ok.')], [{ running: true }]);
  });

  it('finds the status of a long result that was cut within an escape', () => {
    const cut =
      'Warning: truncated output (original token count: 9)\nTotal output lines: 1\n\n{"exit_code":0,"output":"a\\…9 tokens truncated…b\\nc"}';
    check(
      'codex',
      [script('tools.exec_command({cmd:"make"})'), printed('s', DONE, cut)],
      [ran('make', 0, { output: 'a…9 tokens truncated…b\nc' })],
    );
  });

  it("reads a script's plan, and no command in the text of its patch", () => {
    const text = `await tools.apply_patch("+tools.exec_command({cmd:'make'})");\nconst plan = [{status: 'pending', step: 'Send {it}'}]; await tools.update_plan({plan})`;
    check(
      'codex',
      [script(text), printed('s', DONE, '{}')],
      [{ steps: [{ id: undefined, text: 'Send {it}', state: 'open' }] }],
    );
  });

  it('counts a command and a patch once, though an event and a result tell of each', () => {
    const patch = '*** Begin Patch\n*** Update File: a.ts\n@@\n-old\n+new\n*** End Patch';
    const rows = [
      call('exec_command', '1', { cmd: 'make' }),
      event({ type: 'exec_command_end', call_id: '1', command: ['sh', '-c', 'make'], exit_code: 0, cwd: '/api' }),
      printed('1', 'Process exited with code 0\nOutput:\n'),
      call('apply_patch', '2', { input: patch }),
      event({
        type: 'patch_apply_end',
        call_id: '2',
        changes: { 'a.ts': { unified_diff: '@@ -1 +1 @@\n-old\n+new' } },
      }),
      printed('2', 'Success.'),
      call('apply_patch', '3', { input: patch }),
      printed('3', 'apply_patch verification failed: no such lines'),
    ];
    check('codex', rows, [
      ran('make', 0, { folder: '/api' }),
      { edits: [{ path: 'a.ts', before: 'old', after: 'new' }] },
    ]);
  });

  it("leaves out the app's markup, and keeps a review's words", () => {
    const text =
      'Use std::map{}.\n::code-comment{title="a" body="It leaks."}\n::git-push{cwd="/a}"}\n<oai-mem-citation>x</oai-mem-citation>';
    check(
      'codex',
      [item({ type: 'message', role: 'assistant', content: [{ text }] })],
      [{ text: 'Use std::map{}.\nIt leaks.' }],
    );
  });

  it('counts a prompt without words among the turns that are taken back', () => {
    check('codex', [prompt(''), event({ type: 'thread_rolled_back', num_turns: 1 })], [BY_CLIENT, { turns: 1 }]);
  });

  it('drops what a fork replays', () => {
    const id = (time) => `019f0000-000${time}-7000-8000-000000000000`;
    const rows = [
      { type: 'session_meta', payload: { id: id(5), forked_from_id: id(1) } },
      { type: 'session_meta', payload: { id: id(1) } },
      event({ type: 'task_started', turn_id: id(2) }),
      prompt('Old'),
      event({ type: 'task_started', turn_id: id(6) }),
      prompt('New'),
    ];
    check('codex', rows, [said('New')]);
  });
});

describe('the other readers', () => {
  const gemini = (output, status = 'success') => ({
    type: 'gemini',
    toolCalls: [
      {
        id: '1',
        name: 'run_shell_command',
        args: { command: 'make' },
        status,
        result: [{ functionResponse: { response: { output } } }],
      },
    ],
  });

  it("read Copilot's to-do list by the names of its columns", () => {
    const query =
      "INSERT INTO todos (id, status, title) VALUES ('a', 'done', 'Add it (tax; VAT)'), ('b','pending','It''s next');";
    const steps = [
      { id: 'a', text: 'Add it (tax; VAT)', state: 'done' },
      { id: 'b', text: "It's next", state: 'open' },
    ];
    check('copilot', [{ type: 'tool.execution_start', data: { toolName: 'sql', arguments: { query } } }], [{ steps }]);
  });

  it('give no status to a command that Gemini CLI did not see end', () => {
    const outputs = [
      'Command was automatically cancelled',
      'Output: a\nSignal: 9',
      'Command moved to background',
      'Output: a',
    ];
    check(
      'gemini',
      outputs.map((output) => gemini(output)),
      [ran('make', undefined), ran('make', undefined), ran('make', undefined, { running: true }), ran('make', 0)],
    );
  });

  it("find Gemini CLI's summary, rewind and refusal", () => {
    const snapshot = '<state_snapshot>Cents</state_snapshot>';
    const rows = [
      { id: '1', type: 'user', content: 'What is <state_snapshot> for?' },
      {
        $set: {
          messages: [
            { type: 'user', content: snapshot },
            { type: 'user', content: 'Said before' },
          ],
        },
      },
      gemini('[Operation Cancelled] Reason: User denied execution.', 'cancelled'),
      { $rewindTo: '1' },
    ];
    check('gemini', rows, [
      { kind: 'said', id: '1' },
      { kind: 'compacted', text: snapshot },
      { what: 'command' },
      { from: '1' },
    ]);
  });

  it("find OpenCode's refusal and undo", () => {
    const error = 'The user rejected permission to use this specific tool call with the following feedback: not yet';
    const part = {
      type: 'tool',
      tool: 'bash',
      callID: '1',
      state: { status: 'error', input: { command: 'make' }, error },
    };
    check(
      'opencode',
      [{ info: { role: 'assistant' }, parts: [part] }, { removed: 'm' }],
      [{ kind: 'refused', what: 'command', text: 'make' }, said('not yet'), { kind: 'rewound', from: 'm' }],
    );
  });

  it("keep a Copilot subagent's commands, to their end in the background, and not its words", () => {
    const row = (type, data) => ({ type, agentId: 'a', data: { toolCallId: '1', ...data } });
    const rows = [
      row('assistant.message', { content: 'Mine' }),
      row('tool.execution_start', { toolName: 'bash', arguments: { command: 'make' } }),
      row('tool.execution_complete', { result: { content: '<command started in background with shellId: 7>' } }),
      row('tool.execution_start', { toolName: 'read_bash', arguments: { shellId: '7' } }),
      row('tool.execution_complete', { result: { content: 'no\n<shellId: 7 completed with exit code 2>' } }),
    ];
    check('copilot', rows, [{ running: true, subagent: true }, ran('make', 2, { subagent: true })]);
  });
});

describe("an edit tool's call", () => {
  const [before, after] = ['old', 'new'];
  for (const [name, input] of [
    ['Edit', { file_path: 'a', old_string: before, new_string: after }],
    ['MultiEdit', { file_path: 'a', edits: [{ old_string: before, new_string: after }] }],
    ['edit', { path: 'a', old_str: before, new_str: after }],
    ['multi_replace_string_in_file', { replacements: [{ filePath: 'a', oldString: before, newString: after }] }],
    ['apply_patch', '*** Begin Patch\r\n*** Update File: a\r\n@@\r\n-old\r\n+new\r\n*** End Patch'],
  ]) {
    it(`has the text before and after in ${name}`, () =>
      assert.deepEqual(toolCall(name, input), { files: ['a'], edits: [{ path: 'a', before, after }] }));
  }
});
