import assert from 'node:assert/strict';
import { newCrewHandshake } from '../../src/core/project/crew';
import { survey } from '../../src/core/project/survey';
import { topLevel } from '../../src/io/top-level';
import { Sandbox } from '../support/sandbox';

/** The lines about the stack, the tests and the packages in the first handshake of a project with these files. */
function linesFor(files) {
  const written = Object.entries(files).map(([path, content]) => [
    path,
    typeof content === 'string' ? content : JSON.stringify(content),
  ]);
  const project = new Sandbox(Object.fromEntries(written), { git: false });
  return (
    newCrewHandshake(survey(topLevel(project.path('.'))), new Date()).match(
      /(?<=^- )(?:.*uilt with|Test|.*ackages|Version).*/gm,
    ) ?? []
  );
}

const MONOREPO = {
  'package.json': { scripts: { build: 'turbo build' } },
  'pnpm-workspace.yaml': 'packages:\n  - apps/*\n  - libs/**\n',
  'apps/web/package.json': {
    dependencies: { next: '15', react: '19' },
    devDependencies: { typescript: '5' },
    scripts: { test: 'vitest' },
  },
  'libs/db/package.json': {},
  'examples/vue/package.json': { dependencies: { vue: '3' } },
};

describe('the first handshake', () => {
  const cases = {
    'a Next.js app in a workspace': [
      MONOREPO,
      [
        'Built with TypeScript, Next.js.',
        'Packages: `apps/web` (Next.js), `libs/db`',
        'Test: `pnpm run test` in `apps/web`',
      ],
    ],
    'nothing that AGENTS.md says': [
      { ...MONOREPO, 'AGENTS.md': 'Next.js in apps/web, and libs/db. Run `pnpm test`.' },
      [],
    ],
    'a Rust workspace with a site for its docs, whatever words hold "rust"': [
      {
        'Cargo.toml': '[workspace]\nmembers = ["crates/*"]\n[workspace.package]\nversion = "2.1.0"\n',
        'crates/core/Cargo.toml': '[package]\nname = "core"\n',
        'crates/cli/Cargo.toml': '[package]\nname = "cli"\n',
        'package.json': { version: '1.0.0', scripts: { 'docs:build': 'vitepress build' } },
        'AGENTS.md': 'Trust the linter.',
      },
      ['Built with Rust.', 'Version: 2.1.0', 'Test: `cargo test --workspace`', 'Packages: `crates/cli`, `crates/core`'],
    ],
    'Python with uv': [
      {
        'pyproject.toml': '[project]\ndependencies = ["fastapi>=0.1"]\n',
        'uv.lock': '',
        'tests/test_a.py': 'def test_a(): pass',
      },
      ['Built with Python, FastAPI.', 'Test: `uv run pytest`'],
    ],
    'Python with unittest and no manifest': [
      { 'shop.py': '', 'tests/test_a.py': 'class A(unittest.TestCase): pass' },
      ['Built with Python.', 'Test: `python -m unittest discover tests`'],
    ],
    Django: [
      { 'requirements.txt': 'Django==5\n', 'manage.py': '' },
      ['Built with Python, Django.', 'Test: `python manage.py test`'],
    ],
    'no test command for Python without tests': [{ 'requirements.txt': 'flask-cors\n' }, ['Built with Python.']],
    "a project's own recipe before its language's": [
      { 'go.mod': 'module a\n', Makefile: 'test:\n\ttrue\n' },
      ['Built with Go.', 'Test: `make test`'],
    ],
    'a back end and a front end side by side': [
      { 'backend/pom.xml': '<a>spring-boot</a>', 'frontend/package.json': { dependencies: { vue: '3' } } },
      [
        'Built with Java, JavaScript, Spring Boot, Vue.',
        'Packages: `backend` (Spring Boot), `frontend` (Vue)',
        'Test: `mvn test` in `backend`',
      ],
    ],
    'no framework that only the tests or an extra use': [
      {
        'pyproject.toml':
          '[project]\ndependencies = ["flask"]\n\n[project.optional-dependencies]\nml = [\n  "torch",\n]\n[dependency-groups]\ndev = ["fastapi"]\n',
        'requirements-dev.txt': 'django\n',
      },
      ['Built with Python, Flask.'],
    ],
    "nothing of the docs' site or the test runner's bundler, and no version that stands for none": [
      {
        'package.json': { version: '0.0.0', devDependencies: { typescript: '5', vite: '7' } },
        'docs-site/package.json': { dependencies: { astro: '5' } },
      },
      ['Built with TypeScript.', 'Packages: `docs-site` (Astro)'],
    ],
    'no test command for a Swift or Dart package without tests': [
      { 'Package.swift': '.target(name: "Shop")', 'pubspec.yaml': 'name: shop\n' },
      ['Built with Swift, Dart.'],
    ],
    'the language of the sources, and not of the scripts': [
      { 'src/a.c': '', 'src/b.c': '', 'scripts/a.sh': '', 'scripts/b.sh': '', 'scripts/c.sh': '' },
      ['Built with C.'],
    ],
    'what it can from broken manifests': [
      { 'package.json': '{', 'Cargo.toml': '[', 'pnpm-workspace.yaml': ': [' },
      ['Built with Rust.', 'Test: `cargo test`'],
    ],
  };
  for (const [name, [files, lines]] of Object.entries(cases))
    it(`gives ${name}`, () => assert.deepEqual(linesFor(files), lines));

  it('names a manifest that it cannot read', async () => {
    const project = new Sandbox({ 'package.json': '{ "name": "shop", }', 'Cargo.toml': '[package]' }, { git: false });
    const warnings: string[] = [];
    await project.call('boot', {}, { warn: (message) => warnings.push(message) });
    assert.match(warnings.join('|'), /^package\.json is not valid JSON[^|]*$/);
  });

  for (const [readme, line] of [
    [
      '# NOTE\n\nThis repository needs Git LFS.\n\n# Ledger\n\nKeeps the books in order.\n',
      'Ledger. Keeps the books in order.',
    ],
    ['# ⚠️ Deprecated!\n\nUse the new one instead.\n', 'books'],
    ['# Getting Started\n\n# License\n', 'books'],
    [
      '<p>Keeps the books in order.</p>\n\n## Sponsors\n\nThank you to the following people:\n',
      'books. Keeps the books in order.',
    ],
    ['<img src="logo.png">\n\n## Why Books\n\nThey must be kept in order.\n', 'books. They must be kept in order.'],
    ['# Notes App\n', 'Notes App'],
    ['# We are hiring!\n', 'books'],
    ['# 🚧 Under construction 🚧\n', 'books'],
    ['# Hinweis\n\nDer Ordner zieht um.\n\n# Books\n\nKeeps them in order.\n', 'Books. Keeps them in order.'],
    ['# Books for shops\n', 'Books for shops'],
    ['# Tiny ledger\n\n`tiny-ledger`\n', 'Tiny ledger'],
  ])
    it(`takes no notice or chapter for the name, in ${JSON.stringify(readme)}`, () => {
      const project = new Sandbox({ 'README.md': readme }, { git: false, name: 'books' });
      assert.equal(
        /^- Project: (.*)/m.exec(newCrewHandshake(survey(topLevel(project.path('.'))), new Date()))[1],
        line,
      );
    });

  it("says the project's name once", () => {
    const project = new Sandbox(
      { 'README.md': '# Ledger\n\nLedger is a tool that keeps the books.\n' },
      { git: false },
    );
    const text = newCrewHandshake(survey(topLevel(project.path('.'))), new Date());
    assert.match(text, /^- Project: Ledger is a tool that keeps the books\.$/m);
  });
});
