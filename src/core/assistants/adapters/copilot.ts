import { field, parseJson } from '../../data';
import { answerGivenIn, asksUser, questionsIn } from '../../record/questions';
import type { Adapter, Happening, Payload } from '../event';
import { commonEvent, eventName, injectsAtStartAndPrompt, nested } from './fields';

/** Copilot CLI in both of its payload styles, and VS Code. */
export const copilot: Adapter = {
  agent: 'copilot',
  read: (payload) => commonEvent(eventName(payload) ?? unnamedEvent(payload), payload) ?? answered(payload),
  injects: injectsAtStartAndPrompt,
  beforeTool: 'PreToolUse',
  lacksResults: true,
  asks: true,
  showsUserLine: true,
  /** Except before a tool, the command line reads only the key at the top, and VS Code only the nested one. */
  answer(reply, payload, variables) {
    const { text, userLine } = reply;
    if (!text || eventName(payload) === 'PreToolUse') return nested(reply, payload);
    const transcript = field(payload, 'transcript_path') ?? '';
    const isCommandLine =
      variables.COPILOT_CLI !== undefined ||
      eventName(payload) === undefined ||
      'initial_prompt' in payload ||
      transcript.endsWith('events.jsonl');
    const isEditor = !isCommandLine && (transcript !== '' || 'hookEventName' in payload);
    return { ...(!isEditor && { additionalContext: text }), ...nested(isCommandLine ? { userLine } : reply, payload) };
  },
};

function answered(payload: Payload): Happening | undefined {
  const result = field(payload.tool_result ?? payload.toolResult, 'text_result_for_llm', 'textResultForLlm');
  if (!result || !asksUser(field(payload, 'tool_name', 'toolName') ?? '')) return undefined;
  const input = payload.tool_input ?? payload.toolArgs;
  const answers = questionsIn(typeof input === 'string' ? parseJson(input) : input).join(' ');
  return { kind: 'tool', files: [], answer: { kind: 'said', text: answerGivenIn(result), answers, midTurn: true } };
}

/** The camel-case style names no event, but each has a field of its own. */
const EVENT_OF_FIELD = {
  toolResult: 'PostToolUse',
  stopReason: 'Stop',
  agentName: 'SubagentStart',
  trigger: 'PreCompact',
  source: 'SessionStart',
  prompt: 'UserPromptSubmit',
  reason: 'SessionEnd',
};

function unnamedEvent(payload: Payload): string | undefined {
  return Object.entries(EVENT_OF_FIELD).find(([name]) => name in payload)?.[1];
}
