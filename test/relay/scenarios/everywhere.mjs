// The clients stay connected: in a new worktree, under another PATH, and through the user's own settings.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { NOTE_TOOL, occurrences } from '../world.mjs';

const TASK = 'Move the invoices to whole cents';
const NAMES = Object.keys(NOTE_TOOL);
const done = () => ({ text: 'Done.' });

export default async function ({ home, root, env, run, handshake, start, session, model }, check) {
  const [worktree, bare] = ['second tree', 'no handshake'].map((name) => join(root, '..', name));
  run('git', 'init', '-q', bare);
  const trust = (folder) => `projects.${JSON.stringify(folder)}.trust_level = "trusted"\n`;
  fs.appendFileSync(join(home, '.codex', 'config.toml'), trust(worktree) + trust(bare));
  handshake('note', 'task', TASK);
  run('git', 'add', 'HANDSHAKE.md');
  run('git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Start');
  handshake('connect', ...NAMES);
  run('git', 'worktree', 'add', '-q', '-b', 'second', worktree);

  await check("Claude Code runs the main worktree's hooks in a new one", async () => {
    const [first] = await session('claude', 'Say hello', done, { cwd: worktree });
    assert.equal(occurrences(first, TASK), 1);
  });

  await check('Codex has hooks in a worktree exactly when `doctor` says so', async () => {
    const seen = [];
    for (const change of [[], ['-C', worktree, 'connect', 'codex'], ['disconnect', 'codex']]) {
      if (change.length > 0) handshake(...change);
      const [first] = await session('codex', 'Say hello', done, { cwd: worktree });
      const { stdout } = spawnSync(join(home, '.obi/bin/handshake'), ['doctor', '--json'], { cwd: worktree, env });
      const { connected } = JSON.parse(stdout).agents.find(({ agent }) => agent === 'codex');
      seen.push(`${connected} ${occurrences(first, TASK)}`);
    }
    handshake('-C', worktree, 'disconnect', 'codex');
    handshake('connect', 'codex');
    assert.deepEqual(seen, ['false 0', 'true 1', 'false 0']);
  });

  await check('Gemini CLI warns of the hooks once, and not again when PATH changes', async () => {
    const warns = async () => {
      model.script = done;
      const client = start('gemini', 'Say hello');
      await client.ended;
      return /project-level hooks/i.test(client.output());
    };
    const first = await warns();
    env.PATH += ':/opt/more';
    assert.deepEqual([first, await warns()], [true, false]);
  });

  handshake('connect', ...NAMES, '--user');
  for (const name of NAMES) {
    await check(`${name} hears of things once, with the user's hooks beside the project's`, async () => {
      const [first] = await session(name, 'Too much, just the command.', done);
      assert.deepEqual([occurrences(first, TASK), occurrences(first, 'Handshake, for this turn')], [1, 1]);
    });
  }
  handshake('disconnect');
  for (const name of NAMES) {
    await check(`${name} gets the context and records a note in a worktree, by the user's settings alone`, async () => {
      const replies = [{ ...NOTE_TOOL[name], input: { kind: 'decision', text: `Chosen in ${name}` } }];
      const [first] = await session(name, 'Decide', () => replies.shift() ?? done(), { cwd: worktree });
      assert.equal(occurrences(first, TASK), 1);
      assert.match(fs.readFileSync(join(worktree, 'HANDSHAKE.md'), 'utf8'), new RegExp(`Chosen in ${name}`));
    });
    await check(`${name} is told nothing, and nothing is written, where there is no handshake`, async () => {
      const [first] = await session(name, 'Say hello', done, { cwd: bare });
      assert.doesNotMatch(first, /Handshake carries|handshake[-_]+note|mcp__handshake/);
      assert.deepEqual([fs.readdirSync(bare), fs.existsSync(join(bare, '.git', 'handshake'))], [['.git'], false]);
    });
  }
}
