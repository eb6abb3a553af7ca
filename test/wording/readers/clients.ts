import { adapterFor, readEvent } from '../../../src/core/assistants/adapters';
import { actorOfClient, connectableFor } from '../../../src/core/assistants/names';
import { readRows } from '../../../src/core/record/readers';
import { inScript, outcome, scriptResults } from '../../../src/core/record/readers/codex-script';
import { toolCall } from '../../../src/core/record/tool-call';
import { joinCalls } from '../../../src/core/record/tools';

const called = (tool, input, result?, id = '1') => [
  { kind: 'call', id, tool, input },
  ...(result ? [{ kind: 'result', id, ...result }] : []),
];
const acts = (...recorded) => joinCalls(recorded.flat(), new Map());
const kinds = (all) => all.map(({ kind }) => kind).join(' ');

/** What a call of this tool comes to, given fields that suit any tool. */
export function tool(name) {
  const input = { command: 'ls', file_path: 'a.ts', question: 'Which?', todos: [{ content: 'Add tax' }] };
  return kinds(acts(called(name, input, { output: '', exitCode: 0 })));
}

export const polled = (name) =>
  acts(
    called('Bash', { command: 'npm test' }, { output: '', job: '7' }),
    called(name, { task_id: '7' }, { output: '', exitCode: 1 }, '2'),
  ).at(-1).exitCode;

export const script = (words) => toolCall('shell', { command: words.split(' ') })?.command;
export const written = (file) => kinds(acts(called('Write', { file_path: file, content: '1. Tax' }, { output: '' })));
export const patched = (header) => toolCall('apply_patch', `*** ${header}\n+tax`)?.edits?.[0].path;
export const state = (status) =>
  acts(called('TodoWrite', { todos: [{ content: 'Add tax', status }] }))[0].steps[0].state;

export const answered = (output, name) =>
  acts(called(name, { command: 'ls', question: 'Which?' }, { output }))
    .flatMap(({ kind, text }) => (kind === 'said' ? text : kind === 'refused' ? kind : []))
    .join(' ');

export const inCode = (code) => kinds(inScript('1', code, {}));
export const commandIn = (code) => inScript('1', code, {})[0].input.cmd;
export const codexOutput = (text) => outcome([text]).output;
export const codexStatus = (text) => outcome([text]).exitCode ?? (outcome([text]).failed && 'failed');

export function scriptStatus(text) {
  const [code, ...parts] = text.split(' ⇒ ');
  const memory = {};
  inScript('1', `const r = await tools.exec_command({ cmd: "ls" }); ${code}`, memory);
  return scriptResults('1', ['Script completed', ...parts], memory)[0].exitCode;
}

export function geminiStatus(output) {
  const result = [{ functionResponse: { response: { output } } }];
  const toolCalls = [{ id: '1', name: 'run_shell_command', args: { command: 'ls' }, status: 'success', result }];
  return acts(readRows('gemini', [{ type: 'gemini', toolCalls }]))[0].exitCode;
}

export const copilotRow = (source) =>
  kinds(readRows('copilot', [{ type: 'user.message', data: { source, content: 'Add tax' } }]));

export const copilotJob = (content) =>
  readRows('copilot', [{ type: 'tool.execution_complete', data: { toolCallId: '1', result: { content } } }])[0].job;

export const claudeRow = (promptSource) =>
  acts(readRows('claude', [{ type: 'user', promptSource, message: { content: 'Add tax' } }]))[0].text;

function event(fields) {
  const payload = { session_id: 's', ...fields };
  return readEvent(adapterFor(payload, 'claude'), payload, { named: 'claude' });
}

const prompt = (fields) => event({ hook_event_name: 'UserPromptSubmit', prompt: 'Add tax', ...fields });
export const byClient = (source) => prompt({ source }).byClient;
export const inSession = (id) => prompt({ session_id: id })?.kind;
export const isKept = (command) =>
  event({ hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_input: { command }, tool_response: { stdout: '' } })
    .keepsRun;
export const hookStatus = (output) =>
  event({ hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_input: { command: 'make' }, tool_response: output })
    .ran.exitCode;
export const agent = connectableFor;
export const actor = actorOfClient;
