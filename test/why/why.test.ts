import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { WHY_CUES } from '../../src/core/why/cues';
import { driven, GREEN, ran, RED, replied } from '../threads/support';
import { fares, FILE, GUARD, shop, work } from './support';

const REQUEST = 'Checkout crashes for riders without an account';
const REPORT = 'It crashed because `rider.balance` is undefined for guests.';

describe('why', () => {
  const fixed = async (project = shop()) => (await work(project, REQUEST, { [FILE]: fares(GUARD) }, REPORT), project);
  const requests = async (project, target) => (await project.call('why', { target })).threads.map((it) => it.request);
  const finds = async (project, target = `${FILE}:4`) => assert.deepEqual(await requests(project, target), [REQUEST]);
  const findsNone = async (project, target) => assert.deepEqual(await requests(project, target), []);

  it('gives the request, the reason, what was dropped, the checks and the commit', async () => {
    const project = shop();
    const session = driven(project, 'one');
    await session.prompt(REQUEST);
    await session.acts(replied('I tried a default balance of zero, but guests then rode free.'), replied(REPORT));
    await session.stop('Shall I refuse such riders?');
    await session.prompt('yes');
    await session.edit(FILE, fares(GUARD));
    await session.acts(ran('go test ./...', GREEN));
    await session.stop('Guests are refused now.');
    project.advance(1);
    project.commit('wip');
    const [thread] = project.json('why', `${FILE}:4`).threads;
    assert.match(thread.id, /^t-[\da-f]{6}$/);
    assert.deepEqual(
      [thread.goal, thread.request, thread.reason, thread.report, thread.commit],
      [REQUEST, REQUEST, REPORT, 'Guests are refused now.', project.git('rev-parse', 'HEAD')],
    );
    assert.match(
      await project.show('why', { target: `${FILE}:4` }),
      /proposed: "[^\n]*Shall I refuse[^]*answered: "yes"[^]*dropped: "I tried a default[^]*`?go test \.\/\.\.\.`? passed[^]*"wip"/,
    );
  });

  it('gives no check that ran while the line was stashed', async () => {
    const project = shop();
    const session = driven(project, 'one');
    await session.prompt(REQUEST);
    await session.edit(FILE, fares(GUARD));
    await session.acts(ran('go test ./...', GREEN), ran('git stash', 'Saved working directory'));
    await session.acts(ran('go test ./...', RED, 1), ran('git stash pop', 'Dropped refs/stash@{0}'));
    await session.stop('Guests are refused now.');
    assert.deepEqual(
      project.json('why', `${FILE}:4`).threads[0].checks.map(({ passed }) => passed),
      [true],
    );
  });

  it('knows a line that is not committed, and one that has shifted', async () => {
    const project = await fixed();
    assert.match(await project.show('why', { target: `${FILE}:4` }), /wrote this line[^]*not committed yet/);
    project.commit('Add a header', { [FILE]: `// Fares\n// and more\n${fares(GUARD)}` });
    await finds(project, `${FILE}:6`);
  });

  it('holds through a rebase, and a squash that moves the file', async () => {
    const project = shop();
    project.git('checkout', '-qb', 'fix');
    await fixed(project);
    project.commit('wip');
    project.git('checkout', '-q', 'main');
    project.commit('Other work', { 'other.txt': 'x' });
    project.git('rebase', 'main', 'fix');
    await finds(project);
    project.git('mv', FILE, 'src/prices.ts');
    project.commit('Move');
    await finds(project, 'src/prices.ts:4');
    project.git('checkout', '-q', 'main');
    project.git('merge', '--squash', 'fix');
    project.commit('Squashed');
    project.git('branch', '-D', 'fix');
    const { threads } = await project.call('why', { target: 'src/prices.ts:4' });
    assert.deepEqual([threads[0].commit, threads[0].formerPath], [project.git('rev-parse', 'HEAD'), FILE]);
  });

  it('follows a move that git has not seen, but not a copy', async () => {
    const project = await fixed();
    fs.copyFileSync(project.path(FILE), project.path('src/prices.ts'));
    await findsNone(project, 'src/prices.ts:4');
    fs.rmSync(project.path(FILE));
    await finds(project, 'src/prices.ts:4');
  });

  it('holds through a formatter that changes quotes, splits lines or joins them', async () => {
    const project = await fixed();
    project.commit('Format', { [FILE]: fares(GUARD.replaceAll("'", '"').replace('  ', '\t').slice(0, -1)) });
    await finds(project);
    const split = [
      '  if (rider.balance === undefined)',
      '    throw new Error(',
      '      "The rider has no account",',
      ');',
    ];
    project.commit('Format', { [FILE]: fares(...split).replaceAll('\n', '\r\n') });
    for (const line of [4, 6, 7]) await finds(project, `${FILE}:${line}`);

    const other = shop();
    await work(other, REQUEST, { [FILE]: fares(...split) });
    other.commit('Format', { [FILE]: fares(GUARD) });
    await finds(other);
  });

  it("gives git's answer for a line that a person wrote or changed", async () => {
    const project = await fixed();
    project.commit('Allow debt', { [FILE]: fares(GUARD.replace('undefined', 'null')) });
    assert.match(await project.show('why', { target: `${FILE}:4` }), /^No captured session[^]*"Allow debt" \(Test/);
    assert.match(await project.show('why', { target: `${FILE}:5` }), /^No captured session[^]*"Start"/);
  });

  it('does not credit old lines to a session that wrote the file whole, or added their twin', async () => {
    const project = shop();
    const session = driven(project, 'one');
    const after = `${fares(GUARD)}export function refundFor(zone: Zone) {\n  const basePrice = priceOfZone(zone);\n}\n`;
    await session.prompt(REQUEST);
    project.write({ [FILE]: after });
    await session.send({ kind: 'tool', files: [FILE], edits: [{ path: FILE, before: '', after }] });
    await session.stop('Done.');
    for (const line of [4, 9]) await finds(project, `${FILE}:${line}`);
    for (const line of [3, 5, 7]) await findsNone(project, `${FILE}:${line}`);
  });

  it('lists the threads of a file by their lines, and drops a forgotten one', async () => {
    const project = await fixed();
    project.commit('wip');
    const audit = ['  auditLog.record(rider.identifier);', '  auditLog.flushEventually();'];
    const session = await work(project, 'Write every lookup to the audit log', { [FILE]: fares(GUARD, ...audit) });
    assert.deepEqual(await requests(project, FILE), ['Write every lookup to the audit log', REQUEST]);
    await project.call('forget', { session });
    await finds(project, FILE);
    assert.doesNotMatch(
      Object.entries(project.snapshot())
        .filter(([path]) => /handshake\//.test(path))
        .join(),
      /auditLog/,
    );
  });

  it('names what is wrong with a target', () => {
    const project = shop();
    for (const [target, message] of [
      ['src/none.ts:3', /no file src\/none\.ts/],
      [`${FILE}:99`, /has 6 lines, so there is no line 99/],
      [`${FILE}:0`, /no line 0/],
      ['src', /is a folder/],
      ['../home', /outside the project/],
    ] as const) {
      const { status, stderr } = project.cli(['why', target]);
      assert.equal(status, 2, target);
      assert.match(stderr, message);
    }
  });

  it("reads each cue's example, and not its counter-example", () => {
    for (const { pattern, example, counter } of Object.values(WHY_CUES))
      assert.deepEqual([pattern.test(example), pattern.test(counter)], [true, false], example);
  });
});
