import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from '../test/editor/support/programs';
import { CLI, type Sandbox } from '../test/support/sandbox';

export interface Measurement {
  work: string;
  ratio: number;
  /** Absent for a floor, which only explains another figure. */
  limit?: number;
  detail: string;
}

type Timed = () => number | Promise<number>;

/** The median milliseconds of each case. They take turns, so that a busy moment costs them all alike. */
export async function sideBySide(cases: Timed[], rounds: number, warmUp = 4) {
  const times = cases.map((): number[] => []);
  for (let round = -warmUp; round < rounds; round++) {
    for (const [index, run] of cases.entries()) {
      const time = await run();
      if (round >= 0) times[index].push(time);
    }
  }
  return times.map(median);
}

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function compare(work: string, limit: number | undefined, [ours, theirs]: number[], peer: string): Measurement {
  return { work, limit, ratio: ours / theirs, detail: `${ours.toFixed(1)} ms; ${peer} ${theirs.toFixed(1)} ms` };
}

/** Times one Node process in the sandbox's bare environment; `expect` proves that it did the work, unless `timeout` ends it. */
export function timeNode(project: Sandbox, args: string[], { input = '', expect = /^/, timeout = 0 } = {}) {
  const start = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: project.root,
    env: project.env,
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 27,
    timeout,
  });
  const time = performance.now() - start;
  const wasStopped = timeout > 0 && time >= timeout;
  if (!wasStopped && !expect.test(stdout))
    throw new Error(`${args.join(' ')} did not print ${expect}:\n${stdout.slice(0, 500)}${stderr}`);
  return time;
}

export function timeCli(project: Sandbox, args: string[], options = {}) {
  return timeNode(project, [CLI, ...args], options);
}

/** Installs a peer outside the project, once, and gives its folder. */
export function peer(name: string, version: string) {
  const prefix = join(CACHE, 'peers', `${name.replace(/\W/g, '-')}-${version}`);
  const folder = join(prefix, 'node_modules', name);
  if (!existsSync(folder)) {
    mkdirSync(prefix, { recursive: true });
    execFileSync('npm', ['install', '--ignore-scripts', '--prefix', prefix, `${name}@${version}`], {
      shell: process.platform === 'win32',
    });
  }
  return folder;
}
