import assert from 'node:assert/strict';
import { judgeCompletion } from '../../src/core/threads/completion';
import { findCompletionClaims } from '../../src/core/threads/completion-claims';

const run = (fields = {}) => ({
  kind: 'test',
  command: 'npm test',
  passed: true,
  scope: [],
  failing: [],
  errors: [],
  at: '2026-03-02T15:10:00Z',
  session: 's',
  changedSince: false,
  ...fields,
});
const RED = run({ passed: false, tally: '1 failed, 39 passed', failing: ['cart rounds half up'] });
const GIT = {
  branch: 'pay',
  commit: '1a2b3c4d',
  committed: '2026-03-02T14:00:00Z',
  uncommitted: [],
  untracked: [],
  unpushed: 0,
};
const verdict = (text, evidence = {}) =>
  judgeCompletion(text, { checks: [], files: [], ...evidence })
    .map((completion) => completion.verdict)
    .join();

describe('claims of completion', () => {
  it('are found in the ways that assistants put them', () => {
    const expected = {
      'All 400 tests pass.': 'test',
      'The tests are green now': 'test',
      '- **Tests:** ✅ 40/40 passing': 'test',
      'I verified that the test suite still passes.': 'test',
      'Tests pass with 0 failures.': 'test',
      '`npm test` passes.': 'test',
      'I ran the tests and they all passed.': 'test',
      'I did not change the API, and all tests pass.': 'test',
      'I made sure all tests pass, including the one that failed before.': 'test',
      'Done. Everything passes now.': 'test',
      'There are no failing tests.': 'test',
      'The full suite is green.': 'test',
      'The build is green.': 'build',
      'It compiles cleanly.': 'build',
      'Build, lint and tests all pass.': 'build lint test',
      'Committed and pushed.': 'commit push',
      "I've pushed the fix.": 'push',
      'The changes have been committed as 1a2b3c4.': 'commit',
    };
    const kindsIn = (text) => findCompletionClaims(text).map(({ kind }) => kind);
    assert.deepEqual(
      Object.fromEntries(Object.keys(expected).map((text) => [text, kindsIn(text).join(' ')])),
      expected,
    );
  });

  it('are not found in a question, plan, denial, part, quotation or other sense', () => {
    const silent = [
      'Do the tests pass?',
      'Make sure the tests pass.',
      'Once the build is green, merge it.',
      "I couldn't get the tests passing.",
      'Not all tests pass.',
      '38 of 40 tests pass.',
      '38/40 tests pass.',
      '38 tests pass, 2 fail.',
      'All tests pass except the cart.',
      'The tests pass on main.',
      'The tests pass a mock to it.',
      '- [ ] Tests pass',
      'It printed "all tests passed".',
      '```\nAll tests passed\n```',
      'Nothing is committed yet, and I have not pushed.',
      'The changes are ready to be committed.',
      'Committed files are skipped.',
      'I pushed back on the review.',
      'It is pushed to the queue.',
      'It builds a list of paths.',
      'I tried five inputs by hand: all pass.',
      'If nothing is missing, the tests pass.',
      "I can't say that it builds, or that the tests pass.",
      'Not reviewed, committed or pushed.',
    ];
    assert.deepEqual(
      silent.filter((text) => findCompletionClaims(text).length > 0),
      [],
    );
  });

  it('are confirmed by a green run, contradicted by a red one, and else unverified', () => {
    const tests = (checks, text = 'All tests pass.') => verdict(text, { checks });
    assert.equal(tests([run()]), 'confirmed');
    assert.equal(tests([RED]), 'contradicted');
    assert.equal(tests([RED, run({ command: 'npm test -- tax.test.ts', scope: ['tax.test.ts'] })]), 'contradicted');
    assert.equal(tests([RED], 'The cart tests pass.'), 'contradicted');
    assert.equal(tests([RED], 'Ran `npm test` - all passing.'), 'contradicted');
    assert.equal(tests([run({ kind: 'build' }), RED], 'The build and tests pass.'), 'confirmed,contradicted');
    const unverified = [
      tests([]),
      tests([run({ kind: 'lint' })]),
      tests([run({ changedSince: true })]),
      tests([{ ...RED, changedSince: true }]),
      tests([run({ passed: undefined })]),
      tests([run({ command: 'npm test -- tax.test.ts', scope: ['tax.test.ts'] })]),
      tests([run({ tally: '40 passed' })], 'All 400 tests pass.'),
      tests([RED], 'The tax tests pass.'),
      tests([RED], 'Tests pass. One failure is pre-existing.'),
    ];
    assert.deepEqual(unverified, Array(unverified.length).fill('unverified'));
    assert.match(
      judgeCompletion('Tests pass', { checks: [RED], files: [] })[0].reason,
      /`npm test` failed \(1 failed, 39 passed\): `cart rounds half up`/,
    );
  });

  it("hold a commit and a push against git, and blame nobody for another's files", () => {
    const work = { files: ['cart.ts'], asked: '2026-03-02T15:00:00Z' };
    const git = (fields) => ({ ...work, git: { ...GIT, ...fields } });
    assert.equal(verdict('Committed and pushed.', git({})), 'confirmed,confirmed');
    assert.equal(verdict('Committed.', git({ uncommitted: ['tax.ts'] })), 'confirmed');
    assert.equal(verdict('Committed.', git({ uncommitted: ['cart.ts'] })), 'contradicted');
    assert.equal(
      verdict('Committed.', git({ uncommitted: ['cart.ts'], committed: '2026-03-02T15:05:00Z' })),
      'unverified',
    );
    assert.equal(verdict('Pushed to pay.', git({ unpushed: 2 })), 'contradicted');
    assert.equal(verdict('Pushed to release-2.', git({ unpushed: 2 })), 'unverified');
    assert.equal(verdict('Committed and pushed.'), 'unverified,unverified');
  });
});

describe('a claim beside a red run that it may not speak of', () => {
  it('is about the green run whose count it gives', () => {
    const checks = [RED, run({ command: 'npm test -- core', scope: ['core'], tally: '12 passed' })];
    assert.equal(verdict('All 12 tests pass.', { checks }), 'unverified');
    assert.equal(verdict('All 40 tests pass.', { checks }), 'contradicted');
  });

  it('is not contradicted by a run that took other packages too', () => {
    const red = (...scope) => [run({ command: `go test ${scope.join(' ')}`, scope, passed: false })];
    assert.equal(verdict('`go test ./cart` passed.', { checks: red('./cart', './till') }), 'unverified');
    assert.equal(verdict('`go test ./cart` passed.', { checks: red('./cart') }), 'contradicted');
  });
});
