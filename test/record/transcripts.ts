/** The same turn in each assistant's format: a request, a to-do list where it has one, an edit, a red test, a reply. */
export const TURN = {
  request: 'Round fares to whole cents',
  output: '--- FAIL: TestRounds (0.00s)\nFAIL',
  reply: 'The root cause is the float.',
};

export const claudeRows = {
  user: (content, more = {}) => ({ type: 'user', message: { role: 'user', content }, ...more }),
  reply: (text) => ({ type: 'assistant', message: { role: 'assistant', content: [{ type: 'text', text }] } }),
  tool: (id, name, input, content = 'ok', more = {}) => [
    { type: 'assistant', message: { content: [{ type: 'tool_use', id, name, input }] } },
    { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: id, content, ...more }] } },
  ],
};

export function transcripts(root: string) {
  const { request, output, reply } = TURN;
  const [file, command] = [`${root}/fare.go`, 'go test ./... | tail'];
  const item = (payload) => ({ type: 'response_item', payload });
  const event = (payload) => ({ type: 'event_msg', payload });
  const response = (text) => [{ functionResponse: { response: { output: text } } }];
  const copilot = (toolCallId, toolName, input, content) => [
    { type: 'tool.execution_start', data: { toolCallId, toolName, arguments: input } },
    { type: 'tool.execution_complete', data: { toolCallId, success: true, result: { content } } },
  ];
  const part = (tool, input, text = '') => ({
    type: 'tool',
    tool,
    callID: tool,
    state: { status: 'completed', input, output: text },
  });
  return {
    claude: [
      claudeRows.user(request, { parentUuid: null, cwd: root, gitBranch: 'main' }),
      claudeRows.user('Base directory for a skill', { isMeta: true }),
      claudeRows.user('Explore the fares', { isSidechain: true }),
      ...claudeRows.tool('1', 'TodoWrite', { todos: [{ content: 'Store cents', status: 'pending' }] }),
      ...claudeRows.tool('2', 'Edit', { file_path: file }),
      ...claudeRows.tool('3', 'Edit', { file_path: `${root}/refused.go` }, "The user doesn't want to proceed.", {
        is_error: true,
      }),
      ...claudeRows.tool('4', 'Bash', { command }, output),
      claudeRows.reply(reply),
      claudeRows.user('<task-notification>done</task-notification>'),
    ],
    codex: [
      { type: 'session_meta', payload: { id: 'codex', cwd: root, source: 'cli', git: { branch: 'main' } } },
      item({ type: 'message', role: 'user', content: [{ text: 'Injected instructions' }] }),
      event({ type: 'item_completed', item: { type: 'UserMessage', content: [{ text: request }] } }),
      item({
        type: 'function_call',
        name: 'update_plan',
        call_id: '1',
        arguments: '{"plan":[{"step":"Store cents","status":"pending"}]}',
      }),
      event({ type: 'item_completed', item: { type: 'FileChange', status: 'completed', changes: { [file]: {} } } }),
      item({ type: 'function_call', name: 'exec_command', call_id: '2', arguments: JSON.stringify({ cmd: command }) }),
      item({ type: 'function_call_output', call_id: '2', output: 'Process running with session ID 7\nOutput:\n' }),
      item({ type: 'function_call', name: 'write_stdin', call_id: '3', arguments: '{"session_id":7}' }),
      item({ type: 'function_call_output', call_id: '3', output: `Process exited with code 0\nOutput:\n${output}` }),
      item({ type: 'message', role: 'assistant', content: [{ text: reply }] }),
    ],
    gemini: [
      { sessionId: 'gemini', projectHash: 'a', kind: 'main' },
      { type: 'user', content: [{ text: `<hook_context>Injected</hook_context>\n\n${request}` }] },
      {
        type: 'gemini',
        content: '',
        toolCalls: [
          { id: '1', name: 'write_todos', args: { todos: [{ description: 'Store cents', status: 'pending' }] } },
          { id: '2', name: 'replace', args: { file_path: 'fare.go' }, status: 'success', result: response('ok') },
          {
            id: '3',
            name: 'run_shell_command',
            args: { command },
            status: 'success',
            result: response(`Output: ${output}`),
          },
        ],
      },
      { type: 'gemini', content: reply },
    ],
    copilot: [
      { type: 'session.start', data: { sessionId: 'copilot', context: { cwd: root, branch: 'main' } } },
      { type: 'user.message', data: { content: request, transformedContent: 'Injected' } },
      { type: 'user.message', data: { content: 'Review this', source: 'agent-1' }, agentId: '1' },
      ...copilot('1', 'sql', { query: "INSERT INTO todos (id,title) VALUES ('a','Store cents')" }, 'ok'),
      ...copilot('2', 'edit', { path: file }, 'ok'),
      ...copilot('3', 'bash', { command }, `${output}\n<shellId: 0 completed with exit code 0>`),
      { type: 'assistant.message', data: { content: reply } },
    ],
    cursor: [
      { role: 'user', message: { content: [{ type: 'text', text: `<user_query>\n${request}\n</user_query>` }] } },
      {
        role: 'assistant',
        message: {
          content: [
            {
              type: 'tool_use',
              name: 'TodoWrite',
              input: { todos: [{ id: 'a', content: 'Store cents', status: 'pending' }] },
            },
            { type: 'tool_use', name: 'StrReplace', input: { path: file } },
          ],
        },
      },
      { role: 'assistant', message: { content: [{ type: 'text', text: reply }] } },
    ],
    opencode: [
      {
        info: { role: 'user' },
        parts: [
          { type: 'text', text: request },
          { type: 'text', text: 'Injected', synthetic: true },
        ],
      },
      {
        info: { role: 'assistant' },
        parts: [
          part('todowrite', { todos: [{ content: 'Store cents', status: 'pending' }] }),
          part('edit', { filePath: file }),
          part('bash', { command }, output),
          { type: 'text', text: reply },
        ],
      },
    ],
  };
}

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
