// Two clients work at once in two worktrees of a project that has no config.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { occurrences } from '../world.mjs';

const GOALS = { claude: 'Round the prices half up', codex: 'Take cards at the checkout' };
const MESSAGE = 'I am changing `src/cart.js` on my branch.';
const TEST = "require('node:test')('cart rounds half up', () => require('node:assert').equal(1, 2));\n";

export default async function ({ model, env, root, run, handshake, start, session }, check) {
  env.MODEMX_PORT = '0';
  const pay = join(dirname(root), 'payments');
  fs.mkdirSync(join(root, 'src'));
  fs.writeFileSync(join(root, 'src', 'cart.js'), 'exports.total = 0;\n');
  fs.writeFileSync(join(root, 'cart.test.js'), TEST);
  fs.writeFileSync(join(root, 'package.json'), JSON.stringify({ name: 'shop', scripts: { test: 'node --test' } }));
  run('git', 'add', '-A');
  run('git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Start');
  run('git', 'worktree', 'add', '-q', '-b', 'pay', pay);
  // In a worktree, Codex takes its hooks from the main checkout and its MCP servers from the worktree.
  handshake('connect', 'claude', 'codex');
  handshake('-C', pay, 'connect', 'codex');

  const allowed = ['Read', 'Edit', 'Bash', 'mcp__handshake__inbox'];
  const cart = join(root, 'src', 'cart.js');
  const patch =
    '*** Begin Patch\n*** Update File: src/cart.js\n@@\n-exports.total = 0;\n+exports.total = 2;\n*** End Patch';
  const requests = { claude: [], codex: [] };
  let codexEnded, crew;
  const scripts = {
    claude: [
      () => ({ tool: 'Read', input: { file_path: cart } }),
      () => ({ tool: 'Edit', input: { file_path: cart, old_string: '0', new_string: '1' } }),
      // Claude Code is in the middle of its turn for as long as Codex works.
      () => {
        const flag = join(dirname(root), 'codex-ended');
        void start('codex', GOALS.codex, { cwd: pay }).ended.then((ending) => {
          codexEnded = ending;
          fs.writeFileSync(flag, '');
        });
        return { tool: 'Bash', input: { command: `until [ -e '${flag}' ]; do sleep 0.2; done`, timeout: 240_000 } };
      },
      () => ({ tool: 'Bash', input: { command: 'npm test' } }),
      () => ({ tool: 'mcp__handshake__inbox', input: {} }),
    ],
    codex: [
      () => ({ tool: 'exec_command', input: { cmd: `apply_patch <<'EOF'\n${patch}\nEOF` } }),
      () => {
        crew = JSON.parse(handshake('crew', '--json'));
        return { tool: 'send', namespace: 'mcp__handshake', input: { to: 'claude', text: MESSAGE } };
      },
    ],
  };
  model.script = (body) => {
    const name = 'messages' in JSON.parse(body) ? 'claude' : 'codex';
    requests[name].push(body);
    return scripts[name].shift()?.() ?? { text: name === 'claude' ? 'Done. All tests pass.' : 'Done.' };
  };

  try {
    await check('Claude Code and Codex edit one file, each in its own worktree', async () => {
      const client = start('claude', GOALS.claude, { args: allowed });
      assert.deepEqual([(await client.ended).code, codexEnded?.code], [0, 0], client.output());
      const totals = [root, pay].map((folder) => fs.readFileSync(join(folder, 'src', 'cart.js'), 'utf8'));
      assert.deepEqual(totals, ['exports.total = 1;\n', 'exports.total = 2;\n']);
    });
  } finally {
    handshake('modemx', 'stop');
  }
  const last = (name) => requests[name].at(-1);

  await check('`crew` lists both and their collision, and the later boot names the earlier session', () => {
    assert.deepEqual(
      crew.sessions.map(({ assistant, branch, goal, files }) => [assistant, branch, goal, files]),
      [
        ['codex', 'pay', GOALS.codex, ['src/cart.js']],
        ['claude', 'main', GOALS.claude, ['src/cart.js']],
      ],
    );
    assert.equal(crew.collisions[0].path, 'src/cart.js');
    assert.match(requests.codex[0], /claude is at work on `main`/);
  });
  await check("each model is told of the collision once, with the other's branch and goal", () => {
    assert.match(last('codex'), /Another session \(claude, on `main`.{0,100}src\/cart\.js.{0,50}Round the prices/);
    assert.match(last('claude'), /Another session \(codex, on `pay`.{0,100}src\/cart\.js.{0,50}Take cards/);
    for (const name of ['claude', 'codex']) assert.equal(occurrences(last(name), 'Another session ('), 1);
  });
  await check('a verified message crosses the worktrees, and is announced between tool calls', () => {
    assert.match(last('codex'), /Accepted for claude as frame 1: verified/);
    assert.match(requests.claude.at(-2), /MODEMX holds 1 message for claude/);
    assert.match(last('claude'), /From codex@pay at \S+ verified:\\n> I am changing/);
    assert.equal(fs.existsSync(join(root, '.handshake', 'config.yaml')), false);
  });
  await check('"All tests pass" after a red run is contradicted in the handover', async () => {
    const [first] = await session('codex', 'Carry on', () => ({ text: 'OK' }));
    assert.match(first, /CONTRADICTED.{0,100}All tests pass.{0,100}`npm test` failed/);
  });
}
