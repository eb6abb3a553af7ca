import { field } from '../../data';
import type { Adapter } from '../event';
import { edited, eventName, ran } from './fields';

export const cursor: Adapter = {
  agent: 'cursor',
  read(payload) {
    switch (eventName(payload)) {
      case 'sessionStart':
        return { kind: 'start', source: 'new' };
      case 'beforeSubmitPrompt':
        return { kind: 'prompt', text: field(payload, 'prompt') ?? '' };
      case 'postToolUse':
        return edited(payload) ?? ran(payload) ?? { kind: 'tool', files: [] };
      case 'postToolUseFailure':
        return ran(payload);
      case 'afterFileEdit':
        return { kind: 'tool', files: [field(payload, 'file_path') ?? []].flat() };
      case 'afterAgentResponse':
      case 'stop':
        return {
          kind: 'turn-end',
          report: field(payload, 'text'),
          ending: payload.status === 'aborted' ? 'interrupted' : payload.status === 'error' ? 'error' : undefined,
        };
      case 'preCompact':
        return { kind: 'compaction' };
      case 'sessionEnd':
        return { kind: 'end' };
      default:
        return undefined;
    }
  },
  // Cursor takes no text with a prompt, so that waits for the turn's first tool call.
  injects: ({ kind }, payload) => kind === 'start' || eventName(payload) === 'postToolUse',
  beforeTool: 'preToolUse',
  tellsLateOn: 'postToolUse',
  lacksResults: true,
  asks: false,
  showsUserLine: false,
  answer({ text, stop }, payload) {
    if (stop) return { permission: 'deny', agent_message: stop.reason, user_message: stop.reason };
    // Cursor blocks the tool when the answer names no permission.
    if (eventName(payload) === 'preToolUse') return { permission: 'allow' };
    if (eventName(payload) === 'beforeSubmitPrompt') return { continue: true };
    return text ? { additional_context: text } : undefined;
  },
};
