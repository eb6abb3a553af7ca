import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { progressOf } from '../../src/core/convention/progress';
import { loadRun, saveRun } from '../../src/io/convention/store';
import { replaceFile } from '../../src/io/files';
import { Sandbox } from '../support/sandbox';

const fixture = (name: string) => JSON.parse(readFileSync(join(__dirname, 'fixtures', 'convention', name), 'utf8'));

describe('stored formats of the Convention', () => {
  /** A sandbox that holds the record, on the day on which it was made. */
  function holding(record) {
    const sandbox = new Sandbox({}, { git: false });
    sandbox.clock = new Date(record.at);
    const path = join(sandbox.home, '.obi', 'convention', 'records', 'a.json');
    replaceFile(path, JSON.stringify(record));
    const audit = async () => (await sandbox.call('convention audit')).records[0];
    return { sandbox, audit, stored: () => JSON.parse(readFileSync(path, 'utf8')) };
  }

  it('opens a record of version 1 whole, and keeps an unknown field when its content expires', async () => {
    const { sandbox, audit, stored } = holding({ ...fixture('record-1.json'), later: 1 });
    const { verdict, outcome } = await audit();
    assert.deepEqual([verdict, outcome], ['intact', 'close']);
    sandbox.advance(31 * 24 * 60);
    await audit();
    assert.deepEqual([stored().later, stored().content], [1, undefined]);
  });

  it('leaves a newer record untouched', async () => {
    const newer = { ...fixture('record-1.json'), version: 2, keepUntil: '2001-01-01' };
    const { audit, stored } = holding(newer);
    assert.match((await audit()).fault, /in format 2/);
    assert.deepEqual(stored(), newer);
  });

  it('opens a run of version 1 whole, and refuses a newer one', () => {
    const context = new Sandbox({}, { git: false }).context();
    const run = { ...fixture('run-1.json'), later: 1 };
    saveRun(context, run);
    assert.deepEqual(loadRun(context, run), run);
    assert.deepEqual(progressOf(run.transcript).theirs.announce.offer, { decimal: '40', currency: 'EUR' });
    saveRun(context, { ...run, version: 2 });
    assert.throws(() => loadRun(context, run), /in format 2/);
  });
});
