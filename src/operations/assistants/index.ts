import { paragraphs } from '../format';
import { defineOperation, type Operation } from '../operation';
import { renderConnection, renderDiagnosis, renderShared, renderUninstalled } from './render';
import { renderHistory, renderResumed } from './render-resume';

const AGENTS_PARAM = { type: 'strings', positional: true, value: 'AGENT' } as const;
const USER_PARAM = {
  type: 'boolean',
  description: 'Change your own settings, for all your projects that have a handshake.',
} as const;
const AGENT_NAMES = 'claude, codex, gemini, copilot, cursor, opencode, or other for a pointer in AGENTS.md.';

const NO_HISTORY_PARAM = {
  type: 'boolean',
  description: "Do not read this project's transcripts from disk.",
} as const;

const connect = defineOperation({
  name: 'connect',
  summary: "Add hooks and the MCP server to an assistant's settings, or bring them up to date.",
  params: {
    agents: { ...AGENTS_PARAM, description: `${AGENT_NAMES} Default: those that the project uses.` },
    user: USER_PARAM,
    private: {
      type: 'boolean',
      description: 'Add no file that git would show. A repository without a handshake gets a private one.',
    },
    extension: { type: 'boolean', description: 'Leave .vscode/mcp.json alone: the extension gives VS Code the tools.' },
    noHistory: NO_HISTORY_PARAM,
  },
  effect: 'write',
  async run(input, context) {
    const connected = await (await import('./connect')).connect(input, context);
    return { ...connected, ...(await (await import('./history')).readHistory(input, context)) };
  },
  render: (result, format) => paragraphs(renderConnection(result, format, true), renderHistory(result, format)),
});

const disconnect = defineOperation({
  name: 'disconnect',
  summary: 'Take out exactly what connect added.',
  params: {
    agents: { ...AGENTS_PARAM, description: `${AGENT_NAMES} Default: all that are connected.` },
    user: USER_PARAM,
  },
  effect: 'write',
  run: async (input, context) => (await import('./connect')).disconnect(input, context),
  render: (result, format) => renderConnection(result, format, false),
});

const share = defineOperation({
  name: 'share',
  summary: 'Move a private handshake into the repository, for the team.',
  params: {},
  effect: 'write',
  chat: [
    {
      command: 'share',
      description: 'Move the private handshake into the repository, for the team',
      title: 'Share the Private Handshake with the Team',
      input: () => ({}),
    },
  ],
  run: async (_input, context) => (await import('./private')).share(context),
  render: renderShared,
});

const uninstall = defineOperation({
  name: 'uninstall',
  summary: 'List what Handshake put into this clone and what it would leave, ask, and remove it.',
  params: {
    yes: { type: 'boolean', description: 'Remove it without asking.' },
    user: { type: 'boolean', description: 'Clear ~/.obi and your own settings instead of the clone.' },
  },
  effect: 'write',
  chat: [
    {
      command: 'uninstall',
      description: 'List what Handshake keeps in this clone, or with "user" in your own folders; "yes" removes it',
      title: 'Uninstall from This Clone…',
      input(text) {
        // Anything but these words only lists.
        const [, user, yes] = /^(?:-{0,2}(user)\s*)?(?:-{0,2}(yes))?$/i.exec(text) ?? [];
        return { user: user !== undefined, yes: yes !== undefined };
      },
    },
  ],
  run: async (input, context) => (await import('./uninstall')).uninstall(input, context),
  render: renderUninstalled,
  exitCode: ({ outcome }) => (outcome === 'removed' ? 0 : 1),
});

const resume = defineOperation({
  name: 'resume',
  summary: 'Start an assistant on a thread, in its worktree. Without one, list the recent work.',
  params: {
    assistant: { type: 'string', positional: true, description: 'An installed assistant, such as claude or codex.' },
    thread: { type: 'string', value: 'ID', description: 'Which work. Default: the latest thread here.' },
    branch: { type: 'string', value: 'NAME', description: "That branch's latest thread." },
    noHistory: NO_HISTORY_PARAM,
  },
  effect: 'write',
  chat: [
    {
      command: 'resume',
      description: 'Continue the work in an assistant, or list the recent work',
      title: 'Continue the Work in an Assistant…',
      input: (text) => ({
        assistant: text.replace(/\bt-[\da-f]{6}\b/, '').trim() || undefined,
        thread: /\bt-[\da-f]{6}\b/.exec(text)?.[0],
      }),
    },
  ],
  run: async (input, context) => (await import('./resume')).resume(input, context),
  render: renderResumed,
  exitCode: ({ started }) => (started?.exitCode ? 1 : 0),
});

const dock = defineOperation({
  name: 'dock',
  summary: 'Print the dock handshake for a new assistant, ready to paste into its chat.',
  params: {
    provider: {
      type: 'string',
      positional: true,
      required: true,
      description: 'An assistant such as claude or codex, or a web chat such as chatgpt or claude.ai.',
    },
    level: {
      type: 'number',
      value: 'N',
      description: 'Higher levels get more of the glossary. Default: its last, or 1.',
    },
    role: { type: 'string', value: 'TEXT', description: 'What it is there to do. Default: its last.' },
  },
  effect: 'read',
  chat: [
    {
      command: 'dock',
      description: 'Make the handshake for a new assistant: its name, then a level and a role if you like',
      title: 'Dock a New Assistant: Write Its Introduction…',
      prompt: 'The assistant, then a level and a role if you like, such as "chatgpt 2 review the API"',
      input(text) {
        const [, provider, level, role] =
          /^(\S*)(?:\s+(?:-{0,2}level\s+)?(\d+)(?!\S))?\s*(?:--role\s+)?([^]*)/.exec(text.trim()) ?? [];
        return { provider, level: level === undefined ? undefined : Number(level), role };
      },
    },
  ],
  run: async (input, context) => (await import('./dock')).dock(input, context),
  render: ({ text }, format) => format.block(text.trimEnd(), 'markdown'),
});

const doctor = defineOperation({
  name: 'doctor',
  summary: 'Say which assistants are connected, when each last got its context, and what to do if not.',
  params: {},
  effect: 'read',
  palette: 'Check Setup and Connections',
  run: async (_input, context) => (await import('./doctor')).doctor(context),
  render: renderDiagnosis,
  exitCode: ({ agents, checks }) =>
    agents.some(({ problem }) => problem) || checks.some(({ state }) => state === 'broken') ? 1 : 0,
});

export const ASSISTANT_OPERATIONS: readonly Operation[] = [connect, disconnect, share, resume, dock, doctor, uninstall];
