import assert from 'node:assert/strict';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_SCHEMA_PATH, configJsonSchema } from '../../scripts/config-schema';
import { CODES } from '../../src/core/check/codes';
import { countTokens } from '../../src/core/text/tokens';
import { toolInput, toolSchema } from '../../src/operations/input';
import { operationNamed } from '../../src/operations/registry';
import { ROOT, Sandbox } from '../support/sandbox';
import { afterRename, codes, crew, daysAgo, diagnostics, instance, TOKEN, outsideCaches } from './support';

const ROTTED = '# Agents\n\n- 🛒 The cart is in `src/cart.ts`.\n';
const listed = async (project, input = {}, overrides = {}) =>
  (await project.call('check', input, overrides)).files.map(({ path, kind }) => `${path} ${kind}`);

describe('handshake check', () => {
  it('shows the place, the claim and a frame whose carets allow for an emoji, and exits 1', () => {
    const { status, stdout, stderr } = afterRename({ 'AGENTS.md': ROTTED }).cli(['check']);
    const [head, line, carets] = stdout.split('\n');
    assert.match(head, /^AGENTS\.md:3:22: warning dead-path: .*src\/cart\.ts.*src\/basket\.ts/);
    assert.equal(line, '  3 | - 🛒 The cart is in `src/cart.ts`.');
    assert.equal(carets, `    | ${' '.repeat(21)}^^^^^^^^^^^`);
    assert.match(stdout, /1 warning in 1 file\..*handshake check --fix can fix 1\.\n$/);
    assert.deepEqual([status, stderr], [1, '']);
  });

  it('exits 0 for a plain AGENTS.md, for no file at all, and for age alone unless --strict', () => {
    assert.equal(new Sandbox({ 'AGENTS.md': '# Agents\n\nBe brief.\n' }).cli(['check']).status, 0);
    assert.match(new Sandbox().cli(['check']).stdout, /^No handshake or context file/);
    const old = new Sandbox({ 'HANDSHAKE.md': crew('- x', { updated: daysAgo(3) }) });
    assert.deepEqual([old.cli(['check']).status, old.cli(['check', '--strict']).status], [0, 1]);
  });

  it('gives the same JSON for --json and --format json', () => {
    const project = afterRename({ 'AGENTS.md': ROTTED });
    const [a, b] = [['--json'], ['--format', 'json']].map((flags) =>
      JSON.parse(project.cli(['check', ...flags]).stdout),
    );
    assert.deepEqual(a, b);
    const { code, severity, line, column, endColumn } = a.files[0].diagnostics[0];
    assert.deepEqual([code, severity, line, column, endColumn], ['dead-path', 'warning', 3, 22, 33]);
  });

  it("writes SARIF with paths from the repository's root", async () => {
    const project = afterRename({ 'my app/HANDSHAKE.md': crew(`- ${TOKEN}`) });
    const log = JSON.parse(await project.show('check', { format: 'sarif' }, { cwd: project.path('my app') }));
    const [{ tool, results }] = log.runs;
    assert.equal(log.version, '2.1.0');
    assert.deepEqual([results[0].level, tool.driver.rules[results[0].ruleIndex].id], ['error', 'secret']);
    for (const rule of tool.driver.rules) assert.ok(rule.fullDescription.text && rule.help.text, rule.id);
    assert.deepEqual(results[0].locations[0].physicalLocation, {
      artifactLocation: { uri: 'my%20app/HANDSHAKE.md' },
      region: { startLine: 14, startColumn: 3, endLine: 14, endColumn: 43 },
    });
  });

  it('refuses a path that is not there, in two lines', () => {
    const { status, stdout, stderr } = new Sandbox().cli(['check', 'nope.md']);
    assert.deepEqual([status, stdout, stderr], [2, '', 'Cannot use nope.md: it does not exist.\nCheck the path.\n']);
  });

  it('offers models a small tool that cannot fix', () => {
    const check = operationNamed('check');
    const definition = { name: check.tool.name, description: check.tool.description, inputSchema: toolSchema(check) };
    assert.ok(countTokens(JSON.stringify(definition)) < 70);
    assert.deepEqual(toolInput(check, { fix: true, paths: ['/'] }), {});
  });
});

describe('the files that check finds', () => {
  const files = {
    'HANDSHAKE.md': crew(),
    'CLAUDE.local.md': 'Mine.',
    '.gitignore': 'CLAUDE.local.md\ndist\n',
    'README.md': 'Hi.',
    'ä b/AGENTS.md': 'Hi.',
    '.github/copilot-instructions.md': 'Hi.',
    'memory-bank/progress.md': 'Hi.',
    'parties/me.md': instance(),
    'node_modules/x/AGENTS.md': 'Hi.',
    ...Object.fromEntries(['vendor', 'vendors', 'external', 'lib/3rdparty'].map((it) => [`${it}/x/CLAUDE.md`, 'Hi.'])),
    'dist/AGENTS.md': 'Hi.',
    '.handshake/archive/HANDSHAKE.md': 'Old.',
  };
  for (const git of [true, false]) {
    it(`are the nested and the declared ones, but no dependency's, ${git ? 'in' : 'outside'} git`, async () => {
      const project = new Sandbox(files, { git, name: 'mein Projekt ü' });
      const before = outsideCaches(project);
      assert.deepEqual(await listed(project, {}, { cwd: project.path(git ? 'parties' : '') }), [
        'CLAUDE.local.md context',
        'HANDSHAKE.md crew',
        '.github/copilot-instructions.md context',
        'memory-bank/progress.md context',
        'parties/me.md convention',
        'ä b/AGENTS.md context',
      ]);
      assert.deepEqual(await listed(project, { paths: ['ä b', 'dist', 'README.md', 'ä b/AGENTS.md'] }), [
        'ä b/AGENTS.md context',
        'dist/AGENTS.md context',
        'README.md context',
      ]);
      assert.deepEqual(outsideCaches(project), before);
    });
  }

  it("are judged against their own project when they lie in another's", async () => {
    const other = afterRename({ 'AGENTS.md': ROTTED });
    const here = new Sandbox({ 'src/cart.ts': '' });
    for (const path of [other.root, other.path('AGENTS.md')]) {
      const found = await diagnostics(here, { paths: [path] });
      assert.deepEqual(
        found.map((it) => [it.path, it.code]),
        [[other.path('AGENTS.md'), 'dead-path']],
      );
    }
  });

  it('count once when one is a link to another, and not at all when deleted', async () => {
    const project = afterRename({ 'CLAUDE.md': ROTTED, 'docs/AGENTS.md': ROTTED });
    symlinkSync('CLAUDE.md', project.path('AGENTS.md'));
    rmSync(project.path('docs'), { recursive: true });
    assert.deepEqual(await listed(project), ['CLAUDE.md context']);
  });

  it('are never read through a link that leaves the project', async () => {
    const project = new Sandbox();
    symlinkSync(new Sandbox({ 'a.md': crew(`- ${TOKEN}`) }, { git: false }).path('a.md'), project.path('HANDSHAKE.md'));
    assert.deepEqual(await codes(project), ['error unreadable']);
    await assert.rejects(project.call('check', { paths: ['HANDSHAKE.md'] }), /link that leaves/);
  });

  it('are all checked although one is binary', async () => {
    const project = afterRename({ 'AGENTS.md': Buffer.from([0, 0, 1, 2, 0]), 'CLAUDE.md': ROTTED });
    assert.deepEqual(await codes(project), ['error unreadable', 'warning dead-path']);
  });

  it('come with one note in a shallow clone', async () => {
    const origin = afterRename({ 'AGENTS.md': ROTTED, 'CLAUDE.md': ROTTED });
    origin.git('clone', '-q', '--depth', '1', '--no-local', origin.root, join(origin.folder, 'clone'));
    const { notes } = await origin.call('check', {}, { cwd: join(origin.folder, 'clone') });
    assert.equal(notes.length, 1);
    assert.match(notes[0], /shallow/);
  });
});

describe('check --since', () => {
  const body = `- The cart is \`src/cart.ts\`.\n- Payment is \`src/pay.ts\`.\n- ${TOKEN}`;
  const onBranch = () => {
    const project = afterRename({ 'HANDSHAKE.md': crew(body, { updated: daysAgo(5), without: ['Identity'] }) });
    project.git('checkout', '-q', '-b', 'work');
    return project;
  };
  const since = async (project) => (await diagnostics(project, { since: 'main' })).map((it) => `${it.code} ${it.line}`);

  it('passes a branch that broke nothing, however much was broken before', async () => {
    const project = onBranch();
    project.commit('Move lines', { 'HANDSHAKE.md': project.read().replace('# Shop\n', '# Shop\n\nMore.\n') });
    assert.deepEqual(await since(project), []);
    assert.equal((await codes(project)).length, 4);
  });

  it('reports the rot that the branch caused in a file that it never touched', async () => {
    const project = onBranch();
    project.git('rm', '-q', 'src/pay.ts');
    project.commit('Drop payment');
    assert.deepEqual(await since(project), ['dead-path 13']);
  });

  it('reports a second copy of an old secret', async () => {
    const project = onBranch();
    project.write({ 'HANDSHAKE.md': `${project.read()}\n${TOKEN}\n` });
    assert.deepEqual(await since(project), ['secret 22']);
  });

  it('refuses a ref that git does not know, with or without files to check', async () => {
    for (const project of [onBranch(), new Sandbox()])
      await assert.rejects(project.call('check', { since: '--all' }), /no commit that "--all" and HEAD/);
    await assert.rejects(new Sandbox({}, { git: false }).call('check', { since: 'main' }), /needs git/);
  });
});

describe('what is derived from the code', () => {
  it("holds the config's JSON Schema; `npx tsx scripts/config-schema.ts` renews it", () => {
    assert.deepEqual(JSON.parse(readFileSync(CONFIG_SCHEMA_PATH, 'utf8')), JSON.parse(configJsonSchema()));
  });

  it('holds every code in the manual, at its severity', () => {
    const manual = readFileSync(join(ROOT, 'docs', 'checking.md'), 'utf8');
    const rows = [...manual.matchAll(/^\| `([\w-]+)` \| (error|warning|info) /gm)].map(([, code, level]) => [
      code,
      level,
    ]);
    assert.deepEqual(
      rows,
      Object.entries(CODES).map(([code, { severity }]) => [code, severity]),
    );
  });
});
