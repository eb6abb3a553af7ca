import assert from 'node:assert/strict';
import { filesNamed, Repo } from './support';

describe('what the code had when a line was written', () => {
  const fenced = (language, line) => `\`\`\`${language}\n${line}\n\`\`\``;
  const ROTTED = [
    ['It emits `cart_changed`.', 'cart_changed'],
    ['Pass `--token-limit` to cap it.', 'token-limit'],
    ['Set `pollInterval` to wait longer.', 'pollInterval'],
    [fenced('mermaid', 'A --> PriceTable'), 'PriceTable'],
    [fenced('ts', 'const table: PriceTable = load();'), 'PriceTable'],
  ];
  const FLAG = fenced('sh', 'claude --token-limit 5');
  const OTHERS = ['`set_max_level()` affects all tests.', 'Open the DevTools.', 'It emits `order_placed`.'];
  let repo;
  before(() => {
    repo = new Repo({
      'CLAUDE.md': [...ROTTED.map(([text]) => text), ...OTHERS, FLAG].join('\n\n'),
      'src/cart.ts': [
        "emit('cart_changed');",
        "emit('order_placed');",
        "program.option('--token-limit <n>');",
        '  pollInterval: 1000,',
        'class PriceTable {}',
        "log.set_max_level(1, 'Open the DevTools');",
      ].join('\n'),
    });
    repo.commit('Rework', {
      'src/cart.ts': "load('sql-wasm.js');\n",
      'src/tools.ts': "serve('get_cart', 'put_cart', 'drop_cart');\n",
      'events.yaml': '- order_placed\n',
      'package.json': JSON.stringify({ dependencies: { react: '^19.0.0', zod: '^4.4.3' } }),
    });
  });

  for (const [text, name] of ROTTED)
    it(`is rot when it is lost: ${JSON.stringify(text)}`, async () =>
      assert.deepEqual(await repo.verdicts(text), [`mismatch ${name}`]));

  it('is not what the code only called or spoke of, or still has as data', () => repo.silent(OTHERS.join('\n\n')));

  it('says nothing of a later line with a string or a key', () =>
    repo.silent(
      `Stripe sends a \`cart_changed\` event of its own.\n\n${fenced('yaml', 'watch: { pollInterval: 5 } # webpack')}`,
    ));

  it('reads a sample of Markdown to its end, past the code blocks in it', async () => {
    const sample = fenced('markdown', `${fenced('ts', 'a();')}\n\nChange \`PriceTable\`:\n\n${fenced('ts', 'b();')}`);
    await repo.silent(`Write it like this:\n\n${sample}`, 'HANDSHAKE.md');
    assert.equal((await repo.rot(`Change \`PriceTable\`:\n\n${sample}`, 'HANDSHAKE.md')).text, 'PriceTable');
  });

  it('is not rot where a later line says to make it', () => repo.silent('Create `PriceTable` first.'));

  it('flags an entry that was never there in a list of the strings of the code', async () => {
    const list = (...names) => names.map((name) => `- \`${name}\` - a tool`).join('\n');
    assert.equal((await repo.rot(list('get_cart', 'put_cart', 'drop_cart', 'pay_cart'))).text, 'pay_cart');
    await repo.silent(list('get_cart', 'list_repos', 'find_issue', 'open_issue'));
  });

  it("leaves another program's flag alone", () => repo.silent(FLAG));

  it('takes no path in a package, and no condition, for a version', () =>
    repo.silent('Import from `zod/v3`.\n\n- React 18+: do not import React.'));

  it('follows no link whose bracket is escaped', async () => {
    await repo.silent('Write \\[settings\\](./config.md).');
    assert.equal((await repo.rot('See [settings](./config.md).')).rule, 'dead-link');
  });

  it('leaves a version alone that is compared with the one in use', async () => {
    await repo.silent('Their React 18 nests above our React 19.\n\nzod `4.3.6` against `4.4.3` fills the heap.');
    assert.deepEqual(await repo.verdicts('React 18 with 19 routes'), ['mismatch React 18']);
  });

  it('flags a source file of several words that was never there, unless the code names it', async () => {
    assert.deepEqual(await repo.verdicts('Rates are in `tax-rates.ts`. Run `./start_all.sh --dev`.'), [
      'mismatch tax-rates.ts',
      'mismatch ./start_all.sh',
    ]);
    await repo.silent('It loads `sql-wasm.js` and `highlight.js`. Name it like `tax-rates.ts`.');
  });

  it('takes a text whose files were never there for one about another project', async () => {
    const list = (count) => [...'abcdefgh'].slice(0, count).map((letter) => `- \`src/${letter}_page.ts\``);
    const kinds = async (count) => new Set((await repo.verdicts(list(count).join('\n'))).map((it) => it.split(' ')[0]));
    assert.deepEqual([await kinds(3), await kinds(8)], [new Set(['mismatch']), new Set(['info'])]);
  });
});

describe('what left one place', () => {
  const scripts = (names) => JSON.stringify({ scripts: Object.fromEntries(names.map((it) => [it, it])) }, null, 1);
  const EARLY = 'Run `pnpm test` before you push.';
  const tests = (...names) =>
    `Tests follow this pattern:\n\n${names.map((it) => `- \`test_${it}.py\`: a test`).join('\n')}`;
  let repo;
  before(() => {
    repo = new Repo({
      'CLAUDE.md': `${EARLY}\n\n${tests('cart', 'tax', 'mail')}\n`,
      'package.json': scripts(['test', 'build']),
      Makefile: 'test-py:\n\tpytest\n',
      ...filesNamed('tests/test_cart.py', 'tests/test_tax.py', 'tests/test_mail.py'),
    });
    repo.remove('tests/test_mail.py');
    repo.commit('Split', {
      'package.json': scripts(['build']),
      'till/package.json': scripts(['test']),
      Makefile: 'dist:\n\t$(eval NOW := 1)\n',
    });
  });

  it('is a script of the package that has it, in a later line', async () => {
    assert.equal((await repo.rot(EARLY)).rule, 'script-removed');
    await repo.silent('Publishing starts with `pnpm test`, which builds first.');
  });

  it('is a target that no `eval` in a recipe can bring back', async () => {
    assert.equal((await repo.rot('Run `make test-py`.')).rule, 'script-removed');
    await new Repo({ Makefile: '$(eval $(call suite,py))\n' }).silent('Run `make test-py`.');
  });

  it('is missed under a heading of examples, unless the line came later', async () => {
    assert.equal((await repo.rot(tests('cart', 'tax', 'mail'))).text, 'test_mail.py');
    assert.deepEqual(await repo.verdicts('## Naming\n\n- A mailer is tested by a `test_mail.py`'), [
      'info test_mail.py',
    ]);
  });
});
