import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { parseConfig } from '../../src/core/config/parse';
import { Sandbox } from '../support/sandbox';
import { assertLinesKept } from '../support/text';

const FIXTURES = join(__dirname, 'fixtures', 'cycle');
const fixture = (name) => readFileSync(join(FIXTURES, name), 'utf8');

describe('format 1', () => {
  it('of the handshake, the journal and a continuation note opens whole', async () => {
    const files = {
      'HANDSHAKE.md': fixture('crew.md'),
      '.handshake/local/journal/main.root.jsonl': fixture('journal.jsonl'),
    };
    const project = new Sandbox(files, { git: false });
    cpSync(join(FIXTURES, 'notes'), project.path('.handshake/local/notes/main.root'), { recursive: true });
    project.clock = new Date('2027-01-04T12:10:00Z');

    const { context } = await project.call('boot');
    assert.match(
      context,
      /The data is live[^]*## Continuation note\nFinished "Price the cart"[^]*`second` \(codex\) did not close[^]*Use SQLite/,
    );
    const {
      tasks,
      files: [{ updated }],
    } = await project.call('status');
    assert.deepEqual(
      Object.values(tasks).map((list) => list.map(({ text }) => text)),
      [['Add tax', 'Queued work'], ['Gift wrapping'], ['Price the cart']],
    );
    assert.equal(updated, '2027-01-04T12:00:00.000Z');
    assertLinesKept(fixture('crew.md'), project.read());
    assert.deepEqual(project.warnings, []);
  });

  it('of queued notes, in the journal and in the spool of a sandbox, reaches the file once', async () => {
    const stored = (name) => readFileSync(join(__dirname, 'fixtures', 'queued', name));
    const project = new Sandbox({ 'HANDSHAKE.md': '## Session log\n' });
    project.write({
      '.git/handshake/journal/main.root.jsonl': stored('journal.jsonl'),
      '.handshake/local/spool.jsonl': stored('spool.jsonl'),
    });
    await project.call('boot');
    await project.call('boot');
    assert.deepEqual(
      project
        .read()
        .match(/\): (?:Queued|Spooled)$/gm)
        ?.sort(),
      ['): Queued', '): Spooled'],
    );
  });

  it('of the config opens whole, a key from a later release included', () => {
    assert.deepEqual(parseConfig(fixture('config.yaml')), { config: parse(fixture('config.yaml')), problems: [] });
  });
});
