import { field } from '../../data';
import { HandshakeError } from '../../errors';
import { userWords } from '../../record/user-words';
import type { Adapter, HookEvent, Payload } from '../event';
import type { Agent } from '../names';
import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { eventName } from './fields';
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

/** Undefined for an event that means nothing to us. */
export function readEvent(adapter: Adapter, payload: Payload, named: Agent, user = false): HookEvent | undefined {
  const happening = adapter.read(payload);
  if (!happening) return undefined;
  const session = sessionOf(payload);
  if (session === undefined || !/^[^\p{Cc}]{1,200}$/u.test(session)) {
    const problem = `The ${eventName(payload) ?? happening.kind} event names no usable session.`;
    throw new HandshakeError('bad-event', { problem, remedy: 'Update Handshake, since the format may have changed.' });
  }
  // A subagent's prompt is its parent's words. Copilot gives it the id of the tool call that started it.
  if (/^(?:toolu|call)_/.test(session) || ('agent_id' in payload && happening.kind !== 'tool')) return undefined;
  const time = typeof payload.timestamp === 'number' ? String(payload.timestamp) : field(payload, 'timestamp');
  // One turn may hold several compactions, so its id does not identify those.
  const isOfTurn = happening.kind === 'prompt' || happening.kind === 'turn-end';
  return {
    ...happening,
    ...(happening.kind === 'prompt' && { text: userWords(happening.text) }),
    ...(happening.kind === 'turn-end' && happening.request && { request: userWords(happening.request) }),
    agent: adapter.agent,
    session,
    stamp: (isOfTurn ? field(payload, 'prompt_id', 'turn_id', 'generation_id') : undefined) ?? time,
    route: `${named}${user ? ' --user' : ''} ${eventName(payload) ?? ''}`,
    folder: foldersOf(payload)[0],
    transcript: field(payload, 'transcript_path', 'transcriptPath'),
  };
}

export function sessionOf(payload: Payload): string | undefined {
  return field(payload, 'conversation_id', 'session_id', 'sessionId');
}

/** The folders in which the assistant says that it works. */
export function foldersOf(payload: Payload): string[] {
  const roots: unknown[] = Array.isArray(payload.workspace_roots) ? payload.workspace_roots : [];
  return [payload.cwd, ...roots]
    .filter((folder) => typeof folder === 'string')
    .map((folder) => folder.replace(/^\/(?=[a-z]:)/i, ''));
}
