import assert from 'node:assert/strict';
import { filesNamed, Repo } from './support';

describe('the many wordings of a claim', () => {
  let repo;
  before(() => {
    repo = new Repo({
      ...filesNamed('src/pool.ts', 'src/legacy/a.ts', 'src/index.ts'),
      'src/cart.ts': 'export function computeTotal() {}\nexport class CartStore {}\nuse(process.env.GITHUB_TOKEN);\n',
      'package.json': JSON.stringify({ scripts: { build: 'tsc', lint: 'eslint .' } }),
      Makefile: 'all:\n\ttrue\ndeploy:\n\tship\n',
    });
    repo.remove('src/pool.ts', 'src/legacy');
    repo.commit('Rework', {
      'src/cart.ts': 'export function sumTotal() {}\n',
      'src/server.ts': 'const PORT = 8080;\n',
      'package.json': JSON.stringify({
        engines: { node: '>=22' },
        scripts: { build: 'tsc' },
        dependencies: { react: '^19.0.0', '@prisma/client': '^6.1.0' },
      }),
      'pyproject.toml': '[project]\nrequires-python = ">=3.12"\n',
      '.gitignore': 'memory-bank/\n',
      'go.mod': 'module shop\n\ngo 1.23\n',
      Makefile: 'all:\n\ttrue\n',
    });
  });

  for (const [text, claim] of [
    ['Add tests alongside `src/pool.ts`.', 'src/pool.ts'],
    ['<code>src/pool.ts</code> holds the pool.', 'src/pool.ts'],
    ['| Old | New |\n|--|--|\n| `src/legacy/` | `src/pool.ts` |', 'src/pool.ts'],
    ['The pool is in `…/pool.ts`.', 'pool.ts'],
    ['The core is `src/{cart,pool}.ts`.', 'pool'],
    ['```\nsrc/   index.ts (entry), pool.ts (database)\n  cart.ts\n```', 'pool.ts'],
    ['Add a dependency, then run `npm run lint`.', 'npm run lint'],
    ['Run pnpm lint before pushing.', 'pnpm lint'],
    ['Check it with npm test first.', 'npm test'],
    ['The `lint` script checks style.', 'lint'],
    ['Use the `deploy` make target.', 'deploy'],
    ['Work in progress on feat/payments.', 'feat/payments'],
    ['See 4be91d0 for the fix.', '4be91d0'],
    ['The CartStore class holds state.', 'CartStore'],
    ['`computeTotal(items: Item[]): number` gives cents.', 'computeTotal'],
    ['The UI is written in React 18.', 'React 18'],
    ['| Library | Version |\n|--|--|\n| React | 18 |', 'React | 18'],
    ['Prisma 5 is the ORM.', 'Prisma 5'],
    ['Node.js 18 is required.', 'Node.js 18'],
    ['Requires Go 1.21.', 'Go 1.21'],
    ['Needs Node 18+.', 'Node 18+'],
    ['- **Go version**: 1.21+', 'Go version**: 1.21+'],
    ['We run Python 3.10.', 'Python 3.10'],
  ]) {
    it(`flags ${JSON.stringify(text)}`, async () => assert.equal((await repo.rot(text)).text, claim));
  }

  it('gives only information, and no fix, in a file that is filed as a record', async () => {
    const verdict = async (path) => (await repo.verdicts('See `src/pool.ts`.', `memory-bank/${path}`)).join();
    for (const path of ['journal/2025_11_17_fix.md', 'archive/plan.md'])
      assert.equal(await verdict(path), 'info src/pool.ts');
    for (const path of ['history/README.md', 'handoff-2025-11-17.md'])
      assert.equal(await verdict(path), 'mismatch src/pool.ts');
    assert.equal((await repo.rot('So 2 + 2 = 5.', 'memory-bank/archive/plan.md')).fix, undefined);
  });

  it('flags a deleted file from a folder that git ignores, but not an ignored one beside the text', async () => {
    assert.equal((await repo.rot('See `src/pool.ts`.', 'memory-bank/progress.md')).text, 'src/pool.ts');
    await repo.silent('See [the notes](notes.md).', 'memory-bank/progress.md');
  });

  for (const text of [
    '| Before | After |\n|--|--|\n| `computeTotal()` | `sumTotal()` |',
    '`computeTotal()` is now `sumTotal()`.',
    '`computeTotal()` became `sumTotal()`.',
    '`src/pool.ts` used to hold these.',
    'Everything that lived in `src/legacy/` is now in `src/`.',
    'We stopped using `src/pool.ts`.',
    'Ignore references to `src/legacy/` in old notes.',
    '`src/legacy/` is verwijderd.',
    'Next we need a `src/tax.ts` module.',
    'Say "Follow the pattern of `src/users.ts`" in a prompt.',
    'Limit the permissions of `GITHUB_TOKEN`.',
    'Tests may be run: `npm test`, `pytest`, `go test`.',
    'The `backup` script is on the server, and the `wasm32` target is slow.',
    '`src/server.ts` talks to Postgres on port 5432.',
    'The API is at `localhost:8080` (set in `src/server.ts`), and its mail viewer at `localhost:8025`.',
    '`src/notes.md` is intentionally **untracked**.',
    '`src/keys.ts` is not checked in.',
    'Name them `src/{name,other}.ts`.',
    'React 18 is not supported.',
    'Node 22, Node 22+, Go 1.24 and Python 3.13 work.',
    'Branch: `feat/setup` (completed)',
    'Node 1 is the leader.',
    '| Area | Files |\n|--|--|\n| React | 18 |',
  ]) {
    it(`accepts ${JSON.stringify(text)}`, () => repo.silent(text));
  }
});
