import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { CLI, Sandbox } from '../support/sandbox';
import { assertTwoLines, occurrences } from '../support/text';

const GOOD = '## Rules\n\n- Prices are cents\n\n## In flight\n\n- [ ] Cart\n';

/** Runs a shell script in a mount namespace of its own, where the system allows one. `"$@"` is the command line. */
function withMounts(project, script) {
  const run = (text) =>
    spawnSync('unshare', ['-rm', 'sh', '-ec', text, 'sh', process.execPath, CLI], {
      cwd: project.root,
      env: project.env,
      encoding: 'utf8',
    });
  return run('true').status === 0 ? run(script) : undefined;
}

describe('a handshake that cannot be written', () => {
  const CASES = {
    'broken YAML': [`---\nupdated: [oops\n---\n${GOOD}`, /broken YAML frontmatter on line \d/],
    'conflict markers': [`${GOOD}<<<<<<< a\n- x\n=======\n- y\n>>>>>>> b\n`, /conflict markers on line 8/],
    'a marker with no end': [`<!-- handshake:begin state -->\n${GOOD}`, /no end marker on line 1/],
    'an open fence': [`${GOOD}\n\`\`\`\ncode\n`, /code fence on line 9/],
    'a wrapping fence': [`\`\`\`markdown\n${GOOD}\`\`\`\n`, /wrapped in one code fence/],
    'a newer format': [`---\nhandshake: crew\nformat: 9\n---\n${GOOD}`, /format 9/],
    'no write permission': [GOOD, /read-only/],
    'binary content': [Buffer.from([0x89, 0x50, 0, 0, 0, 1, 2, 0, 0]), /binary/],
    'over 5 MB': [GOOD + 'x'.repeat(5 * 2 ** 20), /too large.*5 MB/],
  };
  for (const [name, [content, cause]] of Object.entries(CASES)) {
    it(`for ${name} stays unchanged, and the note waits until it can be`, async () => {
      const project = new Sandbox({ 'HANDSHAKE.md': content }, { git: false });
      if (name === 'no write permission') chmodSync(project.path('HANDSHAKE.md'), 0o444);
      const { status, stderr } = project.cli(['note', 'task', 'Queued work']);
      assert.equal(status, 0);
      assertTwoLines(stderr, cause);
      await project.call('close');
      const { context } = await project.call('boot');
      assert.match(context, cause);
      assert.match(context, /Queued work/);
      if (!/binary|5 MB/.test(name)) assert.match(context, /Prices are cents/);
      assert.ok((await project.call('status')).tasks.active.some(({ text }) => text === 'Queued work'));
      assert.ok(readFileSync(project.path('HANDSHAKE.md')).equals(Buffer.from(content)));

      rmSync(project.path('HANDSHAKE.md'));
      project.write({ 'HANDSHAKE.md': GOOD });
      await project.call('boot');
      assert.equal(occurrences(project.read(), '] Queued work'), 1);
    });
  }

  it('during a rebase gets the note afterwards, on its own branch only', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': GOOD });
    project.git('branch', 'side');
    project.commit('Main', { 'a.txt': 'main' });
    project.git('checkout', '-q', 'side');
    project.commit('Side', { 'a.txt': 'side' });
    assert.throws(() => project.git('rebase', 'main'));
    assert.equal((await project.call('note', { kind: 'task', text: 'Side work' })).outcome, 'queued');
    assertTwoLines(project.warnings[0], /rebase is in progress/);
    project.git('rebase', '--abort');
    project.git('checkout', '-q', 'main');
    assert.match((await project.call('boot')).context, /Side work \(for branch `side`\)/);
    assert.equal(project.read(), GOOD);
    project.git('checkout', '-q', 'side');
    await project.call('boot');
    assert.match(project.read(), /Side work/);
  });

  it('on a full disk stays unchanged, and the note waits in the journal', async function () {
    const project = new Sandbox({ 'HANDSHAKE.md': GOOD });
    mkdirSync(project.path('.handshake'));
    const full = withMounts(
      project,
      'mount -t tmpfs -o size=4k tmpfs .handshake; head -c 4096 /dev/zero > .handshake/f; "$@" note task Later',
    );
    if (!full) this.skip();
    assert.equal(full.status, 0, full.stderr);
    assertTwoLines(full.stderr, /the disk is full/);
    assert.equal(project.read(), GOOD);
    await project.call('boot');
    assert.match(project.read(), /Later/);
  });

  it('is still written where a sandbox makes .git read-only, and the journal takes the events over later', async function () {
    const project = new Sandbox({ 'HANDSHAKE.md': GOOD });
    const script = 'mount --bind .git .git; mount -o remount,bind,ro .git; "$@" note event Sandboxed; "$@" close';
    const sandboxed = withMounts(project, script);
    if (!sandboxed) this.skip();
    assert.equal(sandboxed.status, 0, sandboxed.stderr);
    const written = project.read();
    assert.match(written, /\(user\): Sandboxed/);
    assert.match((await project.call('boot')).context, /## Continuation note\nNoted "Sandboxed"/);
    assert.match(project.read('.git/handshake/journal/main.root.jsonl'), /Sandboxed/);
    assert.equal(project.read(), written);
  });
});

describe('git that cannot be used', () => {
  const CASES = {
    'is missing': [{ PATH: '/nowhere' }, /not installed[^]*Install git/],
    'refuses the owner': [{ GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' }, /another user owns[^]*--add safe\.directory/],
    'cannot read its config': [{ GIT_CONFIG_COUNT: 'x' }, /could not read this repository \(.*GIT_CONFIG_COUNT/],
  };
  for (const [name, [env, cause]] of Object.entries(CASES)) {
    it(`is named in check, boot and doctor when it ${name}, and check fails`, async () => {
      const project = new Sandbox({ 'HANDSHAKE.md': `${GOOD}- [ ] See \`src/a.js\`\n`, 'src/a.js': '' });
      assert.equal((await project.call('check')).failed, false);
      const broken = { variables: { ...project.env, ...env } };
      assert.equal((await project.call('check', {}, broken)).failed, true);
      const report = await project.show('check', {}, broken);
      assert.match(report, cause);
      assert.doesNotMatch(report, /No problems/);
      assert.match(await project.show('check', { format: 'sarif' }, broken), cause);
      assert.match(await project.show('doctor', {}, broken), cause);
      assert.match((await project.call('boot', {}, broken)).context, /Git [^]*Prices are cents/);
      assert.match(project.warnings.join('\n'), cause);
      assert.equal((await project.call('note', { kind: 'task', text: 'Pay' }, broken)).outcome, 'written');
    });
  }

  it('is named when the last commit is damaged', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': GOOD });
    rmSync(project.path(`.git/objects/${project.git('rev-parse', 'HEAD').replace(/^../, '$&/')}`));
    assert.match(await project.show('check'), /Git could not read this repository[^]*incomplete/);
  });

  it('is named in a worktree that has lost its repository', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': GOOD });
    project.git('worktree', 'add', '-q', '../second');
    renameSync(project.root, project.path('../moved'));
    const cwd = project.path('../second');
    for (const command of ['check', 'boot', 'doctor'])
      assert.match(await project.show(command, {}, { cwd }), /cannot find the repository of this worktree/, command);
  });
});

describe('a faulty config', () => {
  it('is named with its line, and boot goes on with the other keys', async () => {
    const project = new Sandbox({
      'HANDSHAKE.md': GOOD,
      '.handshake/config.yaml': 'budget: { tokens: 90 }\nhistory: sometimes\n',
    });
    assert.ok((await project.call('boot')).tokens <= 90);
    assertTwoLines(project.warnings[0], /line 2: history: expected auto, file, local/);
  });
});
