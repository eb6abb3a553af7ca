import {
  hookCommands,
  mayFail,
  type Replaced,
  replacedInHooks,
  replacedInServers,
  serverCommand,
  type Target,
} from './commands';
import { type Agent, type Connectable, HOOK_FILES, USER_HOOK_FILES } from './names';
import { opencodePlugin } from './opencode-plugin';

/** What `connect` puts into one file. A `path` that starts with `~/` is one of the user's own settings. */
export type Wire = { readonly path: string } & (
  | {
      readonly kind: 'hooks';
      /** One entry to append under each event. */
      readonly events: Readonly<Record<string, object>>;
      /** The file's format asks for `"version": 1`. */
      readonly versioned?: true;
      readonly replaced: Replaced;
    }
  | { readonly kind: 'mcp'; readonly key: string; readonly server: object; readonly replaced: Replaced }
  | { readonly kind: 'toml'; readonly lines: readonly string[]; readonly replaced: Replaced }
  | { readonly kind: 'pointer'; readonly lines: readonly string[] }
  | { readonly kind: 'plugin'; readonly text: string }
);

export interface Wiring {
  /** Files and folders which show that a project uses this assistant. */
  readonly signs: readonly string[];
  /** What the assistant leaves to the user before it runs any of this. */
  readonly approval?: string;
  wires(target: Target): readonly Wire[];
}

export const VSCODE_MCP_FILE = '.vscode/mcp.json';

/** Codex gives a server only the variables that its entry names. */
export const SERVER_VARIABLES = ['OBI_HOME', 'HANDSHAKE_INSTANCE', 'MODEMX_PORT', 'MODEMX_STATE'];

const TIMEOUT = 15;

export const WIRING: Readonly<Record<Connectable, Wiring>> = {
  claude: {
    signs: ['.claude', 'CLAUDE.md', 'CLAUDE.local.md'],
    approval: 'Claude Code asks you to trust the folder and to approve the MCP server.',
    wires: (target) => [
      hooks('claude', target, grouped, { timeout: TIMEOUT }, [
        'SessionStart',
        'UserPromptSubmit',
        'Stop',
        'StopFailure',
        'PreCompact',
        'SessionEnd',
        'PreToolUse:Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|Monitor',
        'PostToolUse:Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell',
        'PostToolUseFailure:Bash|PowerShell',
        'SubagentStart',
      ]),
      server(target.user ? '~/.claude.json' : '.mcp.json', target),
    ],
  },
  codex: {
    signs: ['.codex'],
    approval:
      'Codex runs no hook until you have trusted the project and approved each one; it asks at its next start, and again when a hook changes.',
    wires(target) {
      const wire = hooks('codex', target, grouped, { timeout: TIMEOUT }, [
        'SessionStart',
        'UserPromptSubmit',
        'Stop',
        'PreCompact',
        'PreToolUse:apply_patch|Bash',
        'PostToolUse:apply_patch|Bash',
        'SubagentStart',
      ]);
      // Codex allows the end of a session three seconds at most.
      const end = hooks('codex', target, grouped, { timeout: 3 }, ['SessionEnd']);
      const { command, args } = serverCommand(target);
      return [
        { ...wire, events: { ...wire.events, ...end.events } },
        {
          kind: 'toml',
          path: `${target.user ? '~/' : ''}.codex/config.toml`,
          lines: [
            '[mcp_servers.handshake]',
            `command = ${JSON.stringify(command)}`,
            `args = [${args.map((arg) => JSON.stringify(arg)).join(', ')}]`,
            `env_vars = [${SERVER_VARIABLES.map((name) => `"${name}"`).join(', ')}]`,
          ],
          replaced: replacedInServers(target),
        },
      ];
    },
  },
  gemini: {
    signs: ['.gemini', 'GEMINI.md'],
    approval: 'Gemini CLI asks you to trust the folder, and to allow each tool.',
    wires(target) {
      const wire = hooks('gemini', target, grouped, { name: 'handshake', timeout: TIMEOUT * 1000 }, [
        'SessionStart',
        'BeforeAgent',
        'AfterAgent',
        'SessionEnd',
        'BeforeTool:write_file|replace|run_shell_command',
        'AfterTool:write_file|replace|run_shell_command',
        'PreCompress:manual',
      ]);
      return [wire, server(wire.path, target)];
    },
  },
  copilot: {
    signs: [
      '.github/copilot-instructions.md',
      '.github/copilot',
      '.github/hooks',
      '.github/instructions',
      '.github/prompts',
      '.github/agents',
      VSCODE_MCP_FILE,
    ],
    approval: 'Copilot asks you to trust the folder, and to allow each tool.',
    wires(target) {
      // With these names, Copilot CLI and VS Code both say in the payload which event it is.
      const wire = hooks('copilot', target, flat, { type: 'command', timeoutSec: TIMEOUT }, [
        'SessionStart',
        'UserPromptSubmit',
        'userPromptTransformed',
        'PreToolUse',
        'PostToolUse',
        'SubagentStart',
        'Stop',
        'PreCompact',
        'SessionEnd',
      ]);
      const inEditor = server(VSCODE_MCP_FILE, target, true);
      const servers = target.user
        ? [server('~/.copilot/mcp-config.json', target)]
        : [server('.mcp.json', target), { ...inEditor, key: 'servers', server: { type: 'stdio', ...inEditor.server } }];
      return [{ ...wire, versioned: true }, ...servers];
    },
  },
  cursor: {
    signs: ['.cursor', '.cursorrules'],
    approval: 'Cursor runs hooks in a trusted workspace, and asks you to enable the MCP server.',
    wires(target) {
      const wire = hooks('cursor', target, flat, { timeout: TIMEOUT }, [
        'sessionStart',
        'beforeSubmitPrompt',
        'postToolUse',
        'postToolUseFailure',
        'afterFileEdit',
        'afterAgentResponse',
        'stop',
        'preCompact',
        'sessionEnd',
      ]);
      // Cursor blocks a tool when this hook succeeds in silence, and carries on when it fails.
      const preToolUse = { command: mayFail(hookCommands('cursor', target).command), timeout: TIMEOUT };
      return [
        { ...wire, events: { ...wire.events, preToolUse }, versioned: true },
        server(`${target.user ? '~/' : ''}.cursor/mcp.json`, target, true),
      ];
    },
  },
  opencode: {
    signs: ['.opencode', 'opencode.json', 'opencode.jsonc'],
    approval: 'OpenCode loads the plugin at its next start.',
    wires: ({ user }) => [
      { kind: 'plugin', path: (user ? USER_HOOK_FILES : HOOK_FILES).opencode, text: opencodePlugin(user) },
    ],
  },
  other: {
    signs: [],
    wires: () => [
      {
        kind: 'pointer',
        path: 'AGENTS.md',
        lines: [
          '',
          'Unless you were given the handshake already, start with `handshake boot`; without that command, read HANDSHAKE.md.',
          'Record work as it happens with `handshake note task|done|decision TEXT`, and end with `handshake close`.',
          '',
        ],
      },
    ],
  },
};

/** `events` are names, each with its matcher after a colon if it has one. */
function hooks(agent: Agent, target: Target, layout: typeof grouped, fields: object, events: readonly string[]) {
  const entries = events.map((event) => {
    const [name = event, matcher] = event.split(':');
    return [name, layout({ ...hookCommands(agent, target), ...fields }, matcher)] as const;
  });
  const path = (target.user ? USER_HOOK_FILES : HOOK_FILES)[agent];
  return {
    kind: 'hooks',
    path,
    events: Object.fromEntries(entries),
    replaced: replacedInHooks(agent, target),
  } as const;
}

function grouped(handler: object, matcher?: string): object {
  return { ...(matcher && { matcher }), hooks: [{ type: 'command', ...handler }] };
}

function flat(handler: object): object {
  return handler;
}

function server(path: string, target: Target, inEditor = false) {
  const replaced = replacedInServers(target, inEditor);
  return { kind: 'mcp', path, key: 'mcpServers', server: serverCommand(target, inEditor), replaced } as const;
}
