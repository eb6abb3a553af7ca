import type { Adapter } from '../event';
import { commonEvent, eventName, injectsAtStartAndPrompt } from './fields';

/** The events come from our own plugin, which also reads the answers. */
export const opencode: Adapter = {
  agent: 'opencode',
  read: (payload) => commonEvent(eventName(payload), payload),
  injects: injectsAtStartAndPrompt,
  beforeTool: 'PreToolUse',
  asks: false,
  showsUserLine: true,
  answer: ({ text, userLine, stop }) => ({ text: text || undefined, toast: userLine || undefined, deny: stop?.reason }),
};
