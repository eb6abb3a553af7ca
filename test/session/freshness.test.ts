import assert from 'node:assert/strict';
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Sandbox } from '../support/sandbox';

const DAYS = 24 * 60;
const crew = async (project, overrides?) => (await project.call('status', {}, overrides)).files[0];

function committedLongAgo(text) {
  const project = new Sandbox();
  project.advance(-10 * DAYS);
  project.commit('Add the handshake', { 'HANDSHAKE.md': text });
  project.clock = undefined;
  return project;
}

describe('freshness', () => {
  it('dates an undated file by its last commit, in a fresh clone too', async () => {
    const project = committedLongAgo('## Rules\n- Tabs\n');
    for (let index = 0; index < 30; index++) project.commit(`Change ${index}`, { 'a.txt': String(index) });
    project.git('clone', '-q', '.', '../clone');
    const cwd = join(project.folder, 'clone');
    assert.match(await project.show('status', {}, { cwd }), /updated 10 days ago, 30 commits since; stale \(medium\)/);
    assert.match((await project.call('boot', {}, { cwd })).context, /30 commits since[^]*stale/);

    project.git('clone', '-q', '--depth=1', pathToFileURL(project.root).href, '../shallow');
    const shallow = await crew(project, { cwd: join(project.folder, 'shallow') });
    assert.ok(shallow.stale);
    assert.match(shallow.problems[0], /shallow clone/);
  });

  it('falls back to the modification time outside git', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': '## Rules\n- Tabs\n' }, { git: false });
    utimesSync(project.path('HANDSHAKE.md'), new Date(), new Date('2020-01-02T03:04:05Z'));
    assert.equal((await crew(project)).updated, '2020-01-02T03:04:05.000Z');
  });

  const DOUBTS = {
    '02.05.2025': /ambiguous date.*2025-05-02 or 2025-02-05/,
    '2026-02-30': /impossible date/,
    '2999-01-01': /in the future/,
    yesterday: /not a date/,
    '2001-01-01': /git says it last changed on/,
  };
  for (const [date, message] of Object.entries(DOUBTS)) {
    it(`says what is wrong with the date ${date}, and a close puts it right`, async () => {
      const project = committedLongAgo(`---\nupdated: ${date}\n---\n## Rules\n`);
      assert.match((await project.call('boot')).context, message);
      assert.ok((await crew(project)).stale);
      await project.call('close', { summary: 'Worked.' });
      const { stale, problems } = await crew(project);
      assert.deepEqual({ stale, problems }, { stale: false, problems: [] });
    });
  }

  it('is not renewed by booting or noting; a close renews it, with no byte changed if nothing happened', async () => {
    const project = committedLongAgo('## In flight\n');
    await project.call('boot');
    project.advance(60);
    await project.call('boot');
    assert.ok((await crew(project)).stale);
    await project.call('close');
    assert.equal((await crew(project)).stale, false);
    assert.equal(project.git('status', '--porcelain'), '');
    project.advance(25 * 60);
    await project.call('note', { kind: 'task', text: 'One' });
    assert.ok((await crew(project)).stale);
  });

  it('believes a date that the user sets after a close', async () => {
    const project = new Sandbox();
    await project.call('boot');
    await project.call('close');
    project.write({ 'HANDSHAKE.md': project.read().replace(/updated: .*/, 'updated: 2020-01-01') });
    assert.ok((await crew(project)).stale);
  });

  it('counts no commit that touches only the handshake', async () => {
    const project = new Sandbox();
    await project.call('boot');
    project.commit('Add the handshake');
    assert.equal((await crew(project)).commits, 0);
    project.commit('Add code', { 'a.js': '' });
    assert.equal((await crew(project)).commits, 1);
  });

  it('takes limits and watched files from the config, however it is typed', async () => {
    const config =
      'Staleness:\n\tCrew: { hours: "2", level: HIGH }\nwatch:\n  - run.log\n  - { path: gone.log, level: medium }\n';
    const project = new Sandbox({ '.handshake/config.yaml': config, 'run.log': '' });
    await project.call('boot');
    const states = async () =>
      (await project.call('status')).files
        .filter(({ type }) => type !== 'captain')
        .map(({ path, stale, level }) => `${path} ${stale} ${level}`);
    project.advance(3 * 60);
    assert.deepEqual(await states(), ['HANDSHAKE.md true high', 'run.log false low', 'gone.log true medium']);
    project.advance(DAYS);
    assert.equal((await states())[1], 'run.log true low');
    assert.deepEqual(project.warnings, []);
  });
});
