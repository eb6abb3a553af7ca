// Windows' own Node and PowerShell, under Wine, run the commands that `connect` wrote. driver.mjs holds the checks.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { writeMarketplace } from '../support/marketplace.mjs';
import { startWine } from './wine.mjs';

const DIST = join(import.meta.dirname, '..', '..', 'dist');
const RELEASED = join(import.meta.dirname, '..', 'compatibility', 'fixtures', 'agents', 'connected-on-windows.json');

const profile = 'C:\\Users\\Zoë Meier';
const PLAN = {
  profile,
  root: `${profile}\\café shop`,
  released: `${profile}\\old shop`,
  bare: `${profile}\\their shop`,
  market: `${profile}\\my märket`,
  cli: `${profile}\\.vscode\\extensions\\handshake\\dist\\cli.js`,
  elsewhere: 'C:\\Büro\\dist\\cli.js',
  task: 'Price the crème brûlée',
  results: 'C:\\tools\\results.jsonl',
};

const results = [];
let wine;
try {
  wine = startWine();
  const onLinux = prepare(wine.onDisk);
  const { stdout } = wine.run(join(import.meta.dirname, 'driver.mjs'));
  const lines = fs.readFileSync(wine.onDisk(PLAN.results), 'utf8').split('\n');
  results.push(...lines.filter(Boolean).map((line) => JSON.parse(line)));
  assert.equal(results.pop()?.name, 'every check ran', stdout);
  backOnLinux(wine.onDisk(PLAN.root), onLinux);
  results.push({ name: 'back on Linux, the hooks written on Windows start, and connect changes only the servers' });
} catch (error) {
  results.push({ name: 'the run ends', failure: error.message });
} finally {
  wine?.stop();
}
for (const { name, failure } of results)
  console.log(failure === undefined ? `ok      ${name}` : `FAILED  ${name}\n${failure.replace(/^/gm, '        ')}`);
const failed = results.filter(({ failure }) => failure !== undefined).length;
console.log(`${results.length - failed} passed, ${failed} failed`);
process.exitCode = failed === 0 ? 0 : 1;

/** There is no git for Windows to be had, so Linux makes the repositories. It also connects one, as a teammate would. */
function prepare(onDisk) {
  const write = (path, text) => {
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, text);
  };
  for (const cli of [PLAN.cli, PLAN.elsewhere])
    fs.cpSync(DIST, dirname(onDisk(cli)), { recursive: true, filter: (path) => path !== join(DIST, 'cache') });
  const env = { PATH: process.env.PATH, HOME: onDisk('C:\\linux') };
  for (const cwd of [PLAN.root, PLAN.released].map(onDisk)) {
    write(join(cwd, 'HANDSHAKE.md'), `# Shop\n\n## Rules\n\n- Whole cents.\n\n## In flight\n\n- [ ] ${PLAN.task}\n`);
    execFileSync('git', ['init', '-q', '-b', 'main'], { cwd, env });
  }
  writeMarketplace(onDisk(PLAN.market));
  write(join(onDisk(PLAN.bare), 'README.md'), `# Shop\n\n${PLAN.task}, and sell it to everyone.\n`);
  execFileSync('git', ['init', '-q', '-b', 'main'], { cwd: onDisk(PLAN.bare), env });
  for (const [path, text] of Object.entries(JSON.parse(fs.readFileSync(RELEASED, 'utf8'))))
    write(join(onDisk(PLAN.released), path), text);
  write(onDisk('C:\\tools\\plan.json'), JSON.stringify(PLAN));
  write(onDisk(PLAN.results), '');
  const options = { cwd: onDisk(PLAN.root), env, encoding: 'utf8' };
  const agents = ['claude', 'codex', 'gemini', 'copilot', 'cursor', 'opencode'];
  execFileSync(process.execPath, [join(DIST, 'cli.js'), 'connect', ...agents], options);
  return options;
}

function backOnLinux(root, options) {
  const handshake = (...args) => spawnSync(process.execPath, [join(DIST, 'cli.js'), ...args], options).stdout;
  const { command } = JSON.parse(fs.readFileSync(join(root, '.claude/settings.local.json'))).hooks.SessionStart[0]
    .hooks[0];
  const input = JSON.stringify({ session_id: 'linux', hook_event_name: 'SessionStart' });
  assert.match(execFileSync('sh', ['-c', command], { ...options, input }), new RegExp(PLAN.task));
  assert.match(handshake('doctor'), /Claude Code: not connected.*\.mcp\.json was written on another system/);
  const changes = JSON.parse(handshake('connect', '--json')).agents.flatMap(({ files }) => files);
  assert.deepEqual([...new Set(changes.flatMap(({ entries }) => entries))], ['the MCP server "handshake"']);
}
