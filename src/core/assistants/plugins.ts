// The marketplace folder: a plugin for each assistant, with the hooks and the server that `connect --user` writes.
import { PLUGIN_ENTRY, serverCommand } from './commands';
import { PLUGGABLE, type Pluggable } from './names';
import { SERVER_VARIABLES, WIRING } from './wiring';

/** What package.json says of the product. */
export interface Product {
  readonly version: string;
  readonly description: string;
  readonly publisher: string;
}

/** Paths are from the marketplace's root. */
export interface Marketplace {
  readonly files: Readonly<Record<string, string>>;
  /** The folders that get a copy of the bundles. */
  readonly bundles: readonly string[];
}

interface Layout {
  /** Each has a folder of its own, since the assistants read each other's manifests and hooks. */
  readonly folder: string;
  readonly manifest: string;
  readonly catalogue?: string;
  /** The file of its MCP servers, unless that is the manifest. */
  readonly servers?: string;
  /** Further fields of the server's entry. */
  readonly server?: object;
}

const NAME = 'handshake';

const LAYOUTS: Readonly<Record<Pluggable, Layout>> = {
  claude: {
    folder: 'plugins/claude/',
    manifest: '.claude-plugin/plugin.json',
    catalogue: '.claude-plugin/marketplace.json',
    servers: '.mcp.json',
  },
  codex: {
    folder: 'plugins/codex/',
    manifest: '.codex-plugin/plugin.json',
    catalogue: '.agents/plugins/marketplace.json',
    servers: '.mcp.json',
    // To Codex, "." is the plugin's folder, which it gives a server in no other way.
    server: { cwd: '.', env_vars: SERVER_VARIABLES },
  },
  // Gemini CLI has no marketplaces, and installs a repository only from its root.
  gemini: { folder: '', manifest: 'gemini-extension.json' },
  copilot: {
    folder: 'plugins/copilot/',
    manifest: 'plugin.json',
    catalogue: '.github/plugin/marketplace.json',
    servers: '.mcp.json',
    // To Copilot CLI, "." is the project, and the default is the plugin's folder.
    server: { cwd: '.' },
  },
  cursor: {
    folder: 'plugins/cursor/',
    manifest: '.cursor-plugin/plugin.json',
    catalogue: '.cursor-plugin/marketplace.json',
    servers: 'mcp.json',
  },
};

const SKILL = `---
name: ${NAME}
description: Look up what earlier sessions in this project did, decided and learnt. Use when the user refers to past work, when an error may have been met before, or before changing code whose reason is unclear.
---

Handshake records the work of every assistant in this project. Its tools read that record.

- \`recall\` searches it. Give a few distinctive words: a name, a file, or the text of an error. Use it when the user says
  "as before" or "we decided", and before repeating an investigation.
- \`why\` gives the request and the report behind a file or a line. Use it before removing or reverting code that looks odd.

Both quote the past, so check what they say against the code. A new task that refers to nothing earlier needs neither.
`;

const NO_NODE = 'Handshake needs Node.js 20.19, or 22.3 or later, on the PATH. Until then it does nothing.';
/** Fails in a Node that is too old. */
const NODE_TEST = `-e "process.getBuiltinModule('fs')"`;

export function marketplace(product: Product): Marketplace {
  const files = PLUGGABLE.flatMap((agent) => {
    const { folder, catalogue } = LAYOUTS[agent];
    const own = Object.entries(pluginFiles(agent, product)).map(([path, text]) => [folder + path, text] as const);
    return catalogue ? [...own, [catalogue, json(catalogueOf(agent, product))] as const] : own;
  });
  return {
    // A checkout that changed the line ends would break the scripts.
    files: { ...Object.fromEntries(files), '.gitattributes': '* -text\n' },
    bundles: PLUGGABLE.map((agent) => `${LAYOUTS[agent].folder}dist`),
  };
}

function pluginFiles(agent: Pluggable, { version, description, publisher }: Product): Record<string, string> {
  const { manifest, servers, server } = LAYOUTS[agent];
  const target = { windows: false, hasUsualLauncher: true, user: true, plugin: agent };
  const wire = WIRING[agent].wires(target).find((it) => it.kind === 'hooks');
  const hooks = Object.entries(wire?.events ?? {}).map(([event, entry]) => [event, [entry]] as const);
  const mcpServers = { [NAME]: { ...serverCommand(target), ...server } };
  return {
    [manifest]: json({
      name: NAME,
      version,
      description,
      ...(servers ? { author: { name: publisher } } : { mcpServers }),
    }),
    ...(servers && { [servers]: json({ mcpServers }) }),
    'hooks/hooks.json': json({ ...(wire?.versioned && { version: 1 }), hooks: Object.fromEntries(hooks) }),
    [`skills/${NAME}/SKILL.md`]: SKILL,
    [PLUGIN_ENTRY]: `process.env.HANDSHAKE_PLUGIN = '${agent}';\nrequire('./cli.js');\n`,
    // Node would otherwise obey a package.json in any folder above.
    'dist/package.json': json({ type: 'commonjs' }),
    'dist/hook.sh': posixScript(agent),
    'dist/hook.cmd': windowsScript(agent),
  };
}

function catalogueOf(agent: Pluggable, { description, publisher }: Product): object {
  const path = `./${LAYOUTS[agent].folder.slice(0, -1)}`;
  if (agent !== 'codex')
    return {
      name: NAME,
      owner: { name: publisher },
      metadata: { description },
      plugins: [{ name: NAME, source: path, description }],
    };
  const policy = { installation: 'AVAILABLE', authentication: 'ON_INSTALL' };
  return { name: NAME, plugins: [{ name: NAME, source: { source: 'local', path }, policy, category: 'Productivity' }] };
}

/** Only the hook that makes the folder says that Node is missing, so it is said once. */
function posixScript(agent: Pluggable): string {
  return [
    '# A hook makes no connection, and these slow the start of Node.',
    'unset NODE_EXTRA_CA_CERTS NODE_OPTIONS',
    'exec 2>/dev/null',
    `node "\${0%hook.sh}plugin.js" hook ${agent} --user || node ${NODE_TEST} || {`,
    '  umask 077',
    '  said="${OBI_HOME:-$HOME/.obi}/no-node"',
    `  mkdir -p "$said" && mkdir "$said/${agent}" && echo '${noNode(agent)}'`,
    '}',
    'exit 0',
    '',
  ].join('\n');
}

function windowsScript(agent: Pluggable): string {
  return [
    '@echo off',
    'setlocal',
    // cmd would look in the project first.
    'set NoDefaultCurrentDirectoryInExePath=1',
    `node "%~dp0plugin.js" hook ${agent} --user 2>nul`,
    'if %errorlevel% equ 0 exit /b 0',
    `node ${NODE_TEST} 2>nul`,
    'if %errorlevel% equ 0 exit /b 0',
    'if not defined OBI_HOME set "OBI_HOME=%USERPROFILE%\\.obi"',
    `if exist "%OBI_HOME%\\no-node\\${agent}" exit /b 0`,
    `mkdir "%OBI_HOME%\\no-node\\${agent}" 2>nul`,
    `echo ${noNode(agent)}`,
    'exit /b 0',
    '',
  ].join('\r\n');
}

/** Copilot CLI shows a line of progress, and the others a system message. */
function noNode(agent: Pluggable): string {
  return JSON.stringify({ ...(agent === 'copilot' && { type: 'progress', message: NO_NODE }), systemMessage: NO_NODE });
}

function json(value: object): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}
