import assert from 'node:assert/strict';
import { renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesNamed, Repo } from './support';

describe('claims about paths', () => {
  let repo;
  before(() => {
    const kept = [
      'AGENTS.md',
      'docs/guide.md',
      'docs/my notes.md',
      'src/types/user.ts',
      'src/ui/button.tsx',
      'src/größe.ts',
    ];
    const routes = [
      'app/[id]/page.tsx',
      'app/(shop)/layout.tsx',
      'web/src/main.ts',
      'themes/dark.json',
      'web/lib/config.ts',
    ];
    const gone = [
      'src/cart.ts',
      'lib/x.ts',
      'src/legacy/a.ts',
      'app/[slug]/page.tsx',
      'app/(admin)/layout.tsx',
      'lib/config.ts',
    ];
    const namesakes = ['dist/cli.js', '.env', 'plan/index.ts', 'api/join/index.ts', 'node_modules/next/Next.js'];
    repo = new Repo(
      filesNamed(
        ...kept,
        ...routes,
        ...gone,
        ...namesakes,
        'lib/y.ts',
        'src/auth.ts',
        'docs/setup.md',
        'tools/a.sh',
        'tools/b.sh',
      ),
    );
    repo.remove(...gone, 'src/legacy', 'app/[slug]', 'app/(admin)', 'dist', '.env', 'plan', 'api', 'node_modules');
    repo.commit('Delete', {
      '.gitignore': 'dist/\n.env.local\n*.gen.ts\n',
      'CLAUDE.md': '😀 Login is in `src/auth.ts:12`.',
    });
    repo.git('mv', 'src/auth.ts', 'src/login.ts');
    repo.git('mv', 'docs/setup.md', 'docs/first steps.md');
    repo.git('mv', 'tools', 'bin');
    repo.commit('Move');
    repo.git('mv', 'src/login.ts', 'src/ui/session.ts');
    repo.commit('Move again');
  });

  it('confirms a path that exists, and says where it is', async () => {
    const [{ verdict }] = await repo.judge('See `button.tsx`.');
    assert.deepEqual(verdict, { kind: 'match', evidence: '`src/ui/button.tsx` exists.', path: 'src/ui/button.tsx' });
  });

  it('proves a deletion with its commit, and quotes the claim', async () => {
    const { code, evidence, info } = await repo.rot('The cart is in `src/cart.ts`.');
    assert.equal(evidence, `\`src/cart.ts\` was deleted in ${repo.git('rev-parse', '--short=7', 'HEAD~2')}.`);
    assert.deepEqual([code, info], ['dead-path', false]);
  });

  it('follows a file through two renames, and keeps its line number', async () => {
    const { fixed, fix, known } = await repo.rot('😀 Login is in `src/auth.ts:12`.');
    assert.deepEqual([fixed, fix.safe, known], ['😀 Login is in `src/ui/session.ts:12`.', true, 'src/ui/session.ts']);
  });

  it('follows a folder', async () => {
    assert.equal((await repo.rot('Scripts are in `tools/`.')).fixed, 'Scripts are in `bin/`.');
  });

  it('follows a link from a nested file, and escapes the new target', async () => {
    const { fixed } = await repo.rot('[Setup](../docs/setup.md#top)', 'web/CLAUDE.md');
    assert.equal(fixed, '[Setup](../docs/first%20steps.md#top)');
  });

  it('reports what was created and since deleted as information', async () => {
    for (const text of ['Created `lib/x.ts`.', '- [x] Add `lib/x.ts`', '## Session log\n\n- Work on `lib/x.ts`'])
      assert.deepEqual(await repo.verdicts(text), ['info lib/x.ts']);
  });

  it('does not let a root AGENTS.md stand for docs/AGENTS.md', async () => {
    const { evidence, fix } = await repo.rot('Read `docs/AGENTS.md` first.');
    assert.deepEqual([evidence, fix.safe], ['`docs/AGENTS.md` does not exist. Did you mean `AGENTS.md`?', false]);
  });

  for (const [how, text] of Object.entries({
    'in prose': 'The cart lives in src/cart.ts.',
    'in bold': '- **cart.ts**: the cart',
    'by its bare name': 'See `cart.ts`.',
    'as an import': 'Import `@/cart.js`, always.',
    'as a folder': 'Old code is in `src/legacy/`.',
    'as a folder without a slash': 'Look in `src/legacy`.',
    'from the root': 'Look in `/src/legacy/`.',
    'before a glob': 'Edit `src/legacy/*.ts`.',
    'with brackets': 'The page is `app/[slug]/page.tsx`.',
    'with parentheses': 'The group is `app/(admin)/`.',
    'with backslashes': 'See `src\\cart.ts`.',
    'in a table': '| File | Job |\n|---|---|\n| `src/cart.ts` | Totals |',
    'in a heading': '## The cart (`src/cart.ts`)',
    'in a command': '```sh\nnode src/cart.ts --fast\n```',
    'in a tree': '```\nshop/\n├── src/\n│   ├── cart.ts  # totals\n│   └── types/\n└── docs/\n```',
    'in an open task that needs it': '- [ ] Fix the rounding in `src/cart.ts`',
    'in a rule about it': 'Never edit `src/cart.ts` by hand.',
    'as the place of a removal': 'We removed the cache from `src/cart.ts`.',
    'after a sentence with a denial': 'There is no database. Totals are in `src/cart.ts`.',
    'in a file wrapped in a fence': '```markdown\n# Notes\n\nSee `src/cart.ts`.\n```',
    'with CRLF': '# Notes\r\n\r\nSee\r\n`src/cart.ts`.\r\n',
    'in a how-to': '## How to add a discount\n\n1. Register it in `src/cart.ts`.',
    'beside another that was removed': '`src/cart.ts` has the totals, `lib/x.ts` was removed.',
    'called old or new, but at work': 'The legacy `src/cart.ts` handles totals.',
    'after a denial of something else': 'Make no changes to `src/cart.ts`.',
    'in a row that starts with a verb': '| Create an order | `src/cart.ts` |',
    'that runs on a server': 'Totals are computed on the server, in `src/cart.ts`.',
    'in Japanese': 'カートはsrc/cart.tsにあります。',
    'with a namesake deeper down': 'Settings are in `lib/config.ts`.',
    'as a link that never worked': 'See [the guide](guide.md).',
    'as a link definition': '[cart]: src/cart.ts "The cart"',
    'as an image': '![Logo](docs/logo.png)',
  })) {
    it(`finds a dead path ${how}`, () => repo.rot(text));
  }

  for (const [trap, text] of Object.entries({
    'code, products and packages':
      '`console.log`, `router.push`, Next.js, `Next.js`, `@types/express`, `vendor/model-70b`',
    'a slash that is no folder': '`lat/lng`, `application/json`, `origin/main`, and/or 3/4',
    'routes and chat commands': '`/plan`, `/api/join/[slug]`, `GET /plan/{id}`, `/api/join/`',
    'placeholders and globs':
      '`src/<slug>.ts`, `src/{userId}.ts`, `docs/AgentName.md`, `feat/my-feature`, `themes/*.json`',
    'ignored and private files': '`dist/`, `dist/cli.js`, `.env.local`, `.env`, `src/api.gen.ts`',
    'paths of the machine': '`~/src/cart.ts`, `C:\\src\\cart.ts`, `/etc/app/main.py`, `../other/src/cart.ts`',
    'a name in a folder of the machine': 'Notes are in `~/.config/shop/` (`cart.ts`).',
    'another repository': 'In the billing repo, see `src/invoice.ts` and `src/cart.ts`.',
    'an address': 'https://example.com/src/cart.ts and [src/cart.ts](https://example.com/x)',
    'files to create': '## Files to create\n\n- `src/cart.ts`\n- `src/tax.ts`',
    'an open task': '- [ ] Create `src/cart.ts`\n- [ ] Tests in `src/tax.test.ts`',
    'a denial': 'No `src/cart.ts` needed. Use `src/types/` instead of `src/legacy/`.',
    'a removal': 'We removed `src/cart.ts`, `lib/x.ts` and `src/legacy/`.',
    'a removal told afterwards': '`src/cart.ts` was deleted. `lib/x.ts` no longer exists. ~~`src/legacy/`~~',
    'a list of removals': 'Removed:\n\n- `src/cart.ts`\n- `lib/x.ts`',
    'a rename that is told': 'Renamed `src/auth.ts` to `src/ui/session.ts`. `tools/` → `bin/`',
    'a removal in another language': '`src/cart.ts` を削除しました。',
    'a former place':
      'It used to live in `src/cart.ts`. The old `lib/x.ts` had a bug. `src/legacy/` collapsed into one file.',
    'a condition': 'Read `docs/local.md` if it exists.',
    'an example': 'Tests sit beside the code, e.g. `src/tax.test.ts`.',
    'what a program writes': 'The job writes its report to `docs/report.md`.',
    'comments and examples of code': '<!-- `src/cart.ts`\n`lib/x.ts` -->\n\n```ts\nimport "./src/cart.ts";\n```',
  })) {
    it(`is silent on ${trap}`, async () => {
      await repo.silent(text);
      await repo.silent(text, 'HANDSHAKE.md');
    });
  }

  for (const [how, text, path] of [
    ['literal brackets', '`app/[id]/page.tsx`, `app/(shop)/`'],
    ['a folder from the root', '`/src/types/`'],
    ['a child bullet', '- `src/ui/`\n  - `button.tsx`'],
    ['a tree', '```\nsrc/\n├── types/\n│   └── user.ts\n└── größe.ts\n```'],
    ['a path beside the file', '`src/main.ts`, [config](lib/config.ts)', 'web/AGENTS.md'],
    ['an alias', '`@/types/user`'],
    ['a .js import of a .ts file', '`./types/user.js`'],
    ['spaces', '`docs/my notes.md`, [notes](docs/my%20notes.md), [notes](<docs/my notes.md>)'],
  ]) {
    it(`resolves ${how}`, async () => {
      assert.deepEqual([...new Set((await repo.judge(text, path)).map(({ verdict }) => verdict.kind))], ['match']);
    });
  }

  it('holds a handshake to more than an instruction file', async () => {
    await repo.silent('Rates are in `src/rates.json`.');
    await repo.rot('Rates are in `src/rates.json`.', 'HANDSHAKE.md');
  });
});

describe('paths in a working tree', () => {
  it('sees what is not committed', async () => {
    const repo = new Repo(filesNamed('src/a.ts', 'src/b.ts', 'src/c.ts'));
    repo.remove('src/a.ts');
    repo.git('mv', 'src/b.ts', 'src/beta.ts');
    repo.write(filesNamed('lib/fresh.ts'));
    renameSync(repo.path('src/c.ts'), repo.path('lib/c.ts'));
    assert.equal((await repo.rot('`src/a.ts`')).evidence, '`src/a.ts` was deleted in the working tree.');
    assert.equal((await repo.rot('`src/b.ts`')).fixed, '`src/beta.ts`');
    assert.equal((await repo.rot('`src/c.ts`')).fixed, '`lib/c.ts`');
    assert.deepEqual(await repo.verdicts('`fresh.ts`'), ['match fresh.ts']);
    assert.deepEqual((await (await repo.checker()).files()).sort(), ['lib/c.ts', 'lib/fresh.ts', 'src/beta.ts']);
  });

  it('finds nothing in an ignored path, built or not', async () => {
    const repo = new Repo({ '.gitignore': 'src/api/\n', 'src/a.ts': '' });
    await repo.silent('`src/api/client.ts`, `src/api/`', 'HANDSHAKE.md');
    repo.write({ 'src/api/client.ts': '' });
    await repo.silent('`src/api/client.ts`, `src/api/`', 'HANDSHAKE.md');
  });

  it('looks neither into a submodule nor through a link that leaves the project', async () => {
    const repo = new Repo({ '.gitmodules': '[submodule "x"]\n\tpath = lib/x\n', 'lib/x/.keep': '' });
    writeFileSync(join(repo.home, 'notes.md'), '');
    symlinkSync(repo.home, repo.path('docs'), 'junction');
    assert.deepEqual(await repo.verdicts('`lib/x/a.ts`, `docs/notes.md`'), [
      'unknown lib/x/a.ts',
      'unknown docs/notes.md',
    ]);
  });

  it('says that a shallow clone cannot tell', async () => {
    const origin = new Repo(filesNamed('src/a.ts', 'src/b.ts'));
    origin.remove('src/a.ts');
    origin.commit('Delete');
    const clone = new Repo({}, { git: false });
    clone.git('clone', '-q', '--depth=1', '--no-local', origin.root, '.');
    const judged = await clone.judge('`src/a.ts`, commit `abc1234`, on branch `feat/cart`');
    assert.deepEqual(
      judged.map(({ verdict }) => verdict.reason),
      Array(3).fill('A shallow clone has no history to tell.'),
    );
    assert.match((await clone.checker()).caveat(), /shallow clone/);
    assert.equal((await origin.checker()).caveat(), undefined);
  });

  it('works without git', async () => {
    const repo = new Repo({ 'src/ui/a.ts': '', '.gitignore': '*.gen.ts\n' }, { git: false });
    const verdicts = await repo.verdicts('`a.ts`, `src/b.ts`, `src/c.gen.ts`');
    assert.deepEqual(verdicts, ['match a.ts', 'mismatch src/b.ts', 'unknown src/c.gen.ts']);
  });
});
