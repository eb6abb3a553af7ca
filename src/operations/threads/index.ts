import { paragraphs } from '../format';
import { defineOperation, type Operation } from '../operation';

const handover = defineOperation({
  name: 'handover',
  summary: 'Print where the work stands: the goal, the plan, the checks and what waits for you.',
  params: {
    branch: { type: 'string', value: 'NAME', description: 'Default: the branch that is checked out.' },
    write: { type: 'boolean', description: 'Also write it to a file that travels with the branch.' },
  },
  // Only a person can ask for --write.
  effect: 'read',
  chat: [
    {
      command: 'handover',
      description: 'Show where the work stands; add "write" to send it with the branch',
      title: 'Show Where the Work Stands',
      input: (text) => (/^(?:--)?write$/i.test(text) ? { write: true } : { branch: text || undefined }),
    },
  ],
  run: async (input, context) => (await import('./handover')).handover(input, context),
  render: ({ context, branch, written }, format) =>
    paragraphs(
      context
        ? format.outline(context)
        : `No work has been captured${branch ? ` on ${format.code(branch)}` : ''} yet. It is, once you work with a connected assistant.`,
      written && `Wrote this to ${format.code(written)}. It quotes your session, so read it before you commit it.`,
    ),
});

export const HANDOVER_OPERATIONS: readonly Operation[] = [handover];
