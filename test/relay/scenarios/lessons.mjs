// A command fails and is worked round in one client, and the remedy reaches the model of each of the others.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { occurrences, SHELL } from '../world.mjs';

const CLIENTS = Object.keys(SHELL);

export default async function ({ home, root, env, handshake, session }, check) {
  // One program outside the PATH for each client to find, and each of the others to miss.
  fs.mkdirSync(join(root, 'tools'));
  for (const name of CLIENTS) fs.writeFileSync(join(root, 'tools', `seed-${name}`), '#!/bin/sh\n', { mode: 0o755 });
  handshake('connect', ...CLIENTS);

  const work = (name, prompt, commands) => {
    const calls = commands.map(SHELL[name]);
    return session(name, prompt, () => calls.shift() ?? { text: 'OK' }, { args: name === 'claude' ? ['Bash'] : [] });
  };
  const remedy = (name) => `\`tools/seed-${name} up\` worked`;
  const lessons = () => JSON.parse(handshake('lessons', '--json')).lessons;

  for (const name of CLIENTS) {
    await check(`a lesson is learnt from ${name}`, async () => {
      await work(name, 'Seed the database', [`seed-${name} up`, `tools/seed-${name} up`]);
      const lesson = lessons().find(({ text }) => text.includes(remedy(name)));
      assert.deepEqual([lesson?.sessions, lesson?.evidence[0].by], [1, name]);
    });
  }

  for (const [index, name] of CLIENTS.entries()) {
    const teacher = CLIENTS.at(index - 1);
    await check(
      `${name}'s model gets ${teacher}'s remedy with the failure, and those that have recurred at its start`,
      async () => {
        const failing = `seed-${teacher} check${index % 2 ? ' 2>&1 | tail -3' : ''}`;
        const requests = await work(name, 'Price the tickets', [failing, failing]);
        assert.deepEqual(
          requests.map((request) => occurrences(request, remedy(teacher))),
          [0, 1, 1],
        );
        for (const earlier of CLIENTS.slice(0, index).map((_, at) => CLIENTS.at(at - 1)))
          assert.equal(occurrences(requests[0], remedy(earlier)), 1, earlier);
      },
    );
  }

  await check('no hook has failed, and `doctor` finds no fault', () => {
    const { status, stdout } = spawnSync(join(home, '.obi/bin/handshake'), ['doctor', '--json'], { cwd: root, env });
    assert.deepEqual([status, JSON.parse(stdout).errors], [0, []], String(stdout));
  });
}
