import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { operationNamed } from '../../src/operations/registry';
import { ROOT, Sandbox } from '../support/sandbox';
import { file, instance, mandate, read, ROLES } from './support';

const examples = () =>
  Object.fromEntries(
    ROLES.map((role) => [`${role}.md`, fs.readFileSync(join(ROOT, 'examples', 'convention', `${role}.md`))]),
  );

describe('new convention', () => {
  it("takes a role's bare name as the role, not as a path", async () => {
    const sandbox = new Sandbox();
    const { path } = await sandbox.call('new', { type: 'convention', name: 'work' });
    assert.ok(path.startsWith(sandbox.home));
    assert.match(await sandbox.show('convention project'), /role: work/);
  });

  it('writes a private Instance to the home folder, for its owner alone, and never overwrites it', async () => {
    const sandbox = new Sandbox();
    const { path, notes } = await sandbox.call('new', { type: 'convention' });
    assert.equal(path, join(sandbox.home, '.obi', 'handshake.md'));
    assert.match(notes[0], /private, which reveals least/);
    assert.doesNotMatch(notes.join(), /git would track/);
    if (process.platform !== 'win32') assert.equal(fs.statSync(path).mode & 0o777, 0o600);
    await assert.rejects(sandbox.call('new', { type: 'convention', role: 'work' }), /exists already/);
    assert.equal(instance(fs.readFileSync(path, 'utf8')).role, 'private');
  });

  it('asks for the role, and whom an agent represents', async () => {
    const sandbox = new Sandbox();
    const ask = async (_question, choices) => choices?.[3] ?? 'Über: GmbH';
    await sandbox.call('new', { type: 'convention', name: 'my files/me.md' }, { ask });
    const { role, represents } = instance(sandbox.read('my files/me.md'));
    assert.deepEqual([role, represents], ['agent', 'Über: GmbH']);
  });

  it('says when git would track the file', async () => {
    const sandbox = new Sandbox({ '.gitignore': 'ignored/\n' });
    const notes = async (name) => (await sandbox.call('new', { type: 'convention', name })).notes.join();
    assert.match(await notes('me.md'), /git would track/);
    assert.doesNotMatch(await notes('ignored/'), /git would track/);
    assert.ok(sandbox.exists('ignored/handshake.md'));
  });

  it('leaves a crew HANDSHAKE.md alone, whether or not the file system ignores case', async () => {
    const sandbox = new Sandbox({ 'HANDSHAKE.md': '# Crew\n' });
    const said = await sandbox
      .show('new', { type: 'convention', name: 'handshake.md' })
      .catch(({ message }) => message);
    assert.match(said, /HANDSHAKE\.md.*(?:one name|ignores case)/);
    assert.equal(sandbox.read(), '# Crew\n');
  });
});

describe('convention project', () => {
  const sandbox = () => new Sandbox(examples(), { git: false });

  it('gives the default projection, without a withheld identity', async () => {
    const { party, criteria } = await sandbox().call('convention project', { file: 'private.md' });
    assert.deepEqual([party, Object.keys(criteria)], [{ role: 'private' }, ['intent', 'counterpart-form']]);
  });

  it('gives what the counterpart asks for, and not even an open value beyond that', async () => {
    const project = (file, other) => sandbox().call('convention project', { file, for: other });
    const asked = await project('private.md', 'agent.md');
    assert.equal(asked.party.id, 'https://cyclist.example.org');
    assert.deepEqual([asked.criteria.mandate.value.commit_up_to, asked.criteria.sources], ['50 EUR', undefined]);
    assert.equal((await project('organization.md', 'private.md')).criteria.values, undefined);
  });

  it('prints a valid Instance that says what leaves and what stays', async () => {
    const text = await sandbox().show('convention project', { file: 'work.md', for: 'agent.md' });
    assert.deepEqual(read(text).problems, []);
    assert.match(text, /^Leaves: the role, identity, intent.*\n\nStays: values /m);
  });

  it('shares nothing from a file with an unreadable level, and names the line', () => {
    const box = new Sandbox(
      { 'a.md': file('work', { intent: { value: 'my-goal', disclosure: 'nevr' } }) },
      { git: false },
    );
    const { status, stdout, stderr } = box.cli(['convention', 'project', 'a.md']);
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, /^a\.md, line 10: .*Did you mean "never"\?\nNothing was shared.*\n$/);
  });

  it('refuses a file that is missing or no Instance', async () => {
    const box = new Sandbox({ 'HANDSHAKE.md': '# Crew\n' }, { git: false });
    await assert.rejects(box.call('convention project'), /does not exist.\n.*new convention/);
    await assert.rejects(box.call('convention project', { file: 'HANDSHAKE.md' }), /not a Convention Instance/);
  });
});

describe('convention meet', () => {
  it('prints a row for each criterion, and exits 1 unless the run closes', () => {
    const sandbox = new Sandbox(examples(), { git: false });
    assert.equal(
      sandbox.json('convention', 'meet', 'private.md', 'organization.md', '--offer', '40 EUR').outcome,
      'close',
    );
    const { status, stdout } = sandbox.cli(['convention', 'meet', 'private.md', 'agent.md']);
    assert.equal(status, 1);
    assert.equal(stdout.match(/^\| [a-z]/gm).length, 10);
    assert.match(stdout, /\| sources .*\| mandatory \| MISSING: withheld/);
    assert.match(
      stdout,
      /^A person must decide\. Outcome: escalate, in phase disclose\n- The other side requires sources/,
    );
  });

  it('refuses an offer that it would have to guess at', async () => {
    const input = { mine: 'private.md', theirs: 'work.md', offer: '1.000 EUR' };
    await assert.rejects(new Sandbox(examples(), { git: false }).call('convention meet', input), /is ambiguous/);
  });

  it('writes nothing when a side does not record', async () => {
    const sandbox = new Sandbox(examples(), { git: false });
    const before = sandbox.snapshot();
    const { outcome, record } = await sandbox.call('convention meet', { mine: 'work.md', theirs: 'agent.md' });
    assert.deepEqual([outcome, record.kept, sandbox.snapshot()], ['close', 'nothing', before]);
  });

  it('keeps a record that an audit checks, until its time is up', async () => {
    const sandbox = new Sandbox(examples(), { git: false });
    const { record } = await sandbox.call('convention meet', {
      mine: 'private.md',
      theirs: 'organization.md',
      offer: '40 EUR',
    });
    const verdict = async () => (await sandbox.call('convention audit')).records[0].verdict;
    assert.equal(await verdict(), 'intact');
    fs.writeFileSync(record.path, fs.readFileSync(record.path, 'utf8').replaceAll('"40"', '"4"'));
    assert.equal(await verdict(), 'altered');
    sandbox.advance(31 * 24 * 60);
    assert.equal(await verdict(), 'receipt');
    assert.doesNotMatch(fs.readFileSync(record.path, 'utf8'), /bicycle|example/);
  });

  it('understands what is typed after /meet', () => {
    const typed = (text) => Object.values(operationNamed('convention meet').chat[0].input(text)).slice(0, 3);
    assert.deepEqual(typed('a.md "my files/b.md" --offer "40 EUR"'), ['a.md', 'my files/b.md', '40 EUR']);
    assert.deepEqual(typed('a.md b.md --offer="40 EUR"'), ['a.md', 'b.md', '40 EUR']);
    assert.deepEqual(typed('b.md 40.50 EUR'), ['b.md', undefined, '40.50 EUR']);
  });
});

describe('convention prompt', () => {
  const prompt = async (text) =>
    (await new Sandbox({ 'a.md': text }, { git: false }).call('convention prompt', { file: 'a.md' })).prompt;

  it("states the goal, asks what the Instance requires, and commits to nothing on a mandate that it isn't told", async () => {
    const text = await prompt(file('private', { intent: { value: 'A safe bicycle' }, ...mandate('50 EUR') }));
    assert.match(
      text,
      /you are an AI agent acting for me[^]*"A safe bicycle"[^]*used for training[^]*commit me to nothing/,
    );
    assert.doesNotMatch(text, /50 EUR|private-id|Which sources/);
  });

  it('passes on an open mandate while it holds', async () => {
    assert.match(await prompt(file('agent', mandate('50 EUR'))), /acting for "the-principal"[^]*at most 50 EUR/);
    assert.match(await prompt(file('agent', mandate('50 EUR', '2001-01-01'))), /commit me to nothing/);
  });
});
