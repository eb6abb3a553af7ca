import assert from 'node:assert/strict';
import { Repo } from './support';

const manifest = (scripts, rest = {}) => JSON.stringify({ ...rest, scripts }, null, 2);

describe('claims about scripts', () => {
  let repo;
  before(() => {
    repo = new Repo({
      'package.json': manifest({ build: 'tsc', check: 'eslint .', seed: 'node seed.js', test: 'mocha' }),
      'web/package.json': manifest({ dev: 'vite' }, { name: '@shop/web' }),
      Makefile: 'CC := gcc\ninclude rules.mk\n.PHONY: all\nall test: deps\n\ttrue\nimage-%:\n\ttrue\n',
      'CLAUDE.md': '`npm run check`',
      'rules.mk': 'deps:\n\ttrue\n',
      justfile: 'port := "1"\nalias b := bundle\n@bundle target="x":\n  true\n',
    });
    repo.commit('Rename', { 'package.json': manifest({ build: 'tsc', verify: 'eslint .', test: 'mocha' }) });
  });

  for (const command of [
    'npm run build',
    'npm test',
    'pnpm build',
    'yarn run build',
    'CI=1 npm run -s build -- --watch',
    'cd web && npm run dev',
    'npm --prefix web run dev',
    'pnpm --filter @shop/web dev',
    'yarn workspace @shop/web dev',
    'make test',
    'make -j 4 deps V=1',
    'just bundle web',
    'just b',
  ]) {
    it(`confirms ${command}`, async () => {
      const judged = (await repo.judge(`Run \`${command}\`.`)).filter(({ claim }) => claim.kind === 'script');
      assert.deepEqual(
        judged.map(({ verdict }) => verdict.kind),
        ['match'],
      );
    });
  }

  for (const text of [
    '`npm run lint`',
    '`npm start`',
    '`pnpm test:e2e`',
    '`yarn seed`',
    '`make lint`',
    '`make all lint`',
    '`make CC`',
    '`just port`',
    '`cd web && npm run build`',
    '`make -C . lint`',
    'Before a commit, run npm run lint.',
    '```bash\n$ npm run lint  # style\n```',
    '- [ ] Run `npm run lint`',
  ]) {
    it(`flags ${JSON.stringify(text)}`, async () => assert.equal((await repo.rot(text)).code, 'dead-script'));
  }

  for (const text of [
    '`npm install`, `npm ci`, `npx lint`, `pnpm add zod`, `yarn`, `bun test`',
    '`pnpm tsc`',
    '`npm run <script>`',
    '`npm run lint --if-present`',
    '`make image-web`',
    '`make -f other.mk lint`',
    'Make sure to make tests, and just run them.',
    '```\nmake sure it works\n```',
    '`cd ../billing && npm run lint`',
    '`npm run dev`',
    'There is no `npm run lint`.',
    '- [ ] Add `npm run lint`',
    '```sh\ncd web\nnpm run dev\ncd ..\nnpm run build\n```',
    '```sh\n# npm run lint\n```',
  ]) {
    it(`is silent on ${JSON.stringify(text)}`, () => repo.silent(text));
  }

  it('proves a rename from the command that the script runs', async () => {
    const { fixed, fix, evidence } = await repo.rot('`npm run check`');
    assert.deepEqual([fixed, fix.safe], ['`npm run verify`', true]);
    assert.match(
      evidence,
      /^`npm run check`: `package.json` has no such script; it was renamed to `verify` in \w{7}\.$/,
    );
  });

  it('only suggests a close name', async () => {
    const { fixed, fix } = await repo.rot('`npm run biuld`');
    assert.deepEqual([fixed, fix.safe], ['`npm run build`', false]);
  });

  it('uses the manifest beside a nested file', async () => {
    assert.deepEqual(await repo.verdicts('`npm run dev`', 'web/AGENTS.md'), ['match npm run dev']);
  });

  it('needs history against a command whose manifest is absent', async () => {
    const plain = new Repo({ Makefile: 'lint:\n' });
    plain.remove('Makefile');
    plain.commit('Delete');
    assert.deepEqual(await plain.verdicts('`npm test`, `make lint`'), ['unknown npm test', 'mismatch make lint']);
  });
});
