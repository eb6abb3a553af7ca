import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { SECTION_TITLES } from '../../src/core/document/model';
import { CONTRIBUTIONS } from '../../src/extension/language/manifest';
import { ROOT, Sandbox } from '../support/sandbox';

const FIXTURES = join(__dirname, 'fixtures');

/** Runs the fixtures' assertions on the grammars as the manifest injects them. */
function runFixture(name, grammars = CONTRIBUTIONS.other.grammars) {
  const sandbox = new Sandbox({}, { git: false });
  const host = { language: 'markdown', scopeName: 'text.html.markdown', path: join(FIXTURES, 'host.tmLanguage.json') };
  const all = [host, ...grammars.map((grammar) => ({ ...grammar, path: join(ROOT, grammar.path) }))];
  const contributes = {
    languages: [{ id: 'markdown', extensions: ['.md'] }],
    grammars: all.map((grammar) => ({ ...grammar, path: relative(sandbox.root, grammar.path) })),
  };
  sandbox.write({ 'package.json': JSON.stringify({ contributes }) });
  const runner = require.resolve('vscode-tmgrammar-test/dist/unit.js');
  const args = [runner, '--config', sandbox.path('package.json'), name];
  return spawnSync(process.execPath, args, { cwd: FIXTURES, encoding: 'utf8' });
}

describe('the injected grammar', () => {
  for (const name of ['handshake.md', 'instance.md']) {
    it(`gives ${name} its scopes, and leaves code and prose alone`, () => {
      const { status, stdout, stderr } = runFixture(name);
      assert.equal(status, 0, stdout + stderr);
      assert.match(stdout, /run successfuly/);
    });
  }

  it('is what makes those assertions pass', () => {
    assert.match(runFixture('instance.md', []).stdout, /missing required scopes/);
  });

  it('knows every universal section', () => {
    const { repository } = JSON.parse(readFileSync(join(ROOT, 'syntaxes', 'handshake.tmLanguage.json'), 'utf8'));
    for (const title of Object.values(SECTION_TITLES))
      assert.match(`## ${title}`, new RegExp(repository.section.match));
  });
});
