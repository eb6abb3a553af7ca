import { isRecord } from '../../data';
import { contentText } from '../../handover/readers/content';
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
  said({ type, message, isSidechain, isMeta }) {
    if ((type !== 'user' && type !== 'assistant') || isSidechain || isMeta || !isRecord(message)) return undefined;
    return { role: type, text: contentText(message.content) };
  },
};
