import { loadBundle, loadPart } from '../io/bundles';
import type { Context, Operation } from '../operations/operation';

/** A command that owns its streams until it ends, and so has no result to render. It lives in another bundle. */
export interface Program extends Pick<Operation, 'name' | 'summary' | 'params'> {
  readonly load: (dist: string) => unknown;
}

/** What a program's bundle exports. */
export interface ProgramModule {
  run(input: Readonly<Record<string, unknown>>, context: Context): Promise<void> | void;
}

const USER_PARAM = {
  type: 'boolean',
  description: 'For the settings of `connect --user`: act only where there is a handshake.',
} as const;

export const PROGRAMS: readonly Program[] = [
  {
    name: 'hook',
    summary: "Handle one of an assistant's hook events, read from standard input.",
    params: {
      agent: {
        type: 'string',
        positional: true,
        required: true,
        description: 'claude, codex, gemini, copilot, cursor or opencode.',
      },
      user: USER_PARAM,
    },
    load: (dist) => loadBundle(dist, 'hook'),
  },
  {
    name: 'mcp',
    summary: 'Serve the tools and resources over MCP on standard input and output.',
    params: { user: USER_PARAM },
    load: (dist) => loadPart(dist, 'servers', 'mcp'),
  },
  {
    name: 'lsp',
    summary: 'Run the language server on standard input and output.',
    params: {
      stdio: { type: 'boolean', description: 'Use standard input and output, which is also the default.' },
      clientProcessId: { type: 'number', value: 'PID', description: 'Exit when this process has ended.' },
    },
    load: (dist) => loadPart(dist, 'servers', 'lsp'),
  },
  {
    name: 'modemx serve',
    summary: 'Run the MODEMX service on 127.0.0.1.',
    params: {
      port: { type: 'number', value: 'N', description: 'Default: 9014.' },
      state: {
        type: 'string',
        value: 'FILE',
        description: 'The state file. Default: modemx_state.json in the temporary folder.',
      },
      strict: { type: 'boolean', description: 'Refuse a fact that nothing can confirm.' },
      idle: {
        type: 'number',
        value: 'MINUTES',
        description: 'Exit after this long without a request. Default: never.',
      },
    },
    load: (dist) => loadPart(dist, 'servers', 'modemx'),
  },
];
