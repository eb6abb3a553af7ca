import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { archiveOf } from '../support/projects';
import { Sandbox } from '../support/sandbox';
import { occurrences } from '../support/text';
import { seeded } from './seeded';

const KILLS = Number(process.env.HANDSHAKE_TEST_KILLS ?? 25);
const PER_PROJECT = 25;
const PRELOAD = `--require ${JSON.stringify(join(__dirname, 'kill-at.cjs'))}`;

describe('random kills', function () {
  this.timeout(600_000);

  for (let seed = 1; seed <= KILLS / PER_PROJECT; seed++) {
    it(`lose and double nothing, one after another (seed ${seed})`, async () => {
      const random = seeded(seed);
      const project = new Sandbox({
        'HANDSHAKE.md': '## In flight\n\n## Session log\n\n',
        '.handshake/config.yaml': 'budget: { lines: 20 }\n',
      });
      const expected = new Map<string, number>();
      const journal = project.path('.git/handshake/journal/main.root.jsonl');
      await project.call('boot');

      for (let kills = 0, call = 0; kills < PER_PROJECT; call++) {
        const text = `Happened ${call}.`;
        const command = random.pick([
          ['note', 'event', text],
          ['note', 'event', text],
          ['note', 'task', text],
          ['close', '--summary', text],
          ['compress', '--yes'],
        ]);
        if (command[0] === 'compress') {
          const old = [1, 2, 3, 4, 5, 6].map((day) => `- 2025-01-0${day}: worked on ${call}-${day}.\n`);
          fs.appendFileSync(project.path('HANDSHAKE.md'), `\n## History ${call}\n\n${old.join('')}`);
          for (const line of old) expected.set(line, 1);
        }
        const env = { KILL_AT: String(1 + random.below(command[0] === 'close' ? 60 : 22)), NODE_OPTIONS: PRELOAD };
        const { signal, status, stderr } = project.cli(command, { env });
        if (signal) kills++;
        else assert.equal(status, 0, stderr);
        const isJournalled = fs
          .readFileSync(journal, 'utf8')
          .split('\n')
          .some((line) => line.includes(text) && line.endsWith('}'));
        if (command.includes(text)) expected.set(text, !signal || isJournalled ? 1 : 0);
        if (random.below(6) === 0) project.git('clean', '-fdXq');
      }

      await project.call('note', { kind: 'decision', text: 'At last' });
      const kept = project.read() + archiveOf(project);
      assert.deepEqual(new Map([...expected.keys()].map((text) => [text, occurrences(kept, text)])), expected);
      assert.deepEqual(
        fs.readdirSync(project.path('.handshake/local')).filter((name) => name.startsWith('lock')),
        [],
      );
      assert.doesNotMatch(project.git('status', '--porcelain', '-uall'), /\.tmp/);
    });
  }
});
