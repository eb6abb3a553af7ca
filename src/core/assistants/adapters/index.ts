import { field } from '../../data';
import { HandshakeError } from '../../errors';
import { userWords } from '../../record/user-words';
import type { Adapter, Happening, Payload, SessionEvent } from '../event';
import type { Agent } from '../names';
import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { eventName, toolCallIn } from './fields';
import { gemini } from './gemini';
import { opencode } from './opencode';

export const ADAPTERS: Readonly<Record<Agent, Adapter>> = { claude, codex, gemini, copilot, cursor, opencode };

/** Copilot and Cursor run Claude Code's hooks too, so the payload says who is calling before the command does. */
export function adapterFor(payload: Payload, named: Agent): Adapter {
  if ('cursor_version' in payload || 'conversation_id' in payload) return cursor;
  if (named !== 'claude') return ADAPTERS[named];
  const isClaude = 'prompt_id' in payload || /[\\/]\.claude[\\/]/.test(field(payload, 'transcript_path') ?? '');
  return !isClaude && ('timestamp' in payload || 'sessionId' in payload) ? copilot : claude;
}

/** A command that only looked, and did not fail, is not worth the time that reading its output takes. */
const ONLY_LOOKS = /^(?:ls|cat|head|tail|wc|grep|rg|find|pwd|git (?:status|diff|log|show))\b[^;&\n]*$/;

/** Undefined for an event that means nothing to us. */
export function readEvent(
  adapter: Adapter,
  payload: Payload,
  { named, user, variables }: { named: Agent; user?: boolean; variables?: NodeJS.ProcessEnv },
): SessionEvent | undefined {
  const call = eventName(payload) === adapter.beforeTool ? toolCallIn(payload) : undefined;
  const happening: Happening | undefined = call ? { kind: 'before-tool', call } : adapter.read(payload);
  if (!happening) return undefined;
  const { kind } = happening;
  const given = sessionOf(payload) ?? '';
  const isUsable = given !== '' && given.length <= 200 && !/[^ -~\xA0-\uFFFF]/.test(given);
  if (!isUsable && !call) {
    const problem = `The ${eventName(payload) ?? kind} event names no usable session.`;
    throw new HandshakeError('bad-event', { problem, remedy: 'Update Handshake, since the format may have changed.' });
  }
  // A subagent's prompt is its parent's words. Copilot gives it the id of the tool call that started it.
  const isNested = /^(?:toolu|call)_/.test(given);
  if (!call && (isNested || ('agent_id' in payload && kind !== 'tool' && kind !== 'subagent'))) return undefined;
  const time = typeof payload.timestamp === 'number' ? String(payload.timestamp) : field(payload, 'timestamp');
  // One turn may hold several compactions, so its id does not identify those.
  const turn =
    kind === 'prompt' || kind === 'turn-end' ? field(payload, 'prompt_id', 'turn_id', 'generation_id') : undefined;
  const isOfOther = adapter.namesSubagentsTranscript && 'agent_id' in payload;
  const transcript = isOfOther ? undefined : field(payload, 'transcript_path', 'transcriptPath');
  const ran = kind === 'tool' ? happening.ran : undefined;
  const isHeadless =
    adapter.agent === 'claude' && (payload.source === 'sdk' || variables?.CLAUDE_CODE_ENTRYPOINT === 'sdk-cli');
  return {
    ...happening,
    ...(kind === 'prompt' && { text: userWords(happening.text) }),
    ...(kind === 'turn-end' && happening.request && { request: userWords(happening.request) }),
    ...(ran &&
      (adapter.lacksResults ?? !transcript) && { keepsRun: Boolean(ran.exitCode) || !ONLY_LOOKS.test(ran.command) }),
    agent: adapter.agent,
    session: isUsable && !isNested ? given : '',
    stamp: kind === 'subagent' ? (field(payload, 'agent_id') ?? time) : (turn ?? time),
    route: `${named}${variables?.HANDSHAKE_PLUGIN ? ' plugin' : user ? ' --user' : ''} ${eventName(payload) ?? ''}`,
    folder: foldersOf(payload)[0],
    transcript,
    headless: isHeadless || payload.is_background_agent === true || undefined,
  };
}

function sessionOf(payload: Payload): string | undefined {
  return field(payload, 'conversation_id', 'session_id', 'sessionId');
}

/** The folders in which the assistant says that it works. */
export function foldersOf(payload: Payload): string[] {
  const roots: unknown[] = Array.isArray(payload.workspace_roots) ? payload.workspace_roots : [];
  return [payload.cwd, ...roots]
    .filter((folder) => typeof folder === 'string')
    .map((folder) => folder.replace(/^\/(?=[a-z]:)/i, ''));
}
