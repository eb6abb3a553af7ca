import { defineOperation, type Operation } from '../operation';
import { renderReport } from './render';

const check = defineOperation({
  name: 'check',
  summary: 'Check handshakes and context files against the repository.',
  params: {
    paths: {
      type: 'strings',
      positional: true,
      value: 'PATH',
      description: 'Files or folders. Default: the whole project.',
    },
    fix: { type: 'boolean', description: 'Apply the safe fixes, and report what is left.' },
    since: { type: 'string', value: 'REF', description: 'Report only what has gone wrong since the branch left REF.' },
    format: {
      type: 'string',
      choices: ['text', 'json', 'sarif', 'github'],
      description: 'Default: text. github gives annotations in GitHub Actions.',
    },
    strict: { type: 'boolean', description: 'Exit 1 for a stale file too.' },
  },
  // Only a person can ask for --fix; what a model or a chat may call changes nothing.
  effect: 'read',
  chat: [
    {
      command: 'check',
      description: 'Find the lines that the repository contradicts',
      title: 'Check Files',
      input: (text) => ({ paths: text ? [text] : undefined }),
    },
  ],
  tool: {
    name: 'check',
    description: 'List the lines in handshake and context files that the repository contradicts. Changes nothing.',
    params: [],
  },
  run: async (input, context) => (await import('./check')).check(input, context),
  render: (report, format, input) => renderReport(report, format, input.format),
  exitCode: ({ failed }) => (failed ? 1 : 0),
});

export const CHECK_OPERATIONS: readonly Operation[] = [check];
