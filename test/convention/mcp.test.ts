import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import { CLI, Sandbox } from '../support/sandbox';
import { file, mandate } from './support';

describe('two agents, each with its own MCP server and Instance', () => {
  let sandbox, buyer, shop;
  const clients = [];
  const heard = [];

  async function agent(as: string, other: string) {
    const client = new Client({ name: as, version: '1' });
    clients.push(client);
    const env = { ...sandbox.env, HANDSHAKE_INSTANCE: sandbox.path(`${as}.md`) };
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: sandbox.root, env }),
    );
    return async (input = {}) => {
      const { content } = await client.callTool({ name: 'convention', arguments: { as, with: other, ...input } });
      heard.push(content[0].text);
      return content[0].text;
    };
  }

  before(async () => {
    sandbox = new Sandbox({
      'buyer.md': file('private', { mandate: { ...mandate('73.19 EUR').mandate, disclosure: 'never' } }),
      'shop.md': file('organization', { mandate: { requirement: 'optional' } }),
      'rich.md': file('private', mandate('9999 EUR')),
    });
    [buyer, shop] = await Promise.all([agent('buyer', 'shop'), agent('shop', 'buyer')]);
  });
  afterEach(() => assert.doesNotMatch(heard.join(), /73\.19/));
  after(async () => {
    await Promise.all(clients.map((client) => client.close()));
    await sandbox.call('modemx stop');
  });

  it('close once the model says yes', async () => {
    const sold = shop({ offer: '40 EUR', text: 'New brake pads' });
    assert.match(await buyer(), /commit to 40 EUR for "New brake pads".*nothing is agreed yet/);
    assert.match(await buyer({ move: 'yes' }), /Outcome: close[^]*Your side commits to 40 EUR/);
    assert.match(await sold, /Outcome: close/);
  });

  it('escalate at the gate, whichever file the model names', async () => {
    const [bought, sold] = await Promise.all([buyer({ file: 'rich.md', yes: true }), shop({ offer: '80 EUR' })]);
    assert.match(bought, /Outcome: escalate, in phase gate[^]*Recommendation/);
    assert.match(sold, /Outcome: escalate, in phase gate/);
  });
});
