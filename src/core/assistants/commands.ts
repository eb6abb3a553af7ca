// The commands that settings run. None names a machine, and each hook succeeds where there is no Handshake.
import type { Agent, Pluggable } from './names';

/** What commands are written for. */
export interface Target {
  readonly windows: boolean;
  /** The launcher is at `~/.obi/bin/handshake.cmd`, a path that PowerShell and every POSIX shell can start. */
  readonly hasUsualLauncher: boolean;
  /** For the user's own settings, which apply in every project. */
  readonly user: boolean;
  /** For this assistant's plugin, which carries its own copy of Handshake and serves every system. */
  readonly plugin?: Pluggable;
}

/** Why a value in the settings will not do: an earlier release wrote it, or it cannot start on this system. */
export type Flaw = 'earlier' | 'foreign';

/** The values that `connect` replaces, by their JSON. Any other is current, or the user's own edit. */
export type Replaced = ReadonlyMap<string, Flaw>;

/** The launcher comes first; a teammate who has installed the command and never connected is served too. */
const SEARCH_PATH = 'PATH="${OBI_HOME:-$HOME/.obi}/bin:$PATH"';
/** Editors read `${…}` as a variable of their own, so this form has no braces. */
const EDITOR_SEARCH_PATH = 'PATH="$HOME/.obi/bin:$PATH"; [ -z "$OBI_HOME" ] || PATH="$OBI_HOME/bin:$PATH"';
/** Gemini CLI fills in `$NAME` and `${NAME:-…}`, and warns of a hook whose text then differs. It leaves these forms. */
const GEMINI_SEARCH_PATH = 'PATH=${OBI_HOME:=$HOME/.obi}/bin:${PATH-}';

/** With its extension, because PowerShell would start the shell script that lies beside it. */
const USUAL_LAUNCHER = '~/.obi/bin/handshake.cmd';
/** `: = ` changes nothing. Its spaces make each program that passes the path on quote it, as a profile folder may need. */
const CMD_LAUNCHER = '%USERPROFILE: = %\\.obi\\bin\\handshake.cmd';
const RELEASED_CMD_LAUNCHER = '%USERPROFILE%\\.obi\\bin\\handshake.cmd';

/** What a plugin runs in place of cli.js, from the plugin's root. */
export const PLUGIN_ENTRY = 'dist/plugin.js';

/** What each assistant replaces with its plugin's folder. Codex starts a server there instead. */
const PLUGIN_ROOTS: Readonly<Record<Pluggable, string>> = {
  claude: '${CLAUDE_PLUGIN_ROOT}',
  codex: '.',
  gemini: '${extensionPath}',
  copilot: '${PLUGIN_ROOT}',
  cursor: '${CURSOR_PLUGIN_ROOT}',
};

type Commands = { command: string } & Record<string, string>;

/** The fields of a hook's handler that hold commands. */
export function hookCommands(agent: Agent, target: Target): Commands {
  if (target.plugin) return pluginHookCommands(target.plugin);
  const words = hookWords(agent, target);
  const powershell = `try { ${USUAL_LAUNCHER} ${words} } catch {}; exit 0`;
  switch (agent) {
    case 'codex':
      return {
        command: posixHook(agent, target),
        // Codex gives this to the session's shell, which is PowerShell or cmd.
        commandWindows: `cmd /d /c if exist "${CMD_LAUNCHER}" call "${CMD_LAUNCHER}" ${words}`,
      };
    case 'copilot':
      return { command: posixHook(agent, target), powershell };
    case 'gemini':
      return { command: forBothShells(`${GEMINI_SEARCH_PATH} handshake ${words} 2>/dev/null`, powershell) };
    default:
      // Cursor runs Claude Code's hooks too, and on Windows pipes the event into the first statement only.
      return { command: target.windows ? usualHook(agent, target) : posixHook(agent, target) };
  }
}

function pluginHookCommands(agent: Pluggable): Commands {
  const root = PLUGIN_ROOTS[agent];
  const posix = `sh "${root}/dist/hook.sh"`;
  const powershell = `try { & "${root}/dist/hook.cmd" } catch {}; exit 0`;
  switch (agent) {
    case 'codex':
      return {
        command: 'sh "$PLUGIN_ROOT/dist/hook.sh"',
        commandWindows: 'cmd /d /c call "%PLUGIN_ROOT: = %\\dist\\hook.cmd"',
      };
    case 'copilot':
      return { command: `${posix}; exit 0`, powershell };
    case 'cursor':
      // On Windows the event reaches the first statement only, and no script can be started by the same words everywhere.
      return { command: `node "${root}/${PLUGIN_ENTRY}" hook cursor --user; exit 0` };
    default:
      return { command: forBothShells(posix, powershell) };
  }
}

/** To bash, `\'` is a character and `#` starts a comment. To PowerShell, what stands between the quotes is text. */
function forBothShells(posix: string, powershell: string): string {
  return `echo \\' >/dev/null; ${posix}; exit 0 #' >$null; ${powershell}`;
}

/** The same command, failing where there is no Handshake. */
export function mayFail(command: string): string {
  // A POSIX shell leaves at the first `exit`, with the last status. To PowerShell that is an empty variable.
  return command.replace(/ \|\| exit 0$/, '').replace(/; exit 0$/, () => '; ${posix-exit}; exit $Error.Count');
}

export function replacedInHooks(agent: Agent, target: Target): Replaced {
  const released = [
    `~/.obi/bin/handshake hook ${agent}; exit 0`,
    `cmd /d /c "if exist "${RELEASED_CMD_LAUNCHER}" "${RELEASED_CMD_LAUNCHER}" hook ${agent}"`,
    ...(agent === 'gemini' ? [posixHook(agent, target), 'write_file|replace'] : []),
    ...(agent === 'claude'
      ? ['Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell', 'Write|Edit|MultiEdit|NotebookEdit']
      : []),
    ...(agent === 'codex' ? ['apply_patch'] : []),
  ];
  const forOthers = target.windows
    ? [posixHook(agent, target)]
    : target.hasUsualLauncher
      ? []
      : [usualHook(agent, target)];
  const foreign = agent === 'claude' || agent === 'cursor' ? [...forOthers, ...forOthers.map(mayFail)] : [];
  return replaced(released, foreign);
}

/** An MCP server is started without a shell, so no one entry serves both systems. */
export function serverCommand(
  { windows, user, plugin }: Target,
  inEditor = false,
): { command: string; args: string[] } {
  const words = ['mcp', ...(user ? ['--user'] : [])];
  if (plugin) return { command: 'node', args: [`${PLUGIN_ROOTS[plugin]}/${PLUGIN_ENTRY}`, ...words] };
  return windows
    ? { command: 'cmd', args: ['/d', '/c', 'call', CMD_LAUNCHER, ...words] }
    : {
        command: 'sh',
        args: ['-c', `${inEditor ? EDITOR_SEARCH_PATH : SEARCH_PATH}; exec handshake ${words.join(' ')}`],
      };
}

/** The `args` of the servers that are replaced. */
export function replacedInServers(target: Target, inEditor = false): Replaced {
  const released = ['/d', '/c', RELEASED_CMD_LAUNCHER, 'mcp'];
  const { args } = serverCommand({ ...target, windows: !target.windows }, inEditor);
  return target.windows ? replaced([released], [args]) : replaced([], [released, args]);
}

function replaced(earlier: readonly unknown[], foreign: readonly unknown[]): Replaced {
  const rows = (values: readonly unknown[], flaw: Flaw) =>
    values.map((value) => [JSON.stringify(value), flaw] as const);
  return new Map([...rows(earlier, 'earlier'), ...rows(foreign, 'foreign')]);
}

function hookWords(agent: Agent, { user }: Target): string {
  return `hook ${agent}${user ? ' --user' : ''}`;
}

function usualHook(agent: Agent, target: Target): string {
  return `${USUAL_LAUNCHER} ${hookWords(agent, target)}; exit 0`;
}

function posixHook(agent: Agent, target: Target): string {
  const command = `${SEARCH_PATH} handshake ${hookWords(agent, target)}`;
  // These two may hand a command to the user's own shell, which need not be a POSIX one.
  return `${agent === 'codex' || agent === 'cursor' ? `sh -c '${command}'` : command} 2>/dev/null || exit 0`;
}
