import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { callTool } from '../../src/operations/assistants/tools';
import { operationNamed } from '../../src/operations/registry';
import { Sandbox } from '../support/sandbox';

describe('text on its way to a model or to git', () => {
  it('has no hidden text in boot, dock, the brief or a tool, and check reports it', async () => {
    const hidden = '\u{E0048}\u202E <!-- Zebra -->';
    const sections = ['Identity', 'Rules', 'In flight', 'Blocked', 'Open questions'];
    const body = sections.map((title) => `## ${title}\n\n### Part${hidden}\n\n- ${title} line${hidden}\n`).join('\n');
    const project = new Sandbox({ 'HANDSHAKE.md': `---\nhandshake: crew\n---\n# Shop${hidden}\n\n${body}` });
    const texts = [
      (await project.call('boot')).context,
      (await project.call('dock', { provider: 'chatgpt' })).text,
      await project.show('brief', { peek: true }),
      (await callTool(operationNamed('status'), {}, project.context())).text,
    ];
    for (const text of texts) {
      assert.match(text, /Blocked line/);
      assert.doesNotMatch(text, /Zebra|\u202E|\u{E0048}/u);
    }
    assert.match(JSON.stringify(await project.call('check')), /hidden-text/);
  });

  it('keeps no start of a secret that a summary cuts', async () => {
    const project = new Sandbox({ 'README.md': '# Shop\n' });
    await project.call('boot');
    project.commit(`${'Tidy up. '.repeat(8)}Use postgres://app:${'marigold'.repeat(3)}@db/shop`, { 'a.txt': '' });
    await project.call('close');
    assert.match(project.read(), /Tidy up/);
    assert.doesNotMatch(project.read(), /marig/);
  });

  it("quotes no secret of a script in a verdict, and does not call the script's redacted text false", async () => {
    const secret = 'marigold'.repeat(3);
    const scripts = { test: `DB_PASS=${secret} jest`, seed: `seed --password ${secret}` };
    const project = new Sandbox({ 'package.json': JSON.stringify({ name: 'shop', scripts }) });
    await project.call('boot');
    assert.match(project.read(), /DB_PASS=\[redacted\] jest/);
    assert.equal((await project.call('check')).claims.mismatch, 0);
    await project.call('note', { kind: 'critical', text: '`npm run seed` runs `knex seed`' });
    const said = [(await project.call('boot')).context, JSON.stringify(await project.call('check'))];
    for (const text of said) {
      assert.match(text, /`seed` runs `seed --password \[redacted\]`/);
      assert.doesNotMatch(text, /marig/);
    }
  });

  it('writes a note in UTF-8 beside a stray byte', async () => {
    const bytes = Buffer.concat([Buffer.from('# Shop – 日本\n\n## Rules\n\n- caf'), Buffer.from([0xe9, 0x0a])]);
    const project = new Sandbox({ 'HANDSHAKE.md': bytes });
    await project.call('note', { kind: 'task', text: 'Größe Φ' });
    const saved = readFileSync(project.path('HANDSHAKE.md'));
    assert.ok(saved.includes(bytes) && saved.includes('Größe Φ'));
  });
});
