import assert from 'node:assert/strict';
import { Repo } from './support';

describe('claims about functions, types and environment variables', () => {
  let repo;
  before(() => {
    repo = new Repo({
      'src/cart.ts':
        'import { useMemo } from "react";\nexport function addItem(id) {}\nexport function sumTotal(items) {}\n' +
        'export interface CartLine {}\nclass Basket {\n  async clearAll(force: boolean): Promise<void> {\n  }\n}\n' +
        'const url = process.env.LEGACY_URL;\nfunction movedAway() {}\n',
      'job.py': 'import os\ndef load_rows(path):\n    return os.environ.get("ROW_LIMIT")\n',
      'main.go': 'func (s *Server) HandleLogin(w Writer) {\n}\n',
      'README.md': 'Call `load_rows`.\n',
    });
    repo.remove('job.py', 'main.go');
    repo.commit('Rework', {
      'src/cart.ts': 'export function addItem(id) {}\nexport function computeTotal(items) {}\n',
      'src/other.ts': 'function movedAway() {}\n',
    });
  });

  it('confirms a name that the code has, wherever it went', async () => {
    assert.deepEqual(await repo.verdicts('`addItem(id)` and `movedAway`'), ['match addItem', 'match movedAway']);
  });

  for (const text of [
    '`CartLine`',
    'the `Basket` class',
    '`cart.clearAll()`',
    '`load_rows`',
    '`HandleLogin`',
    'Call load_rows() first.',
    'Set `LEGACY_URL`.',
    'Set ROW_LIMIT in the shell.',
    '`process.env.LEGACY_URL`',
    '```sh\nexport ROW_LIMIT=5\n```',
  ]) {
    it(`flags ${JSON.stringify(text)}`, async () =>
      assert.match((await repo.rot(text)).evidence, /is no longer in the code/));
  }

  it('offers the name that took its place', async () => {
    assert.equal((await repo.rot('Call `sumTotal()`.')).fixed, 'Call `computeTotal()`.');
  });

  it('does not know a name that the code never defined', async () => {
    assert.deepEqual(await repo.verdicts('`useMemo`, `NEVER_SET`'), ['unknown useMemo', 'unknown NEVER_SET']);
  });

  it('is silent where the text tells of the removal', () =>
    repo.silent('Replaced `sumTotal` with `computeTotal`. `LEGACY_URL` is no longer read.'));

  it('sees what is not committed', async () => {
    repo.write({ 'src/other.ts': '', 'src/line.ts': 'type CartLine = {};\n' });
    (await repo.checker()).invalidate();
    assert.deepEqual(await repo.verdicts('`movedAway`, `CartLine`'), ['mismatch movedAway', 'match CartLine']);
  });
});

describe('claims about versions', () => {
  let repo;
  before(() => {
    const dependencies = {
      react: '^18.2.0',
      next: '15.1.3',
      express: '~4.19.2',
      uuid: '^11.0.0',
      tailwindcss: '^4.0.0',
      ui: 'workspace:*',
    };
    repo = new Repo({
      'package.json': JSON.stringify({ dependencies }),
      'api/pyproject.toml': '[project]\ndependencies = ["Django>=5.0,<6", "pydantic[email]~=2.7"]\n',
      'api/requirements.txt': 'flask==3.0.2  # web\n',
      'core/Cargo.toml': '[dependencies]\ntokio = { version = "1.38", features = ["full"] }\n',
      'cli/go.mod': 'module x\n\nrequire (\n\tgithub.com/spf13/cobra v1.8.0\n)\n',
      Gemfile: "gem 'rails', '~> 7.1'\n",
    });
  });

  it('confirms a version that the manifest allows', async () => {
    const text =
      'React 18, React 17+, Next.js 15.1, `express@4.19.2`, Django 5.1, tokio 1.40, Flask 3, Rails 7.2, cobra v1.8.0';
    const judged = (await repo.judge(text)).filter(({ claim }) => claim.kind === 'version');
    assert.deepEqual(
      judged.map(({ verdict }) => verdict.kind),
      Array(9).fill('match'),
    );
  });

  for (const [text, fixed] of [
    ['Built with React 17.', 'Built with React 18.'],
    ['- **Next.js**: 14.2', '- **Next.js**: 15.1'],
    ['`express@5.0.0`', '`express@4.19.2`'],
    ['We use `express` v3 for the API.', 'We use `express` v4 for the API.'],
    ['| Tailwind CSS | ^3.4 |', '| Tailwind CSS | ^4.0 |'],
    ['Pydantic 1.x', 'Pydantic 2.x'],
    ['tokio (0.2)', 'tokio (1.38)'],
    ['Needs Flask 4+', 'Needs Flask 3+'],
  ]) {
    it(`corrects ${text}`, async () => {
      const rot = await repo.rot(text);
      assert.deepEqual([rot.code, rot.fixed, rot.fix.safe], ['wrong-fact', fixed, false]);
    });
  }

  for (const text of [
    'Ids are UUID v4.',
    'The next 3 steps. Next 2 weeks.',
    'Upgraded from React 17.',
    '- [ ] Upgrade to React 19',
    'React 17 → 18',
    'Do not use React 19.',
    'ui 2.0',
    'Vue 2',
  ]) {
    it(`is silent on ${text}`, () => repo.silent(text));
  }
});

describe('values beside a cited file', () => {
  let repo;
  before(() => {
    repo = new Repo({
      'src/server.ts': '// It was port 3000.\nconst timeout = 3000;\napp.listen(process.env.PORT ?? 8080);\n',
      'src/limits.ts': 'export const MAX_RETRIES: number = 5;\nexport const TTL = 60 * 60;\nconst WAIT_MS = 30_000;\n',
      'compose.yaml': 'ports:\n  - "5433:5432"\n',
    });
  });

  it('confirms them', async () => {
    const judged = await repo.judge(
      'Port 8080 (`src/server.ts`). `compose.yaml` maps port 5432. `MAX_RETRIES = 5` in `limits.ts`.',
    );
    const values = judged.filter(({ claim }) => ['port', 'constant'].includes(claim.kind));
    assert.deepEqual(
      values.map(({ verdict }) => verdict.path),
      ['src/server.ts', 'compose.yaml', 'src/limits.ts'],
    );
  });

  for (const [text, fixed] of [
    ['The API listens on port 3000 (`src/server.ts`).', 'The API listens on port 8080 (`src/server.ts`).'],
    ['- `src/server.ts`\n  - serves http://localhost:4000', '- `src/server.ts`\n  - serves http://localhost:8080'],
    ['`MAX_RETRIES` is 3, in `src/limits.ts`.', '`MAX_RETRIES` is 5, in `src/limits.ts`.'],
    ['See src/limits.ts: MAX_RETRIES = 10.', 'See src/limits.ts: MAX_RETRIES = 5.'],
  ]) {
    it(`corrects ${JSON.stringify(text)}`, async () => assert.equal((await repo.rot(text)).fixed, fixed));
  }

  for (const text of [
    'The API is in `src/server.ts`. Redis is on port 6379.',
    'Port 9000 (`src/limits.ts`)',
    '`TTL` is 3600 (`src/limits.ts`)',
    '`WAIT_MS` is 30 seconds (`src/limits.ts`)',
    '- [ ] Set `MAX_RETRIES = 9` in `src/limits.ts`',
  ]) {
    it(`is silent on ${text}`, () => repo.silent(text));
  }
});
