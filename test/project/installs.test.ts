import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT, Sandbox } from '../support/sandbox';

/** npm keeps the user's own settings, so that it finds its registry and its cache. */
function npm(cwd, ...args) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?:package|lifecycle|config_local)|^INIT_CWD$/.test(name)),
  );
  return execFileSync('npm', args, { cwd, env, encoding: 'utf8', stdio: 'pipe', shell: process.platform === 'win32' });
}

/** Installs the package outside the checkout, and runs the main job and each kind of bundle from there. */
function installAndRun(source) {
  const project = new Sandbox(
    { 'README.md': '# Shop\n\nSells socks to everyone.\n', 'a.js': '' },
    { name: 'mein Läden' },
  );
  const prefix = join(project.folder, 'tools ünd more');
  mkdirSync(prefix);
  npm(prefix, 'install', '--prefer-offline', '--prefix', prefix, source);
  const bin = join(prefix, 'node_modules', '.bin', 'handshake');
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
  const start = { session_id: 'a', cwd: project.root, hook_event_name: 'SessionStart', source: 'startup' };
  assert.match(run(['hook', 'claude'], JSON.stringify(start)), /Paint/);
  assert.deepEqual(
    readdirSync(join(prefix, 'node_modules')).filter((name) => !name.startsWith('.')),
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

  it('boots the example with `npm start`, and leaves a VSIX under 3 MB with the line that installs it', () => {
    const [, vsix] = /code --install-extension "(.+\.vsix)"/.exec(started) ?? [];
    assert.match(started, /A small web shop/);
    assert.equal(join(vsix, '..'), clone.root);
    assert.ok(statSync(vsix).size < 3_000_000);
    assert.equal(clone.git('status', '--porcelain'), '');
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

  it('installs and runs from its git URL', () => {
    const bare = new Sandbox({}, { git: false });
    bare.git('clone', '-q', '--bare', clone.root, '.');
    installAndRun(`git+${pathToFileURL(bare.root).href}`);
  });

  it('names no registry in its lock file', () => {
    assert.doesNotMatch(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'), /"resolved"/);
  });
});
