import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { readRows } from '../../src/core/record/readers';
import { joinCalls } from '../../src/core/record/tools';
import { isWork } from '../../src/core/threads/fold';
import { HANDSHAKE, hook } from '../assistants/support';
import { Sandbox } from '../support/sandbox';
import { after, edited, ENDED, GREEN, ran, RED, replied, said, sessionOf } from '../threads/support';
import { storedIn, transcribed, turnsOf } from './support';
import { claudeRows, jsonLines } from './transcripts';

const read = (assistant, rows) => joinCalls(readRows(assistant, rows), new Map());
const item = (payload, more = {}) => ({ type: 'response_item', payload, ...more });
const hookOne = (project, agent, payload) =>
  JSON.stringify(hook(project, agent, { session_id: 'one', cwd: project.root, ...payload }) ?? {});

describe('a command that the user runs from the prompt', () => {
  const [command, output] = ['npm test -- `pwd`', '> node t.js'];
  const byUser = (...given) => ({ ...ran(...given), byUser: true });
  for (const [assistant, exitCode, rows] of [
    [
      'claude',
      undefined,
      [
        claudeRows.user(`<bash-input>${command}</bash-input>`),
        claudeRows.user('<bash-stdout></bash-stdout><bash-stderr>&gt; node t.js</bash-stderr>'),
      ],
    ],
    [
      'codex',
      1,
      [
        {
          type: 'event_msg',
          payload: {
            type: 'item_completed',
            item: {
              type: 'CommandExecution',
              source: 'user_shell',
              command: ['bash', '-lc', command],
              exit_code: 1,
              aggregated_output: output,
            },
          },
        },
      ],
    ],
    [
      'gemini',
      1,
      [
        {
          type: 'user',
          content: [
            {
              text: 'I ran the following shell command:\n```sh\nnpm test -- \\`pwd\\`\n```\n\nThis produced the following result:\n```\nCommand exited with code 1.\n> node t.js\n```',
            },
          ],
        },
      ],
    ],
    [
      'copilot',
      1,
      [
        { type: 'tool.user_requested', data: { toolCallId: 'c', toolName: 'local_shell', arguments: { command } } },
        {
          type: 'tool.execution_complete',
          data: { toolCallId: 'c', success: false, shellExecution: { exitCode: 1 }, error: { message: output } },
        },
      ],
    ],
    [
      'opencode',
      undefined,
      [
        {
          info: {},
          parts: [
            {
              type: 'tool',
              tool: 'bash',
              callID: 'c',
              state: { status: 'completed', input: { command }, metadata: {}, output },
            },
          ],
        },
      ],
    ],
  ])
    it(`is a run, and no request, in ${assistant}'s transcript`, () => {
      assert.deepEqual(
        read(assistant, rows).map((act) => [act.kind, act.command, act.output, act.exitCode, act.byUser]),
        [['ran', command, output, exitCode, true]],
      );
    });

  it('replaces the check that the assistant left red, and leaves its turn as it ended', () => {
    const work = [said('Round the fares'), edited('fare.go'), ran('go test ./...', RED, 1)];
    const { text, ending } = after([
      [...work, { kind: 'ended', ending: 'interrupted' }, byUser('go test ./...', GREEN), ENDED],
    ]);
    assert.match(text, /`go test \.\/\.\.\.` passed/);
    assert.equal(ending, 'interrupted');
    assert.equal(after([[...work, replied('It fails.'), ENDED, byUser('ls', '')]]).ending, 'finished');
  });

  it('begins no thread before the first request', () => {
    const { turns } = sessionOf([
      byUser('go test ./...', RED, 1),
      replied('It fails.'),
      ENDED,
      said('Round the fares'),
    ]);
    assert.deepEqual(turns.map(isWork), [false, true]);
  });

  it('is no commit unless its status or its output shows one', () => {
    const commits = (printed) =>
      sessionOf([{ ...byUser('git commit -m Round', printed), exitCode: undefined }]).turns[0].acts[0].commits;
    assert.deepEqual([commits('husky - pre-commit script failed'), commits('[main 1a2b3c4] Round')], [undefined, true]);
  });

  it('is no message while it waits in the queue', () => {
    const queued = said('git status -s', { midTurn: true });
    const { turns } = sessionOf([
      said('Round the fares'),
      queued,
      replied('Done.'),
      ENDED,
      byUser('git status -s', ''),
    ]);
    assert.deepEqual(
      turns.map(({ request }) => request.text),
      ['Round the fares'],
    );
  });

  it('stays in the project where it was run', async () => {
    const [project, other] = [0, 1].map(() => new Sandbox({ 'HANDSHAKE.md': HANDSHAKE }));
    const session = transcribed(project, 'one');
    const rows = ['<bash-input>ls zebulon</bash-input>', '<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>'];
    session.add(...rows.map((text) => claudeRows.user(text, { cwd: other.root })));
    await session.turn('Round the fares', 'Done.');
    assert.match(storedIn(project), /Round the fares/);
    assert.doesNotMatch(storedIn(project), /zebulon/);
  });
});

describe('a slash command', () => {
  const TEMPLATE = 'Polish the module cart.js.\n\nNever use lodash in this project.';

  for (const [name, entries, expected] of [
    [
      'is what the user typed, where Gemini CLI gives its hook the text',
      [
        ['one', '/polish cart.js', 9],
        ['two', 'Hi', 5],
      ],
      '/polish cart.js',
    ],
    ["is not another session's", [['two', '/polish cart.js', 5]], TEMPLATE],
    ['is the one just typed, in a session that was resumed', [['two', '/polish cart.js', 0.2]], '/polish cart.js'],
    [
      'is not one that a later prompt has followed',
      [
        ['one', '/polish cart.js', 9],
        ['one', TEMPLATE, 1],
      ],
      TEMPLATE,
    ],
    ['is not an old one, in a session that a script resumes', [['one', '/polish cart.js', 600]], TEMPLATE],
    ['is not the one that closed the client', [['one', '/quit', 1]], TEMPLATE],
  ])
    it(name, () => {
      const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
      const now = Date.now();
      const ago = (seconds) => new Date(now - seconds * 1000).toISOString();
      const logged = entries.map(([sessionId, message, seconds]) => ({ sessionId, message, timestamp: ago(seconds) }));
      fs.writeFileSync(join(project.folder, 'logs.json'), JSON.stringify(logged, null, 2));
      const transcript_path = join(project.folder, 'chats', 'session.jsonl');
      const stdout = hookOne(project, 'gemini', {
        hook_event_name: 'BeforeAgent',
        prompt: TEMPLATE,
        transcript_path,
        timestamp: ago(0),
      });
      assert.equal(turnsOf(project, 'one')[0].request.text, expected);
      assert.equal(stdout.includes('keep rule'), expected === TEMPLATE);
    });

  it('is one request, though its hook and its row word it differently', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    project.clock = new Date();
    const session = transcribed(project, 'one');
    await session.prompt('/review');
    await session.edit('fare.go', 'package fares\n');
    session.add(claudeRows.user('Review: my code changes'), claudeRows.reply('It is fine.'));
    await session.stop('It is fine.');
    assert.deepEqual(
      turnsOf(project, 'one').map(({ request }) => request.text),
      ['Review: my code changes'],
    );
  });

  it("is a request where it sets Codex's goal", () => {
    const context = (source, text) =>
      item({
        type: 'message',
        role: 'user',
        content: [{ text: `<codex_internal_context source="${source}">\n${text}\n</codex_internal_context>` }],
      });
    const rows = [
      context('user_goal', 'User set the goal: "make \\"cart\\" pass"\nUser set goal status: "active".'),
      context('goal', 'Keep going.'),
    ];
    assert.deepEqual(
      read('codex', rows).map(({ kind, text }) => [kind, text]),
      [['said', 'make "cart" pass']],
    );
  });
});

describe('a session of Gemini CLI that falls back on another model', () => {
  it('stays one session, though its hooks get a new id', () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    const [first, second] = ['3fa2391d', 'aeb5401c'].map((start) => `${start}-2a26-4dcb-938b-6262174af891`);
    const transcript_path = join(project.folder, 'session-2026-03-02T09-46-3fa2391d.jsonl');
    fs.writeFileSync(transcript_path, jsonLines([{ sessionId: first, projectHash: 'p', kind: 'main' }]));
    const prompt = (session_id, text) =>
      hookOne(project, 'gemini', { hook_event_name: 'BeforeAgent', session_id, prompt: text, transcript_path });
    assert.match(prompt(first, 'Round the fares <private>of Acmezilla</private>'), /# Handshake/);
    assert.doesNotMatch(prompt(second, 'And those of Acmezilla Rail'), /# Handshake/);
    assert.equal(turnsOf(project, first).length, 2);
    assert.doesNotMatch(storedIn(project), /Acmezilla|aeb5401c/);
  });
});

describe('what a client writes itself', () => {
  it("is no reply: Codex's summary, and Gemini CLI's placeholder", () => {
    const summary = { type: 'message', role: 'assistant', content: [{ text: 'So far: fares.' }] };
    assert.equal(read('codex', [item(summary)]).length, 1);
    assert.deepEqual(read('codex', [item(summary, { metadata: { compaction_output: true } })]), []);
    assert.deepEqual(
      read('gemini', [
        { type: 'gemini', content: [{ text: '[The previous response was interrupted before it completed.]' }] },
      ]),
      [],
    );
  });

  it('does not finish a turn of Gemini CLI that an error cut off', () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    const [prompt, transcript_path] = ['Round the fares', join(project.folder, 'session.jsonl')];
    hookOne(project, 'gemini', { hook_event_name: 'BeforeAgent', prompt, transcript_path });
    const timestamp = new Date().toISOString();
    fs.writeFileSync(
      transcript_path,
      jsonLines([
        { id: '1', timestamp, type: 'user', content: prompt },
        { id: '2', timestamp, type: 'error', content: 'Quota' },
      ]),
    );
    hookOne(project, 'gemini', {
      hook_event_name: 'AfterAgent',
      prompt,
      transcript_path,
      prompt_response: '[no response text]',
    });
    assert.match(project.cli(['handover']).stdout, /cut off by an error/);
    assert.doesNotMatch(storedIn(project), /no response text/);
  });

  it('does not cut off a finished turn of Gemini CLI, where a later command of the client fails', () => {
    const [asked, answered, failed] = ['user', 'gemini', 'error'].map((type) => ({ type, content: 'Fares' }));
    const endings = (...rows) => read('gemini', rows).flatMap(({ ending }) => ending ?? []);
    assert.deepEqual(endings(asked, answered, failed), ['finished']);
    assert.deepEqual(endings(asked, answered, asked, failed), ['finished', 'error']);
  });

  it("is no run: Codex's word that a hook or the user stopped a command", () => {
    const call = item({
      type: 'function_call',
      name: 'exec_command',
      call_id: 'c',
      arguments: '{"cmd":"git commit -am x"}',
    });
    for (const output of ['Command blocked by PreToolUse hook: Stopped', 'Wall time: 3.9 seconds\naborted by user'])
      assert.deepEqual(read('codex', [call, item({ type: 'function_call_output', call_id: 'c', output })]), []);
  });
});

describe('a prompt that the model has scheduled', () => {
  it('is no request, and cannot answer for the user', () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    project.cli(['rule', 'add', 'Never use yarn']);
    const send = (hook_event_name, fields) => hookOne(project, 'claude', { hook_event_name, ...fields });
    const isDenied = () => send('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'yarn' } }).includes('deny');
    const answered = (session_crons, prompt_id) => {
      send('Stop', { last_assistant_message: `Reply ${prompt_id}.`, session_crons, prompt_id });
      send('UserPromptSubmit', { prompt: 'allow once', prompt_id });
      return isDenied();
    };
    send('UserPromptSubmit', { prompt: 'Install the packages' });
    assert.deepEqual([isDenied(), answered([{ prompt: 'allow once' }], '1'), answered([], '2')], [true, true, false]);
    assert.deepEqual(
      turnsOf(project, 'one').map(({ who }) => who),
      ['user', 'client', 'user'],
    );
  });

  it('is known by its row, where no hook has told of its timer', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    project.clock = new Date();
    const session = transcribed(project, 'one');
    await session.prompt('Never use sudo here');
    session.add(
      claudeRows.user('Never use sudo here', { isMeta: true, promptSource: 'system' }),
      claudeRows.reply('No.'),
    );
    await session.stop('No.');
    assert.deepEqual(
      turnsOf(project, 'one').map(({ who, request }) => [who, request.text]),
      [['client', '']],
    );
  });
});

describe('a server that was left running', () => {
  it('does not open its turn again when it is stopped', () => {
    const serve = (exitCode, more = {}) => ({ ...ran('npm run dev', ''), exitCode, ...more });
    const turn = [said('Start the server'), serve(undefined, { running: true }), replied('It is up.'), ENDED];
    assert.deepEqual(
      [serve(undefined), serve(143), ran('npm run build', '')].map((act) => after([[...turn, act]]).ending),
      ['finished', 'finished', 'open'],
    );
  });
});

describe("Copilot CLI's question with a form", () => {
  const answered = (message, properties, answer) =>
    sessionOf([
      said('Connect the fares to the database'),
      ...read('copilot', [
        {
          type: 'tool.execution_start',
          data: { toolCallId: 'c', toolName: 'ask_user', arguments: { message, requestedSchema: { properties } } },
        },
        {
          type: 'tool.execution_complete',
          data: { toolCallId: 'c', result: { content: `User responded: ${answer}` } },
        },
      ]),
    ]).turns.at(-1).request;

  it('comes with its answer', () => {
    const { text, answers } = answered('Percentage or amount?', { kind: { title: 'Kind' } }, 'Amount');
    assert.deepEqual([text, answers], ['Amount', 'Percentage or amount?']);
  });

  it("keeps no password, whether its message or a field's label asked for it", () => {
    for (const [message, properties, answer] of [
      ['What is the password of the database?', { value: {} }, 'tulipgarden'],
      ['One more thing.', { value: { title: 'Password:' } }, 'tulipgarden'],
      ['One more thing.', { passphrase: {} }, 'tulipgarden'],
      ['Some details.', { pin: {}, host: {} }, 'pin=tulipgarden, host=db'],
      ['Some details.', { value: { title: 'API key' }, host: {} }, 'value=tulipgarden, host=db'],
    ])
      assert.doesNotMatch(answered(message, properties, answer).text, /tulipgarden/, JSON.stringify(properties));
  });

  it('keeps no password that a command uses before the transcript is known', () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    const used = (tool_name, tool_input, text_result_for_llm) =>
      hookOne(project, 'copilot', {
        hook_event_name: 'PostToolUse',
        tool_name,
        tool_input,
        tool_result: { text_result_for_llm },
      });
    used('ask_user', { message: 'What is the password?' }, 'User responded: tulipgarden');
    used('bash', { command: 'npm test -- tulipgarden' }, 'ok');
    assert.match(storedIn(project), /npm test -- \[redacted\]/);
    assert.doesNotMatch(storedIn(project), /tulipgarden/);
  });
});

describe("Gemini CLI's plan", () => {
  it('is read from the file that the call wrote, which is not in the project', () => {
    const filePath = '/home/.gemini/tmp/shop/plans/coupons.md';
    const result = [{ functionResponse: { response: { output: 'Written' } } }];
    const call = {
      id: 'c',
      name: 'write_file',
      args: { file_path: 'coupons.md', content: '1. Add it' },
      status: 'success',
      result,
      resultDisplay: { filePath },
    };
    assert.deepEqual(
      read('gemini', [{ type: 'gemini', toolCalls: [call] }]).map(({ kind, files, text }) => [kind, files ?? text]),
      [
        ['edited', [filePath]],
        ['planned', '1. Add it'],
      ],
    );
  });
});

describe("a subagent of Codex's", () => {
  it("leaves its parent's session whole, and adds its checks", () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    const rollout = (name, ...rows) => {
      fs.writeFileSync(join(project.folder, name), jsonLines(rows));
      return { transcript_path: join(project.folder, name) };
    };
    const prompt = 'Round the fares';
    const own = rollout('own.jsonl', { type: 'event_msg', payload: { type: 'user_message', message: prompt } });
    const header = { type: 'session_meta', payload: { id: 'two', source: { subagent: {} } } };
    const other = { agent_id: 'two', ...rollout('other.jsonl', header) };
    hookOne(project, 'codex', { hook_event_name: 'UserPromptSubmit', prompt, ...own });
    hookOne(project, 'codex', { hook_event_name: 'SubagentStart', ...other });
    hookOne(project, 'codex', {
      hook_event_name: 'PostToolUse',
      tool_name: 'Bash',
      tool_input: { command: 'go test ./...' },
      tool_response: RED,
      ...other,
    });
    project.cli(['threads']);
    hookOne(project, 'codex', { hook_event_name: 'Stop', last_assistant_message: 'It fails.', ...own });
    assert.match(project.cli(['handover']).stdout, /Round the fares.*`go test \.\/\.\.\.` FAILED/s);
  });
});
