import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { Sandbox } from '../support/sandbox';
import { occurrences } from '../support/text';

const HANDSHAKE = '# Shop\n\n## Rules\n\n- Never drop orders.\n\n## In flight\n';
const note = (project, text, overrides = {}) => project.call('note', { kind: 'decision', text }, overrides);

describe('a handshake that is only absent from this checkout', () => {
  const ways = {
    'an older branch': [
      ['checkout', '-q', 'old'],
      ['checkout', '-q', 'main'],
    ],
    'a detached HEAD': [
      ['checkout', '-q', '--detach', 'old'],
      ['checkout', '-q', 'main'],
    ],
    'a sparse checkout': [
      ['sparse-checkout', 'set', '--no-cone', '/src'],
      ['sparse-checkout', 'disable'],
    ],
    'a rebase': [
      ['-c', 'sequence.editor=sed -i 1ibreak', 'rebase', '-q', '-i', 'old'],
      ['rebase', '--continue'],
    ],
  };
  for (const [name, [away, back]] of Object.entries(ways)) {
    it(`is shown and not created in ${name}, and gets the notes afterwards`, async () => {
      const project = new Sandbox({ 'src/a.js': '1\n' });
      project.git('branch', 'old');
      project.commit('Handshake', { 'HANDSHAKE.md': HANDSHAKE });
      project.git(...away);
      assert.match((await project.call('boot')).context, /not in this checkout[^]*Never drop orders/);
      assert.equal((await note(project, 'Ship on Friday')).outcome, 'queued');
      await project.call('close');
      await assert.rejects(project.call('refresh'), /does not exist in this checkout/);
      assert.equal(project.exists('HANDSHAKE.md'), false);
      project.git(...back);
      await project.call('boot');
      assert.match(project.read(), /Never drop orders[^]*- Ship on Friday/);
    });
  }

  it("is neither created nor shown while it is only on a teammate's branch", async () => {
    const origin = new Sandbox();
    origin.git('switch', '-q', '-c', 'theirs');
    origin.commit('Handshake', { 'HANDSHAKE.md': HANDSHAKE });
    origin.git('switch', '-q', 'main');
    const clone = new Sandbox({}, { git: false });
    clone.git('clone', '-q', origin.root, '.');
    const { context } = await clone.call('boot');
    assert.match(context, /not in this checkout; it is on `origin\/theirs`/);
    assert.doesNotMatch(context, /Never drop orders/);
    clone.git('switch', '-q', 'theirs');
  });

  it('is not created on an older branch while git refuses to answer', async () => {
    const project = new Sandbox();
    await project.call('boot');
    project.git('branch', 'old');
    project.commit('Handshake');
    project.git('switch', '-q', 'old');
    const variables = { ...project.env, GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' };
    assert.match((await project.call('boot', {}, { variables })).context, /not in this checkout; it is on `main`/);
    project.git('switch', '-q', 'main');
  });

  it('is not created while it is in the stash, but `new crew` starts one', async () => {
    const project = new Sandbox();
    project.write({ 'HANDSHAKE.md': HANDSHAKE });
    project.git('stash', '-u');
    assert.equal((await project.call('boot')).created, false);
    await project.call('new', { type: 'crew' });
    assert.ok(project.exists('HANDSHAKE.md'));
  });
});

describe('a note that is queued in a worktree', () => {
  const ends = {
    'is removed': [
      ['worktree', 'remove', '../side'],
      ['checkout', '-q', 'feat'],
    ],
    'is removed with its branch': [
      ['worktree', 'remove', '../side'],
      ['branch', '-D', 'feat'],
    ],
    'leaves its branch': [
      ['-C', '../side', 'checkout', '-q', '--detach'],
      ['checkout', '-q', 'feat'],
    ],
  };
  for (const [name, commands] of Object.entries(ends)) {
    it(`is written once after that ${name}`, async () => {
      const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
      project.git('worktree', 'add', '-q', '-b', 'feat', '../side');
      fs.chmodSync(project.path('../side/HANDSHAKE.md'), 0o444);
      await note(project, 'Precious', { cwd: project.path('../side') });
      await project.call('boot');
      assert.doesNotMatch(project.read(), /Precious/);
      for (const command of commands) project.git(...command);
      await project.call('boot');
      assert.equal(occurrences(project.read(), 'Precious'), 1);
      project.write({ 'HANDSHAKE.md': HANDSHAKE });
      await project.call('boot');
      assert.doesNotMatch(project.read(), /Precious/);
    });
  }
});

describe('a write that meets another program', () => {
  /** Runs `code` in a real process just before each rename onto the handshake. */
  function noteWith(project, code) {
    const preload = join(project.folder, 'preload.cjs');
    fs.writeFileSync(
      preload,
      `const fs = require('fs'), rename = fs.renameSync; let tries = 0;
      const clean = () => require('child_process').execSync('git clean -fdxq');
      fs.renameSync = (from, to) => { if (to.endsWith('HANDSHAKE.md')) { tries++; ${code} } return rename(from, to); };`,
    );
    project.cli(['note', 'event', 'Precious'], { env: { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` } });
  }
  const kill = "process.kill(process.pid, 'SIGKILL')";
  const cases = {
    'git clean takes the staged file once': ['if (tries === 1) clean()', 1],
    'a reader holds the file for a while': ["if (tries < 4) throw Object.assign(new Error(), { code: 'EBUSY' })", 1],
    'git clean takes the staged file every time': ['clean()', 0],
    'git clean follows a kill before the rename': [`clean(); ${kill}`, 0],
    'git clean follows a kill after the rename': [`rename(from, to); clean(); ${kill}`, 1],
  };
  for (const [name, [code, atOnce]] of Object.entries(cases)) {
    it(`keeps the note once when ${name}`, async () => {
      const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
      noteWith(project, code);
      assert.equal(occurrences(project.read(), 'Precious'), atOnce);
      fs.appendFileSync(project.path('HANDSHAKE.md'), '\nTyped meanwhile.\n');
      await note(project, 'Later');
      assert.equal(occurrences(project.read(), 'Precious'), 1);
    });
  }
});

describe('notes that look alike', () => {
  it('are both kept as rules too', async () => {
    const project = new Sandbox();
    const differing = ['Build with -O2', 'Build with -o2', 'Write tools in C++', 'Write tools in C#'];
    for (const text of [...differing, 'build with `-O2`.']) await project.call('rule add', { text });
    assert.deepEqual(
      (await project.call('rule list')).rules.map(({ text }) => text),
      differing,
    );
  });

  it('are both kept when they differ in case, `*` or `_`, and once when only in form', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    const differing = [
      'Use -O2',
      'Use -o2',
      'Sort by _id',
      'Sort by id',
      'Lint *.js',
      'Lint .js',
      'Keep __init__',
      'Keep init',
      'MAX is 3',
      'max is 3',
    ];
    for (const text of [...differing, 'use `-O2`.', 'Sort  by **id**']) await note(project, text);
    assert.equal(project.read().split('Decisions')[1].match(/^- /gm)?.length, differing.length);
  });
});

describe("a CONTINUATION.md that is the user's", () => {
  const backlog = (lines) => `## Next\n${'- [ ] Stream the fills\n'.repeat(lines)}`;
  for (const [name, text, tracked] of [
    ['tracked', backlog(1), true],
    ['a long backlog', backlog(700), false],
  ]) {
    it(`stays when it is ${name}, and is delivered once`, async () => {
      const project = new Sandbox({
        'HANDSHAKE.md': HANDSHAKE,
        '.handshake/config.yaml': 'root: { continuation: true }\n',
      });
      project.write({ 'CONTINUATION.md': text });
      if (tracked) project.commit('Backlog');
      assert.match((await project.call('boot')).context, /Stream the fills/);
      await project.call('close', { summary: 'Priced the cart.' });
      const { context } = await project.call('boot');
      assert.doesNotMatch(context, /Stream the fills/);
      assert.match(context, /Priced the cart/);
      assert.equal(project.read('CONTINUATION.md'), text);
    });
  }
});
