import { isRecord, parseJson } from '../../data';
import type { Happening, Payload } from '../event';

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

/** The files that a tool call wrote; undefined for any other tool. */
export function edited(payload: Payload): Happening | undefined {
  if (!EDIT_TOOL.test(field(payload, 'tool_name', 'toolName') ?? '')) return undefined;
  const given = payload.tool_input ?? payload.toolArgs;
  const input = typeof given === 'string' ? (parseJson(given) ?? { patch: given }) : given;
  const edits: unknown[] = isRecord(input) && Array.isArray(input.replacements) ? input.replacements : [input];
  const patch = field(input, 'command', 'input', 'patch') ?? '';
  const files = [
    ...edits.flatMap((edit) => field(edit, 'file_path', 'filePath', 'path', 'notebook_path') ?? []),
    ...(patch.match(/(?<=^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ).+/gm) ?? []),
  ];
  return { kind: 'tool', files };
}

export function injectsAtStartAndPrompt({ kind }: Happening): boolean {
  return kind === 'start' || kind === 'prompt';
}

/** Codex drops the text when any other key stands beside this one. */
export function nested(text: string, payload: Payload): object | undefined {
  return text ? { hookSpecificOutput: { hookEventName: eventName(payload), additionalContext: text } } : undefined;
}

/** The text of a message's content, which is a string or a list of blocks. */
export function contentText(content: unknown): string {
  if (typeof content === 'string') return content;
  return Array.isArray(content) ? content.flatMap((block) => field(block, 'text') ?? []).join('\n') : '';
}
