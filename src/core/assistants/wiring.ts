import { type Agent, type Connectable, HOOK_FILES } from './names';

/** What `connect` puts into one file. */
export type Wire =
  | {
      readonly kind: 'hooks';
      readonly path: string;
      /** One entry to append under each event. */
      readonly events: Readonly<Record<string, object>>;
      /** The file's format asks for `"version": 1`. */
      readonly versioned?: true;
    }
  | { readonly kind: 'mcp'; readonly path: string; readonly key: string; readonly server: object }
  | { readonly kind: 'toml' | 'pointer'; readonly path: string; readonly lines: readonly string[] };

export interface Wiring {
  /** Files and folders which show that a project uses this assistant. */
  readonly signs: readonly string[];
  /** What the assistant leaves to the user before it runs any of this. */
  readonly approval?: string;
  wires(windows: boolean): readonly Wire[];
}

export const VSCODE_MCP_FILE = '.vscode/mcp.json';

const TIMEOUT = 15;
/** The launcher comes first; a teammate who has installed the command and never connected is served too. */
const SEARCH_PATH = 'PATH="${OBI_HOME:-$HOME/.obi}/bin:$PATH"';
const WINDOWS_LAUNCHER = '%USERPROFILE%\\.obi\\bin\\handshake.cmd';

/** No text here names a machine, and each command succeeds in silence where there is no Handshake. */
export const WIRING: Readonly<Record<Connectable, Wiring>> = {
  claude: {
    signs: ['.claude', 'CLAUDE.md', 'CLAUDE.local.md'],
    approval: 'Claude Code asks you to trust the folder and to approve the MCP server.',
    wires: (windows) => [
      hooks('claude', grouped, { command: shellCommand('claude', windows), timeout: TIMEOUT }, [
        'SessionStart',
        'UserPromptSubmit',
        'Stop',
        'PreCompact',
        'SessionEnd',
        'PreToolUse:Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell',
        'PostToolUse:Write|Edit|MultiEdit|NotebookEdit',
      ]),
      { kind: 'mcp', path: '.mcp.json', key: 'mcpServers', server: server(windows) },
    ],
  },
  codex: {
    signs: ['.codex'],
    approval: 'Codex runs no hook until you have trusted the project and approved each one; it asks at its next start.',
    wires(windows) {
      const handler = {
        command: shellCommand('codex', false),
        commandWindows: `cmd /d /c "if exist "${WINDOWS_LAUNCHER}" "${WINDOWS_LAUNCHER}" hook codex"`,
      };
      const wire = hooks('codex', grouped, { ...handler, timeout: TIMEOUT }, [
        'SessionStart',
        'UserPromptSubmit',
        'Stop',
        'PreCompact',
        'PreToolUse:apply_patch|Bash',
        'PostToolUse:apply_patch',
      ]);
      const { command, args } = server(windows);
      return [
        // Codex allows the end of a session three seconds at most.
        { ...wire, events: { ...wire.events, SessionEnd: grouped({ ...handler, timeout: 3 }) } },
        {
          kind: 'toml',
          path: '.codex/config.toml',
          lines: [
            '[mcp_servers.handshake]',
            `command = ${JSON.stringify(command)}`,
            `args = [${args.map((arg) => JSON.stringify(arg)).join(', ')}]`,
            // Codex gives a server only the variables that are named here.
            'env_vars = ["OBI_HOME", "HANDSHAKE_INSTANCE", "MODEMX_PORT", "MODEMX_STATE"]',
          ],
        },
      ];
    },
  },
  gemini: {
    signs: ['.gemini', 'GEMINI.md'],
    approval: 'Gemini CLI asks you to trust the folder, and to allow each tool.',
    wires: (windows) => [
      hooks(
        'gemini',
        grouped,
        { name: 'handshake', command: shellCommand('gemini', windows), timeout: TIMEOUT * 1000 },
        [
          'SessionStart',
          'BeforeAgent',
          'AfterAgent',
          'SessionEnd',
          'BeforeTool:write_file|replace|run_shell_command',
          'AfterTool:write_file|replace|run_shell_command',
          'PreCompress:manual',
        ],
      ),
      { kind: 'mcp', path: HOOK_FILES.gemini, key: 'mcpServers', server: server(windows) },
    ],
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
    wires(windows) {
      const handler = {
        type: 'command',
        command: shellCommand('copilot', false),
        powershell: shellCommand('copilot', true),
        timeoutSec: TIMEOUT,
      };
      // With these names, Copilot CLI and VS Code both say in the payload which event it is.
      const events = [
        'SessionStart',
        'UserPromptSubmit',
        'PreToolUse',
        'PostToolUse',
        'Stop',
        'PreCompact',
        'SessionEnd',
      ];
      return [
        { ...hooks('copilot', flat, handler, events), versioned: true },
        { kind: 'mcp', path: '.mcp.json', key: 'mcpServers', server: server(windows) },
        { kind: 'mcp', path: VSCODE_MCP_FILE, key: 'servers', server: { type: 'stdio', ...editorServer(windows) } },
      ];
    },
  },
  cursor: {
    signs: ['.cursor', '.cursorrules'],
    approval: 'Cursor runs hooks in a trusted workspace, and asks you to enable the MCP server.',
    wires(windows) {
      const command = shellCommand('cursor', windows);
      const wire = hooks('cursor', flat, { command, timeout: TIMEOUT }, [
        'sessionStart',
        'beforeSubmitPrompt',
        'postToolUse',
        'afterFileEdit',
        'afterAgentResponse',
        'stop',
        'preCompact',
        'sessionEnd',
      ]);
      // Cursor blocks a tool when this hook succeeds in silence, and carries on when it fails.
      const preToolUse = { command: command.replace(/(?:;| \|\|) exit 0$/, ''), timeout: TIMEOUT };
      return [
        { ...wire, events: { ...wire.events, preToolUse }, versioned: true },
        { kind: 'mcp', path: '.cursor/mcp.json', key: 'mcpServers', server: editorServer(windows) },
      ];
    },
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
function hooks(agent: Agent, layout: typeof grouped, handler: object, events: readonly string[]) {
  const entries = events.map((event) => {
    const [name = event, matcher] = event.split(':');
    return [name, layout(handler, matcher)] as const;
  });
  return { kind: 'hooks', path: HOOK_FILES[agent], events: Object.fromEntries(entries) } as const;
}

function grouped(handler: object, matcher?: string): object {
  return { ...(matcher && { matcher }), hooks: [{ type: 'command', ...handler }] };
}

function flat(handler: object): object {
  return handler;
}

/** The form for Windows means the same to PowerShell and to a POSIX shell, so it is safe in a shared file. */
function shellCommand(agent: Agent, windows: boolean): string {
  if (windows) return `~/.obi/bin/handshake hook ${agent}; exit 0`;
  const command = `${SEARCH_PATH} handshake hook ${agent}`;
  // These two may hand a command to the user's own shell, which need not be a POSIX one.
  return `${agent === 'codex' || agent === 'cursor' ? `sh -c '${command}'` : command} 2>/dev/null || exit 0`;
}

function server(windows: boolean, searchPath = SEARCH_PATH): { command: string; args: string[] } {
  return windows
    ? { command: 'cmd', args: ['/d', '/c', WINDOWS_LAUNCHER, 'mcp'] }
    : { command: 'sh', args: ['-c', `${searchPath}; exec handshake mcp`] };
}

/** Editors read `${…}` as a variable of their own, so this form has no braces. */
function editorServer(windows: boolean): object {
  return server(windows, 'PATH="$HOME/.obi/bin:$PATH"; [ -z "$OBI_HOME" ] || PATH="$OBI_HOME/bin:$PATH"');
}
