import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Sandbox, describeShared, SHARED } from '../support/sandbox';
import { afterRename, codes, crew, daysAgo, diagnostics, instance, TOKEN } from './support';

const inFolder = (files) => diagnostics(new Sandbox(files, { git: false }));

describe('sections', () => {
  it('finds nothing in a sound handshake, nor in a generated one', async () => {
    assert.deepEqual(await codes({ 'HANDSHAKE.md': crew() }), []);
    const project = new Sandbox({ 'package.json': '{"name":"shop","scripts":{"test":"mocha"}}', 'src/a.js': '' });
    await project.call('boot');
    assert.deepEqual(await codes(project), []);
  });

  it('names each missing section of a declared type', async () => {
    const found = await inFolder({ 'HANDSHAKE.md': crew('- x', { without: ['Identity', 'Contacts & Crew'] }) });
    assert.deepEqual(
      found.map(({ code, line, message }) => [code, line, message]),
      [
        ['missing-section', 6, 'This crew handshake has no "Identity" section.'],
        ['missing-section', 6, 'This crew handshake has no "Contacts & Crew" section.'],
      ],
    );
  });

  const OWN = {
    'CAPTAIN_BRIEF.md': ['Status', 'Alerts', 'Overnight', 'Today', 'Decisions'],
    'INSTALL_ACME.md': ['Welcome', 'Install', 'Use', 'Support', 'Verify'],
    'CONTINUATION.md': ['Last session', 'Parking lot', 'Next', 'Critical context', 'In flight'],
  };
  for (const [name, titles] of Object.entries(OWN)) {
    it(`counts the own headings of ${name}, and asks for a lacking one by its own name`, async () => {
      const file = (some) => ({ [name]: `# Title\n\n${some.map((title) => `## ${title}\n\nText.\n`).join('\n')}` });
      assert.deepEqual(await codes(file(titles)), []);
      const [found, ...others] = await inFolder(file(titles.slice(0, -1)));
      assert.match(found.message, new RegExp(`has no "${titles.at(-1)}"`));
      assert.deepEqual(others, []);
    });
  }

  it('holds a file to no shape that it does not claim', async () => {
    const notes = '# Notes\n\n## Project Overview\n\nA shop.\n\n## Next Steps\n\n- [ ] Ship\n';
    assert.deepEqual(await codes({ 'HANDSHAKE.md': notes, 'AGENTS.md': '---\n[broken\n---\n```\nopen' }), []);
  });

  it('does not count a heading inside the log of an old session', async () => {
    const text = crew('### 2025-01-05\n\n#### Status\n\nFine.', { without: ['Current State'] });
    assert.deepEqual(await codes({ 'HANDSHAKE.md': text }), ['warning missing-section']);
  });
});

describe('age', () => {
  it('warns past the limit, which the config can move', async () => {
    const old = { 'HANDSHAKE.md': crew('- x', { updated: daysAgo(3) }) };
    const [found] = await inFolder(old);
    assert.deepEqual([found.code, found.severity, found.line], ['stale', 'warning', 3]);
    assert.match(found.message, /updated 3 days ago; the limit is 24 hours/);
    assert.deepEqual(await codes({ ...old, '.handshake/config.yaml': 'staleness: { crew: { hours: 100 } }' }), []);
  });

  it('believes a refresh that only the journal knows of', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': crew('- x', { updated: daysAgo(3) }) });
    await project.call('refresh');
    assert.deepEqual(await codes(project), []);
  });

  it("gives a context file's drift as information, and none while nothing has moved", async () => {
    const project = new Sandbox();
    project.advance(-10 * 24 * 60);
    project.commit('Add instructions', { 'AGENTS.md': '# Agents\n\nBe brief.\n' });
    project.clock = undefined;
    assert.deepEqual(await codes(project), []);
    for (const step of [1, 2, 3]) project.commit(`Step ${step}`, { 'a.txt': `${step}` });
    const [found] = await diagnostics(project);
    assert.deepEqual([found.code, found.severity], ['stale', 'info']);
    assert.match(found.message, /10 days ago, 3 commits since/);
    assert.equal((await project.call('check', { strict: true })).failed, false);
  });

  it("counts only its own folder's commits against a nested file, and none against a dated record", async () => {
    const project = new Sandbox();
    project.advance(-10 * 24 * 60);
    const files = ['web/AGENTS.md', 'api/AGENTS.md', 'memory-bank/journal/2025_03_02_chat.md'];
    project.commit('Add instructions', Object.fromEntries(files.map((name) => [name, 'Be brief.\n'])));
    project.clock = undefined;
    project.commit('Change the API', { 'api/a.js': '' });
    assert.deepEqual(
      (await diagnostics(project)).map(({ path }) => path),
      ['api/AGENTS.md'],
    );
  });

  it('says when a date is ambiguous or impossible', async () => {
    for (const [updated, cause] of [
      ['02.05.2025', /ambiguous.*2025-05-02 or 2025-02-05/],
      ['2025-02-30', /impossible/],
    ]) {
      const [found] = await inFolder({ 'HANDSHAKE.md': crew('- x', { updated }) });
      assert.deepEqual([found.code, found.severity], ['unclear-date', 'warning']);
      assert.match(found.message, cause);
    }
  });

  it('judges a customer handshake by its version, never by time', async () => {
    const text = `---\nhandshake: customer\nupdated: ${daysAgo(90)}\nproduct_version: 1.0.0\n---\n\n## Welcome\n\n## Verify\n\n## Install\n\n## Support\n`;
    const at = (version) => ({ 'INSTALL_A.md': text, 'package.json': JSON.stringify({ name: 'shop', version }) });
    assert.deepEqual(await codes(at('1.0.0')), []);
    assert.deepEqual(await codes(at('2.0.0')), ['warning stale']);
    const leaking = { ...at('1.0.0'), 'INSTALL_A.md': `${text}\nAsk about Project Osprey.\n` };
    assert.deepEqual(await codes({ ...leaking, '.handshake/config.yaml': 'internal: [Project Osprey]' }), [
      'error internal-leak',
    ]);
  });
});

describe('size', () => {
  const items = (total, words = 1) => crew(`- ${'item '.repeat(words)}\n`.repeat(total));

  it('notes a handshake over its budget, and warns at twice that', async () => {
    assert.deepEqual(await codes({ 'HANDSHAKE.md': items(150) }), []);
    assert.deepEqual(await codes({ 'HANDSHAKE.md': items(250) }), ['info over-budget']);
    assert.deepEqual(await codes({ 'HANDSHAKE.md': items(450) }), ['warning over-budget']);
    assert.deepEqual(await codes({ 'AGENTS.md': '- item\n'.repeat(450) }), []);
  });

  it('is not fooled by a few very long lines', async () => {
    const [found] = await inFolder({ 'HANDSHAKE.md': items(10, 1000) });
    assert.match(found.message, /has 51 KB, and its budget of 200 lines allows 20 KB/);
  });
});

describe('secrets', () => {
  it('flags a secret and repeats it in no format, not even beside another finding', async () => {
    const project = afterRename({ 'HANDSHAKE.md': crew(`- \`src/cart.ts\` uses ${TOKEN}\n- password: hunter2x9`) });
    assert.deepEqual(await codes(project), ['warning dead-path', 'error secret', 'error secret']);
    for (const format of ['text', 'json', 'sarif']) {
      const output = await project.show('check', { format });
      assert.doesNotMatch(output, new RegExp(`${TOKEN.slice(4, 12)}|hunter2`));
    }
  });

  it('does not blank a word in a message because it is the development password too', async () => {
    const text = 'Connect with `psql password=postgres`.\n\nRoles are in `src/postgres.ts`.\n';
    const project = new Sandbox({ 'src/postgres.ts': 'export {};', 'CLAUDE.md': text });
    project.git('rm', '-q', 'src/postgres.ts');
    project.git('commit', '-qm', 'Drop roles');
    const [{ message }] = await diagnostics(project);
    assert.match(message, /^`src\/postgres\.ts` was deleted/);
  });

  it("lets a context file give a development password, but not an issuer's key", async () => {
    const local = 'Local database: `postgres://app:devpass@localhost/app`, password: `devpass`\n';
    assert.deepEqual(await codes({ 'CLAUDE.md': local }), []);
    assert.deepEqual(await codes({ 'CLAUDE.md': 'Send `Authorization: Basic dXNlcjpwYXNz`.\n' }), []);
    assert.deepEqual(await codes({ 'CLAUDE.md': `Use ${TOKEN}\n` }), ['error secret']);
  });
});

describe('structure', () => {
  it('gives one warning for a wrapped file, and one for an open fence', async () => {
    assert.deepEqual(await codes({ 'HANDSHAKE.md': `\`\`\`markdown\n${crew()}\`\`\`\n` }), ['warning structure']);
    assert.deepEqual(await codes({ 'HANDSHAKE.md': crew('```sh\nls') }), ['warning structure']);
  });

  it('reports broken frontmatter on its line', async () => {
    const [found] = await inFolder({ 'HANDSHAKE.md': crew().replace('\n---', '\nowner: a: b\n---') });
    assert.deepEqual([found.code, found.line], ['frontmatter', 4]);
  });

  it('asks about a misspelt type', async () => {
    const [found] = await inFolder({ 'HANDSHAKE.md': crew().replace('handshake: crew', 'handshake: crw') });
    assert.deepEqual([found.code, found.line, found.column], ['schema', 2, 12]);
    assert.match(found.message, /Did you mean "crew"/);
  });

  it('reports conflict markers in a context file too', async () => {
    assert.deepEqual(await codes({ 'AGENTS.md': '<<<<<<< a\nOne.\n=======\nTwo.\n>>>>>>> b\n' }), [
      'error merge-conflict',
    ]);
  });

  it('leaves a file about TLS alone, whatever it holds', async () => {
    const text = `# TLS\n\nThe ClientHello packet has a nonce and a cipher; see \`src/cart.ts\`. ${TOKEN}\n`;
    const { files } = await afterRename({ 'HANDSHAKE.md': text }).call('check');
    assert.deepEqual(files, [{ path: 'HANDSHAKE.md', kind: 'other', diagnostics: [] }]);
  });
});

describe('Instances', () => {
  it('checks fields and levels, and neither age nor sections', async () => {
    assert.deepEqual(await codes({ 'handshake.md': instance() }), []);
    const [found] = await inFolder({ 'handshake.md': instance('  intent: { requirement: mandtory }') });
    assert.deepEqual([found.code, found.severity, found.line, found.column], ['schema', 'error', 8, 26]);
    assert.match(found.message, /Did you mean "mandatory"/);
  });

  it('does not pass fields that were pasted without their fences', async () => {
    assert.deepEqual(await codes({ 'handshake.md': instance().replaceAll('---\n', '') }), ['error frontmatter']);
  });

  it('reports an expired mandate, and a secret once', async () => {
    const mandate = '  mandate: { value: { commit_up_to: "5 EUR", until: "2020-01-01", revocable_by: me } }';
    assert.deepEqual(await codes({ 'handshake.md': instance(mandate) }), ['warning schema']);
    const project = new Sandbox({ 'handshake.md': instance(`  intent: { value: "${TOKEN}" }`) }, { git: false });
    assert.deepEqual(await codes(project), ['error secret']);
    assert.ok(!(await project.show('check')).includes(TOKEN.slice(4, 12)));
  });
});

describe('the config', () => {
  const stale = { 'HANDSHAKE.md': crew('- x', { updated: daysAgo(3), without: ['Identity'] }) };
  const config = (text) => ({ '.handshake/config.yaml': text });

  it('sets severities, and turns a code off', async () => {
    const severity = config('check:\n  severity: { stale: error, missing-section: off }\n');
    assert.deepEqual(await codes({ ...stale, ...severity }), ['error stale']);
  });

  it('leaves files out, unless they are named', async () => {
    const files = { 'fixtures/a/HANDSHAKE.md': stale['HANDSHAKE.md'], ...config('check: { ignore: [fixtures/] }') };
    assert.deepEqual(await codes(files), []);
    assert.equal((await codes(files, { paths: ['fixtures/a/HANDSHAKE.md'] })).length, 2);
  });

  it('is checked itself: a wrong value, a misspelt key and a misspelt code, but not a key from the future', async () => {
    const found = await inFolder(
      config('budget: { lines: many }\nmetrcs: {}\nholograms: 3\ncheck:\n  severity: { stael: info }\n'),
    );
    assert.deepEqual(
      found.map(({ path, severity, line }) => [path, severity, line]),
      [1, 2, 5].map((line) => ['.handshake/config.yaml', line === 1 ? 'error' : 'warning', line]),
    );
    assert.match(found[2].message, /Did you mean "stale"/);
  });
});

describeShared('real files', () => {
  for (const name of readdirSync(join(SHARED, 'corpus')).filter((it) => it.endsWith('.md'))) {
    it(`says nothing about the shape of ${name}`, async () => {
      const found = await codes({ [name.split('__').at(-1)]: readFileSync(join(SHARED, 'corpus', name)) });
      assert.deepEqual(
        found.filter((it) => !/stale|unclear-date|dead-|wrong-fact/.test(it)),
        [],
      );
    });
  }
});
