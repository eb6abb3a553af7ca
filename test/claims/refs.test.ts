import assert from 'node:assert/strict';
import { Repo } from './support';

describe('claims about branches, tags and commits', () => {
  let repo;
  before(() => {
    repo = new Repo({ 'docs/a.md': '' });
    const work = (branch, ...merge) => {
      repo.git('checkout', '-q', '-b', branch);
      repo.commit(`Work on ${branch}`, { [`${branch.replace('/', '-')}.txt`]: branch });
      repo.git('checkout', '-q', 'main');
      if (merge.length > 0) repo.git('merge', '-q', '--no-edit', ...merge, branch);
    };
    repo.git('branch', 'feat/fresh');
    work('feat/open');
    work('feat/merged', '--no-ff');
    work('feat/forward', '--ff-only');
    work('feat/gone', '--no-ff');
    repo.git('branch', '-d', 'feat/gone');
    repo.git('update-ref', 'refs/remotes/origin/fix/theirs', 'feat/open');
    repo.git('tag', 'v1.2.0');
  });

  it('checks a full SHA-256 id, and takes none for a commit where ids are shorter', async () => {
    const long = new Repo({ 'a.txt': '' }, { git: false });
    long.git('init', '-q', '-b', 'main', '--object-format=sha256');
    long.commit('Start');
    const [id, other] = [long.git('rev-parse', 'HEAD'), 'a1'.repeat(32)];
    assert.deepEqual(await long.verdicts(`At commit ${id}. Fixed in ${other}.`, 'HANDSHAKE.md'), [
      `match ${id}`,
      `mismatch ${other}`,
    ]);
    assert.deepEqual(await repo.verdicts(`The fix has SHA: ${other}.`, 'HANDSHAKE.md'), []);
  });

  it('confirms those that git has', async () => {
    const id = repo.git('rev-parse', '--short', 'feat/open');
    const text = `Working on branch \`feat/open\`. Also on \`fix/theirs\`. Tagged v1.2.0, at commit ${id}.`;
    assert.deepEqual(await repo.verdicts(text), ['match feat/open', 'match fix/theirs', 'match v1.2.0', `match ${id}`]);
  });

  for (const [text, evidence] of [
    ['Working on branch `feat/nope`.', /^The branch `feat\/nope` does not exist/],
    ['**Branch:** checkout-v2', /^The branch `checkout-v2` does not exist/],
    ['Current branch: `payments`', /`payments` does not exist/],
    ['- [ ] Finish the cart on `feature/new-cart`', /does not exist/],
    ['The work is on the `redesign-nav` branch.', /does not exist/],
    ['```sh\ngit checkout feat/nope\n```', /does not exist/],
    ['Work continues on `feat/gone`.', /was merged in \w{7}, and is gone/],
    ['Branch `feat/merged` is not merged yet.', /^The branch `feat\/merged` is already merged into `main`\.$/],
    ['## In flight\n\n- The cart, on `feat/merged`', /already merged/],
    ['`feat/forward` is awaiting review.', /already merged/],
    ['Last commit: `abc1234`', /^Git does not know the commit `abc1234`\.$/],
    ['Fixed in 9f8e7d6c.', /does not know/],
    ['See commit deadbeef.', /does not know/],
    ['The latest tag is `v9.9.9`.', /^The tag `v9.9.9` does not exist\.$/],
    ['Released as tag v2.0.0.', /does not exist/],
  ]) {
    it(`flags ${JSON.stringify(text)}`, async () => {
      const rot = await repo.rot(text);
      assert.match(rot.evidence, evidence);
      assert.equal(rot.code, 'dead-ref');
    });
  }

  for (const text of [
    'Working on branch `feat/fresh`.',
    'Branch `feat/merged` was merged last week.',
    'Merged `feat/gone` into `main`.',
    'Name a branch like `feat/add-login`.',
    'Branch naming: `feat/my-feature`, `fix/<id>`.',
    '`git checkout -b feat/nope`',
    '- [ ] Create branch `feat/nope`',
    'Branch protection is on; branch coverage is 80%. The `else` branch returns.',
    'Rebase on `origin/main`. A `feature/toggle` flag.',
    'Colour `#a1b2c3d4`, request id `9f8e7d6c`, 1234567 rows, defaced.',
    'The SHA-256 checksum starts with `9f8e7d6c`.',
    'Ported from upstream commit `abc1234`.',
    'Uses `actions/checkout@8f4b7f8`.',
    'Next, tag `v2.0.0` and publish.',
    'The Docker image tag `1.4.2`.',
    'Use a `<script>` tag.',
  ]) {
    it(`is silent on ${JSON.stringify(text)}`, () => repo.silent(text));
  }

  it('cannot tell in a clone of one branch', async () => {
    const clone = new Repo({}, { git: false });
    clone.git('clone', '-q', '--single-branch', repo.root, '.');
    assert.deepEqual(await clone.verdicts('Working on branch `feat/open`.'), ['unknown feat/open']);
  });
});
