import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { countTokens } from '../../src/core/text/tokens';
import { file, mandate } from '../convention/support';
import { CONFIG } from '../modemx/support';
import { CLI, Sandbox } from '../support/sandbox';
import { HANDSHAKE, hooked } from './support';

/** For each tool, in the order of calling: an input, and what its answer must say. */
const CALLS = {
  boot: [{}, /Price the cart/],
  note: [{ kind: 'task', text: 'Add a coupon field' }, /Add a coupon field/],
  status: [{}, /Price the cart[^]*Add a coupon field/],
  check: [{}, /make lint/],
  close: [{ summary: 'Sketched the voucher form.' }, /Sketched the voucher form/],
  brief: [{}, /Sketched the voucher form/],
  handover: [{}, /No work has been captured/],
  recall: [{ query: 'voucher' }, /Sketched the voucher form/],
  why: [{ target: 'Makefile:1' }, /No captured session[^]*"Start"/],
  verify: [{ text: 'GLOSS is on port 1111' }, /9292/],
  send: [{ to: 'codex', text: 'The cart is yours' }, /Accepted for codex/],
  inbox: [{ as: 'codex' }, /The cart is yours/],
  convention: [{ as: 'shop', with: 'buyer', offer: '40 EUR' }, /40 EUR/],
};

describe('the MCP server', () => {
  let project, client;
  const open = async (
    name = 'claude-code',
    cwd = project.root,
    { roots = [pathToFileURL(project.root).href], flags = [], delay = 0 } = {},
  ) => {
    client = new Client({ name, version: '1' }, { capabilities: { roots: {} } });
    client.setRequestHandler(ListRootsRequestSchema, () => setTimeout(delay, { roots: roots.map((uri) => ({ uri })) }));
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', ...flags], cwd, env: project.env }),
    );
  };
  const call = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { text: content[0].text, isError };
  };
  beforeEach(() => {
    project = new Sandbox({ 'HANDSHAKE.md': `${HANDSHAKE}\n## Tools\n\n- Run \`make lint\`.\n`, Makefile: 'all:\n' });
  });
  afterEach(async () => {
    await client?.close();
    await project.call('modemx stop');
  });

  it('says of each tool that it destroys nothing and stays on this machine', async () => {
    await open();
    const { tools } = await client.listTools();
    const hints = Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations]));
    assert.deepEqual(hints.note, { destructiveHint: false, openWorldHint: false });
    assert.deepEqual(hints.status, { ...hints.note, readOnlyHint: true });
  });

  it('takes a plain path as a root, also where the home folder is a repository', async () => {
    project.git('init', '-q', project.home);
    await open('cursor', project.home, { roots: [project.home, project.root] });
    assert.match((await call('boot')).text, /Price the cart/);
  });

  it('never takes the home folder for a project', async () => {
    await open('cursor', project.home, { roots: [] });
    const before = project.snapshot();
    const { text, isError } = await call('boot');
    assert.deepEqual([isError, project.snapshot()], [true, before]);
    assert.match(text, /is not a project/);
  });

  it("offers nothing, for the user's own settings, in a project without a handshake", async () => {
    project = new Sandbox();
    await open('claude-code', project.root, { flags: ['--user'] });
    assert.deepEqual([(await client.listTools()).tools, client.getInstructions()], [[], undefined]);
    assert.deepEqual([(await call('boot')).isError, project.exists('HANDSHAKE.md')], [true, false]);
  });

  it('answers the official client on every tool, whose definitions take at most 1,200 tokens', async () => {
    project.write({
      '.handshake/config.yaml': CONFIG,
      'buyer.md': file('private', mandate('50 EUR')),
      'shop.md': file('organization'),
    });
    project.env.HANDSHAKE_INSTANCE = 'shop.md';
    await open();
    const { tools } = await client.listTools();
    assert.deepEqual(tools.map(({ name }) => name).sort(), Object.keys(CALLS).sort());
    for (const [name, [input, expected]] of Object.entries(CALLS)) {
      const buyer = { file: 'buyer.md', as: 'buyer', with: 'shop', yes: true };
      const otherSide = name === 'convention' && project.call('convention talk', buyer);
      const [{ text, isError }] = await Promise.all([call(name, input), otherSide]);
      assert.match(text, expected, `${name}: ${text}`);
      assert.equal(isError, false, name);
    }
    const definitions = JSON.stringify(tools);
    const tokens = Math.max(countTokens(definitions), Buffer.byteLength(definitions) / 4);
    assert.ok(tokens <= 1200, `${tokens} tokens`);
  });

  it('lists only the tools that the project can use, and still answers the others', async () => {
    await open();
    const missing = async () => {
      const names = (await client.listTools()).tools.map(({ name }) => name);
      return Object.keys(CALLS).filter((name) => !names.includes(name));
    };
    assert.deepEqual(await missing(), ['send', 'inbox', 'convention']);
    assert.match((await call('convention', { as: 'shop', with: 'buyer' })).text, /handshake new convention/);
    await project.call('connect', { agents: ['claude'] });
    assert.deepEqual(await missing(), ['convention']);
    project.write({ '../home/.obi/handshake.md': file('organization') });
    assert.deepEqual(await missing(), []);
  });

  it('gives the handshake and the brief as resources, and writes nothing for that', async () => {
    await open();
    const before = project.snapshot();
    const { resources } = await client.listResources();
    assert.deepEqual(
      resources.map(({ uri }) => uri),
      ['handshake://handshake', 'handshake://brief'],
    );
    const [handshake, brief] = await Promise.all(
      resources.map(async ({ uri }) => (await client.readResource({ uri })).contents[0].text),
    );
    assert.equal(handshake, project.read());
    assert.match(brief, /Today[^]*Price the cart/);
    assert.deepEqual(project.snapshot(), before);
  });

  it("joins the caller's own session, whichever it names and whichever is the latest", async () => {
    hooked(project, 'own').start();
    hooked(project, 'other', 'codex').start();
    await open();
    await call('note', { kind: 'decision', text: 'Round half up', session: 'other' });
    assert.equal((await project.call('close', { session: 'other' })).summary, null);
    assert.equal((await project.call('close', { session: 'own' })).summary, 'Decided "Round half up".');
  });

  it('tells the model what to try next, and goes on serving', async () => {
    await open();
    assert.deepEqual(await call('note', { kind: 'done', text: 'Fly' }), {
      isError: true,
      text: 'No open task fits "Fly". Open: "Price the cart".\nGive part of an open task, or record it with `note event`.',
    });
    assert.match((await call('note', { kind: 'rule', text: 7 })).text, /must be one of task, done/);
    await assert.rejects(call('trust'), /There is no tool "trust"/);
    assert.match(
      (await call('note', { kind: 'task', text: 'Use password=hunter2x' })).text,
      /\[redacted\][^]*looks like a secret/,
    );
  });

  it('waits for the roots of a client that is still starting', async () => {
    await open('cursor-vscode', project.home, { delay: 2500 });
    assert.match((await call('boot')).text, /Price the cart/);
  });

  it("finds the project in the client's roots when it is started elsewhere", async () => {
    await open('cursor-vscode', project.home);
    assert.match((await call('boot')).text, /Price the cart/);
    const { agents } = await project.call('doctor');
    assert.deepEqual(
      agents.filter(({ lastBoot }) => lastBoot).map(({ agent }) => agent),
      ['cursor'],
    );
  });
});
