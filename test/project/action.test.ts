import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { actionStep } from '../support/action';
import { ROOT, Sandbox } from '../support/sandbox';

const AGENTS = '# Shop\n\n- The cart is in `src/cart.js`.\n- Tax is in `src/tax.js`.\n';

/** On main, one line has been false for a while. The pull request makes another false. */
function pullRequest(...cloneFlags) {
  const files = { 'web, 100%/AGENTS.md': AGENTS, 'web, 100%/src/a.js': '' };
  const origin = new Sandbox({ ...files, 'web, 100%/src/cart.js': 'cart', 'web, 100%/src/tax.js': 'tax' });
  origin.git('rm', '-q', 'web, 100%/src/tax.js');
  origin.commit('Drop the tax');
  origin.git('switch', '-q', '-c', 'change');
  origin.git('rm', '-q', 'web, 100%/src/cart.js');
  origin.commit('Drop the cart');
  const runner = new Sandbox({}, { git: false });
  runner.git('clone', '-q', '-b', 'change', ...cloneFlags, pathToFileURL(origin.root).href, '.');
  return runner;
}

function check(runner, env, inputs = {}) {
  const step = actionStep('Check', ROOT, inputs);
  const options = { cwd: resolve(runner.root, step.cwd), env: { ...runner.env, ...step.env, ...env } };
  const { status, stdout, stderr } = spawnSync('bash', step.args, { ...options, encoding: 'utf8' });
  return { status, stderr, annotations: stdout.split('\n').filter((line) => line.startsWith('::')) };
}

describe('the GitHub Action', () => {
  it('annotates only the rot that a pull request caused, by its path from the root', () => {
    const inputs = { 'working-directory': 'web, 100%' };
    const { status, annotations, stderr } = check(pullRequest(), { GITHUB_BASE_REF: 'main' }, inputs);
    assert.deepEqual([status, annotations.length], [1, 1], stderr);
    assert.match(
      annotations[0],
      /^::warning file=web%2C 100%25\/AGENTS\.md,line=3,endLine=3,col=\d+,endColumn=\d+,title=Handshake dead-path::.*cart\.js/,
    );
  });

  it('annotates all rot on a push', () => {
    const { status, annotations } = check(pullRequest(), { GITHUB_BASE_REF: '' });
    assert.deepEqual([status, annotations.filter((line) => line.includes('dead-path')).length], [1, 2]);
  });

  it('passes a branch that caused none', () => {
    const { status, annotations } = check(pullRequest(), { GITHUB_BASE_REF: 'main' }, { since: 'HEAD' });
    assert.deepEqual([status, annotations], [0, []]);
  });

  it('says that the clone is shallow, on a pull request and on a push', () => {
    const runner = pullRequest('--depth', '1');
    const { status, annotations } = check(runner, { GITHUB_BASE_REF: 'main' });
    assert.equal(status, 1);
    assert.match(annotations.join('\n'), /^::error title=Handshake::The clone is shallow.*fetch-depth: 0.*$/);
    assert.match(check(runner, {}).annotations.join('\n'), /^::warning title=Handshake::.*shallow/m);
  });
});
