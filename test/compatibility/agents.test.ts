import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { shortHash } from '../../src/core/text/hash';
import { HANDSHAKE } from '../assistants/support';
import { Sandbox } from '../support/sandbox';

const fixture = (name) => fs.readFileSync(join(__dirname, 'fixtures', 'agents', `${name}.json`), 'utf8');
const state = (name) => `.git/handshake/agents/main.root/${name}.json`;

describe("the assistants' stored formats", () => {
  it('opens a delivery and the log', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    project.write({
      [state('failures')]: fixture('failures'),
      [state(`boot-${shortHash('codex')}`)]: fixture('boot'),
    });
    project.clock = new Date('2026-01-05T12:00:00Z');
    assert.match(await project.show('doctor'), /Codex: .*3 hours ago[^]*codex, 2 hours ago: The event/);
  });

  it('disconnects by a stored receipt', async () => {
    const server =
      '{ "command": "sh", "args": ["-c", "PATH=\\"${OBI_HOME:-$HOME/.obi}/bin:$PATH\\"; exec handshake mcp"] }';
    const project = new Sandbox({ '.mcp.json': `{ "mcpServers": {\n  "handshake": ${server}\n} }` });
    project.write({ [state('connections')]: fixture('connections') });
    await project.call('disconnect', { agents: ['claude'] });
    assert.equal(project.read('.mcp.json'), '{ "mcpServers": { } }');
  });

  it("repoints a launcher, and leaves a later release's alone", async () => {
    const project = new Sandbox();
    const path = join(project.home, '.obi', 'bin', 'launcher.json');
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, fixture('launcher'));
    await project.call('connect', { agents: ['cursor'] });
    const { runtime, later } = JSON.parse(fs.readFileSync(path, 'utf8'));
    assert.deepEqual([runtime, later], [process.execPath, 'kept']);
    fs.writeFileSync(path, '{"v":2}');
    await assert.rejects(project.call('connect', { agents: ['codex'] }), { code: 'newer-format' });
    assert.deepEqual([fs.readFileSync(path, 'utf8'), project.exists('.codex')], ['{"v":2}', false]);
  });
});
