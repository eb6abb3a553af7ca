// Each client is killed in mid-turn, after a red test and with no note, and the next one is told where the work stands.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';

const COMMAND = 'npm test 2>&1 | tail -40';

/** How each client's model runs a command, and what lets it. */
const SHELLS = {
  claude: { call: { tool: 'Bash', input: { command: COMMAND } }, args: ['Bash'] },
  codex: { call: { tool: 'exec_command', input: { cmd: COMMAND } } },
  gemini: { call: { tool: 'run_shell_command', input: { command: COMMAND } } },
  copilot: {
    call: { tool: 'bash', input: { command: COMMAND, description: 'Run tests' } },
    args: ['--allow-all-tools'],
  },
  opencode: { call: { tool: 'bash', input: { command: COMMAND, description: 'Run tests' } } },
};

export default async function ({ model, root, handshake, start, session }, check) {
  const names = Object.keys(SHELLS);
  fs.writeFileSync(join(root, 'package.json'), JSON.stringify({ scripts: { test: 'node fare.test.js' } }));
  handshake('connect', ...names);

  for (const [index, name] of names.entries()) {
    const next = names[(index + 1) % names.length];
    const goal = `Round the fares of zone ${index} to whole cents`;
    const test = `halves round up in zone ${index}`;
    await check(`${next} is told the goal and the red test of a killed ${name}`, async () => {
      fs.writeFileSync(
        join(root, 'fare.test.js'),
        `require('node:test')('${test}', () => { throw new Error('off'); });`,
      );
      const client = start(name, goal, { args: SHELLS[name].args });
      // The model takes a moment to answer, as a real one does, and the kill comes in that moment.
      model.script = () => (model.requests.length === 1 ? SHELLS[name].call : void pause(1500).then(client.kill));
      assert.equal((await client.ended).signal, 'SIGKILL', client.output());
      const [first] = await session(next, 'continue', () => ({ text: 'Looking.' }));
      const handover = /## Handover.{0,1500}/s.exec(first)?.[0] ?? first.slice(-3000);
      assert.match(handover, new RegExp(`Last at work: ${name}.*did not finish.*${goal}.*FAILED.*${test}`, 's'));
    });
  }
}
