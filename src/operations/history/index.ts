import { splitWords } from '../../core/text/quoting';
import { defineOperation, type Operation } from '../operation';
import { renderCompressed, renderImported, renderRecalled } from './render';

const compress = defineOperation({
  name: 'compress',
  summary: 'Move duplicates and history out of a long handshake into the archive, after showing the change.',
  params: {
    yes: { type: 'boolean', description: 'Move them without asking.' },
    diff: { type: 'boolean', description: 'Show every line that moves.' },
    as: { type: 'string', value: 'NAME', description: "A further crew member's handshake, NAME_HANDSHAKE.md." },
  },
  effect: 'write',
  chat: [
    {
      command: 'compress',
      description: 'Show what can move to the archive; add "yes" to move it',
      title: 'Compress: Move Old History to the Archive…',
      input: (text) => ({ yes: /^(?:--)?yes$/i.test(text), diff: /^(?:--)?diff$/i.test(text) }),
    },
  ],
  run: async (input, context) => (await import('./compress')).compress(input, context),
  render: renderCompressed,
});

const recall = defineOperation({
  name: 'recall',
  summary: 'Search the handshake, its archive and past sessions.',
  params: {
    query: { type: 'string', positional: true, rest: true, required: true, description: 'Keywords.' },
    limit: { type: 'number', value: 'N', description: 'The most results. Default: 10.' },
  },
  effect: 'read',
  chat: [
    {
      command: 'recall',
      description: 'Search past decisions, tasks and sessions',
      title: 'Recall Past Decisions and Sessions…',
      prompt: 'Words to look for in the handshake and past sessions',
      input: (query) => ({ query }),
    },
  ],
  tool: { name: 'recall', description: 'Search past decisions and sessions.', params: ['query'] },
  run: async (input, context) => (await import('./recall')).recall(input, context),
  render: renderRecalled,
});

const exportSessions = defineOperation({
  name: 'export',
  summary: 'Print session summaries as training-pair candidates, one JSON object to a line, without secrets.',
  params: {},
  effect: 'read',
  run: async (_, context) => (await import('./export')).exportSessions(context),
  render: ({ pairs }, format) => format.block(pairs.map((pair) => JSON.stringify(pair)).join('\n'), 'jsonl'),
});

const importFiles = defineOperation({
  name: 'import',
  summary: 'Build the handshake from HANDOFF.md, a memory bank and the like, leaving them untouched.',
  params: {
    files: {
      type: 'strings',
      positional: true,
      value: 'FILE',
      description: 'Files or folders. Default: those that the project is found to have.',
    },
  },
  effect: 'write',
  chat: [
    {
      command: 'import',
      description: 'Start from the context files that the project already has',
      title: 'Import Context Files…',
      input: (text) => ({ files: splitWords(text) }),
    },
  ],
  run: async (input, context) => (await import('./import')).importFiles(input, context),
  render: renderImported,
});

export const HISTORY_OPERATIONS: readonly Operation[] = [compress, recall, exportSessions, importFiles];
