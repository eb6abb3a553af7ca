import assert from 'node:assert/strict';
import { filesNamed, Repo } from './support';

describe('what a text names only in passing', () => {
  const block = (language, ...lines) => ['```' + language, ...lines, '```'].join('\n');
  const KEPT = filesNamed('src/cart.ts', 'src/tax.ts');
  const ANCHORS = 'See `src/cart.ts` and `src/tax.ts`.\n\n';

  /** The findings in a text that was written while the project had the files that are `gone`. */
  async function found(text, gone, { path = 'CLAUDE.md', kept = {}, later = {} } = {}) {
    const repo = new Repo({ ...KEPT, ...kept, ...gone, [path]: text });
    repo.git('rm', '-q', ...Object.keys(gone));
    repo.commit('Rework', later);
    return (await repo.verdicts(text, path)).filter((it) => /^(mismatch|info)/.test(it));
  }

  it('is an example, unless the reader is sent to it', async () => {
    const gone = filesNamed('src/queue.ts');
    assert.deepEqual(await found('Keep files small, such as `src/queue.ts`.', gone), ['info src/queue.ts']);
    assert.deepEqual(await found('## Naming\n\n- `src/queue.ts`', gone), ['info src/queue.ts']);
    assert.deepEqual(await found('For an example, see `src/queue.ts`.', gone), ['mismatch src/queue.ts']);
  });

  it('is put forward beside the head of an item, and in the brackets of a heading', async () => {
    const gone = filesNamed('src/queue.ts');
    const about = 'which between them take each order from the shop and hand it to the warehouse in turn';
    const path = '.claude/rules/orders.md';
    for (const text of [`- \`src/cart.ts\` / \`src/queue.ts\`, ${about}`, `### Orders, ${about} (\`src/queue.ts\`)`])
      assert.deepEqual(await found(ANCHORS + text, gone, { path }), ['mismatch src/queue.ts'], text);
  });

  it('is no example under "Adding …" when the reader is sent to it', async () => {
    const repo = new Repo(KEPT);
    const text = '## Adding a route\n\n1. Register it in `src/routes.ts`\n2. Copy `src/orders.ts`';
    assert.deepEqual(await repo.verdicts(text), ['mismatch src/routes.ts', 'unknown src/orders.ts']);
  });

  it("may be a page's address, a pattern of versions or a folder of ignored files", async () => {
    const repo = new Repo(filesNamed('docs/a.md', 'site/docs/start/intro/a.md', 'old/version-v1.0.0/a.md'));
    assert.deepEqual(await repo.verdicts('The README is published at `/docs/intro/`.'), ['info /docs/intro/']);
    await repo.silent('- `old/version-vX.Y.Z/` holds each release.');
    assert.deepEqual(await found('The build leaves gitignored pages in `src/made/`.', filesNamed('src/made/a.ts')), []);
  });

  it('is a branch of some other clone in standing instructions, and the work in a handoff', async () => {
    const repo = new Repo(KEPT);
    const text = 'Deploy from the local `space-main` branch after each merge.';
    assert.deepEqual(await repo.verdicts(text, 'AGENTS.md'), ['info space-main']);
    const stamp = '**Generated:** 2026-02-09 | **Branch:** fix/tax-rates';
    assert.deepEqual(await repo.verdicts(stamp, 'AGENTS.md'), ['info fix/tax-rates']);
    assert.deepEqual(await repo.verdicts(text, 'HANDOFF.md'), ['mismatch space-main']);
  });

  it('is no example after the brackets that hold one', async () => {
    const text = 'Orders (e.g. refunds) go to `src/queue.ts`.';
    assert.deepEqual(await found(text, filesNamed('src/queue.ts')), ['mismatch src/queue.ts']);
  });

  it('may be a program that the code loads from each plugin', async () => {
    const [text, gone] = ['- `register_hooks.py` starts a plugin.', filesNamed('plugins/tax/register_hooks.py')];
    assert.deepEqual(await found(text, gone), ['mismatch register_hooks.py']);
    assert.deepEqual(await found(text, gone, { kept: { 'src/load.py': 'load(folder / "register_hooks.py")\n' } }), []);
  });

  it('may be a tool that a kit brings, or a task of an included file', async () => {
    const after = async (text, before, later) => {
      const repo = new Repo({ ...KEPT, ...before, 'CLAUDE.md': text });
      repo.commit('Rework', later);
      return (await repo.mismatches(text)).map(({ claim }) => claim.text);
    };
    const manifest = (name) => ({ 'package.json': JSON.stringify({ devDependencies: { [name]: '1.0.0' } }, null, 2) });
    assert.deepEqual(await after('- Test with Vitest.', manifest('vitest'), manifest('ava')), ['Vitest']);
    assert.deepEqual(await after('- Test with Vitest.', manifest('vitest'), manifest('vite-plus')), []);
    const [text, task] = ['- `mise run rebuild`', { 'mise.toml': '[tasks.rebuild]\nrun = "make"\n' }];
    const including = { 'mise.toml': '[task_config]\nincludes = ["jobs/*.toml"]\n' };
    assert.equal((await after(text, task, including)).length, 1);
    assert.deepEqual(await after(text, task, { ...including, 'jobs/a.toml': '["rebuild"]\nrun = "make"\n' }), []);
  });

  it('is a version in a quoted manifest, which counts once the project had it', async () => {
    const manifest = (react) => ({ 'package.json': JSON.stringify({ dependencies: { react } }, null, 2) });
    const text = block('json', '{', '  "react": "^18.2.0"', '}');
    const kinds = async (repo) => (await repo.verdicts(text)).map((it) => it.split(' ')[0]);
    assert.deepEqual(await kinds(new Repo({ ...manifest('^19.0.0'), 'CLAUDE.md': text })), ['info']);
    const repo = new Repo({ ...manifest('^18.2.0'), 'CLAUDE.md': text });
    repo.commit('Upgrade', manifest('^19.0.0'));
    assert.deepEqual(await kinds(repo), ['mismatch']);
  });

  it('is an example of a name or a script', async () => {
    const manifest = (scripts) => ({ 'package.json': JSON.stringify({ scripts }, null, 2) });
    const text = 'Use pnpm, e.g. `pnpm run build`.\n\nName classes well, e.g. `OrderQueue`.\n\nRun `pnpm run build`.';
    const change = { kept: manifest({ build: 'tsc' }), later: manifest({}) };
    assert.deepEqual(await found(text, { 'src/queue.ts': 'export class OrderQueue {}\n' }, change), [
      'info pnpm run build',
      'info OrderQueue',
      'mismatch pnpm run build',
    ]);
  });

  it('is a story in a file of rules, a skill or a handoff', async () => {
    const story =
      'A test that sleeps will fail on a busy machine sooner or later, as we measured once in `src/queue.ts`.';
    const text = `${ANCHORS}${story}\n\n- \`src/queue.ts\`: the queue`;
    for (const path of ['.claude/rules/tests.md', '.claude/skills/test/SKILL.md', 'handoffs/queue.md'])
      assert.deepEqual(await found(text, filesNamed('src/queue.ts'), { path }), [
        'info src/queue.ts',
        'mismatch src/queue.ts',
      ]);
  });

  it('is what the steps of a skill may make, unless it is listed as a source', async () => {
    const steps = 'Then run `./ci/watch.sh`.';
    const text = `${ANCHORS}${steps}\n\n- \`ci/hooks/*.json\`\n- \`docs/tasks.md\`\n- \`.claude/rules/\`\n- \`src/queue.ts\``;
    const gone = filesNamed(
      'ci/watch.sh',
      'ci/hooks/lint.json',
      'docs/tasks.md',
      '.claude/rules/a.txt',
      'src/queue.ts',
    );
    assert.deepEqual(await found(text, gone, { path: '.claude/skills/plan/SKILL.md' }), [
      ...['./ci/watch.sh', 'ci/hooks/', 'docs/tasks.md', '.claude/rules/'].map((it) => `info ${it}`),
      'mismatch src/queue.ts',
    ]);
  });

  it("is a name in a rule's sample, a sample's own variable, or a name that only a bundle had", async () => {
    const gone = { 'src/posts.ts': 'export function getAllPosts() {}\nexport const onRowChange = () => {};\n' };
    const sample = block('ts', 'await getAllPosts();');
    assert.deepEqual(await found(ANCHORS + sample, gone, { path: '.claude/rules/tests.md' }), ['info getAllPosts']);
    assert.deepEqual(await found(sample, gone), ['mismatch getAllPosts']);
    assert.deepEqual(await found(block('svelte', '<Row update={onRowChange} />'), gone), []);
    const bundle = (path) => found('Call `useMediaQuery`.', { [path]: 'function useMediaQuery() {}\n' });
    assert.deepEqual(await bundle('site/chunk-GHHMWP3C.js'), []);
    assert.deepEqual(await bundle('site/media-playback.js'), ['mismatch useMediaQuery']);
  });

  it("is what a search looks for, or what is given to the project's own program", async () => {
    const text = block('sh', 'rg -n "todo|docs/old.md" src', 'shop plan.md', 'cat docs/old.md');
    const kept = { 'package.json': '{"bin":{"shop":"cli.js"}}' };
    assert.deepEqual(await found(text, filesNamed('docs/old.md', 'plan.md'), { kept }), [
      'info plan.md',
      'mismatch docs/old.md',
    ]);
  });

  it('is a hidden file that the code still reads, or a call that looks like a command', async () => {
    const gone = { '.shopconfig': '{}', Makefile: 'test:\n\ttrue\n' };
    const text = 'Settings are in `.shopconfig`.\n\nSize slices with `make([]T, 0, size)`.';
    assert.deepEqual(await found(text, gone, { kept: { 'src/read.ts': "read('.shopconfig');\n" } }), []);
    assert.deepEqual(await found(text, gone), ['mismatch .shopconfig']);
  });

  it('is a list of files none of which the project ever had, or of words that fixtures are named after', async () => {
    const list = (...names) => names.map((name) => `- \`${name}\`: a suite`).join('\n');
    const gone = filesNamed('src/queue.ts');
    assert.deepEqual(await found(list('slow-start.js', 'hot-reload.js', 'bad-input.js'), gone), []);
    assert.deepEqual(await found(list('slow-start.js', 'cart.ts', 'queue.ts'), gone), [
      'mismatch slow-start.js',
      'mismatch queue.ts',
    ]);
    const words = (folder) =>
      found('- Objects (tables, views, triggers)', filesNamed(`${folder}/triggers/a.sql`), {
        kept: filesNamed(`${folder}/tables/a.sql`, `${folder}/views/a.sql`),
      });
    assert.deepEqual(await words('testdata'), []);
    assert.deepEqual(await words('schema'), ['mismatch triggers']);
  });

  it("is a tree's placeholder, or its entry that a remark puts elsewhere", async () => {
    const tree = (entry) => block('', 'src/', '├── cart.ts', '├── tax.ts', '├── till.ts', `└── ${entry}`);
    const inTree = (entry) =>
      found(tree(entry), filesNamed('old.txt'), { kept: filesNamed('src/till.ts', 'src/v2/lease.ts') });
    assert.deepEqual([await inTree('[any-tool]/'), await inTree('lease.ts (v2/)')], [[], []]);
    assert.deepEqual(await inTree('lease.ts'), ['mismatch lease.ts']);
  });

  it('is the version in which a feature came, or that one script needs', async () => {
    const text = [
      '## Go 1.25 features',
      'Label tests (Go 1.25).',
      'Read the [Go 1.25 release notes](https://go.dev/doc/go1.25).',
      '## seed.sh',
      '- Go 1.25+',
      '## Stack',
      '- Go 1.25+',
    ].join('\n\n');
    const change = { kept: { 'go.mod': 'go 1.25\n' }, later: { 'go.mod': 'go 1.26\n' } };
    assert.deepEqual(await found(text, filesNamed('old.txt'), change), [
      ...Array(3).fill('info Go 1.25'),
      'info Go 1.25+',
      'mismatch Go 1.25+',
    ]);
  });

  it("is a range's end, another service's port, or a word that is no tag", async () => {
    const repo = new Repo({
      'src/trade.py': 'max_share = 0.04\n',
      'ports.yaml': 'port: 8080\ndb_port: 3306\ncache_port: 6379\n',
    });
    await repo.silent('`src/trade.py` has max_share (0.01–0.10).\n\nDiagrams are blocks tagged `mermaid`.');
    await repo.silent('`src/trade.py` overrides `max_share = 0.01` with `max_share = 0.04`.');
    assert.equal((await repo.rot('`src/trade.py` has max_share (0.01).')).info, false);
    repo.write({ 'src/wait.py': 'max_wait = 0\n' });
    assert.equal((await repo.rot('`src/wait.py` has max_wait = 0.5.')).known, '0');
    assert.equal((await repo.rot('With `ports.yaml` the app is on port 3000.')).info, true);
  });
});

describe('a claim among other words', () => {
  it('is found after a variable, a bar, or "new" said of something else', async () => {
    const manifest = (version) => ({ 'package.json': JSON.stringify({ version }, null, 2) });
    const text = [
      'Last change: May | Project version: 1.2.0',
      'It runs on new issues via `ci/triage.yml`.',
      'Ship with `MODE=live uv run python src/ship.py`.',
    ].join('\n\n');
    const repo = new Repo({ ...manifest('1.2.0'), ...filesNamed('ci/triage.yml', 'src/a.py'), 'CLAUDE.md': text });
    repo.remove('ci');
    repo.commit('Release', manifest('1.3.0'));
    assert.deepEqual(await repo.verdicts(text), ['mismatch 1.2.0', 'mismatch ci/triage.yml', 'mismatch src/ship.py']);
  });
});

describe('an import from a nested file', () => {
  it('is told the folder that it counts from', async () => {
    const repo = new Repo(filesNamed('docs/style.md'));
    assert.equal(
      (await repo.rot('@docs/style.md', '.claude/CLAUDE.md')).evidence,
      '`docs/style.md` does not exist in `.claude/`. Did you mean `../docs/style.md`?',
    );
  });
});

describe('a path or a name that the project never had', () => {
  it('is no alarm as shorthand without `src`, or as the C original of a port', async () => {
    const repo = new Repo(filesNamed('shared/src/com.rs', 'shared/Cargo.toml', 'native/glue.c'));
    assert.deepEqual(await repo.verdicts('The numbers come from `shared/com.rs`.'), ['info shared/com.rs']);
    assert.deepEqual(await repo.verdicts('- `shared/com.rs`: the numbers'), ['mismatch shared/com.rs']);
    await repo.silent('- `shared/proc.c`: the scheduler');
    assert.deepEqual(await repo.verdicts('- `native/proc.c`: the scheduler'), ['mismatch native/proc.c']);
  });

  it('is an alarm beside a type of its family, or when a command runs it from the wrong folder', async () => {
    const repo = new Repo({ 'src/build.ts': 'export class AppBuilder {}\n', 'book/02_tax/round_fares.py': '' });
    const list = '- app: bundles (`AppBuilder`)\n- docker: images (`DockerBuilder`)\n- web: pages (`NextResponse`)';
    assert.equal((await repo.rot(list)).text, 'DockerBuilder');
    assert.equal((await repo.rot('```sh\npython book/01_tax/round_fares.py\n```')).known, 'book/02_tax/round_fares.py');
  });

  it('is corrected where a type differs only in letter case', async () => {
    const repo = new Repo({ 'src/state.ts': 'export class IoRedisAdapter {}\nexport interface FareTables {}\n' });
    assert.equal((await repo.rot('State is kept by `IORedisAdapter`.')).fixed, 'State is kept by `IoRedisAdapter`.');
    await repo.silent('Pass a `FareTable` in `ioRedisAdapter`.');
  });
});
