import assert from 'node:assert/strict';
import { outcomeOf } from '../../src/core/record/runs/outcome';
import { FAILING_TEST, readOutput } from '../../src/core/record/runs/output';

describe('a check', () => {
  for (const [line, kinds] of Object.entries({
    'cd web && CI=1 npm test 2>&1 | tail -20': 'test',
    'npm run lint && npx tsc --noEmit && pnpm --filter api test:unit': 'lint build test',
    'uv run python -m pytest -x tests/': 'test',
    'go vet ./... ; go build ./...': 'lint build',
    'cargo clippy && cargo nextest run': 'lint test',
    './gradlew :app:testDebugUnitTest && ./mvnw -q package': 'test build',
    'dotnet test': 'test',
    'bundle exec rspec spec/fare_spec.rb': 'test',
    'git commit -m "make npm test pass"': '',
    'cat <<EOF\nnpm test\nEOF': '',
    'npm install jest && npm ci && grep -r test src && test -f a': '',
  })) {
    it(`is ${kinds || 'not'} in ${JSON.stringify(line)}`, () =>
      assert.equal(
        outcomeOf({ command: line, output: '', exitCode: 0 }, { folder: '/shop', home: '/' })
          .runs.map(({ kind }) => kind)
          .join(' '),
        kinds,
      ));
  }

  for (const { runner, example } of FAILING_TEST) {
    it(`names the test that failed under ${runner}, though a pipe hid the status`, () => {
      const { passed, failing } = readOutput(`starting\n  \u001b[31m${example}\u001b[0m\r\n`, undefined);
      assert.equal(passed, false);
      assert.match(failing.join('|'), /^[^|]*(?:rounds(?:\(\)| fares)?|TestFare)$/i);
    });
  }

  it("names Mocha's failures by their whole title", () => {
    const output =
      '  3 passing (9ms)\n  1 failing\n\n  1) fares\n       round to cents:\n     AssertionError: 1 == 2\n';
    const { passed, tally, failing, errors } = readOutput(output, 1);
    assert.deepEqual(
      { passed, tally, failing, errors },
      {
        passed: false,
        tally: '1 failed, 3 passed',
        failing: ['fares round to cents'],
        errors: ['AssertionError: 1 == 2'],
      },
    );
  });

  for (const [output, passed] of Object.entries({
    'Tests:       34 failed, 300 passed, 334 total': false,
    '==== 2 failed, 5 passed in 0.1s ====': false,
    'test result: ok. 4 passed; 0 failed\ntest result: FAILED. 1 passed; 1 failed': false,
    '[ERROR] Tests run: 5, Failures: 0, Errors: 1, Skipped: 0': false,
    'Failed!  - Failed:     1, Passed:     4, Skipped:     0': false,
    '5 examples, 1 failure': false,
    'src/a.ts(3,1): error TS2304: Cannot find name': false,
    '✓ retries after 3 failed logins\nTests  9 passed (9)': true,
    '# pass 4\n# fail 0': true,
    '5 examples, 0 failures': true,
    'Passed!  - Failed:     0, Passed:     5, Skipped:     0': true,
    'Compiling…': undefined,
  })) {
    it(`has passed: ${passed}, by ${JSON.stringify(output)}`, () =>
      assert.equal(readOutput(output, undefined).passed, passed));
  }
});
