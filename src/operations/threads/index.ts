import { fromInline } from '../../core/text/inline';
import { splitWords } from '../../core/text/quoting';
import { ago, shorten } from '../../core/text/words';
import { parseArguments } from '../arguments';
import { type Format, paragraphs, titledList } from '../format';
import { defineOperation, type Operation, type Param } from '../operation';
import type { ListedThread, ThreadList } from './list';

const THREAD_ID = /^t-[\da-f]{6}$/i;
const ID = {
  type: 'string',
  positional: true,
  required: true,
  description: 'Its id from `threads`.',
} as const satisfies Param;

const handover = defineOperation({
  name: 'handover',
  summary: 'Print where a thread of work stands: the request, what waits for you, the checks and the plan.',
  params: {
    thread: { type: 'string', value: 'ID', description: 'Such as t-1a2b3c. Default: the latest thread here.' },
    branch: { type: 'string', value: 'NAME', description: "That branch's latest thread." },
    write: { type: 'boolean', description: 'Also write it to a file that travels with the branch.' },
  },
  // Only a person can ask for --write.
  effect: 'read',
  chat: [
    {
      command: 'handover',
      description: 'Show where the work stands; add a thread\'s id, or "write" to send it with the branch',
      title: 'Show Where the Work Stands',
      input: (text) =>
        /^(?:--)?write$/i.test(text)
          ? { write: true }
          : THREAD_ID.test(text)
            ? { thread: text }
            : { branch: text || undefined },
    },
  ],
  tool: { name: 'handover', description: 'Get a thread of earlier work whole, by its id.', params: ['thread'] },
  run: async (input, context) => (await import('./handover')).handover(input, context),
  render: ({ context, branch, written }, format) =>
    paragraphs(
      context
        ? format.outline(context)
        : `No work has been captured${branch ? ` on ${format.code(branch)}` : ''} yet. It is, once you work with a connected assistant.`,
      written && `Wrote this to ${format.code(written)}. It quotes your session, so read it before you commit it.`,
    ),
});

const threads = defineOperation({
  name: 'threads',
  summary: 'List the open and recent work of all branches and worktrees.',
  params: { all: { type: 'boolean', description: 'Every thread, however old.' } },
  effect: 'read',
  chat: [
    {
      command: 'threads',
      description: 'List the open and recent work; or add all, done ID, rename ID GOAL or forget ID',
      title: 'List Threads of Work',
      input: (text) => ({ all: /^(?:--)?all$/i.test(text) }),
      redirect(text) {
        const [, id, goal] = /^rename\s+(\S+)\s+([^]+)/i.exec(text) ?? [];
        if (goal) return { name: rename.name, input: { id, goal } };
        const thread = /^forget\s+(\S+)$/i.exec(text)?.[1];
        if (thread) return { name: 'forget', input: { thread } };
        const { command, input } = /^(?:done|rename)\b/.test(text)
          ? parseArguments(['thread', ...splitWords(text)], [done, rename])
          : {};
        return command && input && { name: command.name, input };
      },
    },
  ],
  run: async (input, context) => (await import('./list')).listThreads(input, context),
  render: renderThreads,
});

const done = defineOperation({
  name: 'thread done',
  summary: 'Close a thread, so that its steps and questions are no longer handed over.',
  params: { id: ID },
  effect: 'write',
  run: async ({ id }, context) => (await import('./list')).steer({ id }, context),
  render: ({ thread }, format) => `Closed ${format.code(thread.id)}: ${format.text(shorten(thread.goal, 100))}`,
});

const rename = defineOperation({
  name: 'thread rename',
  summary: "Correct a thread's goal.",
  params: {
    id: ID,
    goal: { type: 'string', positional: true, rest: true, required: true, description: 'What the work is for.' },
  },
  effect: 'write',
  run: async (input, context) => (await import('./list')).steer(input, context),
  render: ({ thread }, format) => `The goal of ${format.code(thread.id)} is now: ${format.text(thread.goal)}`,
});

export const THREAD_OPERATIONS: readonly Operation[] = [threads, handover, done, rename];

export function renderThreads({ now, threads: all }: ThreadList, format: Format): string {
  const line = ({ id, goal, made, state, branch, here, by, lastActive, open }: ListedThread) => {
    const facts = [
      state,
      branch && `on ${branch}${here ? ', checked out' : ''}`,
      `${by}, ${ago(Date.parse(now) - Date.parse(lastActive))}`,
    ];
    const more = [...(made ? [made] : []), ...open];
    const details = more.length > 0 ? `\n  ${format.text(fromInline(more.join('; ')))}` : '';
    return `${format.code(id)} ${format.text(`${shorten(goal, 100)} (${facts.filter(Boolean).join('; ')})`)}${details}`;
  };
  const isOpen = ({ state }: ListedThread) => state === 'open' || state === 'waiting';
  return (
    paragraphs(
      titledList(format, 'Open', all.filter(isOpen).map(line)),
      titledList(format, 'Finished', all.filter((thread) => !isOpen(thread)).map(line)),
    ) || 'No work has been captured in this project yet.'
  );
}
