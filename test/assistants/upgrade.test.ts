import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { addWire, gapIn } from '../../src/core/assistants/settings';
import { WIRING } from '../../src/core/assistants/wiring';
import { ROOT, Sandbox } from '../support/sandbox';
import { HANDSHAKE, projectFiles } from './support';

const RELEASED = ['claude', 'codex', 'gemini', 'copilot', 'cursor'];

/** A project as the last release connected it on that system. */
function connectedOn(system) {
  const project = new Sandbox();
  const fixture = join(ROOT, 'test', 'compatibility', 'fixtures', 'agents', `connected-on-${system}.json`);
  project.write(JSON.parse(fs.readFileSync(fixture, 'utf8')));
  return project;
}

async function health(project, overrides = {}) {
  const { agents } = await project.call('doctor', {}, overrides);
  return Object.fromEntries(agents.map((entry) => [entry.agent, entry]));
}

const problems = async (project) => Object.values(await health(project)).flatMap(({ problem }) => problem ?? []);

describe('a project that the last release connected', () => {
  for (const system of ['linux', 'windows']) {
    it(`on ${system} is reported, upgraded in place and undone`, async () => {
      const project = connectedOn(system);
      const isForeign = (system === 'windows') !== (process.platform === 'win32');
      const before = await health(project);
      for (const agent of RELEASED) {
        assert.equal(before[agent].connected, !isForeign, agent);
        assert.match(
          before[agent].problem,
          isForeign ? /another system/ : /lacks the hooks for .*(?:reToolUse|BeforeTool)/,
        );
        assert.equal(before[agent].remedy, `Run \`handshake connect ${agent}\`.`);
      }
      assert.match(await project.show('connect'), /Updated in \.gemini\/settings\.json/);
      assert.deepEqual(await problems(project), []);

      const fresh = new Sandbox();
      await fresh.call('connect', { agents: RELEASED });
      for (const path of Object.keys(projectFiles(fresh)).map((name) => name.slice('project/'.length))) {
        const parse = path.endsWith('.toml') ? parseToml : JSON.parse;
        assert.deepEqual(parse(project.read(path)), parse(fresh.read(path)), path);
      }
      await project.call('disconnect');
      assert.deepEqual(fs.readdirSync(project.root), ['.git']);
    });

    it(`on ${system} is undone without an upgrade`, async () => {
      const project = connectedOn(system);
      await project.call('disconnect');
      assert.deepEqual(fs.readdirSync(project.root), ['.git']);
    });
  }

  it("lacks Claude Code's newer events and tools, which doctor names and connect adds", async () => {
    const project = new Sandbox();
    const path = '.claude/settings.local.json';
    await project.call('connect', { agents: ['claude'] });
    const current = JSON.parse(project.read(path));
    const { PostToolUseFailure, SubagentStart, ...hooks } = structuredClone(current.hooks);
    hooks.PreToolUse[0].matcher = 'Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell';
    hooks.PostToolUse[0].matcher = 'Write|Edit|MultiEdit|NotebookEdit';
    project.write({ [path]: JSON.stringify({ hooks }) });
    assert.match(await project.show('doctor'), /lacks the hooks for PostToolUseFailure, SubagentStart.*connect claude/);
    await project.call('connect');
    assert.deepEqual(JSON.parse(project.read(path)), current);
  });

  it("keeps the user's own timeout and their own edit of a command", async () => {
    const project = connectedOn('linux');
    const settings = JSON.parse(project.read('.gemini/settings.json'));
    const [[start], [end]] = [settings.hooks.SessionStart[0].hooks, settings.hooks.SessionEnd[0].hooks];
    start.timeout = 99_000;
    end.command = `nice ${end.command}`;
    project.write({ '.gemini/settings.json': JSON.stringify(settings) });
    await project.call('connect', { agents: ['gemini'] });
    const { hooks } = JSON.parse(project.read('.gemini/settings.json'));
    assert.deepEqual(hooks.SessionStart[0].hooks, [{ ...hooks.BeforeAgent[0].hooks[0], timeout: 99_000 }]);
    assert.deepEqual(hooks.SessionEnd[0].hooks, [end]);
  });
});

describe('one project on two systems', () => {
  const hooksOf = (agent, windows, hasUsualLauncher = true) =>
    WIRING[agent].wires({ windows, hasUsualLauncher, user: false })[0];

  it('has hooks that serve both from the start, or once Windows has connected', () => {
    for (const agent of Object.keys(WIRING)) {
      const [linux, windows] = [hooksOf(agent, false), hooksOf(agent, true)];
      const fromLinux = addWire('', linux, {});
      assert.equal(gapIn(fromLinux, windows)?.flaw, ['claude', 'cursor'].includes(agent) ? 'foreign' : undefined);
      const shared = addWire(fromLinux, windows, {});
      assert.deepEqual([gapIn(shared, windows), gapIn(shared, linux)], [undefined, undefined], agent);
    }
  });

  it("does not count on Windows' form where the launcher has been moved", () => {
    const text = addWire('', hooksOf('cursor', true), {});
    assert.equal(gapIn(text, hooksOf('cursor', false, false)).flaw, 'foreign');
  });
});

describe("Codex's config, after other programs have edited it", () => {
  const OWN = '# mine\nmodel = "x"\n';
  const END = '# handshake:end\n';
  const TABLE = '\n# theirs\n[mcp_servers.db]\ncommand = "db"\nnote = """\n[mcp_servers.handshake]\n"""\n';
  const APPROVAL = '\n[mcp_servers."handshake".tools.note]\napproval_mode = "approve"\n';
  const EDITS = {
    'a table before the end marker': [(text) => text.replace(END, TABLE + END), OWN + TABLE],
    'an approval after it': [(text) => text + TABLE + APPROVAL, OWN + TABLE],
    'an approval before it': [(text) => text.replace(END, APPROVAL + END), OWN],
    'one marker gone': [(text) => text.replace('# handshake:begin\n', ''), OWN],
    'both markers gone': [(text) => text.replace(/# handshake:.*\n/g, '') + TABLE, OWN + TABLE],
    'Windows line ends': [
      (text) => text.replace(END, TABLE + END).replaceAll('\n', '\r\n'),
      (OWN + TABLE).replaceAll('\n', '\r\n'),
    ],
  };
  for (const [name, [edit, expected]] of Object.entries(EDITS)) {
    it(`loses only our server, with ${name}`, async () => {
      const project = new Sandbox({ '.codex/config.toml': OWN });
      await project.call('connect');
      project.write({ '.codex/config.toml': edit(project.read('.codex/config.toml')) });
      assert.match(await project.show('connect'), /already connected/);
      await project.call('disconnect');
      assert.equal(project.read('.codex/config.toml'), expected);
    });
  }
});

describe('what the user has put among our lines', () => {
  const afterEdit = async (agent, path, edit) => {
    const project = new Sandbox();
    await project.call('connect', { agents: [agent] });
    project.write({ [path]: edit(project.read(path)) });
    await project.call('disconnect');
    return project.read(path);
  };

  it('stays in AGENTS.md, also after a formatter has wrapped the pointer', async () => {
    const edit = (text) => text.replace('already, ', 'already,\n').replace('Record work', 'Mine.\nRecord work');
    assert.equal(await afterEdit('other', 'AGENTS.md', edit), 'Mine.\n');
  });

  it("stays in git's exclude file", async () => {
    const left = await afterEdit('claude', '.git/info/exclude', (text) => text.replace('# handshake:end', 'mine\n$&'));
    assert.match(left, /^mine\n$/m);
    assert.doesNotMatch(left, /handshake|claude/);
  });

  it('stays valid in a file of hooks that needs its version', async () => {
    const edit = (text) => text.replace('"stop": [', '$&{ "command": "mine" },');
    const left = await afterEdit('cursor', '.cursor/hooks.json', edit);
    assert.deepEqual(JSON.parse(left), { version: 1, hooks: { stop: [{ command: 'mine' }] } });
  });
});

describe('doctor', () => {
  const SWITCHES = [
    ['claude', '.claude/settings.json', '{"disableAllHooks": true}', 'disableAllHooks'],
    ['claude', '~/.claude/settings.json', '\uFEFF{\r\n// off\r\n"disableAllHooks": true,\r\n}', 'disableAllHooks'],
    ['codex', '~/.codex/config.toml', '[features]\nhooks = false\n', 'features.hooks'],
    ['gemini', '~/.gemini/settings.json', '{"hooksConfig": {"enabled": false}}', 'hooksConfig.enabled'],
    ['gemini', '.gemini/settings.json', '{"hooksConfig": {"disabled": ["handshake"]}}', 'hooksConfig.disabled'],
    ['copilot', '.github/copilot/settings.json', '{"disableAllHooks": true}', 'disableAllHooks'],
  ];
  for (const [agent, file, text, key] of SWITCHES) {
    it(`finds ${key} in ${file}`, async () => {
      const project = new Sandbox({ [file.replace('~', '../home')]: text });
      await project.call('connect', { agents: [agent] });
      assert.deepEqual(await problems(project), [`Its hooks are switched off by ${key} in ${file}.`]);
    });
  }

  it('lets a nearer setting switch the hooks on again', async () => {
    const project = new Sandbox({
      '../home/.claude/settings.json': '{"disableAllHooks": true}',
      '.claude/settings.local.json': '{"disableAllHooks": false}',
    });
    await project.call('connect');
    assert.deepEqual(await problems(project), []);
  });

  it('says which assistants a new worktree has, and how to get the others', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    await project.call('connect', { agents: ['claude', 'codex'] });
    project.git('worktree', 'add', '-q', '../second');
    const { claude, codex } = await health(project, { cwd: project.path('../second') });
    assert.deepEqual(claude.through, process.platform === 'win32' ? [] : ['main-worktree']);
    assert.equal(codex.connected, false);
    assert.match(codex.remedy, /^This worktree lacks its hooks\..*--user/);
  });

  it("knows that Codex reads only the main worktree's hooks", async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    project.git('worktree', 'add', '-q', '../second');
    const there = { cwd: project.path('../second') };
    const remedy = `Run \`handshake connect codex\` in ${project.root} as well as here`;
    const said = await project.show('connect', { agents: ['codex'] }, there);
    assert.ok(said.startsWith('Codex: not connected yet') && said.includes(remedy), said);
    assert.equal(project.exists('.codex'), false);
    const { codex } = await health(project, there);
    assert.deepEqual([codex.connected, codex.problem], [false, '.codex/hooks.json is not read here.']);
    assert.ok(codex.remedy.includes(remedy));

    await project.call('connect', { agents: ['codex'] });
    const { through, problem } = (await health(project, there)).codex;
    assert.deepEqual([through, problem], [['main-worktree'], undefined]);
    project.write({ '../second/.codex/mine.md': '' });
    assert.match(await project.show('disconnect', {}, there), /stays connected through the main worktree/);
  });

  it('follows the merge driver through an update, and says when it cannot start', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE }, { name: "l'été 100%" });
    const driver = async () => (await project.call('doctor')).checks.find(({ name }) => name === 'Merge driver').state;
    await project.call('merge-driver install', {}, { dist: project.path('../handshake-0.1.0') });
    assert.equal(await driver(), 'broken');
    await project.call('connect', { agents: ['cursor'] });
    assert.equal(await driver(), 'ok');

    const released = (cli) => `if test -f '${cli}' && test -x '${process.execPath}'; then true; fi`;
    project.git('config', 'merge.handshake.driver', released(join(project.context().dist, 'cli.js')));
    assert.equal(await driver(), 'ok');
    project.git('config', 'merge.handshake.driver', released(project.path('../gone/cli.js')));
    assert.equal(await driver(), 'broken');
  });
});
