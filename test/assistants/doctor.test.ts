import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { Sandbox } from '../support/sandbox';
import { HANDSHAKE, hooked } from './support';

describe('doctor', () => {
  it('follows an assistant from unconnected to booted, saying each time what to do', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, '.codex/config.toml': '' });
    const codex = async () => /^- Codex: (.*)/m.exec(await project.show('doctor'))[1];
    const before = project.snapshot();
    assert.equal(await codex(), 'not connected, though the project uses it. Run `handshake connect codex`.');
    assert.deepEqual(project.snapshot(), before);
    await project.call('connect');
    assert.match(await codex(), /^connected; has never had a boot context\. Start a new session .*approved each one/);
    hooked(project, 'a', 'codex').start();
    project.advance(6);
    assert.equal(await codex(), 'connected; last boot context 6 minutes ago.');
    assert.equal(project.cli(['doctor']).status, 0);
  });

  it("says in a subfolder that Gemini CLI would find no hooks there, unless they are the user's", () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, 'web/index.html': '' });
    const warns = (folder) => /finds no hooks/.test(project.cli(['-C', folder, 'doctor']).stdout);
    project.cli(['connect', 'gemini']);
    assert.deepEqual([warns('.'), warns('web')], [false, true]);
    project.cli(['connect', 'gemini', '--user']);
    assert.equal(warns('web'), false);
  });

  it('says when a transcript has yielded nothing', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, '../home/a.jsonl': '{"new":"format"}\n'.repeat(5) });
    const session = hooked(project, 'a', 'codex');
    session.prompt('Price the cart');
    assert.doesNotMatch(await project.show('doctor'), /Transcripts/);
    session.send('Stop', { last_assistant_message: 'Priced.', transcript_path: join(project.home, 'a.jsonl') });
    assert.match(await project.show('doctor'), /Transcripts: The last one of Codex yielded nothing/);
  });

  it('exits 1 for a missing launcher or damaged settings, and names what is not approved', async () => {
    const project = new Sandbox({ '.handshake/config.yaml': 'metrics: { Cash: { run: "node cash.js" } }' });
    await project.call('connect', { agents: ['cursor', 'gemini'] });
    fs.rmSync(join(project.home, '.obi'), { recursive: true });
    fs.rmSync(project.path('.cursor/mcp.json'));
    fs.appendFileSync(project.path('.gemini/settings.json'), '}');
    const { status, stdout } = project.cli(['doctor']);
    assert.equal(status, 1);
    assert.match(stdout, /Gemini CLI: .*settings\.json is not valid JSON on line \d+/);
    assert.match(stdout, /Cursor: .*\.cursor\/mcp\.json lacks some of its entries\. Run `handshake connect cursor`/);
    assert.match(stdout, /Launcher \(broken\): .* is missing\./);
    assert.match(stdout, /Metrics: Not approved: Cash\. Run `handshake trust`/);
  });
});
