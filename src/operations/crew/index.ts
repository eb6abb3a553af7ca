import { defineOperation, type Operation } from '../operation';
import { renderCrew } from './render';

const crew = defineOperation({
  name: 'crew',
  summary: 'Show who is at work in this repository and on what, in all its worktrees.',
  params: {},
  effect: 'read',
  chat: [
    {
      command: 'crew',
      description: 'Show who is at work in this repository',
      title: 'Show Who Is at Work',
      input: () => ({}),
    },
  ],
  run: async (input, context) => (await import('./crew')).crew(input, context),
  render: renderCrew,
});

export const CREW_OPERATIONS: readonly Operation[] = [crew];
