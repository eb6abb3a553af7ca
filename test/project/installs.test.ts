import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'yaml';
import { actionStep } from '../support/action';
import { ROOT, Sandbox } from '../support/sandbox';

const NOTICE = /^markdown-it [\d.]+ \(MIT\)\n\nCopyright/m;

/** npm keeps the user's own settings, so that it finds its registry and its cache. */
const NPM_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?:package|lifecycle|config_local)|^INIT_CWD$/.test(name)),
);

function npm(cwd, ...args) {
  const shell = process.platform === 'win32';
  return execFileSync('npm', args, { cwd, env: NPM_ENV, encoding: 'utf8', stdio: 'pipe', shell });
}

/** Installs the package outside the checkout, and runs the main job and each kind of bundle from there. */
function installAndRun(source, { globally = false } = {}) {
  const project = new Sandbox(
    { 'README.md': '# Shop\n\nSells socks to everyone.\n', 'a.js': '' },
    { name: 'mein Läden' },
  );
  const prefix = join(project.folder, 'tools ünd more');
  mkdirSync(prefix);
  npm(prefix, 'install', '--prefer-offline', '--prefix', prefix, `--global=${globally}`, source);
  const [lib, bins] = process.platform === 'win32' ? ['', ''] : ['lib', 'bin'];
  const modules = join(prefix, globally ? lib : '', 'node_modules');
  const bin = globally ? join(prefix, bins, 'handshake') : join(modules, '.bin', 'handshake');
  const run = (args, input = '') =>
    execFileSync(bin, args, {
      cwd: project.root,
      env: project.env,
      input,
      encoding: 'utf8',
      shell: process.platform === 'win32',
    });
  assert.match(run(['boot']), /Sells socks/);
  run(['note', 'task', 'Paint']);
  run(['close']);
  assert.deepEqual(JSON.parse(run(['check', '--json'])).files[0].diagnostics, []);
  const [{ entry }] = parse(readFileSync(join(ROOT, '.pre-commit-hooks.yaml'), 'utf8'));
  assert.match(run(entry.split(' ').slice(1)), /^No problems/);
  assert.match(readFileSync(join(modules, 'handshakex', 'dist', 'THIRD-PARTY-NOTICES.txt'), 'utf8'), NOTICE);
  const start = { session_id: 'a', cwd: project.root, hook_event_name: 'SessionStart', source: 'startup' };
  assert.match(run(['hook', 'claude'], JSON.stringify(start)), /Paint/);
  assert.deepEqual(
    readdirSync(modules).filter((name) => !name.startsWith('.')),
    ['handshakex'],
  );
}

describe('a fresh clone', function () {
  this.timeout(900_000);
  let clone, started;

  before(() => {
    clone = new Sandbox({}, { name: 'fresh clöne' });
    const files = execFileSync('git', ['ls-files', '-z', '-co', '--exclude-standard'], {
      cwd: ROOT,
      encoding: 'utf8',
    }).split('\0');
    for (const file of files.filter((name) => name && existsSync(join(ROOT, name))))
      cpSync(join(ROOT, file), clone.path(file));
    clone.commit('Copy');
    started = npm(clone.root, 'start');
  });

  it('boots the example with `npm start`, and leaves a VSIX under 3.5 MB with the line that installs it', () => {
    const [, vsix] = /code --install-extension "(.+\.vsix)"/.exec(started) ?? [];
    assert.match(started, /A small web shop/);
    assert.equal(join(vsix, '..'), clone.root);
    assert.ok(statSync(vsix).size < 3_500_000);
    assert.equal(clone.git('status', '--porcelain'), '');
  });

  it("puts the notices in the VSIX, and no dead link on the store's page", () => {
    const [, vsix] = /code --install-extension "(.+\.vsix)"/.exec(started) ?? [];
    const read = (name) => execFileSync('unzip', ['-p', vsix, `extension/${name}`], { encoding: 'utf8' });
    assert.match(read('dist/THIRD-PARTY-NOTICES.txt'), NOTICE);
    assert.match(read('readme.md'), /^# Handshake/);
    assert.doesNotMatch(read('readme.md').replace(/^```[^]*?^```|`.*?`/gm, ''), /\]\((?!https:|#)/);
  });

  it('writes plugins with `npm run package` that run with nothing beside them', () => {
    npm(clone.root, 'run', 'package');
    const project = new Sandbox({ 'README.md': '# Shop\n\nSells socks to everyone.\n' });
    const plugin = join(project.folder, 'plugin');
    cpSync(clone.path('marketplace/plugins/claude'), plugin, { recursive: true });
    const input = JSON.stringify({ session_id: 'a', cwd: project.root, hook_event_name: 'SessionStart' });
    const options = { cwd: project.root, env: project.env, input, encoding: 'utf8' };
    assert.match(execFileSync('sh', [join(plugin, 'dist', 'hook.sh')], options), /Sells socks/);
    assert.match(readFileSync(join(plugin, 'dist', 'THIRD-PARTY-NOTICES.txt'), 'utf8'), NOTICE);
    assert.equal(clone.git('status', '--porcelain') + project.git('status', '--porcelain'), '');
  });

  it("builds and checks with the GitHub Action's own steps", () => {
    const action = new Sandbox({}, { git: false });
    action.git('clone', '-q', clone.root, '.');
    const project = new Sandbox({ 'AGENTS.md': '# Shop\n\nThe cart is in `src/cart.js`.\n', 'src/cart.js': '' });
    const [, checked] = ['Build Handshake', 'Check'].map((name) => {
      const { args, cwd, env } = actionStep(name, action.root);
      const options = { cwd: resolve(project.root, cwd), env: { ...NPM_ENV, GITHUB_BASE_REF: '', ...env } };
      return execFileSync('bash', args, { ...options, encoding: 'utf8' });
    });
    assert.match(checked, /^No problems in 1 file\. Claims: 1 verified/);
  });

  it('packs a tarball that installs and runs', () => {
    npm(clone.root, 'pack', '--pack-destination', clone.folder);
    installAndRun(
      join(
        clone.folder,
        readdirSync(clone.folder).find((name) => name.endsWith('.tgz')),
      ),
    );
  });

  it('installs globally and runs from its git URL', () => {
    const bare = new Sandbox({}, { git: false });
    bare.git('clone', '-q', '--bare', clone.root, '.');
    installAndRun(`git+${pathToFileURL(bare.root).href}`, { globally: true });
  });

  it('names no registry in its lock file', () => {
    assert.doesNotMatch(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'), /"resolved"/);
  });
});
