import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join, relative } from 'node:path';
import { HANDSHAKE } from '../assistants/support';
import { storedIn } from '../record/support';
import { Sandbox } from '../support/sandbox';
import { occurrences } from '../support/text';

/**
 * The store of format version 1 after three sessions, beside their transcripts: one closed, one forgotten, and one
 * killed in mid-turn with rows that had not been read.
 */
const FIXTURES = join(__dirname, 'fixtures', 'sessions');
const WRITTEN = { in: '/srv/shop-in-v1', from: '2026-12-31T00:00:00Z', until: '2027-01-01T00:00:00Z' };

function upgraded({ withTranscripts }) {
  const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, 'fare.go': '' });
  project.clock = new Date(WRITTEN.from);
  project.git('checkout', '-qb', 'cents');
  project.clock = new Date(WRITTEN.until);
  for (const entry of fs.readdirSync(FIXTURES, { recursive: true, withFileTypes: true }).filter((it) => it.isFile())) {
    const name = relative(FIXTURES, join(entry.parentPath, entry.name));
    const text = fs.readFileSync(join(FIXTURES, name), 'utf8');
    if (name.startsWith('store'))
      project.write({ [name.replace('store', '.git/handshake')]: text.replaceAll(WRITTEN.in, project.folder) });
    else if (withTranscripts) project.write({ [`../${name}`]: text });
  }
  return project;
}

describe('the sessions of format version 1', () => {
  for (const withTranscripts of [true, false]) {
    it(`open whole ${withTranscripts ? 'beside' : 'without'} their transcripts, and leave no old file`, async () => {
      const project = upgraded({ withTranscripts });
      const { threads } = await project.call('threads', { all: true });
      assert.deepEqual(
        threads.map(({ goal, branch, files }) => [goal.slice(0, 16), branch, files]),
        [
          ['Round every fare', 'cents', ['fare.go']],
          ['Add a favicon to', 'main', ['icon.svg']],
        ],
      );
      const { context } = await project.call('handover');
      for (const text of ['Round half up, as the bank does', 'The root cause is the float.', 'Store cents'])
        assert.equal(occurrences(context, text), 1, text);
      assert.equal(occurrences(context, 'The refunds in the ledger'), withTranscripts ? 1 : 0);
      assert.match((await project.call('handover', { thread: threads[1].id })).context, /logo is too fine/);
      assert.match(await project.show('review'), /4c3e39 Never use inline styles in this project\./);
      assert.doesNotMatch(storedIn(project), /Zebulon/);
      assert.deepEqual(
        Object.keys(project.snapshot()).filter((path) => /captures|handovers|crew|session-|said\.json/.test(path)),
        [],
      );
    });
  }

  it('are left alone by a look that writes nothing', async () => {
    const project = upgraded({ withTranscripts: true });
    const before = project.snapshot();
    assert.match((await project.call('boot', { peek: true })).context, /Round half up/);
    assert.deepEqual(project.snapshot(), before);
  });
});
