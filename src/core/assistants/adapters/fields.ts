import { isRecord, parseJson } from '../../data';
import type { Happening, Payload, Reply, ToolCall } from '../event';

/** The first of the named fields that holds text. */
export function field(payload: unknown, ...names: string[]): string | undefined {
  if (!isRecord(payload)) return undefined;
  return names.map((name) => payload[name]).find((value): value is string => typeof value === 'string' && value !== '');
}

export function eventName(payload: Payload): string | undefined {
  return field(payload, 'hook_event_name', 'hookEventName');
}

export function started(payload: Payload): Happening {
  const { source } = payload;
  return { kind: 'start', source: source === 'compact' || source === 'resume' ? source : 'new' };
}

/** The events under the names that Claude Code gave them and others took over. */
export function commonEvent(name: string | undefined, payload: Payload): Happening | undefined {
  switch (name) {
    case 'SessionStart':
      return started(payload);
    case 'UserPromptSubmit':
      return { kind: 'prompt', text: field(payload, 'prompt') ?? '' };
    case 'PostToolUse':
      return edited(payload);
    case 'Stop':
      return { kind: 'turn-end', report: field(payload, 'last_assistant_message') };
    case 'PreCompact':
      return { kind: 'compaction' };
    case 'SessionEnd':
      return { kind: 'end' };
    default:
      return undefined;
  }
}

const EDIT_TOOL =
  /^(?:(?:multi|notebook)?edit|write(?:_file)?|create(?:_file)?|replace|strreplace|delete|apply_patch|(?:multi_)?replace_string_in_file|insert_edit_into_file|edit_notebook_file)$/i;

const SHELL_TOOL = /^(?:bash|shell|powershell|exec_command|run_shell_command|run_in_terminal)$/i;

/** What a call of an edit tool or a shell tool does; undefined for any other tool. */
export function toolCall(name: string, given: unknown): ToolCall | undefined {
  const input = typeof given === 'string' ? (parseJson(given) ?? { patch: given }) : given;
  if (SHELL_TOOL.test(name)) {
    const folder = field(input, 'workdir', 'working_directory', 'dir_path', 'cwd');
    return { files: [], command: field(input, 'command', 'cmd') ?? '', folder };
  }
  if (!EDIT_TOOL.test(name)) return undefined;
  const edits: unknown[] = isRecord(input) && Array.isArray(input.replacements) ? input.replacements : [input];
  const patch = field(input, 'command', 'input', 'patch') ?? '';
  const files = [
    ...edits.flatMap((edit) => field(edit, 'file_path', 'filePath', 'path', 'notebook_path') ?? []),
    ...(patch.match(/(?<=^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ).+/gm) ?? []),
  ];
  return { files };
}

export function toolCallIn(payload: Payload): ToolCall | undefined {
  return toolCall(field(payload, 'tool_name', 'toolName') ?? '', payload.tool_input ?? payload.toolArgs);
}

/** The files that a tool call wrote; undefined for any other tool. */
export function edited(payload: Payload): Happening | undefined {
  const call = toolCallIn(payload);
  return call && call.command === undefined ? { kind: 'tool', files: call.files } : undefined;
}

export function injectsAtStartAndPrompt({ kind }: Happening): boolean {
  return kind === 'start' || kind === 'prompt';
}

/** Claude Code's form of an answer. Codex drops all of it when it meets a key that it does not know. */
export function nested({ text, userLine, stop }: Reply, payload: Payload): object | undefined {
  if (!text && !stop) return userLine ? { systemMessage: userLine } : undefined;
  const hookSpecificOutput = {
    hookEventName: eventName(payload),
    additionalContext: text || undefined,
    permissionDecision: stop?.action,
    permissionDecisionReason: stop?.reason,
  };
  return { hookSpecificOutput, systemMessage: userLine || undefined };
}

/** The text of a message's content, which is a string or a list of blocks. */
export function contentText(content: unknown): string {
  if (typeof content === 'string') return content;
  return Array.isArray(content) ? content.flatMap((block) => field(block, 'text') ?? []).join('\n') : '';
}
