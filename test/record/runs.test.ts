import assert from 'node:assert/strict';
import { checksIn } from '../../src/core/record/runs/command';
import { FAILING_TEST, readOutput } from '../../src/core/record/runs/output';
import { after, edited, GREEN, ran, RED, said } from '../threads/support';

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
        checksIn(line)
          .map(({ kind }) => kind)
          .join(' '),
        kinds,
      ));
  }

  for (const { runner, example } of FAILING_TEST) {
    it(`names the test that failed under ${runner}, though a pipe hid the status`, () => {
      const { passed, failing } = readOutput(`starting\n  \u001b[31m${example}\u001b[0m\r\n`, 0);
      assert.equal(passed, false);
      assert.match(failing.join('|'), /^[^|]*(?:rounds(?:\(\)| fares)?|TestFare)$/i);
    });
  }

  it("names Mocha's failures by their whole title", () => {
    const output =
      '  3 passing (9ms)\n  1 failing\n\n  1) fares\n       round to cents:\n     AssertionError: 1 == 2\n';
    assert.deepEqual(readOutput(output, 1), {
      passed: false,
      tally: '1 failed, 3 passed',
      failing: ['fares round to cents'],
      errors: ['AssertionError: 1 == 2'],
    });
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

  const results = (...acts) =>
    after([[said('Round the fares'), ...acts]]).checks.map(
      ({ command, passed, changedSince }) => `${command} ${passed}${changedSince ? ' changed' : ''}`,
    );

  it('is replaced by a later run that covers it', () => {
    assert.deepEqual(results(ran('go test -run TestRounds ./fares', RED, 1), ran('go test ./... | tail', GREEN)), [
      'go test ./... true',
    ]);
    assert.deepEqual(results(ran('go test ./...', GREEN), ran('go test ./...', RED, 1)), ['go test ./... false']);
  });

  it('stays red beside a green run of other tests, or of another language', () => {
    assert.equal(
      results(ran('go test ./...', RED, 1), ran('go test -run TestTax ./tax', GREEN))[0],
      'go test ./... false',
    );
    assert.equal(results(ran('go test ./...', RED, 1), ran('npm test', '4 passing'))[0], 'go test ./... false');
  });

  it('is not called green when a pipe hid both the status and the result', () => {
    assert.deepEqual(results(ran('npm test | head -1', '> shop@1.0.0 test')), ['npm test undefined']);
  });

  it('says that code has changed since, and not that prose has', () => {
    assert.deepEqual(results(ran('go test ./...', GREEN), edited('fare.go')), ['go test ./... true changed']);
    assert.deepEqual(results(edited('fare.go'), ran('go test ./...', GREEN), edited('README.md')), [
      'go test ./... true',
    ]);
  });
});
