import assert from 'node:assert/strict';
import { reworkedShop } from './accuracy/project';
import { filesNamed, Repo } from './support';

describe('what a verdict says', () => {
  let repo;
  before(() => (repo = reworkedShop()));

  for (const [text, rule, evidence] of [
    ['Format with Prettier.', 'dependency-left', /^`prettier` is no longer a dependency: it left `package.json` in /],
    ['The `core:api` module.', 'member-left', /no longer part of the project: it left `settings.gradle`/],
    ['Needs Node 20+.', 'other-minimum', /`package.json` has node `>=22`/],
    ['See `src/ui/button.tsx`.', 'letter-case', /Did you mean `src\/ui\/Button.tsx`/],
    ['Call `computeTotal()`.', 'definition-removed', /is no longer defined/],
    ['`npm start` runs `node src/server.js`.', 'runs-something-else', /`start` runs `tsx src\/server.ts`/],
  ]) {
    it(`names the rule ${rule}, and its proof`, async () => {
      const verdict = (await repo.mismatches(text)).map((each) => each.verdict).find((each) => each.rule === rule);
      assert.match(verdict.evidence, evidence);
    });
  }

  it('names the rule that excused a claim', async () => {
    const [{ verdict }] = await repo.judge("`src/pool.ts` isn't there any more.");
    assert.deepEqual([verdict.kind, verdict.rule], ['unknown', 'said-not-to-exist']);
  });

  it('tells the sender of a message where a name is defined', async () => {
    const verdictOn = async (text) =>
      (await repo.message(text)).claims.find(({ claim }) => claim.kind === 'symbol').verdict;
    assert.equal((await verdictOn('addTax is defined in src/tax.ts')).kind, 'match');
    assert.equal((await verdictOn('addTax is defined in src/cart.ts')).known, 'src/tax.ts');
    assert.equal((await verdictOn('makeInvoice() is defined in src/cart.ts')).rule, 'not-defined-there');
  });

  it('holds a skill to the project only when it shows that it is about it', async () => {
    const skill = '.claude/skills/cart/SKILL.md';
    assert.deepEqual(await repo.verdicts('Use `CartStore`.', skill), ['info CartStore']);
    const anchored = await repo.verdicts('Use `CartStore` with `src/cart.ts` and `src/tax.ts`.', skill);
    assert.equal(anchored[0], 'mismatch CartStore');
  });
});

describe('a safe fix', () => {
  let repo;
  before(() => {
    const scripts = JSON.stringify({ scripts: { seed: 'node tools/seed.js' } });
    repo = new Repo({ ...filesNamed('SHOP.md', 'tools/seed.js', 'tools/load.js'), 'package.json': scripts });
    repo.commit('Notes', {
      'CLAUDE.md': 'It reads AGENTS.md, SHOP.md.\nIt reads SHOP.md.\n`node tools/seed.js`\n`node tools/load.js`\n',
    });
    repo.git('mv', 'SHOP.md', 'AGENTS.md');
    repo.git('mv', 'tools', 'bin');
    repo.commit('Move');
  });
  const isSafe = async (text) => (await repo.rot(text)).fix.safe;

  it('does not make a line name the same file twice', async () =>
    assert.deepEqual([await isSafe('It reads AGENTS.md, SHOP.md.'), await isSafe('It reads SHOP.md.')], [false, true]));

  it('does not part a quoted script from package.json', async () =>
    assert.deepEqual([await isSafe('`node tools/seed.js`'), await isSafe('`node tools/load.js`')], [false, true]));
});

describe('paths that are there, though not on disk as written', () => {
  it('include those outside a sparse checkout', async () => {
    const origin = new Repo({ ...filesNamed('lib/x.js', 'lib/old.js'), 'lib/sum.js': 'function sumAll() {}\n' });
    origin.remove('lib/old.js');
    origin.commit('Delete');
    const clone = new Repo({}, { git: false });
    clone.git('clone', '-q', '--sparse', origin.root, '.');
    assert.deepEqual(await clone.verdicts('`lib/x.js`, [x](lib/x.js), `lib/`, `sumAll()`, `lib/old.js`'), [
      'match lib/x.js',
      'match lib/x.js',
      'match lib/',
      'match sumAll',
      'mismatch lib/old.js',
    ]);
  });

  it('include those in another Unicode form', async () => {
    const [composed, decomposed] = ['NFC', 'NFD'].map((form) => (name) => `docs/café/${name}é.md`.normalize(form));
    const repo = new Repo(filesNamed(composed('a'), decomposed('b').replace('docs', 'notes')));
    const judged = await repo.judge(`[a](${decomposed('a')}), \`${composed('b').replace('docs', 'notes')}\``);
    assert.deepEqual(
      judged.map(({ verdict }) => verdict.kind),
      ['match', 'match'],
    );
  });
});

describe('a thing that history never had', () => {
  const VARIABLES = '- `SHOP_PORT`: the port\n- `SHOP_HOST`: the host\n- `SHOP_LOG_LEVEL`: how much is logged\n';
  const READS = 'listen(process.env.SHOP_PORT, process.env.SHOP_HOST);\n';

  it('is an alarm as a variable, where the code spells out the others of its prefix', async () => {
    assert.equal((await new Repo({ 'src/main.ts': READS }).rot(VARIABLES)).text, 'SHOP_LOG_LEVEL');
    await new Repo({ 'src/main.ts': `${READS}log(settings.log_level);\n` }).silent(VARIABLES);
    await new Repo({ 'compose.yml': 'SHOP_PORT: 1\nSHOP_HOST: a\n' }).silent(VARIABLES);
  });

  it('is an alarm as a listed program in a folder that is missing from a real one', async () => {
    const repo = new Repo(filesNamed('worker/agents/core/run.ts'));
    assert.deepEqual(await repo.verdicts('- **State**: `worker/agents/codegen/state.ts`'), [
      'mismatch worker/agents/codegen/state.ts',
    ]);
    await repo.silent('- **State**: `worker/codegen/phases/state.ts`');
  });
});

describe('a deleted path whose name lives on', () => {
  it('is no alarm where a dependency has that name', async () => {
    const text = 'The bot connects through discord.js.';
    const deleted = (dependencies) => {
      const manifest = JSON.stringify({ dependencies }, undefined, 2);
      const repo = new Repo({ ...filesNamed('discord.js'), 'package.json': manifest, 'CLAUDE.md': text });
      repo.remove('discord.js');
      repo.commit('Delete', {});
      return repo;
    };
    await deleted({ 'discord.js': '^14.0.0' }).silent(text);
    assert.equal((await deleted({ zod: '^4.0.0' }).rot(text)).rule, 'deleted');
  });

  it('is an alarm where the code names only a folder above it', async () => {
    const text = '- Networking: `internal/sandbox/network/`';
    const repo = new Repo({
      ...filesNamed('host/internal/sandbox/network/slot.go'),
      'api/main.go': 'import "shop/api/internal/sandbox"\n',
      'CLAUDE.md': text,
    });
    repo.remove('host');
    repo.commit('Delete', {});
    assert.equal((await repo.rot(text)).rule, 'deleted');
  });
});
