import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { Sandbox } from '../support/sandbox';

describe('what Handshake needs of the machine', () => {
  it('names a git that is too old, and takes the oldest that works', () => {
    const project = new Sandbox({ 'bin/.keep': '' });
    const real = execFileSync('which', ['git'], { encoding: 'utf8' }).trim();
    const script = `#!/bin/sh\ncase "$*" in *--version) echo "git version $SAID";; *) exec "${real}" "$@";; esac\n`;
    writeFileSync(project.path('bin/git'), script, { mode: 0o755 });
    const isRefused = (SAID) => {
      const env = { SAID, PATH: project.path('bin') + delimiter + project.env.PATH };
      return /too old.*Install git 2\.24/.test(project.cli(['doctor'], { env }).stdout);
    };
    const versions = ['2.9.5', '2.23.1', '2.24.0', '2.100.0.windows.1', '3.0.0'];
    assert.deepEqual(versions.map(isRefused), [true, true, false, false, false]);
  });

  it('names a Node that is too old', () => {
    const project = new Sandbox({ 'old.cjs': 'delete process.getBuiltinModule;' });
    const { status, stderr } = project.cli(['--version'], { env: { NODE_OPTIONS: '--require ./old.cjs' } });
    assert.equal(status, 1);
    assert.match(stderr, /^Node\.js [\d.]+ is too old for Handshake\.\nInstall 20\.19, or 22\.3 or later\.\n$/);
  });
});
