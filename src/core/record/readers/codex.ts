import { field, isRecord, parseJson, valueAt } from '../../data';
import type { Recorded, Row } from '../observed';
import { contentText, numberOrNone, replied, said } from './content';

export function codex({ type, payload }: Row): Recorded[] {
  if (!isRecord(payload)) return [];
  switch (type) {
    case 'session_meta':
      return [
        {
          kind: 'header',
          session: field(payload, 'id'),
          cwd: field(payload, 'cwd'),
          branch: field(payload.git, 'branch'),
          isSubagent: valueAt(payload, 'source', 'subagent') !== undefined,
        },
      ];
    case 'compacted':
      return [{ kind: 'compacted', text: field(payload, 'message') ?? '' }];
    case 'event_msg':
      return fromEvent(isRecord(payload.item) ? payload.item : payload);
    case 'response_item':
      return fromItem(payload);
    default:
      return [];
  }
}

/** Prompts are taken from events, since other rows with the user's role hold injected text. */
function fromEvent(event: Row): Recorded[] {
  switch (event.type) {
    case 'user_message':
    case 'UserMessage':
      return said(event.message ?? event.content);
    case 'Plan':
      return [{ kind: 'planned', text: field(event, 'text') ?? '' }];
    case 'patch_apply_end':
    case 'FileChange':
      return isRecord(event.changes) &&
        event.success !== false &&
        event.status !== 'failed' &&
        event.status !== 'declined'
        ? [{ kind: 'edited', files: Object.keys(event.changes) }]
        : [];
    case 'exec_command_end':
    case 'CommandExecution': {
      const command: unknown = Array.isArray(event.command) ? event.command.at(-1) : event.command;
      const output = field(event, 'aggregated_output') ?? '';
      return [{ kind: 'ran', command: String(command), output, exitCode: numberOrNone(event.exit_code) }];
    }
    case 'task_complete':
      return [{ kind: 'ended', ending: event.error ? 'error' : 'finished' }];
    case 'turn_aborted':
      return [{ kind: 'ended', ending: 'interrupted' }];
    case 'error':
      return [{ kind: 'ended', ending: 'error' }];
    default:
      return [];
  }
}

function fromItem(item: Row): Recorded[] {
  const id = String(item.call_id);
  switch (item.type) {
    case 'message':
      return item.role === 'assistant' ? replied(item.content) : [];
    case 'function_call':
      return [{ kind: 'call', id, tool: String(item.name), input: parseJson(String(item.arguments)) }];
    case 'custom_tool_call':
      return [{ kind: 'call', id, ...(item.name === 'exec' ? inScript(String(item.input)) : toolOf(item)) }];
    case 'function_call_output':
    case 'custom_tool_call_output':
      return [{ kind: 'result', id, ...outcome(item.output) }];
    default:
      return [];
  }
}

function toolOf({ name, input }: Row) {
  return { tool: String(name), input };
}

/** In code mode the model calls its tools from a script, where a command stands as a string literal. */
function inScript(script: string) {
  const literals = script.matchAll(/\b(?:cmd|command)"?: ?("(?:[^"\\]|\\.)*")/g);
  const command = [...literals].map(([, literal = '']) => String(parseJson(literal))).join('\n');
  if (command) return { tool: 'shell', input: { command } };
  return { tool: 'write_stdin', input: { session_id: /write_stdin\(\{\s*"?session_id"?: ?(\d+)/.exec(script)?.[1] } };
}

/** The output is text with a heading, or JSON, or a script's parts, of which each may be either. */
function outcome(given: unknown): { output: string; exitCode?: number } {
  const parts = (Array.isArray(given) ? given.map((part) => contentText([part])) : [String(given)]).map((text) => {
    const json = text.startsWith('{') ? parseJson(text) : undefined;
    if (!isRecord(json) || typeof json.output !== 'string') {
      const code = /^(?:Exit code: |Process exited with code )(\d+)$/m.exec(text.slice(0, 300))?.[1];
      return { output: text, exitCode: numberOrNone(code) };
    }
    const running = typeof json.session_id === 'number' ? `Process running with session ID ${json.session_id}\n` : '';
    const code = json.exit_code ?? valueAt(json, 'metadata', 'exit_code');
    return { output: running + json.output, exitCode: numberOrNone(code) };
  });
  const codes = parts.flatMap(({ exitCode }) => exitCode ?? []);
  return { output: parts.map(({ output }) => output).join('\n'), exitCode: codes.find(Boolean) ?? codes[0] };
}
