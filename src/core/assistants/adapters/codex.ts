import { field, isRecord } from '../../data';
import { contentText } from '../../handover/readers/content';
import type { Adapter } from '../event';
import { commonEvent, eventName, injectsAtStartAndPrompt, nested } from './fields';

export const codex: Adapter = {
  agent: 'codex',
  read: (payload) => commonEvent(eventName(payload), payload),
  injects: injectsAtStartAndPrompt,
  beforeTool: 'PreToolUse',
  // It takes "ask" for a fault in the hook, and runs the tool.
  asks: false,
  showsUserLine: true,
  answer: nested,
  said({ payload }) {
    if (!isRecord(payload)) return undefined;
    const { item } = payload;
    // Other rows with the user's role hold injected text.
    if (isRecord(item) && item.type === 'UserMessage') return { role: 'user', text: contentText(item.content) };
    const text = field(payload, 'last_agent_message') ?? (payload.role === 'assistant' && contentText(payload.content));
    return text ? { role: 'assistant', text } : undefined;
  },
};
