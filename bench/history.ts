import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claudeRows, jsonLines } from '../test/record/transcripts';
import { CLI, type Sandbox } from '../test/support/sandbox';
import { compare, type Measurement, sideBySide, timeCli, timeNode } from './measuring';
import { projectOf } from './projects';

/** `SESSIONS=20,200 MEGABYTES=30 npm run bench history firstImport` tries the cases at a small size. */
const SESSIONS = (process.env.SESSIONS ?? '1000,10000').split(',').map(Number);
const MEGABYTES = Number(process.env.MEGABYTES ?? 1024);

/** Made-up words, of which a few are frequent and most are rare, as in real text. */
function words(seed: number, length: number) {
  const syllables = 'ba co du fe gi ka lo mu na pi ro su ta vo wi zu'.split(' ');
  return Array.from({ length }, () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    const rank = Math.floor(30_000 ** (seed / 2 ** 32));
    return [...(rank + 256).toString(16)]
      .reverse()
      .map((digit) => syllables[parseInt(digit, 16)])
      .join('');
  }).join(' ');
}

const request = (n: number, turn: number) => `Fix the ${words(n * 31 + turn, 14)} in zone${n}`;

/** About 1.8 KB of words to a turn. `read` is the size of a file that the turn reads, which the record does not keep. */
function turnRows(project: Sandbox, n: number, turn: number, read = 0) {
  const file = project.path(`src/area${(n % 80) + 10}/module${(n % 80) + 10}.ts`);
  const sentences = Array.from({ length: 14 }, (_, line) => `The ${words(n * 997 + turn * 37 + line, 14)}.`);
  return [
    claudeRows.user(request(n, turn)),
    ...(read > 0
      ? claudeRows.tool(`r${turn}`, 'Read', { file_path: file }, 'const fare = 1;\n'.repeat(read / 17))
      : []),
    ...claudeRows.tool(`e${turn}`, 'Edit', {
      file_path: file,
      old_string: 'return 1;',
      new_string: `return zone${n}(${turn});`,
    }),
    ...claudeRows.tool(`t${turn}`, 'Bash', { command: 'npm test' }, '# pass 3\n# fail 0'),
    claudeRows.reply(`${sentences.join(' ')}\n\nThe cause of zone${n} was the rounding.`),
  ];
}

/** Writes the transcripts of sessions that ran a minute apart, some days ago, and gives their folder. */
export function writeTranscripts(project: Sandbox, from: number, to: number, turns: number, read = 0) {
  const folder = join(project.home, '.claude', 'projects', project.root.replace(/[^a-z0-9]/gi, '-'));
  mkdirSync(folder, { recursive: true });
  for (let n = from; n < to; n++) {
    const start = Date.now() - (20_000 - n) * 60_000;
    const rows = Array.from({ length: turns }, (_, turn) => turnRows(project, n, turn, read)).flat();
    const stamped = rows.map((row, index) => ({
      ...row,
      cwd: project.root,
      gitBranch: `zone${n}`,
      timestamp: new Date(start + index * 10).toISOString(),
    }));
    writeFileSync(join(folder, `s${n}.jsonl`), jsonLines(stamped));
  }
  return folder;
}

/** The hooks of a session with a transcript. `first` starts a new one each time. */
function hooksIn(project: Sandbox) {
  let [number, turn] = [0, 0];
  const transcript = () => join(project.folder, `live${number}.jsonl`);
  const send = (hook_event_name: string, fields: object) => {
    const event = {
      hook_event_name,
      session_id: `live${number}`,
      prompt_id: `p${turn}`,
      cwd: project.root,
      transcript_path: transcript(),
    };
    return timeCli(project, ['hook', 'claude'], { input: JSON.stringify({ ...event, ...fields }) });
  };
  const call = () => ({ tool_name: 'Bash', tool_input: { command: `frob${turn} --all` }, tool_use_id: `c${++turn}` });
  return {
    first() {
      if (number > 0) send('SessionEnd', { reason: 'prompt_input_exit' });
      number++;
      send('SessionStart', { source: 'startup' });
      return send('UserPromptSubmit', { prompt: `Add a ${words(number, 12)} page` });
    },
    later: () => send('UserPromptSubmit', { prompt: `Rename it too, ${++turn}` }),
    beforeTool: () => send('PreToolUse', call()),
    failure: () =>
      send('PostToolUseFailure', { ...call(), error: `Exit code 127\nbash: frob${turn}: command not found` }),
    turnEnd() {
      send('UserPromptSubmit', { prompt: request(50_000 + number, ++turn) });
      appendFileSync(transcript(), jsonLines(turnRows(project, 50_000 + number, turn)));
      return send('Stop', {});
    },
    boot: () => timeCli(project, ['boot', '--session', 'bench']),
  };
}

export async function history(): Promise<Measurement[]> {
  const [project, empty] = [projectOf(2000, 370, 'history'), projectOf(2000, 370, 'no history')];
  const [ours, none] = [hooksIn(project), hooksIn(empty)];
  const bare = () => timeNode(project, ['-e', '0']);
  const measurements: Measurement[] = [];
  empty.json('connect', 'claude');
  for (const [step, size] of SESSIONS.entries()) {
    const from = SESSIONS[step - 1] ?? 0;
    const folder = writeTranscripts(project, from, size, 6);
    const { read } = project.json('connect', 'claude');
    if (read.length !== size - from) throw new Error(`connect read ${read.length} of ${size - from} sessions.`);
    rmSync(folder, { recursive: true });

    const title = (work: string) => `${work}, with ${size.toLocaleString('en')} sessions`;
    const recall = () =>
      timeCli(project, ['recall', `cause of ${request(7, 0).split(' ').slice(2, 6).join(' ')} zone7`], {
        expect: /zone7\b/,
      });
    const [searched, first, failure, floor] = await sideBySide([recall, ours.first, ours.failure, bare], 11);
    measurements.push(
      compare(title('recall'), step === 0 ? 5 : 8, [searched, floor], 'node -e 0'),
      compare(title('a first prompt'), 5, [first, floor], 'node -e 0'),
      compare(title('a hook after a failure'), 2, [failure, floor], 'node -e 0'),
    );
    for (const hooks of [ours, none]) hooks.first();
    const names = {
      later: 'a later prompt',
      beforeTool: 'the hook before a tool',
      turnEnd: "a turn's end",
      boot: 'boot',
    };
    for (const [name, work] of Object.entries(names))
      measurements.push(compare(title(work), 1.2, await sideBySide([ours[name], none[name]], 15), 'with none'));
  }
  return measurements;
}

export function firstImport(): Measurement[] {
  const project = projectOf(2000, 370, 'import');
  // Each session is about 4 MB, of which the record keeps a twentieth.
  const sessions = Math.ceil(MEGABYTES / 4);
  const folder = writeTranscripts(project, 0, sessions, 80, 50_000);
  const probe = join(project.folder, 'peak.cjs');
  writeFileSync(probe, "process.on('exit', () => console.error(`peak ${process.resourceUsage().maxRSS}`));");
  const start = performance.now();
  const { stdout, stderr } = project.cli(['connect', 'claude', '--json'], {
    env: { NODE_OPTIONS: `--require ${JSON.stringify(probe)}` },
  });
  const seconds = (performance.now() - start) / 1000;
  rmSync(folder, { recursive: true });
  if (JSON.parse(stdout).read.length !== sessions) throw new Error(`${CLI} did not read every session:\n${stderr}`);
  const peak = Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024;
  const work = `peak memory of the first import of ${MEGABYTES} MB, against 300 MB`;
  return [{ work, limit: 1, ratio: peak / 300, detail: `${peak.toFixed(0)} MB, in ${seconds.toFixed(0)} s` }];
}
