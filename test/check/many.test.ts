import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadDocument, openProject } from '../../src/io/project';
import { findRot } from '../../src/operations/claims/rot';
import { afterRename, diagnostics } from './support';

const ROTTED = 'The cart is in `src/cart.ts`.\n';
const flagged = async (project, input = {}, overrides = {}) =>
  (await diagnostics(project, input, overrides)).filter(({ code }) => code === 'dead-path').map(({ path }) => path);

async function gitRuns(project, step) {
  const trace = join(project.folder, 'trace');
  writeFileSync(trace, '');
  project.env.GIT_TRACE = trace;
  await step();
  return [...readFileSync(trace, 'utf8').matchAll(/built-in: git ([\w-]+)/g)].map((match) => match[1]).sort();
}

describe('the files that assistants load', () => {
  it('are checked with what they import, but a page of a manual is not', async () => {
    const loaded = [
      '.claude/agents/tester.md',
      '.claude/commands/ship.md',
      '.claude/rules/cart.md',
      '.cursor/rules/cart.mdc',
      '.cursorrules',
      '.github/prompts/fix.prompt.md',
      'docs/deeper.md',
      'docs/style.md',
      'skills/cart/SKILL.md',
    ];
    const project = afterRename({
      ...Object.fromEntries([...loaded, 'docs/agents.md', 'docs/other.md'].map((path) => [path, ROTTED])),
      'docs/style.md': `${ROTTED}\n@deeper.md @../CLAUDE.md\n`,
      'CLAUDE.md': '@docs/style.md\n',
    });
    assert.deepEqual((await flagged(project)).sort(), loaded);
    assert.deepEqual(await flagged(project, { paths: ['docs/agents.md'] }), ['docs/agents.md']);
  });
});

describe('check on many files', () => {
  const withPackages = (count) =>
    afterRename(
      Object.fromEntries(Array.from({ length: count }, (_, n) => [`p${n}/AGENTS.md`, `${ROTTED}\`do${n}It()\``])),
    );

  it('starts git no more often than for two', async () => {
    const [few, many] = [withPackages(2), withPackages(30)];
    assert.deepEqual(await gitRuns(many, () => many.call('check')), await gitRuns(few, () => few.call('check')));
  });

  it('reads no history the second time, and still sees every change', async () => {
    const project = withPackages(2);
    const first = await diagnostics(project);
    const runs = await gitRuns(project, async () =>
      assert.equal(JSON.stringify(await diagnostics(project)), JSON.stringify(first)),
    );
    assert.deepEqual(runs, ['diff-index', 'ls-files', 'status', 'version']);
    project.write({ 'p0/AGENTS.md': 'Nothing.\n' });
    assert.deepEqual(await flagged(project), ['p1/AGENTS.md']);
    project.write({ 'src/cart.ts': '' });
    assert.deepEqual(await flagged(project), []);
    rmSync(project.path('src/cart.ts'));
    assert.deepEqual(await flagged(project), ['p1/AGENTS.md']);
  });

  it('counts the drift of a nested file in its own folder, across runs', async () => {
    const project = withPackages(2);
    const later = { now: () => new Date(Date.now() + 5 * 86_400_000) };
    const drift = async () =>
      (await diagnostics(project, {}, later))
        .filter(({ code }) => code === 'stale')
        .map((it) => `${it.path} ${/\d+ commits?/.exec(it.message)}`);
    project.commit('One', { 'p0/a.ts': '1' });
    assert.deepEqual(await drift(), ['p0/AGENTS.md 1 commit']);
    project.commit('Two', { 'p0/a.ts': '2', 'p1/a.ts': '' });
    assert.deepEqual(await drift(), ['p0/AGENTS.md 2 commits', 'p1/AGENTS.md 1 commit']);
  });

  it('shows its progress, and clears it', async () => {
    const lines = [];
    await withPackages(2).call('check', {}, { progress: (line) => lines.push(line) });
    assert.deepEqual(lines.slice(-2), ["Checking against git's history: 2 of 2 files", '']);
  });
});

describe("boot's rot", () => {
  for (const severity of ['error', 'info', 'off']) {
    it(`is what check reports under dead-path: ${severity}`, async () => {
      const sandbox = afterRename({
        'AGENTS.md': `${ROTTED}\nCreated \`src/cart.ts\`.\n`,
        '.handshake/config.yaml': `check: { severity: { dead-path: ${severity} } }\n`,
      });
      const project = await openProject(sandbox.root, sandbox.context());
      const rot = await findRot(project, loadDocument(project, 'AGENTS.md'));
      const reported = (await diagnostics(sandbox)).map((it) => [it.message, it.severity === 'info']);
      assert.deepEqual(
        rot.map(({ message, info }) => [message, info]),
        reported,
      );
      assert.equal(rot.length, severity === 'off' ? 0 : 2);
    });
  }
});
