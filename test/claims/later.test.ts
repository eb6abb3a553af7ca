import assert from 'node:assert/strict';
import { filesNamed, Repo } from './support';

describe('what is likely but not proved', () => {
  const STORY = 'in the days when every order went through one queue, and nobody knew which of them was slow';
  const alarms = async (repo, text, path?) =>
    (await repo.verdicts(text, path)).filter((it) => /^(mismatch|info)/.test(it));
  const CODE = {
    'src/queue.ts': 'export class OrderQueue {}\nexport class Store {}\n',
    'src/main.ts': '// The Store of the shop.\n',
    'test/fake.ts': 'export class FakeTill {}\n',
  };
  function reworked(notes) {
    const repo = new Repo({ ...CODE, ...notes });
    repo.remove('src/queue.ts', 'test/fake.ts');
    repo.commit('Rework', {});
    return repo;
  }

  it('takes running text from after a removal for its story, and an entry or an older line for rot', async () => {
    const old = `Each order waits in \`OrderQueue\` of \`src/queue.ts\` ${STORY}.`;
    const repo = reworked({ 'CLAUDE.md': old });
    assert.deepEqual(await alarms(repo, old), ['mismatch OrderQueue', 'mismatch src/queue.ts']);
    const later =
      'We learned from `OrderQueue` and `src/queue.ts` that one line for all customers is too slow on a busy day.';
    assert.deepEqual(await alarms(repo, later), ['info OrderQueue', 'info src/queue.ts']);
    assert.deepEqual(await alarms(repo, `- \`OrderQueue\`: holds orders ${STORY}`), ['mismatch OrderQueue']);
    assert.deepEqual(await alarms(repo, `The parts (\`Till\`, \`Cart\`, \`OrderQueue\`) date ${STORY}.`), [
      'mismatch OrderQueue',
    ]);
    assert.deepEqual(await alarms(repo, later, 'HANDSHAKE.md'), ['mismatch OrderQueue', 'mismatch src/queue.ts']);
  });

  it('knows a line that came along when its file was moved', async () => {
    const text = `Each order waits in \`OrderQueue\` ${STORY}.`;
    const repo = reworked({ 'shop/CLAUDE.md': text });
    repo.remove('shop/CLAUDE.md');
    repo.commit('Move', { 'apps/shop/AGENTS.md': text });
    assert.deepEqual(await alarms(repo, text, 'apps/shop/AGENTS.md'), ['mismatch OrderQueue']);
  });

  it("does not hold running text to a test's helper or a plain word, nor a sample to a name of its own", async () => {
    const texts = [
      `A \`FakeTill\` proves nothing ${STORY}.`,
      'Each `Store` class has one job.',
      '```ts\nclass OrderQueue {}\n```',
    ];
    const repo = reworked({ 'CLAUDE.md': texts.join('\n\n') });
    assert.deepEqual(await alarms(repo, texts.join('\n\n')), ['info FakeTill', 'info Store']);
  });

  it('leaves a folder alone that the code or a workflow makes', async () => {
    const repo = new Repo({
      ...filesNamed('notes/shared/a.md', '.pr/design.md', 'manual/pages/a.md'),
      'src/init.ts': "mkdir('notes/shared');\n",
      '.github/workflows/clean.yml': 'run: git rm -r .pr\n',
    });
    repo.remove('notes', '.pr', 'manual');
    repo.commit('Clean up', {});
    const text = 'Look in `notes/shared/`, `.pr/` and `manual/pages/`.\n\n```\n.pr/\n├── design.md\n└── log.md\n```';
    assert.deepEqual(await alarms(repo, text), ['mismatch manual/pages/']);
  });

  it('takes a variable that a sample of settings comments out for a live one', async () => {
    const repo = new Repo({ '.env.example': 'SHOP_WORKERS=1\nSHOP_REGION=eu\n' });
    repo.commit('Make it optional', { '.env.example': '# SHOP_WORKERS=1\n# SHOP_REGION is gone\n' });
    assert.deepEqual(await alarms(repo, 'Set `SHOP_WORKERS` and `SHOP_REGION`.'), ['mismatch SHOP_REGION']);
  });

  it('takes a file that running text only mentions, and that never was, for a made-up one', async () => {
    const repo = new Repo(filesNamed('src/cart.ts'));
    const text = `Mixed spellings (\`taxRates.ts\`) broke searches ${STORY}. The rules are in \`src/rules.ts\`.`;
    assert.deepEqual(await alarms(repo, text), ['info taxRates.ts', 'mismatch src/rules.ts']);
  });

  it("lets running text give another package's version", async () => {
    const manifest = (react) => JSON.stringify({ dependencies: { react } });
    const repo = new Repo({ 'app/package.json': manifest('^18.0.0'), 'web/package.json': manifest('^19.0.0') });
    const text = `- React 19\n\nThe site has used React 19 ${STORY}.`;
    assert.deepEqual(await alarms(repo, text, 'app/CLAUDE.md'), ['mismatch React 19', 'info React 19']);
  });

  it('holds a handoff to its first branch and its open ones, and not to those of earlier work', async () => {
    const repo = new Repo(filesNamed('a.md'));
    const text = 'Branch: `feat/pay`\n\nBranch: `feat/tax`\n\nThe branch `feat/ship` awaits review.';
    assert.deepEqual(await alarms(repo, text, 'HANDOFF.md'), [
      'mismatch feat/pay',
      'info feat/tax',
      'mismatch feat/ship',
    ]);
  });

  it('takes a filed handoff for a record once the project has gone far past it', async () => {
    const text = 'Go on in `src/queue.ts`.';
    const paths = ['HANDOFF.md', 'specs/pay/handoff.md'];
    const repo = reworked(Object.fromEntries(paths.map((path) => [path, text])));
    const both = async () => (await Promise.all(paths.map((path) => alarms(repo, text, path)))).flat();
    assert.deepEqual(await both(), ['mismatch src/queue.ts', 'mismatch src/queue.ts']);
    for (let step = 0; step < 50; step++) repo.commit('Go on', { 'count.txt': `${step}` });
    assert.deepEqual(await both(), ['mismatch src/queue.ts', 'info src/queue.ts']);
  });

  it('takes a tree of made-up names for a sketch', async () => {
    const tree = (...names) => `\`\`\`\nparts/\n${names.map((name) => `├── ${name}.ts\n`).join('')}\`\`\``;
    const [real, sketch] = [tree('hero', 'cart', 'till'), tree('hero', 'widget', 'gadget')];
    const files = filesNamed(...['hero', 'cart', 'till'].map((name) => `web/parts/${name}.ts`));
    const repo = new Repo({ ...files, 'CLAUDE.md': `${real}\n\n${sketch}` });
    repo.remove('web/parts/hero.ts');
    repo.commit('Drop it', {});
    assert.deepEqual([await alarms(repo, real), await alarms(repo, sketch)], [['mismatch hero.ts'], ['info hero.ts']]);
  });

  it('leaves alone what a list denies, in the built command too', () => {
    const text =
      'There is no `make migrate` / `make migrate-stamp` target. The files `src/a.ts` and `src/b.ts` are gone.';
    const { status, stdout } = new Repo({ Makefile: 'test:\n\ttrue\n', 'src/c.ts': '', 'AGENTS.md': text }).cli([
      'check',
    ]);
    assert.equal(status, 0, stdout);
  });

  it('flags a folder in a later tree that is otherwise real', async () => {
    const repo = new Repo({
      ...filesNamed('cmd/a.go', 'core/types/b.go', 'core/store/c.go', 'core/store/sql/d.go'),
      'CLAUDE.md': '# Shop',
    });
    repo.remove('core/store/sql');
    repo.commit('Drop SQL', {});
    const tree = '```\n├── cmd/\n└── core/\n    ├── types/\n    └── store/\n        └── sql/\n```';
    assert.deepEqual(await alarms(repo, tree), ['mismatch sql/']);
  });

  it('takes no feature of a crate for a dependency, and no page about Claude for its instructions', async () => {
    const cargo = (list) => `[features]\ndefault = [\n${list}]\n`;
    const repo = new Repo({ 'Cargo.toml': cargo('  "gift-wrap",\n'), ...filesNamed('src/cart.ts') });
    repo.commit('Drop it', { 'Cargo.toml': cargo('') });
    await repo.silent('- `gift-wrap` taught us little');
    assert.deepEqual(await alarms(repo, 'See `src/tools.ts`.', 'research/claude.md'), ['info src/tools.ts']);
  });
});
