import type { Adapter } from '../event';
import { commonEvent, eventName, injectsAtStartAndPrompt, nested } from './fields';

export const codex: Adapter = {
  agent: 'codex',
  read: (payload) => commonEvent(eventName(payload), payload),
  injects: injectsAtStartAndPrompt,
  beforeTool: 'PreToolUse',
  // It takes "ask" for a fault in the hook, and runs the tool.
  asks: false,
  namesSubagentsTranscript: true,
  showsUserLine: true,
  answer: nested,
};
