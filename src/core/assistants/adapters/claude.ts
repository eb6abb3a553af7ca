import type { Adapter } from '../event';
import { commonEvent, eventName, injectsAtStartAndPrompt, nested } from './fields';

export const claude: Adapter = {
  agent: 'claude',
  read: (payload) => commonEvent(eventName(payload), payload),
  injects: injectsAtStartAndPrompt,
  beforeTool: 'PreToolUse',
  asks: true,
  showsUserLine: true,
  answer: nested,
};
