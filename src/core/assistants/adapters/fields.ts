import { field, isRecord, parseJson, records, valueAt } from '../../data';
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

/** Claude Code's names for the source of a prompt that nobody typed. */
const MACHINE_MADE = /^system$|wakeup|_event$/;

/** The events under the names that Claude Code gave them and others took over. */
export function commonEvent(name: string | undefined, payload: Payload): Happening | undefined {
  switch (name) {
    case 'SessionStart':
      return started(payload);
    case 'UserPromptSubmit':
      return {
        kind: 'prompt',
        text: field(payload, 'prompt') ?? '',
        byClient: MACHINE_MADE.test(field(payload, 'source') ?? '') || undefined,
      };
    case 'PostToolUse':
      return edited(payload) ?? ran(payload);
    case 'PostToolUseFailure':
      return ran(payload);
    case 'SubagentStart':
      return { kind: 'subagent' };
    case 'Stop': {
      const wakeups = records(payload.session_crons).flatMap((timer) => field(timer, 'prompt') ?? []);
      return {
        kind: 'turn-end',
        report: field(payload, 'last_assistant_message'),
        ...(wakeups.length > 0 && { wakeups }),
      };
    }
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
  return call && call.command === undefined ? { kind: 'tool', files: call.files, edits: call.edits } : undefined;
}

/** What a shell tool printed, and its status where the payload tells it. */
export function ran(payload: Payload): Happening | undefined {
  const { command, folder } = toolCallIn(payload) ?? {};
  const given =
    payload.tool_output ??
    payload.tool_response ??
    payload.error_message ??
    payload.error ??
    payload.tool_result ??
    payload.toolResult;
  if (command === undefined || given === undefined) return undefined;
  const result = typeof given === 'string' ? (parseJson(given) ?? given) : given;
  const streams = [
    field(result, 'stdout', 'output', 'llmContent', 'text_result_for_llm', 'textResultForLlm'),
    field(result, 'stderr'),
  ];
  const output = isRecord(result) ? streams.filter(Boolean).join('\n') : typeof given === 'string' ? given : '';
  const printed =
    /^Exit code (\d+)/.exec(output) ??
    /(?:exited with code|with exit code|^Exit Code:) (\d+)/m.exec(output.slice(-200));
  // Claude Code sends a command that failed as another event.
  const isWhole = isRecord(result) && result.interrupted === false && result.backgroundTaskId === undefined;
  const code = valueAt(result, 'exitCode') ?? printed?.[1] ?? (isWhole ? 0 : undefined);
  return {
    kind: 'tool',
    files: [],
    ran: { command, folder, output, exitCode: code === undefined ? undefined : Number(code) },
  };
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
