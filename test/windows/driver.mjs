// Runs in Windows' Node. It connects a project, then starts what `connect` wrote as each assistant would.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const { profile, root, cli, elsewhere, released, bare, market, task, results } = JSON.parse(
  fs.readFileSync('C:\\tools\\plan.json', 'utf8'),
);
// Under Wine's terminal, assertions would colour their messages.
process.env.NODE_DISABLE_COLORS = '1';
const env = { ...process.env, USERPROFILE: profile };
delete env.HOME;

const PWSH = 'C:\\tools\\powershell\\pwsh.exe';
const run = (program, args, options) =>
  spawnSync(program, args, { cwd: root, env, encoding: 'utf8', timeout: 120_000, ...options });
const powershell = (command, options) => run(PWSH, ['-NoProfile', '-NonInteractive', '-Command', command], options);
const cmd = (command, options) =>
  run('cmd', ['/d', '/s', '/c', `"${command}"`], { ...options, windowsVerbatimArguments: true });
const read = (path, folder = root) => JSON.parse(fs.readFileSync(join(folder, path), 'utf8'));
const handler = (path, event, folder) => {
  const [entry] = read(path, folder).hooks[event];
  return entry.hooks?.[0] ?? entry;
};

function handshake(args, options, script = cli) {
  const { status, stdout, stderr } = run(process.execPath, [script, ...args], options);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

/** There is no git here, which `doctor` must name, and nothing else. */
function assertHealthy(options) {
  const { agents, checks } = JSON.parse(run(process.execPath, [cli, 'doctor', '--json'], options).stdout);
  const broken = checks.filter(({ state }) => state === 'broken').map(({ name }) => name);
  assert.deepEqual([...agents.flatMap(({ problem }) => problem ?? []), ...broken], ['Git']);
}

async function check(name, test) {
  const failure = await Promise.resolve()
    .then(test)
    .then(
      () => undefined,
      (error) => error.message,
    );
  fs.appendFileSync(results, `${JSON.stringify({ name, failure })}\n`);
}

let serial = 0;
const start = (fields) => ({
  session_id: `s${++serial}`,
  cwd: root,
  hook_event_name: 'SessionStart',
  source: 'startup',
  ...fields,
});
const sending = (event, more) => ({ input: JSON.stringify(event), env: { ...env, ...more } });

/** The output is ASCII, which no code page changes, and holds the task. */
function assertContext({ status, stdout, stderr }) {
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  assert.match(stdout, /^[ -~\r\n]+$/);
  assert.ok(JSON.stringify(JSON.parse(stdout)).includes(task), stdout);
}

/** Cursor writes the event to a file, and has PowerShell pipe it in. Version 5.1 reads it in the system's code page. */
function asCursor(command, event, { encoding = 'utf8', ...options } = {}) {
  const ids = {
    conversation_id: event.session_id,
    cursor_version: '3.0',
    workspace_roots: [`/${event.cwd.replaceAll('\\', '/')}`],
  };
  fs.writeFileSync('C:\\tools\\event.json', JSON.stringify({ ...event, ...ids, cwd: undefined }));
  const content = `Get-Content -LiteralPath 'C:\\tools\\event.json' -Raw -Encoding ${encoding}`;
  return powershell(`$OutputEncoding = [Text.Encoding]::UTF8; ${content} | & { $input | ${command} }`, options);
}

const HOOKS = {
  'Claude Code': (more) =>
    powershell(handler('.claude/settings.local.json', 'SessionStart').command, sending(start(), more)),
  'Codex, in PowerShell,': (more) =>
    powershell(handler('.codex/hooks.json', 'SessionStart').commandWindows, sending(start(), more)),
  'Codex, in cmd,': (more) => cmd(handler('.codex/hooks.json', 'SessionStart').commandWindows, sending(start(), more)),
  'Gemini CLI': (more) =>
    powershell(
      `${handler('.gemini/settings.json', 'SessionStart').command}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`,
      sending(start(), more),
    ),
  Copilot: (more) =>
    powershell(handler('.github/hooks/handshake.json', 'SessionStart').powershell, sending(start(), more)),
  Cursor: (more) =>
    asCursor(handler('.cursor/hooks.json', 'sessionStart').command, start({ hook_event_name: 'sessionStart' }), {
      env: { ...env, ...more },
    }),
};

/** Calls `boot` on a server, and gives its answer. `roots` are what the client names as its folders. */
async function bootThrough({ command, args, env: more }, cwd = root, roots = undefined) {
  const child = spawn(command, args, { cwd, env: { ...env, ...more } });
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const params = {
    protocolVersion: '2025-06-18',
    capabilities: roots ? { roots: {} } : {},
    clientInfo: { name: 'test', version: '1' },
  };
  send({ id: 'a', method: 'initialize', params });
  let output = '';
  let answer = '';
  child.stderr.on('data', (data) => (answer += data));
  child.stdout.setEncoding('utf8').on('data', (data) => {
    const lines = (output + data).split('\n');
    output = lines.pop();
    for (const { id, method, result } of lines.map((line) => JSON.parse(line))) {
      if (id === 'a') send({ id: 'b', method: 'tools/call', params: { name: 'boot' } });
      if (method === 'roots/list') send({ id, result: { roots: roots.map((uri) => ({ uri })) } });
      if (id === 'b') answer += JSON.stringify(result);
      if (id === 'b') child.stdin.end();
    }
  });
  await once(child, 'exit');
  return answer;
}

await check('doctor says that settings from Linux cannot start, and connect repairs them', () => {
  const { status, stdout } = run(process.execPath, [cli, 'doctor']);
  assert.equal(status, 1, stdout);
  assert.match(stdout, /Cursor: not connected.*another system.*handshake connect cursor/);
  // VS Code gives the extension's folder with its drive in lower case.
  handshake(['connect'], {}, cli.replace('C:', 'c:'));
  assertHealthy();
});

for (const [name, fire] of Object.entries(HOOKS))
  await check(`${name} gets the context from its hook`, () => assertContext(fire()));

await check('each hook succeeds for a teammate who has no Handshake, and those in shared files say nothing', () => {
  fs.mkdirSync('C:\\Users\\Other One', { recursive: true });
  for (const [name, fire] of Object.entries(HOOKS)) {
    const { status, stdout, stderr } = fire({ USERPROFILE: 'C:\\Users\\Other One' });
    const isPlain = name === 'Claude Code' || name === 'Cursor';
    assert.deepEqual(
      { name, status, stdout, stderr: isPlain ? '' : stderr },
      { name, status: 0, stdout: '', stderr: '' },
    );
  }
});

await check("Cursor's hook before a tool answers, and without Handshake fails, so that the tool runs", () => {
  const { command } = handler('.cursor/hooks.json', 'preToolUse');
  const event = start({ hook_event_name: 'preToolUse', tool_name: 'Shell', tool_input: { command: 'dir' } });
  assert.deepEqual(JSON.parse(asCursor(command, event).stdout), { permission: 'allow' });
  const { status, stdout } = asCursor(command, event, { env: { ...env, USERPROFILE: 'C:\\Users\\Other One' } });
  assert.deepEqual({ status, stdout }, { status: 1, stdout: '' });
});

await check("Cursor's event is understood after it was read in the Western code page", () => {
  const prompt = 'Prüfe die Größe für 東京';
  const event = start({ hook_event_name: 'beforeSubmitPrompt', prompt });
  asCursor(handler('.cursor/hooks.json', 'beforeSubmitPrompt').command, event, { encoding: 1252 });
  const context = handshake(['boot', '--peek']);
  assert.ok(context.includes(prompt), context);
});

await check("each assistant's MCP server starts and boots", async () => {
  const toml = fs.readFileSync(join(root, '.codex/config.toml'), 'utf8');
  const value = (key) => JSON.parse(new RegExp(`^${key} = (.*)`, 'm').exec(toml)[1]);
  const servers = [
    ...['.mcp.json', '.gemini/settings.json', '.cursor/mcp.json'].map((path) => read(path).mcpServers.handshake),
    read('.vscode/mcp.json').servers.handshake,
    { command: value('command'), args: value('args') },
  ];
  for (const server of servers) {
    const answer = await bootThrough(server);
    assert.ok(answer.includes(task), answer);
  }
});

await check(
  'a server that is started in the profile folder takes a plain path as its root, and never that folder',
  async () => {
    const server = read('.cursor/mcp.json').mcpServers.handshake;
    assert.ok((await bootThrough(server, profile, [root])).includes(task));
    assert.match(await bootThrough(server, profile, []), /not a project/);
    assert.ok(!fs.existsSync(join(profile, 'HANDSHAKE.md')));
  },
);

await check("OpenCode's plugin gets the context", () => {
  fs.copyFileSync(join(root, '.opencode/plugins/handshake.js'), 'C:\\tools\\plugin.mjs');
  const script = `
    const plugin = await (await import('${pathToFileURL('C:\\tools\\plugin.mjs')}')).HandshakePlugin({ directory: process.cwd() });
    await plugin['chat.message']({ sessionID: 'o' }, { message: {}, parts: [] });
    const system = [];
    await plugin['experimental.chat.system.transform']({ sessionID: 'o' }, { system });
    console.log(system.join());`;
  const { stdout, stderr } = run(process.execPath, ['--input-type=module'], { input: script });
  assert.ok(stdout.includes(task), stdout + stderr);
});

await check('a note is written while another program holds the handshake for a moment', async () => {
  const hold = `$file = [IO.File]::Open('HANDSHAKE.md', 'Open', 'Read', 'Read'); 'held'; [Console]::In.ReadLine()`;
  const holder = spawn(PWSH, ['-NoProfile', '-NonInteractive', '-Command', hold], { cwd: root, env });
  await once(holder.stdout, 'data');
  // The reader lets go once a rename has been refused.
  const spy = `import fs from 'node:fs'; const { renameSync } = fs;
    fs.renameSync = (...args) => { try { renameSync(...args); } catch (error) { fs.writeSync(2, 'refused'); throw error; } };`;
  const args = ['--import', `data:text/javascript,${encodeURIComponent(spy)}`, cli, 'note', 'task', 'Oil the hinges'];
  const note = spawn(process.execPath, args, { cwd: root, env });
  let said = '';
  note.stderr.on('data', (data) => ((said += data), holder.stdin.end()));
  await once(note, 'exit');
  holder.stdin.end();
  assert.match(said, /^(?:refused)+$/);
  assert.match(fs.readFileSync(join(root, 'HANDSHAKE.md'), 'utf8'), /Oil the hinges/);
});

await check('a guard holds for the paths of PowerShell and of Git Bash', () => {
  handshake(['rule', 'add', 'Never edit src/gen/']);
  const decision = (tool_name, command) => {
    const event = start({ hook_event_name: 'PreToolUse', tool_name, tool_input: { command } });
    return JSON.parse(handshake(['hook', 'claude'], sending(event)) || '{}').hookSpecificOutput?.permissionDecision;
  };
  const inGitBash = `/c${root.slice(2).replaceAll('\\', '/')}`;
  assert.deepEqual(
    [
      decision('PowerShell', `cd '${root}\\src'; Set-Content gen\\a.ts x`),
      decision('PowerShell', 'cd C:\\tools; Set-Content src\\gen\\a.ts x'),
      decision('Bash', `cd "${inGitBash}/src" && echo x > gen/a.ts`),
    ],
    ['deny', undefined, 'deny'],
  );
});

await check('the hooks follow OBI_HOME', () => {
  fs.rmSync(join(profile, '.obi'), { recursive: true });
  const moved = { OBI_HOME: 'C:\\private' };
  handshake(['connect'], { env: { ...env, ...moved } });
  assertContext(HOOKS.Copilot(moved));
});

await check('the launcher starts a copy outside the profile folder, in a path that is not ASCII', () => {
  handshake(['connect'], {}, elsewhere);
  assertContext(HOOKS['Codex, in cmd,']());
});

await check('connect --user serves a project, and is undone', () => {
  handshake(['connect', 'gemini', '--user']);
  assertContext(powershell(handler('.gemini/settings.json', 'SessionStart', profile).command, sending(start())));
  handshake(['disconnect', '--user']);
  assert.ok(!fs.existsSync(join(profile, '.gemini')));
});

await check('what the last release wrote on Windows is found, upgraded and undone', () => {
  const options = { cwd: released };
  assert.match(
    run(process.execPath, [cli, 'doctor'], options).stdout,
    /Codex: connected.*lacks the hooks for PreToolUse/,
  );
  handshake(['connect'], options);
  assertHealthy(options);
  const { commandWindows } = handler('.codex/hooks.json', 'SessionStart', released);
  assertContext(powershell(commandWindows, sending(start({ cwd: released }))));
  handshake(['disconnect'], options);
  assert.deepEqual(
    fs.readdirSync(released).filter((name) => !/^\.(?:git|handshake)$/.test(name)),
    ['HANDSHAKE.md'],
  );
});

const pluginOf = (agent) => (agent === 'gemini' ? market : join(market, 'plugins', agent));
/** As an assistant fills in its plugin's folder. */
const filled = (text, agent) => text.replace(/\$\{(?:\w*PLUGIN_ROOT|extensionPath)\}/g, () => pluginOf(agent));
const inPlugin = (agent, field = 'command', event = 'SessionStart') =>
  filled(handler('hooks/hooks.json', event, pluginOf(agent))[field], agent);
const pathKey = Object.keys(env).find((name) => /^path$/i.test(name));
const WITH_NODE = { [pathKey]: `C:\\tools;${env[pathKey]}` };
const toPlugin = (agent, more) => ({
  ...sending(start({ cwd: bare }), { PLUGIN_ROOT: pluginOf(agent), ...more }),
  cwd: bare,
});

const PLUGINS = {
  'Claude Code': (more) => powershell(inPlugin('claude'), toPlugin('claude', more)),
  'Codex, in PowerShell,': (more) => powershell(inPlugin('codex', 'commandWindows'), toPlugin('codex', more)),
  'Codex, in cmd,': (more) => cmd(inPlugin('codex', 'commandWindows'), toPlugin('codex', more)),
  'Gemini CLI': (more) => powershell(inPlugin('gemini'), toPlugin('gemini', more)),
  Copilot: (more) => powershell(inPlugin('copilot', 'powershell'), toPlugin('copilot', more)),
  Cursor: (more) =>
    asCursor(inPlugin('cursor', 'command', 'sessionStart'), start({ hook_event_name: 'sessionStart', cwd: bare }), {
      env: { ...env, ...more },
    }),
};

for (const [name, fire] of Object.entries(PLUGINS))
  await check(`${name} gets the context from its plugin`, () => assertContext(fire(WITH_NODE)));

await check("the plugins' servers start, and nothing is added to the working tree", async () => {
  const files = { claude: '.mcp.json', gemini: 'gemini-extension.json', copilot: '.mcp.json', cursor: 'mcp.json' };
  for (const [agent, file] of Object.entries(files)) {
    const { command, args } = read(file, pluginOf(agent)).mcpServers.handshake;
    const answer = await bootThrough({ command, args: args.map((arg) => filled(arg, agent)), env: WITH_NODE }, bare);
    assert.ok(answer.includes(task), answer);
  }
  assert.deepEqual(fs.readdirSync(bare), ['.git', 'README.md']);
});

await check('without Node, each plugin succeeds, and all but that of Cursor say so once', () => {
  const said = [
    'Claude Code',
    'Claude Code',
    'Codex, in cmd,',
    'Codex, in PowerShell,',
    'Gemini CLI',
    'Copilot',
    'Cursor',
  ].map((name) => {
    const { status, stdout } = PLUGINS[name]({ [pathKey]: 'C:\\windows\\system32' });
    assert.equal(status, 0, name);
    return stdout !== '' && /needs Node/.test(JSON.parse(stdout).systemMessage);
  });
  assert.deepEqual(said, [true, false, true, false, true, true, false]);
});

await check('uninstall leaves nothing in the clone or the profile folder', () => {
  for (const flags of [[], ['--user']]) handshake(['uninstall', '--yes', ...flags], { cwd: bare });
  assert.deepEqual([join(bare, '.git', 'handshake'), join(profile, '.obi')].filter(fs.existsSync), []);
});

fs.appendFileSync(results, `${JSON.stringify({ name: 'every check ran' })}\n`);
