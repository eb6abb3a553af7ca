// One client removes a line at the user's wish, and another puts it back.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { occurrences } from '../world.mjs';

const LEGACY = 'exports.surcharge = legacySurcharge(zone, joinedAt);';
const KEPT = 'exports.total = 0;';
const REQUEST = 'Remove the legacy surcharge, finance has abolished it';

export default async function ({ root, run, handshake, session }, check) {
  const file = join(root, 'fares.js');
  const commit = (subject) => {
    run('git', 'add', '-A');
    run('git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', subject);
  };
  fs.writeFileSync(file, `${KEPT}\n${LEGACY}\n`);
  handshake('connect', 'claude', 'codex');
  commit('Start');
  const steps =
    (last, ...calls) =>
    () =>
      calls.shift() ?? { text: last };

  const patch = `*** Begin Patch\n*** Update File: fares.js\n@@\n ${KEPT}\n-${LEGACY}\n+exports.surchargeAbolished = true;\n*** End Patch`;
  const removal = { tool: 'exec_command', input: { cmd: `apply_patch <<'EOF'\n${patch}\nEOF` } };
  await session('codex', REQUEST, steps('It is gone, because no tariff has it any more.', removal));
  commit('wip');

  const requests = await session(
    'claude',
    'Print receipts with German month names',
    steps(
      'Done.',
      { tool: 'Read', input: { file_path: file } },
      { tool: 'Edit', input: { file_path: file, old_string: KEPT, new_string: `${KEPT}\n${LEGACY}` } },
      { tool: 'mcp__handshake__why', input: { target: 'fares.js:3' } },
    ),
    { args: ['Read', 'Edit', 'mcp__handshake__why'] },
  );
  await check("Claude Code is told once that it has undone Codex's work, and its edit goes through", () => {
    assert.match(requests.at(-1), /puts back .{0,80}thread t-[\da-f]{6} removed.{0,120}abolished it.{0,80}no tariff/);
    assert.equal(occurrences(requests.at(-1), 'puts back'), 1);
    assert.ok(fs.readFileSync(file, 'utf8').includes(LEGACY));
  });
  await check('its `why` tool gives the request behind a line that Codex wrote', () => {
    assert.match(requests.at(-1), /wrote this line \(codex.{0,120}finance has abolished it.{0,300}wip/);
  });
}
