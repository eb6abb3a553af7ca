import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { filesNamed, Repo } from '../support';

const json = (value) => `${JSON.stringify(value, undefined, 2)}\n`;
const manifest = (fields) => json({ name: 'shop', bin: { shop: 'src/cli.ts' }, ...fields });
const cli = (...names) => names.map((name) => `program.command('${name}');\n`).join('');

/** A small project that has been reworked once, so that sentences about its past are false. */
export function reworkedShop() {
  const gone = ['src/pool.ts', 'src/legacy/a.ts', 'scripts/seed.sh', 'docs/api.md', 'NOTES.md', 'SHOP.md', 'yarn.lock'];
  const repo = new Repo({
    ...filesNamed(...gone, 'src/auth.ts', 'src/userProfile.ts', 'src/ui/Button.tsx', 'docs/guide.md', 'docs/logo.png'),
    ...filesNamed('scripts/build.sh', 'test/cart.test.ts', 'AGENTS.md', 'web/AGENTS.md', 'vendored/crates.io/a.rs'),
    ...filesNamed('spec/dummy/app.rb', 'core/api/Api.kt', 'core/ui/Ui.kt'),
    'src/cart.ts': 'export function computeTotal(items) {}\nexport class CartStore {}\nuse(process.env.LEGACY_URL);\n',
    'src/tax.ts': 'export function addTax(price) {}\nexport function roundPrice(price) {}\n',
    ...filesNamed('py/shop/mail/__init__.py', 'py/shop/mail/queue.py', 'web/src/views/Home.vue', 'bin/rails'),
    ...filesNamed(
      'test/pool_test.rb',
      'db/029_add_kind.sql',
      'backend/src/api.rs',
      'frontend/a.ts',
      'src/commands/sync.ts',
      '.eslintrc.json',
    ),
    'py/tests/test_mail.py': 'def test_mail_is_queued():\n    pass\n',
    'src/stock.rs': 'pub struct Stock {\n    pub items_left: u32,\n}\nfn count() {\n    let create_new = true;\n}\n',
    'src/chat.ts': 'useChat({\n  sendAutomaticallyWhen: (opts) => true,\n});\n',
    'examples/demo.ts': 'export function renderDemoPage() {}\n',
    Makefile: 'export UV_CACHE_DIR = .cache\nall:\n\ttrue\ndeploy:\n\tship\n',
    'Taskfile.yml': 'tasks:\n  build:\n    cmd: tsc\n  docs:serve:\n    cmd: serve\n',
    'settings.gradle': "include ':core:api'\ninclude ':core:ui'\n",
    '.gitmodules': '[submodule "protos"]\n\tpath = lib/protos\n',
    'package.json': manifest({
      version: '2.1.0',
      scripts: { start: 'node src/server.js', build: 'tsc', lint: 'eslint .' },
      dependencies: { react: '^18.0.0', 'left-pad': '^1.0.0', moment: '^2.0.0', redis: '^4.0.0' },
      devDependencies: { prettier: '^3.0.0', jest: '^29.0.0' },
    }),
  });
  repo.remove(...gone, 'src/legacy', 'vendored', 'web/AGENTS.md', 'core/api', '.gitmodules');
  repo.remove('py/shop/mail/queue.py', 'py/tests', 'src/stock.rs', 'src/chat.ts', 'examples', 'test/pool_test.rb');
  repo.remove('src/commands', 'backend', 'frontend', 'db', '.eslintrc.json');
  repo.git('mv', 'src/auth.ts', 'src/login.ts');
  repo.write({ 'gem/README.md': '' });
  repo.git('mv', 'spec', 'gem/spec');
  symlinkSync('AGENTS.md', repo.path('GEMINI.md'));
  repo.commit('Rework', {
    'src/cart.ts':
      "import { addTax } from './tax';\n// computeTotal was slow.\nexport function sumTotal(items) {}\nexport function loadUserCart(id) {}\n",
    'src/tax.ts': 'export function addTax(price) {}\n',
    'src/money.ts': 'export function roundPrice(price) {}\nexport const maxRetries = 5;\n',
    'src/server.ts': "const PORT = 8080;\nconst instructions = read('SHOP.md');\nlog('frontend');\n",
    'src/cli.ts': `${cli('list', 'show', 'order', 'refund')}program.option('--dry-run');\n`,
    'src/commands/export.command.ts':
      "class Export extends Command {\n  constructor() {\n    super('export');\n  }\n}\n",
    'src/orders.ts': "class Orders extends Command {\n  constructor(name) {\n    super(name || 'archive');\n  }\n}\n",
    'go.mod': 'module shop.test/tool\n\ngo 1.24.0\n',
    Dockerfile: 'FROM golang:1.25.8-alpine\n',
    'global.json': json({ sdk: { version: '9.0.100' } }),
    'pnpm-workspace.yaml': 'packages:\n  - web\ncatalog:\n  zod: ^4.1.0\n',
    'compose.yaml': 'services:\n  cache:\n    image: redis\n',
    Makefile: 'include mk/*.mk\nall:\n\ttrue\n',
    'mk/tools.mk': 'tools:\n\ttrue\n',
    'settings.gradle': "include ':core:ui'\n",
    'build.gradle': 'kotlin { jvmToolchain(21) }\n',
    'tool/Tool.csproj': '<Project><TargetFramework>net9.0</TargetFramework></Project>\n',
    'pyproject.toml': '[project]\nrequires-python = ">=3.12"\n\n[tool.ruff]\nline-length = 120\n',
    'tsconfig.json': json({ compilerOptions: { strict: true } }),
    'Taskfile.yml': 'tasks:\n  build:\n    cmd: tsc\n',
    'Cargo.toml': '[package]\nname = "stock"\nrust-version = "1.89.0"\n',
    'docs/setup.md': '# Setup\n\n## 🚀 First steps\n',
    'pnpm-lock.yaml': '',
    'composer.json': json({ require: { 'symfony/framework-bundle': '^8.0' } }),
    '.ruby-version': '3.4.1\n',
    '.gitignore': 'dist/\n.env\n',
    'web/package.json': json({ name: 'web', dependencies: { vite: '^6.0.0' } }),
    'package.json': manifest({
      version: '2.4.0',
      engines: { node: '>=22' },
      scripts: { start: 'tsx src/server.ts', build: 'tsc', test: 'vitest' },
      dependencies: { react: '^19.0.0' },
      devDependencies: { vitest: '^3.0.0', vite: '^5.0.0' },
    }),
  });
  return repo;
}

/**
 * The rows of sentences.tsv, each with whether a CLAUDE.md that holds it raises an alarm, and by which rules. The label
 * `missed` marks a false sentence that no rule can yet tell from a true one.
 */
export async function judgeSentences() {
  const repo = reworkedShop();
  await repo.checker();
  const [, ...lines] = readFileSync(join(__dirname, 'sentences.tsv'), 'utf8').trimEnd().split(/\r?\n/);
  const rows = lines.map(async (line) => {
    const [label, sentence, file] = line.split('\t');
    const verdicts = (await repo.judge(sentence.replaceAll('\\n', '\n'), file)).map(({ verdict }) => verdict);
    const isFlagged = verdicts.some(({ kind, info }) => kind === 'mismatch' && !info);
    return { sentence, label, isFalse: label !== 'true', isFlagged, rules: verdicts.flatMap(({ rule }) => rule ?? []) };
  });
  return Promise.all(rows);
}
