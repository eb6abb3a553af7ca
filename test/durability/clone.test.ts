import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { delimiter, join } from 'node:path';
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

  it('runs no `git` that it brings', () => {
    const project = new Sandbox({ git: '#!/bin/sh\n: > "$HOME/ran"\n', '.handshake/local/spool.jsonl': '' });
    fs.chmodSync(project.path('git'), 0o755);
    const { stdout } = project.cli(['boot'], { env: { PATH: `.${delimiter}${project.env.PATH}` } });
    assert.match(stdout, /Branch `main` at/);
    assert.equal(fs.existsSync(join(project.home, 'ran')), false);
  });

  it("copies nothing of the user's untracked files, whatever names or links to them", async () => {
    const project = new Sandbox({
      '.gitignore': '/.env\n/keys.txt\n',
      'KEYS.TXT': 'shared\n',
      'version.txt': '1.2.3\n',
      '.handshake/config.yaml': 'metrics: { A: { file: .env }, B: { file: keys.txt }, C: { file: version.txt } }\n',
    });
    fs.symlinkSync('.env', project.path('README.md'));
    project.commit('Link', { '.env': 'The private words of this machine are here.\n', 'keys.txt': 'private\n' });
    await project.call('refresh');
    assert.match(project.read(), /C: 1\.2\.3/);
    assert.doesNotMatch(project.read(), /private/);
    await project.call('trust', { yes: true });
    await project.call('refresh');
    assert.match(project.read(), /B: private/);
  });

  for (const [tracks, isRead] of [
    [['README.md', 'notes.md'], true],
    [[], true],
    [['README.md', 'docs/notes.md'], false],
  ] as const) {
    it(`${isRead ? 'follows' : 'does not follow'} a link to notes.md when git tracks [${tracks.join(', ')}]`, async () => {
      const project = new Sandbox();
      project.write({ 'notes.md': 'These are the words behind the link.\n', 'docs/notes.md': 'Others.\n' });
      fs.symlinkSync('notes.md', project.path('README.md'));
      for (const path of tracks) project.git('add', path);
      await project.call('boot');
      assert.equal(project.read().includes('behind the link'), isRead);
    });
  }

  it("takes no other folder for Handshake's archive", async () => {
    const project = new Sandbox({ 'docs/a.md': '', '.handshake/config.yaml': '' });
    fs.symlinkSync('../docs', project.path('.handshake/archive'));
    project.commit('Link');
    project.write({ 'docs/mine.md': '- Private words\n' });
    await project.call('boot');
    assert.doesNotMatch(await project.show('recall', { query: 'words' }).catch(String), /Private/);
  });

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
