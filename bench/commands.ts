import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { appendRecords } from '../src/io/journal';
import { locate } from '../src/io/location';
import { CLI, type Sandbox } from '../test/support/sandbox';
import { compare, type Measurement, peer, sideBySide, timeCli, timeNode } from './measuring';
import { projectOf } from './projects';

const BARE = 'node -e 0';
const boot = (project: Sandbox) => () => timeCli(project, ['boot', '--session', 'bench'], { expect: /\[STALE: / });

export async function hook(): Promise<Measurement[]> {
  const project = projectOf(20_000, 370);
  const event = (fields) => JSON.stringify({ session_id: 'hooked', cwd: project.root, ...fields });
  timeCli(project, ['hook', 'claude'], {
    input: event({ hook_event_name: 'SessionStart', source: 'startup' }),
    expect: /STALE/,
  });
  let turn = 0;
  const prompt = () => {
    const end = event({
      hook_event_name: 'Stop',
      prompt_id: `p${turn}`,
      last_assistant_message: `Step ${turn} is done.`,
    });
    timeCli(project, ['hook', 'claude'], { input: end });
    const input = event({
      hook_event_name: 'UserPromptSubmit',
      prompt_id: `p${++turn}`,
      prompt: `Now rename the cart module, step ${turn}, and run the tests`,
    });
    return timeCli(project, ['hook', 'claude'], { input });
  };
  const times = await sideBySide([prompt, () => timeNode(project, ['-e', '0'])], 41);
  if (!project.cli(['boot', '--peek']).stdout.includes(`step ${turn}`))
    throw new Error('The hook did not record the prompt.');
  project.cli(['close', '--session', 'hooked']);
  return [compare('the hook on a later prompt', 1.4, times, BARE)];
}

export async function booting(): Promise<Measurement[]> {
  const project = projectOf(20_000, 370);
  const status =
    "require('node:child_process').execFile('git', ['--no-optional-locks', 'status', '-sb'], (_, out) => console.log(out))";
  const onlyGit = () => timeNode(project, ['-e', status], { expect: /## main/ });
  const [own, floor, bare] = await sideBySide([boot(project), onlyGit, () => timeNode(project, ['-e', '0'])], 21);
  const report =
    'process.on("exit", () => console.log(process.resourceUsage().maxRSS)); process.argv.splice(1, 0, ""); require(process.env.CLI)';
  const output = execFileSync(process.execPath, ['-e', report, 'boot'], {
    cwd: project.root,
    env: { ...project.env, CLI },
    encoding: 'utf8',
  });
  const megabytes = Number(output.trim().split('\n').at(-1)) / 1024;
  return [
    compare('boot: 370 lines, 20,000 files, caches warm', 1.6, [own, floor], 'its floor'),
    compare('its floor: a Node process that only runs git status', undefined, [floor, bare], BARE),
    {
      work: "that boot's memory, against 100 MB",
      ratio: megabytes / 100,
      limit: 1,
      detail: `${megabytes.toFixed(0)} MB at its peak`,
    },
  ];
}

/** The same text is checked as CLAUDE.md, which is the name that the peer looks for. */
export async function checking(): Promise<Measurement[]> {
  const project = projectOf(20_000, 370);
  const folder = peer('@yawlabs/ctxlint', '0.14.1');
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  project.write({ 'CLAUDE.md': project.read() });
  const ctxlint = () =>
    timeNode(project, [join(folder, bin.ctxlint ?? bin), '--format', 'json'], { expect: /module0/ });
  const times = await sideBySide([coldCheck(project, 'CLAUDE.md'), ctxlint], 7, 3);
  rmSync(project.path('CLAUDE.md'));
  return [compare('check: the same, caches cold', 0.5, times, 'ctxlint')];
}

export async function ageing(): Promise<Measurement[]> {
  const [old, young] = [projectOf(2000, 370, 'old'), projectOf(2000, 370)];
  const start = Date.now() - 10_000 * 3_600_000;
  const records = Array.from({ length: 10_000 }, (_, index) => {
    const place = {
      session: `s${index}`,
      by: 'user',
      file: 'HANDSHAKE.md',
      branch: 'main',
      at: new Date(start + index * 3_600_000).toISOString(),
    };
    return [
      { type: 'open', ...place, claims: true },
      { type: 'note', ...place, id: `n${index}`, kind: 'decision', text: `Decision number ${index}`, write: true },
      { type: 'close', ...place, id: `c${index}`, summary: `Decided number ${index}.`, renews: true, write: true },
      { type: 'done', ids: [`n${index}`, `c${index}`] },
    ] as const;
  });
  appendRecords(
    locate(old.root, () => true),
    records.flat(),
  );
  old.write(
    Object.fromEntries(
      records.map((_, index) => [`.git/handshake/notes/archive/close-${index}.md`, '# Continuation note\n']),
    ),
  );
  return [compare('boot after 10,000 sessions', 1.2, await sideBySide([boot(old), boot(young)], 21), 'when new')];
}

export async function scaling(): Promise<Measurement[]> {
  const [small, longer, larger] = [projectOf(2000, 370), projectOf(2000, 3700), projectOf(20_000, 370)];
  const measurements = [];
  for (const [name, run] of Object.entries({ boot, 'cold check': coldCheck })) {
    const [base, file, repository] = await sideBySide([run(small), run(longer), run(larger)], 5);
    measurements.push(
      compare(`${name}: ten times the file`, 12, [file, base], '370 lines'),
      compare(`${name}: ten times the repository`, 12, [repository, base], '2,000 files'),
    );
  }
  return measurements;
}

function coldCheck(project: Sandbox, file = 'HANDSHAKE.md') {
  return () => {
    for (const cache of ['.handshake', '.git/handshake/evidence'])
      rmSync(project.path(cache), { recursive: true, force: true });
    return timeCli(project, ['check', file, '--json'], { expect: /dead-path/ });
  };
}
