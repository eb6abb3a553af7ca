import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

const PINNED = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@openai/codex': '0.177.3',
  '@google/gemini-cli': '0.72.0',
  '@github/copilot': '1.0.102',
  [`opencode-linux-${process.arch}`]: '1.19.5',
};

/** Installs the pinned clients into the user's cache unless they are there, and gives their node_modules. */
export function installClients() {
  const folder = join(homedir(), '.cache', 'handshake-test', 'clients');
  const modules = join(folder, 'node_modules');
  const isThere = ([name, version]) => {
    const manifest = join(modules, name, 'package.json');
    return fs.existsSync(manifest) && JSON.parse(fs.readFileSync(manifest, 'utf8')).version === version;
  };
  // npm writes this file last, so an install that was cut short is done again.
  if (fs.existsSync(join(modules, '.package-lock.json')) && Object.entries(PINNED).every(isThere)) return modules;
  console.log(`Installing the clients (about 1 GB) into ${folder}`);
  write(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies: PINNED }));
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund'];
  if (spawnSync('npm', ['install', ...flags], { cwd: folder, stdio: 'inherit' }).status !== 0)
    throw new Error('npm could not install the clients.');
  return modules;
}

/**
 * How to run each client, headless or in a terminal, against the scripted model at `url`. The switches that skip trust and approval are
 * for this throwaway folder: Handshake itself sets none of them.
 */
export function clients({ modules, home, root, url }) {
  const bin = (name) => join(modules, '.bin', name);
  write(
    join(home, '.codex', 'config.toml'),
    `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
model_auto_compact_token_limit = 50000
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }
model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses", env_key = "SCRIPTED_KEY" }
projects.${JSON.stringify(root)}.trust_level = "trusted"
`,
  );
  write(
    join(home, '.gemini', 'settings.json'),
    JSON.stringify({
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    }),
  );
  write(
    join(home, '.config', 'opencode', 'opencode.json'),
    JSON.stringify({
      model: 'scripted/scripted',
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: 'none' },
          models: { scripted: { limit: { context: 100_000, output: 4000 } } },
        },
      },
    }),
  );
  return {
    claude: {
      command: join(modules, '@anthropic-ai', `claude-code-linux-${process.arch}`, 'claude'),
      args: (prompt) => ['-p', prompt, '--allowedTools', 'mcp__handshake__note'],
      interactive: {
        args: ['--permission-mode', 'default', '--allowedTools', 'Bash'],
        ready: /for shortcuts|for agents/,
        // Claude Code moves the server's approval into the project's `.claude/`, which a headless run must not get.
        prepare: () =>
          write(
            join(home, '.claude.json'),
            JSON.stringify({
              hasCompletedOnboarding: true,
              customApiKeyResponses: { approved: ['none'] },
              projects: { [root]: { hasTrustDialogAccepted: true, enabledMcpjsonServers: ['handshake'] } },
            }),
          ),
      },
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: 'none',
        ENABLE_TOOL_SEARCH: 'false',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_AUTOUPDATER: '1',
      },
    },
    codex: {
      command: bin('codex'),
      args: (prompt) => ['exec', '-s', 'workspace-write', '--dangerously-bypass-hook-trust', prompt],
      interactive: { args: ['-s', 'workspace-write', '--dangerously-bypass-hook-trust'], ready: /scripted default/ },
      env: { SCRIPTED_KEY: 'none' },
    },
    gemini: {
      command: bin('gemini'),
      args: (prompt) => ['-m', 'gemini-2.5-flash', '--approval-mode', 'yolo', '-p', prompt],
      interactive: {
        args: ['-m', 'gemini-2.5-flash', '--approval-mode', 'yolo'],
        ready: /1 MCP server.*Type your message/s,
      },
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'none', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    },
    copilot: {
      command: bin('copilot'),
      args: (prompt) => ['-p', prompt],
      interactive: { args: [], ready: /\/ commands/ },
      env: {
        COPILOT_OFFLINE: 'true',
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_MODEL: 'gpt-4.1',
        COPILOT_AUTO_UPDATE: 'false',
        COPILOT_ALLOW_ALL: 'true',
      },
    },
    opencode: {
      command: join(modules, `opencode-linux-${process.arch}`, 'bin', 'opencode'),
      args: (prompt) => ['run', prompt],
      interactive: { args: [], ready: /Build · scripted/ },
      env: {
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
        // At each start it tries to install the types for plugins, and would wait for that.
        npm_config_offline: 'true',
      },
    },
  };
}

function write(path, text) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text);
}
