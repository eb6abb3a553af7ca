import { field, isRecord, parseJson, valueAt } from '../../data';
import type { ToolCall } from '../../record/tool-call';
import { toolCall } from '../../record/tool-call';
import type { Happening, Payload, Reply } from '../event';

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
      return edited(payload) ?? ran(payload);
    case 'Stop':
      return { kind: 'turn-end', report: field(payload, 'last_assistant_message') };
    case 'StopFailure':
      return { kind: 'turn-end', ending: 'error' };
    case 'PreCompact':
      return { kind: 'compaction' };
    case 'SessionEnd':
      return { kind: 'end' };
    default:
      return undefined;
  }
}

export function toolCallIn(payload: Payload): ToolCall | undefined {
  return toolCall(field(payload, 'tool_name', 'toolName') ?? '', payload.tool_input ?? payload.toolArgs);
}

/** The files that a tool call wrote; undefined for any other tool. */
export function edited(payload: Payload): Happening | undefined {
  const call = toolCallIn(payload);
  return call && call.command === undefined ? { kind: 'tool', files: call.files } : undefined;
}

/** Only a command that may be a check is worth the time that reading its output takes. */
const MAY_CHECK =
  /test|spec|lint|check|build|compile|verify|validate|tsc|vet|clippy|mocha|jest|ruff|mypy|rubocop|\bci\b/;

/** What a shell tool printed, if the payload has it as text. */
export function ran(payload: Payload): Happening | undefined {
  const command = toolCallIn(payload)?.command;
  const given =
    field(payload, 'tool_output', 'tool_response', 'error_message') ??
    field(payload.tool_result ?? payload.toolResult, 'text_result_for_llm', 'textResultForLlm');
  if (command === undefined || given === undefined || !MAY_CHECK.test(command)) return undefined;
  const result = parseJson(given);
  const code = valueAt(result, 'exitCode') ?? /(?:exited with|with exit) code (\d+)/.exec(given.slice(-200))?.[1];
  const output = isRecord(result) ? [field(result, 'stdout', 'output'), field(result, 'stderr')].join('\n') : given;
  return { kind: 'tool', files: [], ran: { command, output, exitCode: code === undefined ? undefined : Number(code) } };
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
