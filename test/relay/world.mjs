import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { clients } from './clients.mjs';
import { ScriptedModel } from './model.mjs';
import { Terminal } from './terminal.mjs';

const CLI = join(import.meta.dirname, '..', '..', 'dist', 'cli.js');
const PATIENCE = 240_000;

/** The `note` tool as each client's model must name it. */
export const NOTE_TOOL = {
  claude: { tool: 'mcp__handshake__note' },
  codex: { tool: 'note', namespace: 'mcp__handshake' },
  gemini: { tool: 'mcp_handshake_note' },
  copilot: { tool: 'handshake-note' },
  opencode: { tool: 'handshake_note' },
};

/** How each client's model runs a command. */
export const SHELL = {
  claude: (command) => ({ tool: 'Bash', input: { command } }),
  codex: (cmd) => ({ tool: 'exec_command', input: { cmd } }),
  gemini: (command) => ({ tool: 'run_shell_command', input: { command } }),
  copilot: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
  opencode: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
};

/** Gives a scenario a home folder, an empty repository and a scripted model of its own. */
export async function inWorld(modules, scenario) {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'handshake-relay-')));
  const model = new ScriptedModel();
  try {
    await scenario(setUp(folder, modules, model, await model.listen()));
  } finally {
    model.close();
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

function setUp(folder, modules, model, url) {
  const [home, root] = ['my home', 'café shop'].map((name) => join(folder, name));
  for (const path of [home, root]) fs.mkdirSync(path);
  const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
  const env = { PATH, HOME: home, LANG: 'C.UTF-8', MODEMX_STATE: join(folder, 'modemx_state.json') };
  const run = (command, ...args) => execFileSync(command, args, { cwd: root, env, encoding: 'utf8' });
  run('git', 'init', '-q', '-b', 'main');
  const table = clients({ modules, home, root, url });

  /** Starts a client. `args` are added to its command line, and `cwd` may name a worktree. */
  const start = (name, prompt, { args: more = [], cwd = root } = {}) => {
    model.requests = [];
    const { command, args, env: own } = table[name];
    const options = { cwd, env: { ...env, ...own }, stdio: ['ignore', 'pipe', 'pipe'], detached: true };
    const child = spawn(command, [...args(prompt), ...more], options);
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
    const signal = (kind) => process.kill(-child.pid, kind);
    const timer = setTimeout(() => signal('SIGTERM'), PATIENCE);
    const ended = once(child, 'exit').then(([code, by]) => ({ code, signal: by }));
    return { ended: ended.finally(() => clearTimeout(timer)), kill: () => signal('SIGKILL'), output: () => output };
  };
  /** Runs a client to its end, and gives the requests that its model received. */
  const session = async (name, prompt, script, options) => {
    model.script = script;
    const client = start(name, prompt, options);
    assert.equal((await client.ended).code, 0, client.output());
    assert.ok(model.requests.length > 0, `The model was not called.\n${client.output()}`);
    return model.requests;
  };
  return {
    model,
    home,
    root,
    env,
    run,
    start,
    session,
    /** Starts a client as a person does, and waits for its prompt. */
    async inTerminal(name) {
      const { command, env: own, interactive } = table[name];
      interactive.prepare?.();
      const options = { cwd: root, env: { ...env, ...own, TERM: 'xterm-256color' } };
      const terminal = new Terminal(join(folder, `${name}.tmux`), [command, ...interactive.args], options);
      await terminal.until(interactive.ready);
      return terminal;
    },
    /** Runs one of a client's own commands, such as `plugin install`. */
    manage(name, ...args) {
      const { command, env: own } = table[name];
      const options = { cwd: root, env: { ...env, ...own }, encoding: 'utf8', timeout: PATIENCE };
      const { status, stdout, stderr } = spawnSync(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
      assert.equal(status, 0, stdout + stderr);
      return stdout + stderr;
    },
    handshake: (...args) => run(process.execPath, CLI, ...args),
    journal: () => fs.readFileSync(join(root, '.git', 'handshake', 'journal', 'main.root.jsonl'), 'utf8'),
    handshakeFile: () => fs.readFileSync(join(root, 'HANDSHAKE.md'), 'utf8'),
  };
}

export function occurrences(text, part) {
  return text.split(part).length - 1;
}
