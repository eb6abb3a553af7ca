import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { filesNamed, Repo } from './support';

const lines = (name, count = 20) => Array.from({ length: count }, (_, at) => `${name} ${at}\n`).join('');

describe('a line about something that moved', () => {
  /** The verdict on `line`, in a repository whose notes were `earlier` before the move. */
  async function afterMove(earlier, line, { from = 'AGENTS.md', isCommitted = true } = {}) {
    const scripts = (name) => ({ 'package.json': JSON.stringify({ scripts: { [name]: 'eslint .' } }, null, 1) });
    const repo = new Repo({ ...filesNamed('src/ui/cart.ts', 'src/ui/pay.ts'), ...scripts('check'), [from]: earlier });
    repo.git('mv', 'src/ui/cart.ts', 'src/ui/basket.ts');
    repo.commit('Move', { ...scripts('verify'), ...(isCommitted && { 'AGENTS.md': line }) });
    const { info, fix } = await repo.rot(line, 'AGENTS.md');
    return info ? 'info' : fix.safe ? 'fixed' : 'offered';
  }
  const [LINE, FORBIDDEN] = ['- The cart is in `cart.ts`.', 'Singular names (`cart.ts`) THROW at build time.'];

  for (const [what, earlier, line, expected, options] of [
    ['was there before', `# Notes\r\n\r\n${LINE}\r\n`, LINE, 'fixed'],
    ['came from CLAUDE.md', LINE, LINE, 'fixed', { from: 'CLAUDE.md' }],
    ['was there in UTF-16', Buffer.from(`\uFEFF${LINE}\n`, 'utf16le'), LINE, 'fixed'],
    ['was touched up', LINE, '- The whole cart is in `cart.ts`.', 'offered'],
    ['is in a file that git does not keep', '', LINE, 'offered', { from: 'a.md', isCommitted: false }],
    ['came with the move', '', FORBIDDEN, 'info'],
    ['took the place of another', LINE, FORBIDDEN, 'info'],
    ['is not committed yet', '', FORBIDDEN, 'info', { isCommitted: false }],
    ['is later, and in shorthand', '', 'Rounding went wrong at `ui/cart.ts:40`.', 'info'],
    ['is later, and spells out a source file', '', 'See `src/ui/cart.ts`.', 'offered'],
    ['ran a script before', 'Run `npm run check`.', 'Run `npm run check`.', 'fixed'],
    ['names the old script later', '', '`npm run check` is a common mistake.', 'offered'],
  ])
    it(`is ${expected} if it ${what}`, async () => assert.equal(await afterMove(earlier, line, options), expected));

  it('is information in a guide, a shorthand or a sample that came after a deletion, and unknown if the text makes it', async () => {
    const SKILL = '.claude/skills/add/SKILL.md';
    const before = 'See `src/a/one.ts`, `src/a/two.ts` and `sendMail()`.\n';
    const repo = new Repo({
      ...filesNamed('src/a/one.ts', 'src/a/two.ts', 'src/b/chat.ts'),
      'src/b/mail.ts': 'function sendMail() {}\n',
      [SKILL]: before,
      'CLAUDE.md': '',
    });
    repo.remove('src/b');
    repo.commit('Drop');
    const left = async (text, path?) => (await repo.verdicts(text, path)).filter((it) => !it.startsWith('match'));
    assert.deepEqual(await left(`${before}\nIt is in \`src/b/chat.ts\` and calls \`sendMail()\`.`, SKILL), [
      'mismatch sendMail',
      'info src/b/chat.ts',
      'info sendMail',
    ]);
    assert.deepEqual(await left('```ts\nimport { sendMail } from "x";\n```\n\nSee `b/chat.ts`.'), [
      'info sendMail',
      'info b/chat.ts',
    ]);
    assert.deepEqual(
      await left('```sh\ngit show x   > src/b/chat.ts\n```\n\nEdit `src/b/chat.ts`.'),
      Array(2).fill('unknown src/b/chat.ts'),
    );
  });

  it('is information where a skill, or a page of it, names a file that it writes as it runs', async () => {
    const [page, text] = ['.claude/skills/dev/usage.md', 'Read `.claude/REPORT.md`.'];
    const repo = new Repo({ '.claude/REPORT.md': 'Done', [page]: text });
    repo.remove('.claude/REPORT.md');
    repo.commit('Drop');
    assert.deepEqual(await repo.verdicts(text, page), ['info .claude/REPORT.md']);
  });

  it('follows a rename that is not staged, of a file or a folder, by what the files hold', async () => {
    const repo = new Repo({ 'src/logger.ts': lines('log'), 'lib/a.ts': lines('a'), 'web/index.ts': lines('web') });
    renameSync(repo.path('lib'), repo.path('core'));
    repo.remove('src/logger.ts', 'web/index.ts');
    repo.write({ 'src/log.ts': lines('log', 24), 'api/index.ts': lines('api') });
    const fixed = async (text) => (await repo.rot(text)).fixed;
    assert.deepEqual(
      [await fixed('`src/logger.ts`'), await fixed('`lib/`'), await fixed('`web/index.ts`')],
      ['`src/log.ts`', '`core/`', undefined],
    );
  });
});

describe('what the surroundings of a name show', () => {
  let repo;
  const commands = (owner, ...names) => names.map((name) => `@${owner}.command("${name}")\ndef f(): pass\n`).join('');
  const cli = (top, stock) => ({
    'shop/cli/main.py': `app.add_typer(stock_app, name="stock")\n${commands('app', 'status', 'reset', ...top)}`,
    'shop/cli/stock.py': commands('stock_app', 'count', ...stock),
  });
  before(() => {
    const gone = [
      'examples/till/card.ts',
      'src/shop/mail/a.py',
      'crates/tax/a.rs',
      'packs/gift-wrap/a',
      'PINS',
      'src/slips/a.cs',
    ];
    const kept = [
      'src/shop/orders/a.py',
      'src/shop/stock/a.py',
      'crates/geo/a.rs',
      'crates/units/a.rs',
      'web/tax/a.ts',
    ];
    repo = new Repo({
      ...filesNamed(...gone, ...kept, 'packs/tax-rates/a', 'examples/till/cash.ts', 'src/Ship.cs', 'src/Cancel.cs'),
      ...cli(['audit', 'list'], ['audit', 'freeze', 'list']),
      'src/baskets.php': 'class DiskBasket {}\nclass CloudBasket {}\nclass CardBasket {}\n',
      'pyproject.toml': '[project.scripts]\nshop = "shop.cli.main:app"\n',
    });
    repo.remove('examples/till/card.ts', 'src/shop/mail', 'crates/tax', 'packs/gift-wrap', 'PINS', 'src/slips');
    repo.commit('Drop', {
      ...cli(['list'], ['audit']),
      'src/baskets.php': 'class CloudBasket {}\nclass CardBasket {}\n',
    });
  });

  for (const [text, ...expected] of [
    ['```sh\ncd examples/till\ntsx card.ts\ntsx cash.ts\n```', 'card.ts'],
    ['```sh\ncd examples\ncd till && tsx ./card.ts\n```', './card.ts'],
    ['- `/orders` - Orders\n- `/stock` - Stock\n- `/mail` - Mail', '/mail'],
    ['- **orders**: Orders\n- **stock**: Stock\n- **mail**: Mail', 'mail'],
    ['- `/login` - Sign-in\n- `/orders` - Orders\n- `/mail` - Inbox'],
    ['| Crate | Job |\n|--|--|\n| `tax/` | Rates |\n| `geo/` | Places |\n| `units/` | Weights |', 'tax/'],
    ['- `packs/` - Extras (tax-rates, gift-wrap)\n- Payments (server-side, real-time)', 'gift-wrap'],
    ['- **Printed Output** (`src/slips/`): Slips\n- **Drag and Drop** (`src/slips/`)', 'src/slips/', 'src/slips/'],
    ['- **Removed printing** (`src/slips/`)\n- **Output**: `src/slips/`'],
    ['## Examples to imitate\n- A: `src/Ship.cs`\n- B: `src/Refund.cs`\n- C: `src/Cancel.cs`', 'src/Refund.cs'],
    ['## Naming examples\n- A: `src/Refund.cs`'],
    ['- **DiskBasket**: On disk\n- **CloudBasket**: Online\n- **PayPal**: Payments', 'DiskBasket'],
    [
      '```\nsrc/\n├── Ship.cs  # DiskBasket\n├── Cancel.cs\n├── shop/\n└── ui/\n    └── Page.cs\n```',
      'DiskBasket',
      'ui/',
      'Page.cs',
    ],
    ['```\nsrc/\n├── Ship.cs\n├── a/\n├── b/\n└── Page.cs\n```'],
    ['Baskets: `CloudBasket`, `TapeBasket`, `CardBasket`. Hooks: `useState`, `useMemo`.', 'TapeBasket'],
    ['| Use | For |\n|--|--|\n| `CloudBasket(id)` | a |\n| `TapeBasket(id)` | b |', 'TapeBasket'],
    ['- `useState(value)`: state\n- `useMemo(fn)`: a cache'],
    [
      '## baskets.php\n- **empty_basket(id)**: Empties it\n\nEach has the PlainBasket interface.',
      'empty_basket',
      'PlainBasket',
    ],
    ['```\nSRC/\n├── Ship.cs\n└── Cancel.cs\n```'],
    ['See `RELEASING.md`. The tool writes `REPORT.md`.', 'RELEASING.md'],
    ['A dialog on 120×24 is 72×9.'],
    ['Work continues on `dependabot/npm`.', 'dependabot/npm'],
    ['See the `PINS` file, and the `OWNERS` file.', 'PINS'],
    ['`shop status apples`, `shop audit`, `shop stock audit`, `shop reset`', 'audit'],
    ['`shop stock count`, `shop stock freeze`, `shop stock apples`', 'freeze'],
    ['`shop list`, `shop stock count`, `shop stock list`', 'list'],
  ])
    it(`finds [${expected}] in ${JSON.stringify(text)}`, async () =>
      assert.deepEqual(
        (await repo.mismatches(text)).map(({ claim }) => claim.text),
        expected,
      ));
});

describe('a project whose folders have changed', () => {
  const names = ['cart', 'fare', 'tax', 'till', 'user'];
  const sources = (folderOf) => Object.fromEntries(names.map((name) => [`${folderOf(name)}/${name}.ts`, `// ${name}`]));
  function movedTo(folderOf) {
    const repo = new Repo({ ...sources(() => 'web/src/server'), 'tests/src/e2e/run_tests.py': '' });
    repo.commit('Start');
    repo.remove('web/src/server');
    repo.write(sources(folderOf));
    repo.commit('Move the server');
    return repo;
  }

  it('follows a folder that lost one file, and not one that was split', async () => {
    const known = async (...db) =>
      (await movedTo((name) => `web/src/${db.includes(name) ? 'db' : 'core'}`).rot('- `web/src/server/`: all')).known;
    assert.equal(await known('user'), 'web/src/core/');
    assert.equal(await known('user', 'till'), undefined);
  });

  for (const [text, verdict] of [
    ['- `/web/src/api/` - The endpoints', 'mismatch /web/src/api/'],
    ['```sh\nuv run python tests/e2e/run_tests.py\n```', 'mismatch tests/e2e/run_tests.py'],
    [
      '```\nShop\n├── Core layer (/web/src/core/)\n│   ├── cart.ts\n│   ├── fare.ts\n│   ├── tax.ts\n│   └── refund.ts\n```',
      'mismatch refund.ts',
    ],
  ])
    it(`finds ${verdict}`, async () => {
      const verdicts = await movedTo(() => 'web/src/core').verdicts(text);
      assert.deepEqual(
        verdicts.filter((each) => !each.startsWith('match')),
        [verdict],
      );
    });
});
