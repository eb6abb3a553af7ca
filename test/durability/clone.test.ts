import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { Sandbox } from '../support/sandbox';

describe('a cloned repository', () => {
  for (const target of ['../..', '../../src']) {
    it(`deletes nothing through a temporary folder that links to ${target}`, () => {
      const project = new Sandbox({ 'src/a.js': '1\n', 'src/my2l82qz2wf9rxzp': 'named like a temporary file\n' });
      fs.mkdirSync(project.path('.handshake/local'), { recursive: true });
      fs.symlinkSync(target, project.path('.handshake/local/tmp'));
      project.commit('Link');
      project.cli(['boot']);
      assert.equal(project.git('ls-files', '--deleted'), '');
    });
  }

  it('runs no filter of a committed folder that is shaped like a git directory', () => {
    const inner = new Sandbox({ 'f.txt': '1\n' });
    const project = new Sandbox();
    const ran = join(project.folder, 'ran');
    for (const name of ['HEAD', 'objects', 'refs', 'index'])
      fs.cpSync(inner.path(`.git/${name}`), project.path(`pkg/${name}`), { recursive: true });
    project.commit('Package', {
      'pkg/f.txt': '1\n',
      'pkg/config': `[core]\nrepositoryformatversion=0\nbare=false\nworktree=.\n[filter "x"]\nclean="touch ${ran}; cat"\n`,
      'pkg/.gitattributes': 'f.txt filter=x\n',
      'pkg/HANDSHAKE.md': '---\nhandshake: crew\n---\n# p\n## Identity\n- See `src/gone.js`\n',
    });
    project.cli(['check']);
    assert.match(project.cli(['-C', 'pkg', 'boot', '--peek']).stdout, /Branch `main` at/);
    assert.equal(fs.existsSync(ran), false);
  });
});
