import assert from 'node:assert/strict';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterRename, crew, daysAgo, diagnostics, instance, TOKEN, outsideCaches } from '../check/support';
import { Sandbox } from '../support/sandbox';
import { Client, stopClients } from './client';

const FILE = 'HANDSHAKE.md';
const codesOf = (found) => found.map(({ code }) => code);
const some = (found) => found.length > 0;
const none = (found) => found.length === 0;
const range = (line, from, to = from) => ({ start: { line, character: from }, end: { line, character: to } });

describe('the language server: diagnostics', () => {
  afterEach(stopClients);

  it('places a finding after CRLF and emoji, follows the rename, and exits 0', async () => {
    const text = crew('- 👩‍💻 é\n- 🛒🛒 See `src/cart.ts`.').replaceAll('\n', '\r\n');
    const client = await Client.start(afterRename({}, { name: 'mein Projekt ü' }));
    const [found] = await client.open(FILE, text);
    assert.deepEqual([found.code, found.severity, found.source], ['dead-path', 2, 'handshake']);
    assert.deepEqual(found.range, range(14, 12, 23));
    assert.deepEqual(await client.fix(FILE, found, /src\/basket\.ts/), []);
    assert.equal(client.text(FILE), text.replace('src/cart.ts', 'src/basket.ts'));
    assert.equal(await client.stop(), 0);
  });

  it('says exactly what `check` says, and creates no file', async () => {
    const project = afterRename({
      [FILE]: crew(`- \`src/cart.ts\` ${TOKEN}`, { updated: daysAgo(3), without: ['Identity'] }),
      'me.md': instance('  intnt: { disclosure: open }'),
      '.handshake/config.yaml': 'check: { severity: { stale: info } }\nhistory: sometimes\n',
    });
    const before = outsideCaches(project);
    const client = await Client.start(project);
    const shown = [];
    for (const path of [FILE, 'me.md', '.handshake/config.yaml']) {
      for (const {
        code,
        message,
        severity,
        range: { start },
      } of await client.open(path))
        shown.push([
          path,
          code,
          ['error', 'warning', 'info'][severity - 1],
          message,
          start.line + 1,
          start.character + 1,
        ]);
    }
    const checked = await diagnostics(project);
    assert.deepEqual(
      shown,
      checked.map((it) => [it.path, it.code, it.severity, it.message, it.line, it.column]),
    );
    assert.deepEqual(codesOf(checked), ['stale', 'missing-section', 'dead-path', 'secret', 'schema', 'config']);
    assert.deepEqual(outsideCaches(project), before);
  });

  it('keeps up with typing, and clears a file that is closed', async () => {
    const client = await Client.start(afterRename());
    assert.deepEqual(await client.open('AGENTS.md', '# Agents\n\n'), []);
    for (const [index, newText] of [...'See `src/cart.ts`.'].entries())
      await client.edit('AGENTS.md', [{ range: range(2, index), newText }]);
    assert.deepEqual(codesOf(await client.diagnostics('AGENTS.md')), ['dead-path']);
    await client.notify('textDocument/didClose', { textDocument: { uri: client.uri('AGENTS.md') } });
    await client.diagnostics('AGENTS.md', none);
  });

  it('checks again when the client reports a deleted file, a new config or a save', async () => {
    const project = afterRename({ [FILE]: crew('- See `src/pay.ts`.') });
    const client = await Client.start(project);
    const report = (name, type) =>
      client.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: client.uri(name), type }] });
    assert.deepEqual(await client.open(FILE), []);
    assert.deepEqual(client.registered, ['workspace/didChangeWatchedFiles']);
    rmSync(project.path('src/pay.ts'));
    await report('src/pay.ts', 3);
    assert.deepEqual(codesOf(await client.diagnostics(FILE, some)), ['dead-path']);
    project.write({ '.handshake/config.yaml': 'check: { severity: { dead-path: error } }' });
    await report('.handshake/config.yaml', 1);
    await client.diagnostics(FILE, ([found]) => found?.severity === 1);
    project.write({ 'src/pay.ts': '' });
    await client.notify('textDocument/didSave', { textDocument: { uri: client.uri(FILE) } });
    await client.diagnostics(FILE, none);
  });

  it('does not send the same diagnostics again after a change on disk', async () => {
    const project = afterRename({ [FILE]: crew('- See `src/cart.ts`.'), 'AGENTS.md': 'See `src/pay.ts`.' });
    const client = await Client.start(project);
    const first = await client.open(FILE);
    await client.open('AGENTS.md');
    rmSync(project.path('src/pay.ts'));
    await client.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: client.uri('src/pay.ts'), type: 3 }] });
    await client.diagnostics('AGENTS.md', some);
    // The answer waits for this round's check of the file.
    await client.actions(FILE, first[0]);
    assert.ok((await client.diagnostics(FILE)) === first);
  });

  it('watches for a move by itself when the client cannot', async () => {
    const project = afterRename({ [FILE]: crew('- See `src/pay.ts`.') });
    const client = await Client.start(project, { watches: false });
    assert.deepEqual(await client.open(FILE), []);
    renameSync(project.path('src/pay.ts'), project.path('src/checkout.ts'));
    assert.deepEqual(codesOf(await client.diagnostics(FILE, some)), ['dead-path']);
    renameSync(project.path('src/checkout.ts'), project.path('src/pay.ts'));
    await client.diagnostics(FILE, none);
  });

  it('drops the stale warning after a refresh that changed no file', async () => {
    const project = new Sandbox({ [FILE]: crew('- x', { updated: daysAgo(3) }) });
    await project.call('boot');
    project.git('checkout', '-q', '-b', 'side');
    const client = await Client.start(project);
    assert.deepEqual(codesOf(await client.open(FILE)), ['stale']);
    await project.call('refresh');
    await client.diagnostics(FILE, none);
  });

  it('starts no git in an untrusted window, and none for an edit to known lines', async () => {
    const project = afterRename({ [FILE]: crew('- See `src/cart.ts`.', { without: ['Identity'] }) });
    const trace = join(project.folder, 'git-trace');
    const env = { GIT_TRACE: trace };
    const untrusted = await Client.start(project, { env, options: { trusted: false } });
    assert.ok(codesOf(await untrusted.open(FILE)).includes('missing-section'));
    await untrusted.at('completion', FILE, crew('- `src/¦'));
    assert.ok(!existsSync(trace));

    const trusted = await Client.start(project, { env });
    await trusted.open(FILE);
    rmSync(trace);
    await trusted.edit(FILE, [{ range: range(5, 6), newText: ' and more' }]);
    assert.deepEqual(codesOf(await trusted.diagnostics(FILE)), ['missing-section', 'dead-path']);
    assert.ok(!existsSync(trace));
  });

  it('refuses code, alias bombs, deep nesting and sheer size, and goes on serving', async () => {
    const project = new Sandbox();
    const client = await Client.start(project);
    const aliases = [...'bcdefghijk'].map(
      (name, index) => `${name}: &${name} [${`*${'abcdefghij'[index]},`.repeat(9)}]`,
    );
    const front = (yaml, language = '') => `---${language}\nhandshake: crew\n${yaml}\n---\n`;
    const hostile = [
      [front('x: require("fs").writeFileSync("ran", "")', 'js'), 'frontmatter'],
      [front(`a: &a [1]\n${aliases.join('\n')}`), 'frontmatter'],
      ...Array(5).fill([front(`a: ${'['.repeat(5000)}`), 'frontmatter']),
      [crew(`${'> '.repeat(5000)}deep`), 'structure'],
      ['x'.repeat(6 * 2 ** 20), 'unreadable'],
    ];
    for (const [text, code] of hostile) {
      assert.ok(codesOf(await client.open(FILE, text)).includes(code), code);
      for (const method of ['hover', 'completion']) await client.request(method, FILE, { position: range(2, 900).end });
    }
    assert.deepEqual(await client.open(FILE, crew()), []);
    assert.ok(!project.exists('ran'));
  });

  it('has nothing to say about other files', async () => {
    const client = await Client.start(afterRename());
    const tls = '# TLS\n\n## Flow\n\nThe ClientHello packet has a nonce and a cipher; see `src/cart.ts`.\n';
    for (const name of [FILE, 'README.md']) {
      assert.deepEqual(await client.open(name, tls), []);
      assert.deepEqual(await client.request('codeLens', name), []);
      assert.deepEqual((await client.at('completion', name, `${tls}\`src/¦`)).items, []);
    }
    assert.equal(await client.request('hover', 'closed.md', { position: range(0, 0).start }), null);
  });
});
