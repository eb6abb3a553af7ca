// One task passes from a killed session through each of the other clients.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { NOTE_TOOL, occurrences } from '../world.mjs';

const TASK = 'Move the invoices to whole cents';
const FIRST_REQUEST = 'Plan the billing work and note it';
const ADJUSTING_PROMPT = 'Too much, just the command.';
const ADJUSTMENT = 'Handshake, for this turn';

export default async function ({ model, home, handshake, handshakeFile, start, session }, check) {
  handshake('connect', 'claude', 'codex', 'gemini', 'copilot', 'opencode');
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

  for (const name of ['codex', 'gemini', 'copilot', 'opencode']) {
    const decision = `Round half up, as ${name} found`;
    let first = '';
    await check(`${name} sends that task to its model exactly once`, async () => {
      const replies = [{ ...NOTE_TOOL[name], input: { kind: 'decision', text: decision } }];
      [first] = await session(name, ADJUSTING_PROMPT, () => replies.shift() ?? { text: `Done in ${name}.` });
      for (const request of model.requests) assert.equal(occurrences(request, TASK), 1);
    });
    await check(`${name} hears an adjustment on the same turn`, () => assert.equal(occurrences(first, ADJUSTMENT), 1));
    // These two say that they run a script, and a script that only answered has done no work.
    const isScript = name === 'codex' || name === 'opencode';
    await check(`${name}'s report is ${isScript ? 'in no thread' : 'captured once'}`, () =>
      assert.equal(occurrences(handshake('handover'), `Done in ${name}.`), isScript ? 0 : 1),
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

  await check('doctor has seen all five boot, and no hook has failed', () => {
    const { agents, errors } = JSON.parse(handshake('doctor', '--json'));
    const booted = agents.filter(({ connected, lastBoot }) => connected && lastBoot).map(({ agent }) => agent);
    assert.deepEqual({ booted, errors }, { booted: ['claude', 'codex', 'gemini', 'copilot', 'opencode'], errors: [] });
  });

  fs.rmSync(join(home, '.obi'), { recursive: true });
  for (const name of Object.keys(NOTE_TOOL)) {
    await check(`${name} works for a teammate who has no Handshake`, async () => {
      const [first] = await session(name, 'Say hello', () => ({ text: 'Hello.' }));
      assert.deepEqual([first.includes('Say hello'), first.includes(TASK)], [true, false]);
    });
  }
}
