import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { fits, REQUEST_CUES } from '../../src/core/threads/cues';
import { Sandbox } from '../support/sandbox';
import { driven, ENDED, replied, said } from '../threads/support';

const FILE = `# Shop

## In flight

* [ ] Price the
  cart
  - in cents
* [ ] Add a coupon field

## Done

- [x] Empty the cart (done 2027-01-02, said user)
`;

describe('tasks', () => {
  let project;
  beforeEach(() => (project = new Sandbox({ 'HANDSHAKE.md': FILE })));
  const note = (kind, text, session = 'a') => project.call('note', { kind, text, session });
  const summary = async () => (await project.call('close', { session: 'a' })).summary;

  describe('renaming and deleting', () => {
    it('changes the words and no other byte', async () => {
      await project.call('task rename', { task: 'cart', text: 'Price the basket' });
      await project.call('task rename', { task: 'Empty', text: 'Clear it' });
      assert.equal(project.read(), FILE.replace('\n  cart', ' basket').replace('Empty the cart', 'Clear it'));
    });

    it('deletes a task with its details, and logs nothing of it', async () => {
      await note('task', 'Call Acme');
      for (const task of ['acme', 'price']) await project.call('task delete', { task });
      assert.equal(project.read(), FILE.replace('* [ ] Price the\n  cart\n  - in cents\n', ''));
      assert.equal(await summary(), null);
    });

    it('logs a renamed task under its new words', async () => {
      await note('task', 'Shp it');
      await project.call('task rename', { task: 'Shp', text: 'Ship it' });
      assert.equal(await summary(), 'Started "Ship it".');
    });

    it('refuses no task, two tasks, a second of the same words, and open subtasks', async () => {
      project.write({ 'HANDSHAKE.md': FILE.replace('- in cents', '- [ ] in cents') });
      const before = project.read();
      await assert.rejects(project.call('task delete', { task: 'tax' }), /No task fits "tax"/);
      await assert.rejects(project.call('task delete', { task: 'c' }), /fits 3 tasks/);
      await assert.rejects(project.call('task delete', { task: 'price' }), /1 open subtask/);
      await assert.rejects(project.call('task rename', { task: 'price', text: 'Add a coupon field' }), /already/);
      assert.equal(project.read(), before);
    });

    it('waits in the journal while the file is read-only', async () => {
      chmodSync(project.path('HANDSHAKE.md'), 0o444);
      assert.equal((await project.call('task rename', { task: 'coupon', text: 'Add vouchers' })).outcome, 'queued');
      assert.match(await project.show('status'), /Add vouchers/);
      chmodSync(project.path('HANDSHAKE.md'), 0o644);
      await note('done', 'vouchers');
      assert.match(project.read(), /\[x\] Add vouchers/);
      assert.doesNotMatch(project.read(), /coupon/);
    });
  });

  describe('in the summary', () => {
    for (const kind of ['done', 'park', 'blocked', 'next'])
      it(`are not there when "${kind}" was taken back`, async () => {
        await note(kind, 'Add a coupon field');
        await note('task', 'Add a coupon field');
        assert.equal(await summary(), null);
      });

    it('stand as they were left', async () => {
      for (const kind of ['task', 'park', 'task']) await note(kind, 'Ship it');
      for (const kind of ['done', 'task', 'done']) await note(kind, 'Add a coupon field');
      assert.equal(await summary(), 'Finished "Add a coupon field"; started "Ship it".');
    });

    it('are not finished once they are unticked by hand, or in another session', async () => {
      for (const text of ['coupon', 'price']) await note('done', text);
      await note('task', 'Price the cart', 'b');
      project.write({ 'HANDSHAKE.md': project.read().replace('[x] Add a', '[ ] Add a') });
      assert.doesNotMatch(await summary(), /finished/i);
    });
  });

  describe('after a merge', () => {
    async function proposedAfter(branch, work) {
      project.git('checkout', '-qb', branch);
      await project.call('boot', { session: 'a' });
      await work();
      await note('task', 'Translate the coupon errors');
      project.commit('Work', { 'more.js': '1\n' });
      project.git('checkout', '-q', 'main');
      project.git('merge', '-q', '--no-ff', '-m', 'Merge', branch);
      return (await project.call('review')).proposals.filter(({ kind }) => kind === 'done').map(({ text }) => text);
    }

    it("are proposed as finished by the thread's goal, and not by where they were added", async () => {
      const proposed = await proposedAfter('issue-12', async () => {
        const session = driven(project, 'a');
        await session.prompt(
          'Please add the coupon field to the checkout. Note that we must translate the coupon errors.',
        );
        await session.edit('form.js', 'export const couponField = createTheField();\n');
        await session.stop('The field is there.');
      });
      assert.deepEqual(proposed, ['Add a coupon field']);
    });

    it("are proposed by the branch's name where no assistant did the work", async () => {
      assert.deepEqual(await proposedAfter('feature/coupon-field', () => {}), ['Add a coupon field']);
    });
  });

  describe('a wrong step', () => {
    const steps = ['Migrate old rows', 'Warn the riders'].map((text) => ({ text, state: 'open' }));
    const PLANS = {
      'to-do list': [{ kind: 'listed', steps }, replied('Fares are integers now.')],
      reply: [replied('Fares are integers now.\n\nRemaining work:\n\n1. Migrate old rows\n2. Warn the riders')],
    };
    async function planned(acts) {
      const session = driven(project, 'a');
      await session.acts(said('Store every fare as an integer'));
      await session.edit('fare.js', 'export const fare = Math.round(cents);\n');
      await session.acts(...acts, ENDED);
      const [{ id }] = (await project.call('threads')).threads;
      const told = async () => (await project.show('handover', { thread: id })) + (await project.show('threads'));
      assert.match(await told(), /\[ \] Migrate old rows/);
      return { session, told };
    }

    it('goes with `review dismiss`', async () => {
      const { session, told } = await planned(PLANS['to-do list']);
      await session.end();
      const { id } = (await project.call('review')).proposals.find(({ text }) => text === 'Migrate old rows');
      await project.call('review dismiss', { id });
      assert.doesNotMatch(await told(), /Migrate/);
      assert.match(await told(), /\[ \] Warn the riders/);
    });

    for (const [source, acts] of Object.entries(PLANS)) {
      it(`of a ${source} is ticked by \`note done\`, and stays out of the file`, async () => {
        const { told } = await planned(acts);
        assert.match(await project.show('note', { kind: 'done', text: 'migrate' }), /^Ticked in the plan of t-/);
        assert.doesNotMatch(await told(), /(?<!\[x\] )Migrate/);
        assert.match(await told(), /\[ \] Warn the riders/);
        assert.equal(project.read(), FILE);
      });

      for (const id of ['a', 'b'])
        it(`of a ${source} goes with "that plan is finished" in session ${id}`, async () => {
          const { told } = await planned(acts);
          await driven(project, id).acts(said('That plan is finished.'), replied('Understood.'), ENDED);
          assert.doesNotMatch(await told(), /Migrate|Warn the/);
        });
    }

    it('is ticked together with the task of the same words', async () => {
      const { told } = await planned(PLANS['to-do list']);
      for (const kind of ['task', 'done']) await note(kind, 'Migrate the old rows');
      assert.match(await told(), /\[x\] Migrate old rows/);
      assert.match(project.read(), /\[x\] Migrate the old rows/);
    });

    it('stays when the words only ask, or make an exception', () => {
      const others = [
        'The plan is finished?',
        'The plan is done, except step 2',
        'That plan is not finished',
        'Finish the plan',
      ];
      assert.deepEqual(
        others.filter((text) => fits(REQUEST_CUES.endsPlan, text)),
        [],
      );
    });
  });

  it('describes no idle chat as an assistant at work', async () => {
    for (const id of ['one', 'two']) await driven(project, id, { by: 'copilot' }).start();
    await project.call('boot', { session: 'three' }, { actor: '@handshake' });
    assert.doesNotMatch(await driven(project, 'four').start(), /copilot|@handshake/);
    await driven(project, 'one', { by: 'copilot' }).prompt('Price the cart in whole cents');
    assert.match(await driven(project, 'five').start(), /copilot/);
  });
});
