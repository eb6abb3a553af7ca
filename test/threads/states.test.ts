import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { HANDSHAKE } from '../assistants/support';
import { transcribed } from '../record/support';
import { claudeRows } from '../record/transcripts';
import { Sandbox } from '../support/sandbox';
import { driven, GREEN, ran } from './support';

const BEFORE = 'export function fare(distance) {\n  return distance * RATE_PER_KILOMETRE;\n}\n';
const AFTER = 'export function fare(distance) {\n  return roundToWholeCents(distance * RATE_PER_KILOMETRE);\n}\n';
const LATER = 'export function fare(distance) {\n  return tariffTable.lookUp(distance).amountInCents;\n}\n';

describe('how a thread stands, by git', () => {
  let project;
  beforeEach(() => (project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, 'fare.js': BEFORE })));
  async function work(options = {}) {
    const session = driven(project, 'a', options);
    await session.prompt('Round every fare to whole cents');
    await session.edit('fare.js', AFTER);
    await session.stop('Fixed the rounding of fares.');
  }
  const threads = async (overrides = {}) => (await project.call('threads', { all: true }, overrides)).threads;
  const commit = (subject = 'wip') => project.git('commit', '-qam', subject);
  const toMain = () => project.git('checkout', '-q', 'main');
  const merge = () => project.git('merge', '-q', '--no-ff', '-m', 'Merge', 'cents');
  const squash = () => {
    project.git('merge', '-q', '--squash', 'cents');
    commit('Cents');
    project.git('branch', '-qD', 'cents');
  };
  const revert = () => project.git('revert', '--no-edit', 'HEAD');
  const rewrite = () => project.commit('Use the tariff', { 'fare.js': LATER });

  for (const [what, steps, state, edits] of [
    ['left in the files', [], 'open', /^uncommitted$/],
    ['stashed', [() => project.git('stash', '-q', '--', 'fare.js')], 'open', /stash/],
    ['thrown away', [() => project.git('restore', 'fare.js')], 'discarded', /not in the files/],
    ['committed', [commit], 'committed', /^committed$/],
    [
      'committed and amended',
      [commit, () => project.git('commit', '-q', '--amend', '-m', 'Round')],
      'committed',
      /^committed$/,
    ],
    ['committed and reset', [commit, () => project.git('reset', '-q', '--hard', 'HEAD~')], 'discarded', /DISCARDED/],
    ['committed and reverted', [commit, revert], 'discarded', /reverted/],
    ['committed and rewritten', [commit, rewrite], 'committed', /changed since/],
    ['merged', [commit, toMain, merge], 'merged', /^merged$/],
    ['squashed, with its branch deleted', [commit, toMain, squash], 'merged', /^merged$/],
    ['merged and rewritten', [commit, toMain, merge, rewrite], 'merged', /changed since/],
    ['reverted before the merge', [commit, revert, toMain, merge], 'discarded', /reverted/],
    ['squashed and reverted', [commit, toMain, squash, revert], 'discarded', /reverted/],
  ]) {
    it(`is ${state} when its edit was ${what}`, async () => {
      project.git('checkout', '-qb', 'cents');
      await work();
      for (const step of steps) step();
      const [thread, ...more] = await threads();
      assert.deepEqual([thread.state, more], [state, []]);
      assert.match(thread.edits, edits);
    });
  }

  for (const [what, steps, isOutdated] of [
    ['committed', [commit], false],
    ['stashed', [() => project.git('stash', '-q', '--', 'fare.js')], true],
    ['committed and reverted', [commit, revert], true],
  ]) {
    it(`has a green run that is ${isOutdated ? 'outdated' : 'fresh'} once the tested edit was ${what}`, async () => {
      const session = driven(project, 'a');
      await session.prompt('Round every fare to whole cents');
      await session.edit('fare.js', AFTER);
      await setTimeout(30);
      await session.acts(ran('go test ./...', GREEN));
      await session.stop('Fixed the rounding of fares.');
      await setTimeout(30);
      for (const step of steps) step();
      const { context } = await project.call('handover');
      assert.match(context, /`go test \.\/\.\.\.` passed/);
      assert.equal(context.includes('files have changed since'), isOutdated);
    });
  }

  for (const [command, files] of [
    ['cd src && git log --oneline | head; sed -n 1,9p fare.js; rg fare 2>/dev/null', []],
    ['git fetch && gh api repos/shop/shop/pulls/1', []],
    ['git apply fix.patch', ['fare.js']],
    ['node scripts/generate.js', ['fare.js']],
  ]) {
    it(`${files.length > 0 ? 'owns' : 'does not own'} a file that changed while it ran ${command}`, async () => {
      const session = transcribed(project, 'a');
      await session.prompt('How is a fare worked out from the distance?');
      project.write({ 'fare.js': AFTER });
      session.add(claudeRows.user('How is a fare worked out from the distance?'));
      session.add(...claudeRows.tool('1', 'Bash', { command }, 'ok'));
      await session.stop('By the rate.');
      assert.deepEqual(
        (await threads()).map((thread) => thread.files),
        [files],
      );
    });
  }

  for (const [command, files] of [
    ['cat fare.js', ['fare.js']],
    ['npm run format', []],
  ]) {
    it(`${files.length > 0 ? 'owns' : 'does not own'} its script's file when another session ran ${command}`, async () => {
      const [writer, other] = [transcribed(project, 'a'), transcribed(project, 'b')];
      await writer.prompt('Generate the fares from the tariff');
      project.write({ 'fare.js': AFTER });
      await other.turn('Which licence does the logo have?', 'MIT.', ...claudeRows.tool('1', 'Bash', { command }, 'ok'));
      writer.add(claudeRows.user('Generate the fares from the tariff'));
      writer.add(...claudeRows.tool('2', 'Bash', { command: 'node generate.js' }, 'ok'));
      await writer.stop('Generated.');
      const owned = (await threads()).flatMap((thread) => thread.files.map((file) => `${thread.goal}: ${file}`));
      assert.deepEqual(
        owned,
        files.map((file) => `Generate the fares from the tariff: ${file}`),
      );
    });
  }

  it('says of discarded work that it is gone, before the report that calls it fixed', async () => {
    await work();
    project.git('restore', 'fare.js');
    assert.match(
      await driven(project, 'b').prompt('Why are fares still not rounded to whole cents?'),
      /DISCARDED[^]*Fixed the/,
    );
  });

  it('follows a renamed branch, and is not inherited by a new branch of the old name', async () => {
    project.git('checkout', '-qb', 'cents');
    await work();
    commit();
    project.git('branch', '-m', 'rounding');
    assert.deepEqual(
      (await threads()).map(({ branch, here }) => [branch, here]),
      [['rounding', true]],
    );
    project.advance(5);
    project.git('checkout', '-qb', 'cents', 'main');
    assert.deepEqual(
      (await threads()).map(({ branch, here }) => [branch, here]),
      [['rounding', false]],
    );
    assert.doesNotMatch(await driven(project, 'b').prompt('continue'), /## Handover/);
  });

  it('belongs to one detached worktree, and not to another', async () => {
    const [first, second] = ['first', 'second'].map((name) => join(project.folder, name));
    for (const folder of [first, second]) project.git('worktree', 'add', '-q', '--detach', folder);
    await work({ cwd: first });
    const isHere = async (cwd) => (await threads({ cwd }))[0].here;
    assert.deepEqual([await isHere(first), await isHere(second)], [true, false]);
    assert.doesNotMatch(await driven(project, 'b', { cwd: second }).prompt('continue'), /## Handover/);
  });
});
