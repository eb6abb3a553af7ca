import { defineOperation, type Operation } from '../operation';
import { renderBrief } from './render';

const brief = defineOperation({
  name: 'brief',
  summary: "Write and print the Captain's brief: what happened, what waits for you, and what to do today.",
  params: { peek: { type: 'boolean', description: 'Change nothing, run no command, and do not count it as read.' } },
  effect: 'write',
  chat: [
    {
      command: 'brief',
      description: 'Show what happened since you last asked, and what to do today',
      title: 'Show Brief: What Happened, and What to Do Today',
      input: () => ({}),
    },
  ],
  tool: { name: 'brief', description: "Get the user's daily brief.", params: [] },
  run: async (input, context) => (await import('./brief')).brief(input, context),
  render: renderBrief,
});

export const BRIEF_OPERATIONS: readonly Operation[] = [brief];
