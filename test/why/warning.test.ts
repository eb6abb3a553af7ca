import assert from 'node:assert/strict';
import { driven, ran } from '../threads/support';
import { fares, FILE, GUARD, LEGACY, shop, work } from './support';

const REMOVAL = 'Remove the legacy surcharge, finance has abolished it';
const FIX = 'Checkout crashes for riders without an account';
const TASK = 'Print receipts with German month names';

describe('the warning before a decision is undone', () => {
  let count = 0;
  /** A later session. Its function gives what the model is told of one call's edits, each a path, before and after. */
  const later = async (project, request = TASK) => {
    project.advance(43);
    const session = driven(project, `later${++count}`);
    await session.prompt(request);
    return async (...given: string[][]) => {
      const edits = given.map(([path, before, after]) => ({ path, before, after }));
      const reply = await session.answer({ kind: 'before-tool', call: { files: given.map(([path]) => path), edits } });
      assert.equal(reply.stop, undefined);
      return reply.text ?? '';
    };
  };
  const removed = async (files = {}) => {
    const project = shop(fares(LEGACY));
    await work(project, REMOVAL, { [FILE]: fares(), ...files }, 'It is gone, because no tariff has it any more.');
    project.commit('wip');
    return project;
  };
  const fixed = async () => {
    const project = shop();
    await work(project, FIX, { [FILE]: fares(GUARD) });
    project.commit('wip');
    return project;
  };
  const PUT_BACK = [FILE, 'zone: Zone) {', `zone: Zone) {\n${LEGACY}`];
  const TAKE_OUT = [FILE, `${GUARD}\n`, ''];

  it('tells once of a line that is put back, with the request, the reason and the id', async () => {
    const edit = await later(await removed());
    assert.match(
      await edit(PUT_BACK),
      /puts back `const surcharge.*thread t-[\da-f]{6} removed 44 minutes ago.*finance has abolished it.*no tariff has it/,
    );
    assert.equal(await edit(PUT_BACK), '');
  });

  it('tells of a fix that is taken out, also by writing the file whole', async () => {
    const project = await fixed();
    for (const call of [TAKE_OUT, [FILE, '', fares()]])
      assert.match(await (await later(project))(call), /takes out `if \(rider\.balance.*as a fix.*Checkout crashes/);
  });

  it('tells of an argument that comes back into a line', async () => {
    const project = shop(fares('  await charge(rider, zone, retryForever);'));
    await work(project, 'Riders are billed twice', { [FILE]: fares('  await charge(rider, zone);') });
    assert.match(await (await later(project))([FILE, 'rider, zone)', 'rider, zone, retryForever)']), /billed twice/);
  });

  it("is silent on the current thread's own edits", async () => {
    const project = await removed();
    const [{ id }] = (await project.call('threads', { all: true })).threads;
    assert.equal(await (await later(project, `Continue thread ${id}`))(PUT_BACK), '');
  });

  it('is silent on code that was moved, or is being moved', async () => {
    const moved = await removed({ 'src/legacy.ts': `${LEGACY}\n` });
    moved.commit('Empty', { 'src/legacy.ts': '' });
    assert.equal(await (await later(moved))(PUT_BACK), '');
    const project = await fixed();
    const edit = await later(project);
    assert.equal(await edit(TAKE_OUT, ['src/guard.ts', '', GUARD]), '');
    project.write({ 'src/guard.ts': GUARD });
    assert.equal(await edit(TAKE_OUT), '');
  });

  it('is silent on common lines', async () => {
    const project = await removed();
    project.commit('Add another', { 'src/other.ts': `${LEGACY}\n` });
    assert.equal(await (await later(project))(PUT_BACK), '');
    const common = ["import { readFileSync } from 'node:fs';", '  return undefined;'];
    const other = shop(fares(...common));
    await work(other, REMOVAL, { [FILE]: fares() });
    assert.equal(await (await later(other))([FILE, '', fares(...common)]), '');
  });

  it('is silent on discarded work', async () => {
    const project = shop();
    await work(project, 'Charge a surcharge for old accounts', { [FILE]: fares(LEGACY) });
    await work(project, REMOVAL, { [FILE]: fares(GUARD) });
    project.git('checkout', '.');
    assert.equal(await (await later(project))(PUT_BACK), '');
  });

  it('is silent when the user asks for it', async () => {
    const project = await removed();
    for (const request of ['Undo what we did yesterday', 'Old riders pay the legacy surcharge of their zone'])
      assert.equal(await (await later(project, request))(PUT_BACK), '', request);
    assert.equal(await (await later(await fixed(), 'Drop that guard in the fares module'))(TAKE_OUT), '');
  });

  it('does not take the words of a pasted log for the wish of the user', async () => {
    const log =
      'The release stops with this error:\n$ npm run release\nwarn revert these changes and run again\nerror: exit 1';
    assert.match(await (await later(await removed(), log))(PUT_BACK), /finance has abolished it/);
    assert.equal(await (await later(await removed(), `${log}\n\nJust undo yesterday's change`))(PUT_BACK), '');
  });

  it('is silent on lines that went in passing, and never quotes a detour as the reason', async () => {
    const LOOP = '  for (const ticket of rider.tickets) markAsPrinted(ticket, printer);';
    const project = shop(fares(LEGACY, LOOP));
    project.advance(60);
    const session = driven(project, 'long');
    await session.prompt('Move the timetable to the new layout');
    await session.edit('src/timetable.ts', 'export const layout = newLayoutOf(timetable);\n');
    await session.stop('Half of the timetable has the new layout.');
    await session.prompt('File a bug about the slow timetable layout');
    await session.stop('Filed a bug about the timetable layout.');
    await session.prompt('ok keep going');
    await session.edit(FILE, fares('  const sheet = sheetOfLayout(layout);'));
    await session.stop('Done.');
    await session.end();
    assert.equal(await (await later(project))([FILE, 'zone: Zone) {', `zone: Zone) {\n${LEGACY}\n${LOOP}`]), '');
    assert.equal(project.json('why', `${FILE}:4`).threads[0].request, 'Move the timetable to the new layout');
  });

  it("is silent on lines that went when a merge's conflicts were settled", async () => {
    const project = shop(fares(LEGACY));
    project.advance(60);
    const session = driven(project, 'merging');
    await session.prompt('Fix the conflicts with main in the fares');
    await session.acts(ran('git merge origin/main', 'CONFLICT (content): Merge conflict in src/fares.ts', 1));
    await session.edit(FILE, fares());
    await session.stop('Settled.');
    await session.end();
    project.commit('Merge');
    assert.equal(await (await later(project))(PUT_BACK), '');
  });

  it('is silent when a fix is only reworded', async () => {
    const edit = await later(await fixed());
    assert.equal(await edit([FILE, 'new Error', 'new AccountError']), '');
  });
});
