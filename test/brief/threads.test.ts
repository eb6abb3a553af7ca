import assert from 'node:assert/strict';
import { HANDSHAKE } from '../assistants/support';
import { Sandbox } from '../support/sandbox';
import { driven, ENDED, ran, RED, replied, said } from '../threads/support';

describe('the threads in the brief', () => {
  let project;
  beforeEach(() => (project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, 'fare.go': '' })));
  const part = async (name) => (await project.call('brief', { peek: true }))[name].map(({ text }) => text).join('\n');

  it('asks to run a check again, and not to fix it, once files have changed since it failed', async () => {
    const session = driven(project, 'a');
    await session.acts(said('Round every fare to whole cents'), ran('go test ./...', RED, 1));
    assert.match(await part('today'), /^Fix "TestRounds"/);
    project.advance(1);
    await session.edit('fare.go', 'func Round(fare float64) int\n');
    await session.acts(ENDED);
    assert.match(await part('today'), /^Run "go test \.\/\.\.\." again/);
    assert.match(await part('alerts'), /^go test \.\/\.\.\. failed before later changes: TestRounds/);
    assert.match(await project.show('status'), /- Failed before later changes: TestRounds/);
  });

  it('has the question that waits on another branch, and does not say that nothing is open', async () => {
    project.git('checkout', '-q', '-b', 'refunds');
    const question = 'Should refunds be rounded too?';
    await driven(project, 'a').acts(said('Round every fare to whole cents'), replied(question), ENDED);
    project.git('checkout', '-q', 'main');
    await project.call('note', { kind: 'park', text: 'Rewrite the importer' });
    assert.match(await part('decisions'), /^Should refunds be rounded too\? \(t-\w{6}\)/);
    assert.match(await part('today'), /^Price the cart, because it is in flight/);
    await project.call('note', { kind: 'done', text: 'Price the cart' });
    assert.match(await part('today'), /^Answer the question of t-\w{6} "Round every fare/);
  });

  it('tells two runs of one slash command apart by their commits', async () => {
    for (const [id, subject] of [
      ['a', 'Round fares'],
      ['b', 'Add a night tariff'],
    ]) {
      const commit = ran(`git commit -am "${subject}"`, `[main 1234ab${id}] ${subject}`);
      await driven(project, id).acts(said('/next-todo'), commit, ENDED);
      project.advance(10);
    }
    assert.match(await part('status'), /^t-\w{6} "\/next-todo", with the commit "Round fares"/m);
  });

  it('counts the proposals that wait, until they are answered', async () => {
    await driven(project, 'a').acts(said('Never edit the generated tariffs.'), replied('Understood.'), ENDED);
    assert.equal(await part('decisions'), '1 proposal; see `handshake review`');
    const { proposals } = await project.call('review');
    await project.call('review dismiss', { id: proposals[0].id });
    assert.equal(await part('decisions'), '');
  });
});
