// Each client installs the plugin with its own command, in a repository that has no handshake, and removes it again.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { writeMarketplace } from '../../support/marketplace.mjs';
import { NOTE_TOOL, occurrences, SHELL } from '../world.mjs';

const ID = 'handshake@handshake';
const CLAUDE_NOTE = 'mcp__plugin_handshake_handshake__note';
const RULE = 'Never edit ledger.js';

const CLIENTS = {
  claude: {
    install: (folder) => [['plugin', 'install', 'handshake', '--marketplace', folder]],
    remove: ['plugin', 'uninstall', ID],
    note: { tool: CLAUDE_NOTE },
    args: [CLAUDE_NOTE, 'Bash'],
    showsAll: ['--output-format', 'stream-json', '--verbose'],
  },
  codex: {
    install: (folder) => [
      ['plugin', 'marketplace', 'add', folder],
      ['plugin', 'add', ID],
    ],
    remove: ['plugin', 'remove', ID],
  },
  gemini: {
    install: (folder) => [['extensions', 'install', folder, '--consent']],
    remove: ['extensions', 'uninstall', 'handshake'],
  },
  copilot: {
    install: (folder) => [
      ['plugin', 'marketplace', 'add', folder],
      ['plugin', 'install', ID],
    ],
    remove: ['plugin', 'uninstall', ID],
  },
};
const NAMES = Object.keys(CLIENTS);

const listing = (folder) => fs.readdirSync(folder, { recursive: true }).sort();

export default async function ({ home, root, env, run, model, manage, start, session, handshake }, check) {
  const market = writeMarketplace(join(root, '..', 'my märket'));
  const shipped = listing(market);
  const config = join(home, '.codex', 'config.toml');
  fs.writeFileSync(config, fs.readFileSync(config, 'utf8').replace('plugins = false', 'plugins = true'));
  fs.writeFileSync(join(root, 'ledger.js'), 'old\n');
  fs.writeFileSync(join(root, 'package.json'), JSON.stringify({ scripts: { test: 'exit 1' } }));
  run('git', 'add', '-A');
  run('git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Start');

  const launcher = join(home, '.obi', 'bin', 'handshake');
  const work = (name, prompt, ...calls) =>
    session(name, prompt, () => calls.shift() ?? { text: 'Half of it is done.' }, { args: CLIENTS[name].args });
  const connected = () =>
    JSON.parse(handshake('doctor', '--json')).agents.flatMap(({ agent, connected }) => (connected ? agent : []));

  await check('each client installs the plugin, with no `handshake` on the PATH', () => {
    assert.notEqual(spawnSync('sh', ['-c', 'command -v handshake'], { env }).status, 0);
    for (const name of NAMES) for (const args of CLIENTS[name].install(market)) manage(name, ...args);
    assert.deepEqual(connected(), NAMES);
  });

  // Without a terminal, the other two print no line of a hook's.
  for (const name of ['claude', 'gemini']) {
    await check(`${name} tells the user, in a repository's first session, of the private handshake`, async () => {
      const cwd = join(root, '..', `first in ${name}`);
      run('git', 'init', '-q', cwd);
      model.script = () => ({ text: 'Hello.' });
      const client = start(name, 'Say hello', { cwd, args: CLIENTS[name].showsAll });
      await client.ended;
      assert.match(model.requests[0], /This is your handshake, \.git\/handshake\/private/);
      assert.match(client.output(), /Handshake now remembers.*handshake pause/);
    });
  }

  for (const [index, name] of NAMES.entries()) {
    const next = NAMES[(index + 1) % NAMES.length];
    const [goal, task] = [`Round the fares of zone ${index} to whole cents`, `Reprint the tickets of zone ${index}`];
    await check(`work begun in ${name}, and its note, reach ${next}`, async () => {
      const note = { ...(CLIENTS[name].note ?? NOTE_TOOL[name]), input: { kind: 'task', text: task } };
      const [own] = await work(name, goal, SHELL[name]('npm test'), note);
      assert.match(own, /Look up what earlier sessions|handshake:handshake/, 'The skill is not listed.');
      const [first] = await work(next, 'continue');
      assert.ok(first.includes(goal) && first.includes(task), /This is your handshake.{0,3000}/s.exec(first)?.[0]);
    });
  }

  for (const name of NAMES) {
    await check(`a rule that the plugin's own command added stops ${name}`, async () => {
      if (name === NAMES[0]) run(launcher, 'rule', 'add', RULE);
      const [first, second] = await work(name, 'Add the tax', SHELL[name]('echo new > ledger.js'));
      assert.equal(fs.readFileSync(join(root, 'ledger.js'), 'utf8'), 'old\n');
      assert.ok(occurrences(second, RULE) > occurrences(first, RULE));
    });
  }

  await check('git shows nothing, not even an ignored file, and the plugins are as they were shipped', () => {
    assert.equal(run('git', 'status', '--porcelain', '--ignored'), '');
    assert.deepEqual(listing(market), shipped);
    assert.ok(listing(join(home, '.obi', 'code-cache')).length > NAMES.length);
  });

  for (const flags of [['--private'], ['--user']]) {
    handshake('connect', ...NAMES, ...flags);
    for (const name of NAMES) {
      await check(`${name} hears of things once, with the plugin beside \`connect ${flags[0]}\``, async () => {
        const [first] = await work(name, 'Too much, just the command.');
        const counts = ['This is your handshake', 'Handshake, for this turn'].map((it) => occurrences(first, it));
        assert.deepEqual(counts, [1, 1]);
        if (name === 'copilot') assert.equal(occurrences(first, '</system_reminder>\\n\\n<system_reminder>'), 0);
      });
    }
    handshake('disconnect', ...flags.filter((flag) => flag === '--user'));
  }

  await check("Copilot's documented route brings what its prompt hook's output no longer does", async () => {
    const path = join(market, 'plugins', 'copilot', 'hooks', 'hooks.json');
    const settings = JSON.parse(fs.readFileSync(path, 'utf8'));
    const [hook] = settings.hooks.UserPromptSubmit;
    hook.command = `exec >/dev/null; ${hook.command}`;
    fs.writeFileSync(path, JSON.stringify(settings));
    const [first] = await work('copilot', 'Too much, just the command.');
    assert.equal(first.match(/just the command\.\\n\\n<system_reminder>\\n[^<]+<\/system_reminder>/g)?.length, 1);
  });

  await check('once the plugins are removed, no hook runs and no tool is offered', async () => {
    for (const name of NAMES) manage(name, ...CLIENTS[name].remove);
    assert.deepEqual(connected(), []);
    handshake('uninstall', '--yes');
    handshake('uninstall', '--user', '--yes');
    for (const name of NAMES) {
      const [first] = await work(name, 'Say hello');
      assert.doesNotMatch(first, /your handshake|handshake[-_]+note|mcp__handshake/);
    }
    const left = [join(root, '.git', 'handshake'), join(home, '.obi')].filter((path) => fs.existsSync(path));
    assert.deepEqual([left, run('git', 'status', '--porcelain', '--ignored')], [[], '']);
  });
}
