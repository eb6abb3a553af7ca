/** The assistants that have hooks, by the name that commands and the journal use. */
export const AGENT_TITLES = {
  claude: 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  copilot: 'Copilot',
  cursor: 'Cursor',
  opencode: 'OpenCode',
} as const;
export type Agent = keyof typeof AGENT_TITLES;

export const AGENTS = Object.keys(AGENT_TITLES) as readonly Agent[];

/** The assistants that install Handshake as a plugin of their own. */
export const PLUGGABLE = ['claude', 'codex', 'gemini', 'copilot', 'cursor'] as const satisfies readonly Agent[];
export type Pluggable = (typeof PLUGGABLE)[number];

/** What `connect` takes: an assistant with hooks, or `other` for the pointer in AGENTS.md. */
export type Connectable = Agent | 'other';

export const CONNECTABLE_TITLES: Readonly<Record<Connectable, string>> = { ...AGENT_TITLES, other: 'Other assistants' };

/** The assistant that a name such as "Claude Code" or "gemini-cli" means. */
export function agentNamed(name: string): Agent | undefined {
  const bare = name.toLowerCase().replace(/[\s_-]+/g, '');
  if (bare === 'vscode') return 'copilot';
  return AGENTS.find((agent) => agent === bare || agent === bare.replace(/^github|(?:code|cli|agent)$/g, ''));
}

/** Assistants that have no hooks here and get the pointer. A name outside all lists is more likely a slip. */
const OTHERS =
  /^(?:others?|generic|agents(?:\.md)?|aider|amp|antigravity|augment|cline|continue|crush|devin|droid|factory|goose|jules|junie|kilo(?:code)?|kiro|openhands|qwen(?:code)?|roo(?:code)?|trae|warp|windsurf|zed)$/;

export function connectableFor(name: string): Connectable | undefined {
  return agentNamed(name) ?? (OTHERS.test(name.toLowerCase().replace(/[\s_-]/g, '')) ? 'other' : undefined);
}

/** The actor for an MCP client, from the name that it gives of itself. */
export function actorOfClient(client: string | undefined): string {
  const name = (client ?? '').toLowerCase();
  const known = AGENTS.find((agent) => name.includes(agent));
  if (known) return known;
  if (/^(?:visual studio code|vscode|code - oss)/.test(name)) return 'copilot';
  return /[\p{L}\p{N}][\p{L}\p{N} ._-]{0,39}/u.exec(name)?.[0].trim() ?? 'assistant';
}

/** What marks a command in a tool's settings as one that `connect` wrote. */
export const LAUNCHER_MARK = /\.obi\}?[\\/]+bin(?:[\\/]+|:\$PATH.{0,100}? )handshake\W+(?:cmd\W+)?(?:hook|mcp)\b/;

/** Where each assistant's hooks go: its personal file where it has one. */
export const HOOK_FILES: Readonly<Record<Agent, string>> = {
  claude: '.claude/settings.local.json',
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
  copilot: '.github/hooks/handshake.json',
  cursor: '.cursor/hooks.json',
  opencode: '.opencode/plugins/handshake.js',
};

/** Where `connect --user` puts them. */
export const USER_HOOK_FILES: Readonly<Record<Agent, string>> = {
  claude: '~/.claude/settings.json',
  codex: '~/.codex/hooks.json',
  gemini: '~/.gemini/settings.json',
  copilot: '~/.copilot/hooks/handshake.json',
  cursor: '~/.cursor/hooks.json',
  opencode: '~/.config/opencode/plugins/handshake.js',
};

/** An assistant's name as its makers write it. */
export function titleOf(assistant: string): string {
  const agent = agentNamed(assistant);
  return agent ? AGENT_TITLES[agent] : assistant === 'chat' ? 'Chat' : assistant;
}
