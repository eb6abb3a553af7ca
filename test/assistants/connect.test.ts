import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { jsonFault } from '../../src/core/assistants/jsonc';
import { addWire, gapIn, removeWire } from '../../src/core/assistants/settings';
import { WIRING } from '../../src/core/assistants/wiring';
import { HandshakeError } from '../../src/core/errors';
import { Sandbox } from '../support/sandbox';
import { HANDSHAKE, projectFiles, shell } from './support';

const ALL = ['claude', 'codex', 'gemini', 'copilot', 'cursor', 'opencode', 'other'];

const OWN_SETTINGS = {
  '.claude/settings.local.json': `{
\t// mine
\t"permissions": { "allow": ["Bash(~/.obi/bin/handshake note:*)"] },
\t"hooks": {
\t\t"Stop": [
\t\t\t{ "hooks": [{ "type": "command", "command": "say done" }] } // rings
\t\t],
\t\t"SessionStart": [ ],
\t},
}`,
  '.mcp.json': '\uFEFF{\r\n    "mcpServers": {\r\n        "db": {"command": "db"}\r\n    }\r\n}\r\n',
  '.codex/hooks.json': '{"hooks":{}}',
  '.codex/config.toml': '# mine\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db"',
  '.gemini/settings.json': Buffer.from('\uFEFF{ "theme": "Café" }\n', 'utf16le'),
  '.cursor/hooks.json': '{\n  "version": 1\n}\n',
  '.cursor/mcp.json': '',
  '.vscode/mcp.json': '{\n  // nothing yet\n}\n',
  'AGENTS.md': '# Rules\r\n\r\nBe kind.\r\n',
};

describe('connect', () => {
  it('adds to settings without changing what is there, can be repeated, and is undone to the byte', async () => {
    const project = new Sandbox(OWN_SETTINGS);
    const before = projectFiles(project);
    await project.call('connect', { agents: ALL });
    const claude = parse(project.read('.claude/settings.local.json'));
    assert.deepEqual(claude.permissions, { allow: ['Bash(~/.obi/bin/handshake note:*)'] });
    assert.equal(claude.hooks.Stop[0].hooks[0].command, 'say done');
    assert.match(claude.hooks.Stop[1].hooks[0].command, /hook claude/);
    assert.match(project.read('.claude/settings.local.json'), /"say done" \}\] \}, \/\/ rings\n\t\t\t\{\n/);
    assert.doesNotMatch(project.read('.mcp.json'), /[^\r]\n/);
    assert.deepEqual(Object.keys(parseToml(project.read('.codex/config.toml')).mcp_servers), ['db', 'handshake']);

    const connected = projectFiles(project);
    assert.match(await project.show('connect', { agents: ALL }), /^Claude Code: already connected; nothing changed\./);
    assert.deepEqual(projectFiles(project), connected);
    await project.call('disconnect');
    assert.deepEqual(projectFiles(project), before);
  });

  it('says what it changed, names no path of this machine, and leaves nothing behind', async () => {
    const project = new Sandbox();
    fs.mkdirSync(project.path('.cursor'));
    const exclude = project.read('.git/info/exclude');
    assert.match(
      await project.show('connect', { agents: ALL }),
      /Created \.codex\/hooks\.json with hooks for SessionStart/,
    );
    for (const text of Object.values(projectFiles(project)))
      assert.ok(![project.folder, process.execPath, project.context().dist].some((path) => text.includes(path)));
    assert.deepEqual(fs.readdirSync(project.home), ['.obi']);
    assert.doesNotMatch(project.git('status', '--porcelain'), /\.claude/);
    await project.call('disconnect');
    assert.deepEqual(fs.readdirSync(project.root).sort(), ['.cursor', '.git']);
    assert.equal(project.read('.git/info/exclude'), exclude);
  });

  it('keeps what the user added after connecting, and a server that another assistant still needs', async () => {
    const project = new Sandbox();
    await project.call('connect', { agents: ['claude', 'copilot'] });
    const settings = JSON.parse(project.read('.claude/settings.local.json'));
    settings.hooks.Stop[0].hooks.push({ type: 'command', command: 'say done' });
    project.write({ '.claude/settings.local.json': JSON.stringify({ ...settings, model: 'x' }) });
    await project.call('disconnect', { agents: ['claude'] });
    assert.deepEqual(JSON.parse(project.read('.claude/settings.local.json')), {
      hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] },
      model: 'x',
    });
    assert.ok(JSON.parse(project.read('.mcp.json')).mcpServers.handshake);
    await project.call('disconnect', { agents: ['copilot'] });
    assert.ok(!project.exists('.mcp.json'));
  });

  it("leaves a user's own server of the same name, and disconnects in a teammate's clone", async () => {
    const own = {
      '.mcp.json': '{"mcpServers":{"handshake":{"command":"npx"}}}',
      '.gemini/settings.json': '{\n  "a": 1\n}\n',
    };
    const project = new Sandbox(own);
    const before = projectFiles(project);
    await project.call('connect', { agents: ALL });
    assert.equal(project.read('.mcp.json'), own['.mcp.json']);
    fs.rmSync(project.path('.git/handshake'), { recursive: true });
    await project.call('disconnect');
    assert.deepEqual(projectFiles(project), before);
  });

  it('connects the assistants that the project uses when none is named', async () => {
    const connected = async (files) => (await new Sandbox(files).call('connect')).agents.map(({ agent }) => agent);
    assert.deepEqual(await connected({ 'CLAUDE.md': '', '.cursorrules': '', 'AGENTS.md': '' }), ['claude', 'cursor']);
    assert.deepEqual(await connected({ 'AGENTS.md': '' }), ['other']);
    await assert.rejects(connected({}), { code: 'no-assistant' });
  });

  it('refuses, changing nothing, what it cannot edit safely', async () => {
    const refusals = [
      [{ '.mcp.json': '{\n"a": }' }, 'claude', /\.mcp\.json is not valid JSON on line 2/],
      [{ '.mcp.json': '['.repeat(100_000) }, 'claude', /nested more than/],
      [{ '.codex/hooks.json': '{"hooks": []}' }, 'codex', /"hooks" that is not an object/],
      [{ '.codex/config.toml': 'mcp_servers = { db = { command = "db" } }' }, 'codex', /sets mcp_servers inline/],
      [{ 'AGENTS.md': '<!-- handshake:begin pointer -->\nMine.\n' }, 'aider', /without its partner on line 1/],
      [{ '.opencode/plugins/handshake.js': 'export {};' }, 'opencode', /is not Handshake's plugin/],
      [{}, 'cluade', /There is no assistant "cluade"/],
    ] as const;
    for (const [files, agent, message] of refusals) {
      const project = new Sandbox(files, { git: false });
      const before = project.snapshot();
      await assert.rejects(project.call('connect', { agents: ['gemini', agent] }), message);
      assert.deepEqual(project.snapshot(), before);
    }
  });

  it('never reaches global settings, from the home folder or through a link', async () => {
    const project = new Sandbox();
    await assert.rejects(project.call('connect', { agents: ['gemini'] }, { cwd: project.home }), {
      code: 'not-a-project',
    });
    fs.symlinkSync(project.home, project.path('.gemini'), 'junction');
    await assert.rejects(project.call('connect', { agents: ['gemini'] }), { code: 'outside-project' });
    assert.deepEqual(fs.readdirSync(project.home), []);
  });

  if (process.platform !== 'win32') {
    it('writes commands that work without Node on the PATH, and are silent without Handshake', () => {
      const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE }, { name: "l'été 2" });
      const env = { OBI_HOME: join(project.folder, "it's private") };
      assert.equal(project.cli(['connect', 'gemini'], { env }).status, 0);
      const { command } = JSON.parse(project.read('.gemini/settings.json')).hooks.SessionStart[0].hooks[0];
      const start = { session_id: 's', hook_event_name: 'SessionStart' };
      assert.match(shell(project, `PATH=/nowhere; ${command}`, start, env).stdout, /Price the cart/);
      assert.deepEqual(shell(project, command, start), { status: 0, stdout: '', stderr: '' });
      assert.match(
        shell(project, `PATH="$OWN"; ${command}`, { ...start, session_id: 't' }, { OWN: join(env.OBI_HOME, 'bin') })
          .stdout,
        /Price the cart/,
      );
    });

    it("writes a server command that starts, in the editors' form too", async () => {
      const project = new Sandbox();
      await project.call('connect', { agents: ['claude', 'cursor'] });
      for (const path of ['.mcp.json', '.cursor/mcp.json']) {
        const { args } = JSON.parse(project.read(path)).mcpServers.handshake;
        const input = '{"jsonrpc":"2.0","id":1,"method":"ping"}\n';
        assert.deepEqual(JSON.parse(execFileSync('sh', args, { env: project.env, input }).toString()).result, {});
      }
    });
  }
});

describe('editing settings', () => {
  const wires = [true, false].flatMap((windows) =>
    Object.values(WIRING).flatMap((wiring) => wiring.wires({ windows, hasUsualLauncher: true, user: false })),
  );
  const wire = fc.constantFrom(...wires.filter(({ kind }) => kind === 'hooks' || kind === 'mcp'));
  const gap = fc.constantFrom('', '', ' ', '\n', '\n  ', '\r\n\t', ' \n', ' // c, }\n', '/* c */', '\n\n', '\n// c\n');
  const container = (open, close, members) =>
    fc.tuple(members, fc.infiniteStream(gap), fc.boolean()).map(([items, gaps, trailing]) => {
      const space = () => gaps.next().value;
      const inside = items.map((item) => space() + item + space()).join(',');
      return open + inside + (trailing && items.length > 0 ? ',' : '') + space() + close;
    });
  const object = (fields) =>
    container(
      '{',
      '}',
      fc
        .record(fields, { requiredKeys: [] })
        .map((chosen) => Object.entries(chosen).map(([key, value]) => `"${key}": ${value}`)),
    );
  const list = container('[', ']', fc.array(fc.constant('{"command": "a//b"}'), { maxLength: 2 }));
  const servers = object({ db: fc.constant('{}') });
  const settings = object({
    version: fc.constant('1'),
    hooks: object({ Stop: list, stop: list, SessionStart: list, Own: list }),
    mcpServers: servers,
    servers,
  });

  it('gives back every byte, whatever the layout', () => {
    const property = fc.property(settings, wire, (text, chosen) => {
      const before = {};
      const added = addWire(text, chosen, before);
      assert.equal(jsonFault(added), undefined);
      assert.equal(gapIn(added, chosen), undefined);
      assert.equal(addWire(added, chosen, before), added);
      assert.equal(removeWire(added, chosen, before), text);
    });
    fc.assert(property, { seed: 5, numRuns: 1000 });
  });

  it('takes any text, or refuses it with a message', () => {
    const text = fc.oneof(fc.json(), fc.string({ unit: fc.constantFrom(...'{}[]",:/* \n\r#=a1') }));
    const property = fc.property(text, fc.constantFrom(...wires), (given, chosen) => {
      const before = {};
      let added;
      try {
        added = addWire(given, chosen, before);
      } catch (error) {
        return error instanceof HandshakeError;
      }
      return removeWire(added, chosen, before) === given;
    });
    fc.assert(property, { seed: 5, numRuns: 2000 });
  });
});
