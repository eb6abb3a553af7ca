import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { clients } from './clients.mjs';
import { ScriptedModel } from './model.mjs';

const CLI = join(import.meta.dirname, '..', '..', 'dist', 'cli.js');
const PATIENCE = 240_000;

const TASK = 'Move the invoices to whole cents';
const FIRST_REQUEST = 'Plan the billing work and note it';
const ADJUSTING_PROMPT = 'Too much, just the command.';
const ADJUSTMENT = 'Handshake, for this turn';

/** The `note` tool as each client's model must name it. */
const NOTE_TOOL = {
  claude: { tool: 'mcp__handshake__note' },
  codex: { tool: 'note', namespace: 'mcp__handshake' },
  gemini: { tool: 'mcp_handshake_note' },
  copilot: { tool: 'handshake-note' },
};

export async function relay(modules, check) {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'handshake-relay-')));
  const model = new ScriptedModel();
  try {
    await legs(setUp(folder, modules, model, await model.listen()), check);
  } finally {
    model.close();
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function legs({ model, home, handshake, handshakeFile, journal, start, session }, check) {
  handshake('connect', 'claude', 'codex', 'gemini', 'copilot');
  /** The part of the last request that shows how a tool call was answered. */
  const afterCall = (text) => model.requests.at(-1)?.split(text).at(-1).slice(0, 1000);

  await check('Claude Code records a task through MCP, and is killed', async () => {
    const client = start('claude', FIRST_REQUEST);
    model.script = (body) =>
      body.includes('"tool_result"')
        ? void client.kill()
        : { ...NOTE_TOOL.claude, input: { kind: 'task', text: TASK } };
    assert.equal((await client.ended).signal, 'SIGKILL', client.output());
    assert.equal(occurrences(handshakeFile(), `- [ ] ${TASK}`), 1, afterCall(TASK));
  });

  for (const name of ['codex', 'gemini', 'copilot']) {
    const decision = `Round half up, as ${name} found`;
    let first = '';
    await check(`${name} sends that task to its model exactly once`, async () => {
      const replies = [{ ...NOTE_TOOL[name], input: { kind: 'decision', text: decision } }];
      [first] = await session(name, ADJUSTING_PROMPT, () => replies.shift() ?? { text: `Done in ${name}.` });
      for (const request of model.requests) assert.equal(occurrences(request, TASK), 1);
    });
    await check(`${name} is told what the killed session was asked`, () =>
      assert.equal(occurrences(first, FIRST_REQUEST), 1),
    );
    await check(`${name} hears an adjustment on the same turn`, () => assert.equal(occurrences(first, ADJUSTMENT), 1));
    await check(`${name}'s report is journalled once`, () =>
      assert.equal(occurrences(journal(), `Done in ${name}.`), 1),
    );
    await check(`${name} records through MCP, and its end closes the session`, () => {
      const entry = new RegExp(`\\(${name}\\): Decided "${decision}"`);
      assert.match(handshakeFile(), entry, `${handshakeFile()}\n${afterCall(decision)}`);
    });
  }

  await check('codex gets its continuation note back after a compaction', async () => {
    const replies = [{ tool: 'exec_command', input: { cmd: 'true' }, tokens: 90_000 }];
    const requests = await session('codex', 'Fill the context', () => replies.shift() ?? { text: 'Done.' });
    assert.equal(occurrences(requests.at(-1), 'This session was compacted'), 1);
    assert.equal(occurrences(requests.at(-1), TASK), 1);
  });

  await check('doctor has seen all four boot, and no hook has failed', () => {
    const { agents, errors } = JSON.parse(handshake('doctor', '--json'));
    const booted = agents.filter(({ connected, lastBoot }) => connected && lastBoot).map(({ agent }) => agent);
    assert.deepEqual({ booted, errors }, { booted: ['claude', 'codex', 'gemini', 'copilot'], errors: [] });
  });

  fs.rmSync(join(home, '.obi'), { recursive: true });
  for (const name of Object.keys(NOTE_TOOL)) {
    await check(`${name} works for a teammate who has no Handshake`, async () => {
      const [first] = await session(name, 'Say hello', () => ({ text: 'Hello.' }));
      assert.deepEqual([first.includes('Say hello'), first.includes(TASK)], [true, false]);
    });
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

  const start = (name, prompt) => {
    model.requests = [];
    const { command, args, env: own } = table[name];
    const options = { cwd: root, env: { ...env, ...own }, stdio: ['ignore', 'pipe', 'pipe'], detached: true };
    const child = spawn(command, args(prompt), options);
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
    const signal = (kind) => process.kill(-child.pid, kind);
    const timer = setTimeout(() => signal('SIGTERM'), PATIENCE);
    const ended = once(child, 'exit').then(([code, by]) => ({ code, signal: by }));
    return { ended: ended.finally(() => clearTimeout(timer)), kill: () => signal('SIGKILL'), output: () => output };
  };
  /** Runs a client to its end, and gives the requests that its model received. */
  const session = async (name, prompt, script) => {
    model.script = script;
    const client = start(name, prompt);
    assert.equal((await client.ended).code, 0, client.output());
    assert.ok(model.requests.length > 0, `The model was not called.\n${client.output()}`);
    return model.requests;
  };
  return {
    model,
    home,
    start,
    session,
    handshake: (...args) => run(process.execPath, CLI, ...args),
    journal: () => fs.readFileSync(join(root, '.git', 'handshake', 'journal', 'main.root.jsonl'), 'utf8'),
    handshakeFile: () => fs.readFileSync(join(root, 'HANDSHAKE.md'), 'utf8'),
  };
}

function occurrences(text, part) {
  return text.split(part).length - 1;
}
