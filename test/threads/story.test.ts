import assert from 'node:assert/strict';
import { threadPage } from '../../src/extension/view/thread-page';
import { workContent } from '../../src/extension/view/work';
import { storyOf } from '../../src/operations/threads/story';
import { HANDSHAKE } from '../assistants/support';
import { Sandbox } from '../support/sandbox';
import { driven, ran, RED } from './support';

describe('threads for a person to read', function () {
  this.timeout(120_000);
  const shop = () => new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, 'fares.js': 'export const fare = 250;\n' });
  const story = async (project) => storyOf((await project.call('threads')).threads[0].id, project.context());

  it("ends a thread's changes at the first commit after its last edit", async () => {
    const project = shop();
    const [from, session] = [project.git('rev-parse', 'HEAD'), driven(project, 'a')];
    await session.prompt('Add a night fare');
    await session.edit('fares.js', 'export const fare = 250;\nexport const nightFare = 300;\n');
    await session.stop('Added.');
    assert.deepEqual((await story(project)).span, { from, commits: [] });

    project.commit('Add the night fare');
    const to = project.git('rev-parse', 'HEAD');
    project.commit('Add a day pass', { 'fares.js': `${project.read('fares.js')}export const dayPass = 900;\n` });
    const { span } = await story(project);
    assert.deepEqual([span.from, span.to], [from, to]);
    assert.deepEqual(
      span.commits.map(({ subject }) => subject),
      ['Add the night fare'],
    );
  });

  it('has no changes for edits that were discarded', async () => {
    const project = shop();
    const session = driven(project, 'a');
    await session.prompt('Add a night fare');
    await session.edit('fares.js', 'export const nightFare = 300;\n');
    await session.stop('Added.');
    project.git('checkout', '.');
    assert.equal((await story(project)).span, undefined);
  });

  it("keeps the user's words as text, and lets a reply link only to the web", async () => {
    const project = shop();
    const session = driven(project, 'a');
    await session.prompt('Make <b>fares</b> *bold* in the "list"');
    await session.stop('**Done** <i>x</i> [run](command:a) ![pic](https://a.test/p.png) [docs](https://a.test/d)');
    const { text } = threadPage(await story(project), { assistants: [], now: new Date() }, () => 'own');
    assert.ok(text.includes('>Make &lt;b&gt;fares&lt;/b&gt; *bold* in the &quot;list&quot;</div>'));
    assert.match(text, /<strong>Done<\/strong>/);
    assert.doesNotMatch(text, /<i>|<img|href="(?!own|https:)/);
  });

  it('puts a question before a red check, and calls a cut-off turn stopped only once its session is gone', async () => {
    const project = shop();
    const [asks, red, busy] = ['a', 'b', 'c'].map((id) => driven(project, id));
    await asks.prompt('Print receipts for tickets');
    await asks.stop('Should they be thermal or laser?');
    await red.prompt('Speed up the timetable import');
    await red.acts(ran('go test ./...', RED, 1));
    await red.stop('It still fails.');
    await busy.prompt('Translate the station signs');
    const [{ threads }, { sessions }] = [await project.call('threads'), await project.call('crew')];
    const groups = (live) =>
      workContent({ root: project.root, threads, live, assistants: [], paused: false, now: new Date() }, []).rows.map(
        ({ label, children }) => `${label}: ${children.map((row) => row.label.split(' ')[0]).join(', ')}`,
      );
    assert.deepEqual(groups(sessions), ['Needs You: Print, Speed', 'At Work: Translate']);
    assert.deepEqual(groups([]), ['Needs You: Print, Speed, Translate']);

    const many = Array.from({ length: 30 }, (_, id) => ({ ...threads[0], id: String(id) }));
    const full = workContent(
      { root: project.root, threads: many, live: [], assistants: [], paused: false, now: new Date() },
      [],
    );
    assert.deepEqual([full.description, full.rows.at(-1).label], ['30+ open', 'Find Earlier Work…']);
  });
});
