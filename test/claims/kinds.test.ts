import assert from 'node:assert/strict';
import { filesNamed, Repo } from './support';

describe('the proof that an alarm needs', () => {
  const STORY = 'in the days when every order went through one queue, and nobody knew which of them was slow';
  const found = async (repo, text, path?) =>
    (await repo.verdicts(text, path)).filter((it) => /^(mismatch|info)/.test(it));
  const block = (language, ...lines) => ['```' + language, ...lines, '```'].join('\n');
  function without(files, ...paths) {
    const repo = new Repo(files);
    repo.remove(...paths);
    repo.commit('Rework', {});
    return repo;
  }

  it('is, for a name in a later sentence, that it is listed', async () => {
    const repo = without({ 'src/queue.ts': 'export class OrderQueue {}\n', 'CLAUDE.md': '# Shop' }, 'src/queue.ts');
    assert.deepEqual(await found(repo, 'Think of `OrderQueue` here.'), ['info OrderQueue']);
    assert.deepEqual(await found(repo, '`OrderQueue`: holds orders.'), ['mismatch OrderQueue']);
  });

  it('is, for a name that never was, the file beside it', async () => {
    const repo = new Repo({ 'src/cart.ts': 'export function sumTotal() {}\n' });
    const text = 'Tax: `src/cart.ts` (`addTax`).\n\n`makeInvoice()` (`src/cart.ts`) bills.\n\nCall `useEffect` there.';
    assert.deepEqual(await found(repo, text), ['mismatch addTax', 'mismatch makeInvoice']);
  });

  it('is, for a file or a folder that never was, a list that draws one real folder', async () => {
    const repo = new Repo(filesNamed('src/cart.ts', 'src/tax.ts', 'tests/unit/a.ts', 'tests/e2e/b.ts'));
    assert.deepEqual(await found(repo, '- `cart.ts`\n- `tax.ts`\n- `start.ts`'), ['mismatch start.ts']);
    assert.deepEqual(await found(repo, '- `tests/unit/`\n- `tests/e2e/`\n- `tests/load/`'), ['mismatch tests/load/']);
    repo.write({ 'old/cart.ts': '', 'old/tax.ts': '' });
    (await repo.checker()).invalidate();
    await repo.silent('- `cart.ts`\n- `tax.ts`\n- `start.ts`');
  });

  it('is, for a version in running text or against an image, that it was true when written', async () => {
    const [old, never] = [18, 17].map((major) => `The site has run on React ${major} ${STORY}.`);
    const manifest = (react) => JSON.stringify({ dependencies: { react } }, null, 2);
    const text = `${old}\n\n${never}\n\n- Node 20\n- Checked with Node 23.11.0`;
    const repo = new Repo({ 'package.json': manifest('^18.2.0'), Dockerfile: 'FROM node:20\n', 'CLAUDE.md': text });
    repo.commit('Upgrade', { 'package.json': manifest('^19.0.0'), Dockerfile: 'FROM node:22\n' });
    assert.deepEqual(await found(repo, text), [
      'mismatch React 18',
      'info React 17',
      'mismatch Node 20',
      'info Node 23.11.0',
    ]);
  });

  it("is, for the project's version, that the line is as old as it", async () => {
    const manifest = (version) => ({ 'package.json': JSON.stringify({ version }, null, 2) });
    const repo = new Repo({ ...manifest('1.2.0'), 'CLAUDE.md': '**Version:** 1.2.x' });
    assert.deepEqual(await repo.verdicts('**Version:** 1.2.x'), ['match 1.2.x']);
    repo.commit('Release', manifest('1.3.0'));
    assert.deepEqual(await found(repo, '**Version:** 1.2.x'), ['mismatch 1.2.x']);
    await repo.silent('**Version:** 1.2.0');
  });

  it('is, for a former dependency, a line with no room for a story', async () => {
    const text = `- \`gift-wrap\` wraps\n\nSome used \`gift-wrap\` ${STORY}.`;
    const manifest = (dependencies) => ({ 'package.json': JSON.stringify({ dependencies }, null, 2) });
    const repo = new Repo({ ...manifest({ 'gift-wrap': '^1.0.0' }), 'CLAUDE.md': text });
    repo.commit('Drop it', manifest({}));
    assert.deepEqual(await found(repo, text), ['mismatch gift-wrap', 'info gift-wrap']);
  });

  it("is, for a sample's file or a pattern, that its place has changed", async () => {
    const sample = block('ts', '// plugins/pay/card.ts', '// src/demo.ts', '// src/made-up.ts');
    const text = `${sample}\n\nTests go in \`plugins/[name]/\`.`;
    const repo = new Repo({ ...filesNamed('plugins/pay/card.ts', 'src/demo.ts', 'src/a.ts'), 'CLAUDE.md': text });
    repo.git('mv', 'plugins', 'addons');
    repo.remove('src/demo.ts');
    repo.commit('Rework', {});
    assert.deepEqual(await found(repo, text), [
      'mismatch plugins/pay/card.ts',
      'info src/demo.ts',
      'mismatch plugins/[name]/',
    ]);
  });

  it("is lacking in a template, a skill's tree, and a tree or a sample of a user's project", async () => {
    const tree = block('', 'src/', '├── main.ts', '├── tools.ts', '└── worker.ts');
    const sample = block('ts', "import { allTools } from './tools.js';", 'start(allTools);');
    const [template, skill] = ['templates/CLAUDE.md', '.claude/skills/a/SKILL.md'];
    const notes = { 'CLAUDE.md': `${tree}\n${sample}`, [template]: 'See `src/worker.ts`.', [skill]: tree };
    const files = filesNamed('src/worker.ts', 'src/core.ts', 'templates/src/main.ts', 'templates/src/tools.ts');
    const repo = without(
      { ...files, 'src/all.ts': 'export const allTools = [];\n', ...notes },
      'src/worker.ts',
      'src/all.ts',
    );
    assert.deepEqual(await found(repo, notes['CLAUDE.md']), ['info worker.ts']);
    assert.deepEqual(await found(repo, notes[template], template), ['info src/worker.ts']);
    assert.deepEqual(await found(repo, tree, skill), ['info worker.ts']);
  });

  it('is lacking for a path that another line places in another repository', async () => {
    const repo = without(filesNamed('site/news.astro', 'a.ts'), 'site');
    assert.deepEqual(await found(repo, 'Edit `site/news.astro`.'), ['mismatch site/news.astro']);
    await repo.silent('Edit `site/news.astro`.\n\n`site/news.astro` is in the private shop-site repo.');
  });

  it("counts a tree from the project's root when a folder has the project's name too", async () => {
    const tree = block('', 'shop/', '├── README.md', '└── scripts/', '    ├── build.js', '    └── zip.js');
    const files = filesNamed('README.md', 'scripts/build.js', 'scripts/zip.js', 'skills/shop/scripts/a.js');
    assert.deepEqual(await found(without({ ...files, 'CLAUDE.md': tree }, 'scripts/zip.js'), tree), [
      'mismatch zip.js',
    ]);
  });

  it("counts a tree from the project's root when its top line is a place on someone's disk", async () => {
    const names = ['cart.ts', 'tax.ts', 'till.ts', 'zip.ts'];
    const tree = block('', '/home/me/shop/', '└── src/', ...names.map((name) => `    ├── ${name}`));
    const repo = without({ ...filesNamed(...names.map((name) => `src/${name}`)), 'CLAUDE.md': tree }, 'src/zip.ts');
    assert.deepEqual(await found(repo, tree), ['mismatch zip.ts']);
  });

  it("takes a shell's default for no value, and either of two branches for no claim", async () => {
    const repo = new Repo({ 'gate.sh': 'echo ${GATE_LEVEL:-1}\n' });
    await repo.silent('`GATE_LEVEL=1` (`gate.sh`)');
    await repo.silent('You are prohibited from committing to `main` or `master` branch.');
  });

  it('takes only a file that is read as a handoff for one that is left behind', async () => {
    const paths = ['plans/pay-handoff.md', 'handoff-service/copilot-instructions.md'];
    const text = 'Go on in `src/queue.ts`.';
    const repo = without(
      { ...filesNamed('src/queue.ts'), ...Object.fromEntries(paths.map((it) => [it, text])) },
      'src',
    );
    for (let step = 0; step < 50; step++) repo.commit('Go on', { 'count.txt': `${step}` });
    assert.deepEqual((await Promise.all(paths.map((path) => found(repo, text, path)))).flat(), [
      'info src/queue.ts',
      'mismatch src/queue.ts',
    ]);
  });

  it('is lacking for the address of a webhook without an id', () => {
    const check = (rest) =>
      new Repo({ 'AGENTS.md': `https://discord.com/api/webhooks/${rest}\n` }).cli(['check']).status;
    assert.deepEqual([check('YOUR_WEBHOOK_ID/YOUR_WEBHOOK_TOKEN'), check('1029384756/aBcDeFgHiJkLmNoPqRsT')], [0, 1]);
  });

  it('is, for a script that became TypeScript, that the line knew it as JavaScript', async () => {
    const text = '| `shop/cart.js` | The cart |';
    const repo = new Repo({ 'src/shop/cart.js': 'export const cart = [];\n', 'CLAUDE.md': text });
    repo.remove('src/shop/cart.js');
    repo.commit('Add types', { 'src/shop/cart.ts': 'export const cart = [];\n' });
    assert.equal((await repo.rot(text)).known, 'src/shop/cart.ts');
    await repo.silent('Import it as `shop/cart.js`, with that extension.');
  });

  it('is, for a path in a line from after its move, that it is listed', async () => {
    const repo = new Repo({ 'Sources/Common/a.swift': 'let a = 1\n', 'CLAUDE.md': '# Shop' });
    repo.remove('Sources/Common');
    repo.commit('Move', { 'Sources/Audio/a.swift': 'let a = 1\n' });
    const listed = await repo.rot('- `Sources/Common/`: shared parts');
    assert.deepEqual([Boolean(listed.info), listed.fix.safe], [false, false]);
    assert.deepEqual(await found(repo, 'Think of `Sources/Common/` here.'), ['info Sources/Common/']);
  });

  it('is, under a heading about patterns, that the source file was there', async () => {
    const text = '## Patterns\n\nColours: `globals.css`, `theme.css`.';
    const repo = without({ ...filesNamed('web/globals.css', 'web/a.ts'), 'CLAUDE.md': text }, 'web/globals.css');
    assert.deepEqual(await found(repo, text), ['mismatch globals.css']);
  });

  it('is, for a file in the wrong place or case, that one file has its name of several words', async () => {
    const repo = new Repo(
      filesNamed('src/a.ts', 'test/tax-rates.test.ts', 'test/tax.test.ts', 'db/V1__First_Schema.sql'),
    );
    assert.equal((await repo.rot(block('sh', 'bun test src/tax-rates.test.ts'))).known, 'test/tax-rates.test.ts');
    assert.equal((await repo.rot('- `V1__first_schema.sql`: the tables')).known, 'db/V1__First_Schema.sql');
    await repo.silent(block('sh', 'bun test src/tax.test.ts'));
    await repo.silent('- `/Users/ana/shop/test/tax-rates.test.ts`: the rates');
  });

  it('is, for a source file or folder that never was, a full path among the sources', async () => {
    const repo = new Repo(filesNamed('src/shop/cart.ts'));
    assert.deepEqual(await found(repo, `The wire (\`src/shop/wire.ts\`) dates ${STORY}.`), [
      'mismatch src/shop/wire.ts',
    ]);
    assert.deepEqual(await found(repo, `The wire (\`src/wire.ts\`) dates ${STORY}.`), ['info src/wire.ts']);
    assert.deepEqual(await found(repo, '- `src/till/`: the till\n- `cache/till/`: its data'), ['mismatch src/till/']);
    await repo.silent('- **LangChain.js** for models\n- `snake_case.py` for scripts\n- `src/shop/[topic]/page.tsx`');
  });

  it('is, for a function that never was, the file that heads its row', async () => {
    const repo = new Repo({ 'src/cart.ts': 'export function sumTotal() {}\n' });
    assert.deepEqual(await found(repo, '| `src/cart.ts` | Tax | `addTax()` |'), ['mismatch addTax']);
    await repo.silent('Call `addTax()` before `src/cart.ts` loads.');
  });

  it("takes a prerelease for its version, and finds an SDK in Gradle's catalog", async () => {
    const repo = new Repo({
      'package.json': '{"dependencies":{"svelte":"3.0.0-next.23"}}',
      'gradle/libs.versions.toml': '[versions]\nmcpSdk = "0.12.0"\n',
    });
    assert.deepEqual(await found(repo, '- Svelte v3\n- Svelte v2\n- MCP SDK 0.9.0\n- MCP SDK 0.12.0'), [
      'mismatch Svelte v2',
      'mismatch MCP SDK 0.9.0',
    ]);
  });

  it('is, for a subcommand, that no string of the program has it', async () => {
    const repo = new Repo({
      'package.json': '{"bin":{"shop":"cli.js"}}',
      'cli.js': "app.command('add');\napp.command('list');\napp.command('sell');\napp.command(\n  'refund',\n);\n",
      'test/cli.test.js': "run('lend');\n",
      'flags.go': 'cmd.Flags().Bool("lend", false, "Lend it")\n',
    });
    const uses = (last) => `\`shop add\`, \`shop list\`, \`shop sell\`, \`shop ${last}\``;
    await repo.silent(uses('refund'));
    assert.deepEqual(await found(repo, uses('lend')), ['mismatch lend']);
  });

  it("leaves alone a branch of the code, an equation with an unknown, and a tool that has a package's config", async () => {
    const repo = new Repo({
      'src/chat.ts': 'if (isToolPart(part)) show();\n',
      'py/requirements.txt': 'mypy==1.0\nblack==24\n',
      'py/mypy.ini': '[mypy]\n',
    });
    repo.commit('Trim', { 'py/requirements.txt': 'flask\n' });
    await repo.silent(
      'Work in the `isToolPart` branch.\n\nSolve `x**2 - 4 = 0`. `A` (10) x `B` (3) = 30.\n\n- mypy for types',
    );
    assert.deepEqual(await found(repo, '- Format with Black'), ['mismatch Black']);
  });

  it('is, for a path in a command, that it is not given as an example', async () => {
    const text = 'Test one package, e.g. `go test ./internal/tax`.\n\nRun `go test ./internal/tax -update`.';
    const repo = without({ ...filesNamed('internal/tax/a.go', 'internal/b.go'), 'CLAUDE.md': text }, 'internal/tax');
    assert.deepEqual(await found(repo, text), ['info ./internal/tax', 'mismatch ./internal/tax']);
  });

  it("is, deep in a tool's folder, that the code spells no more than the file's name", async () => {
    const skills = ['.claude/skills/release/SKILL.md', '.claude/skills/setup/SKILL.md'];
    const code = { 'src/a.ts': "read('SKILL.md');\nwrite('.claude/skills/setup/SKILL.md');\n" };
    const repo = without({ ...filesNamed('.claude/settings.json', ...skills), ...code }, ...skills);
    assert.deepEqual(await found(repo, skills.map((path) => `See \`${path}\`.`).join('\n\n')), [
      `mismatch ${skills[0]}`,
    ]);
  });

  it('names the folder that took the place of a source file', async () => {
    const repo = without(filesNamed('src/app.rs', 'src/app/mod.rs', 'src/tax.rs'), 'src/app.rs', 'src/tax.rs');
    assert.match((await repo.rot('`src/app.rs`')).evidence, /; there is a folder `src\/app\/`\.$/);
    assert.match((await repo.rot('`src/tax.rs`')).evidence, /deleted in \w+\.$/);
  });

  it('takes a name that most packages have for that of each', async () => {
    const text = '- `pyproject.toml`: entry points\n- `tox.ini`: jobs\n- `ruff.toml`: style';
    const withPackages = (names) => {
      const packages = [...names].map((name) => `py/${name}/pyproject.toml`);
      return without(filesNamed(...packages, 'py/pyproject.toml', 'py/tox.ini', 'py/ruff.toml'), 'py/pyproject.toml');
    };
    assert.deepEqual(await found(withPackages('abcdefg'), text, 'py/AGENTS.md'), []);
    assert.deepEqual(await found(withPackages('ab'), text, 'py/AGENTS.md'), ['mismatch pyproject.toml']);
  });

  it('is, in a file of rules, more than a made-up file or the field of a sample', async () => {
    const text = 'See `src/a.ts` and `src/b.ts`.\n\n- `src/index.ts`\n\nKeep order_total in an `OrderQueue`.';
    const code = { 'src/queue.py': 'class OrderQueue:\n    order_total: int = 0\n' };
    const notes = { '.cursor/rules/shop.mdc': text, 'CLAUDE.md': text };
    const repo = without({ ...filesNamed('src/a.ts', 'src/b.ts'), ...code, ...notes }, 'src/queue.py');
    assert.deepEqual(await found(repo, text, '.cursor/rules/shop.mdc'), ['info src/index.ts', 'mismatch OrderQueue']);
    assert.deepEqual(await found(repo, text), ['mismatch src/index.ts', 'mismatch order_total', 'mismatch OrderQueue']);
  });

  it('takes a file that never was for one to write in a handoff, and a remark in a tree for none', async () => {
    const repo = new Repo(filesNamed('src/a.ts', 'src/b.ts', 'src/c.ts'));
    assert.deepEqual(await found(repo, '- `src/till.ts`', 'HANDOFF.md'), ['info src/till.ts']);
    const tree = (last) => block('', 'src/', '├── a.ts', '├── b.ts', '├── c.ts', `└── ${last}`);
    await repo.silent(tree('(till/ is a crate)'));
    assert.deepEqual(await found(repo, tree('till/')), ['mismatch till/']);
  });

  it("leaves alone a sample's own key, a setting's value before a sum, and a branch in a file of rules", async () => {
    const notes = (sample) => `${sample}\n\n1. Look for \`willContinue: false\``;
    const sample = block('ts', 'log({', '  willContinue: true,', '});');
    const code = { 'src/a.ts': 'log({\n  willContinue: true,\n});\n', ...filesNamed('src/b.ts', 'src/c.ts') };
    const repo = without({ ...code, 'CLAUDE.md': notes(sample) }, 'src/a.ts');
    await repo.silent(notes(sample));
    assert.deepEqual(await found(repo, notes('')), ['mismatch willContinue']);
    await repo.silent('A tier with `minQty=3` = 3+1 wins.');
    const branch = 'See `src/b.ts` and `src/c.ts`. Work on branch `fix/tax-rates`.';
    assert.deepEqual(await found(repo, branch, '.claude/rules/tax.md'), ['info fix/tax-rates']);
    assert.deepEqual(await found(repo, branch), ['mismatch fix/tax-rates']);
  });

  it("takes a memory bank's logs for records", async () => {
    const repo = without(filesNamed('src/a.ts', 'src/b.ts'), 'src/b.ts');
    assert.deepEqual(await found(repo, '- `src/b.ts`', 'memory-bank/decisionLog.md'), ['info src/b.ts']);
    assert.deepEqual(await found(repo, '- `src/b.ts`', 'memory-bank/activeContext.md'), ['mismatch src/b.ts']);
  });
});
