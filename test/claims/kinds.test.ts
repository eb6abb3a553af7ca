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
});
