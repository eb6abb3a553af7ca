import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { weave } from '../../src/core/record/weave';
import { locate } from '../../src/io/location';
import { openProject } from '../../src/io/project';
import { logOf } from '../../src/io/record/log';
import { refreshViews } from '../../src/operations/session/turn';
import { HANDSHAKE } from '../assistants/support';
import { seeded } from '../durability/seeded';
import { Sandbox } from '../support/sandbox';
import { occurrences } from '../support/text';
import { GREEN, RED } from '../threads/support';
import { transcribed } from './support';
import { claudeRows } from './transcripts';

const REQUESTS = [
  'Round every fare to whole cents before it is stored',
  'Add a favicon to the documentation site',
  'Why does the nightly export time out on large ledgers?',
  'Never use floats for money.',
  'continue',
  'yes',
];
const SEEDS = Number(process.env.HANDSHAKE_TEST_SEEDS ?? 6);

describe('the views of the record', () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    it(`are the same when they are rebuilt from the logs (seed ${seed})`, async () => {
      const { below, pick } = seeded(seed);
      const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
      project.advance(0);
      const sessions = ['a', 'b', 'c', 'd'].map((id) => transcribed(project, id));
      const anyThread = async () => (await project.call('threads', { all: true })).threads.at(-1)?.id;
      const steer = async (name, more) => (await anyThread()) && project.call(name, { id: await anyThread(), ...more });
      const check = (step) => claudeRows.tool(`c${step}`, 'Bash', { command: 'go test ./...' }, pick([RED, GREEN]));
      const turn = (session, step) => session.turn(pick(REQUESTS), `Step ${step} is done.`, ...check(step));
      const steps = [
        turn,
        turn,
        turn,
        (session) => session.prompt(pick(REQUESTS)),
        (session, step) => session.edit(pick(['fare.js', 'icon.svg']), `const writtenInStep = ${step};\n`),
        (session, step) => session.add(claudeRows.user(pick(REQUESTS)), ...check(step)),
        (session) => session.end(),
        (session) => session.start(pick(['resume', 'compact'])),
        (_, step) => project.git('checkout', '-qb', `branch-${step}`),
        () => project.commit('wip'),
        () => steer('thread done'),
        (_, step) => steer('thread rename', { goal: `Goal ${step}` }),
        () => project.advance(pick([45, 2000])),
      ];
      for (let step = 0; step < 40; step++) {
        project.advance(1 + below(3));
        await pick(steps)(pick(sessions), step);
      }

      const views = async () => {
        const { threads } = await project.call('threads', { all: true });
        const whole = [];
        for (const { id } of threads) whole.push(await project.call('handover', { thread: id }));
        const found = await project.call('recall', { query: 'fare cents export' });
        return { threads, whole, found, crew: await project.call('crew'), review: await project.call('review') };
      };
      const cached = await views();
      assert.ok(cached.threads.length > 1);
      fs.rmSync(project.path('.git/handshake/index'), { recursive: true });
      for (const path of Object.keys(project.snapshot()).filter((name) => /[\\/]live[\\/]/.test(name)))
        fs.writeFileSync(join(project.folder, path), '');
      assert.deepEqual(await views(), cached);
      assert.deepEqual(project.warnings, []);
    });
  }
});

describe('the views of a long session, which take only its latest turns,', () => {
  const SAYINGS = [
    'Never use floats for money.',
    'Keep the commit messages short',
    'Add this rule to AGENTS.md',
    'Yes, give each route a title.',
    'Round the fares of the night bus',
    'yes',
  ];
  for (let seed = 1; seed <= SEEDS / 2; seed++) {
    it(`are the same when they are rebuilt (seed ${seed})`, async () => {
      const { below, pick } = seeded(seed);
      const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
      project.advance(0);
      const session = transcribed(project, 'a');
      let call = 0;
      const run = (command, output, is_error = false) =>
        claudeRows.tool(`c${++call}`, 'Bash', { command }, output, { is_error });
      const commands = [
        (tool) => run(`${tool} migrate`, `Exit code 127\nbash: ${tool}: command not found`, true),
        (tool) => run(`uv run ${tool} migrate`, 'Migrated.'),
        (tool) => run(`${tool} list`, 'Nothing.'),
        () => run('ls', 'README.md'),
        () => (below(20) === 0 ? run('export PATH=bin:$PATH', '') : []),
      ];
      for (let turn = 0; turn < 34; turn++) {
        project.advance(1);
        const rows = Array.from({ length: below(12) }, () => pick(commands)(`tool${below(12)}`)).flat();
        // A request that has the parent of an earlier one takes back the turns from there on.
        const parentUuid = `before-${turn === 24 ? 12 + below(12) : turn}`;
        const [request, report] = [pick(SAYINGS), `Step ${turn} is done.`];
        await session.prompt(request);
        session.add(claudeRows.user(request, { parentUuid }), ...rows, claudeRows.reply(report));
        await session.stop(report);
      }
      const index = (path) => project.path(`.git/handshake/index/root/${path}`);
      const read = (path) => JSON.parse(fs.readFileSync(index(path), 'utf8'));
      const views = () => ({
        stumbles: read('lessons/stumbles.json'),
        lessons: read('lessons/all.json').lessons,
        worked: read('lessons/worked.json').forms,
        remarks: read('said/remarks.json'),
      });
      const cached = views();
      assert.ok(call > 100 && cached.lessons.length > 0);
      fs.rmSync(index(''), { recursive: true });
      await refreshViews(await openProject(project.root, project.context()), {});
      assert.deepEqual(views(), cached);
    });
  }
});

describe('a hook that is killed at a random write', function () {
  this.timeout(600_000);
  const preload = `--require ${JSON.stringify(join(__dirname, '..', 'durability', 'kill-at.cjs'))}`;

  it('loses and doubles nothing', async () => {
    const { below } = seeded(1);
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    const session = transcribed(project, 'a');
    const send = (fields, most) => {
      const input = JSON.stringify({ session_id: 'a', cwd: project.root, transcript_path: session.path, ...fields });
      const env = { KILL_AT: String(1 + below(most)), NODE_OPTIONS: preload };
      return project.cli(['hook', 'claude'], { input, env }).signal ? 1 : 0;
    };
    let turns = 0;
    for (let kills = 0; kills < Number(process.env.HANDSHAKE_TEST_KILLS ?? 25); turns++) {
      const [prompt, report] = [`Round the fares of line ${turns}.`, `Line ${turns} is rounded.`];
      kills += send({ hook_event_name: 'UserPromptSubmit', prompt, prompt_id: `p${turns}` }, 8);
      session.add(claudeRows.user(prompt), claudeRows.reply(report));
      kills += send({ hook_event_name: 'Stop', last_assistant_message: report, prompt_id: `p${turns}` }, 30);
    }
    const { threads } = await project.call('threads', { all: true });
    assert.equal(threads.length, 1);
    const woven = JSON.stringify(
      weave(
        logOf(
          locate(project.root, () => true),
          'a',
        ).entries(),
      ).turns,
    );
    const counts = Array.from({ length: turns }, (_, turn) =>
      [`of line ${turn}.`, `Line ${turn} is`].map((text) => occurrences(woven, text)),
    );
    assert.deepEqual(counts, Array(turns).fill([1, 1]));
  });
});
