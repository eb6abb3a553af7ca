import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { outcomeOf } from '../../src/core/record/runs/outcome';
import { withRun } from '../../src/core/record/runs/standing';
import { judgeCompletion } from '../../src/core/threads/completion';

const outcome = (command, output = '', exitCode?, more = {}) =>
  outcomeOf({ command, output, exitCode, ...more }, { folder: resolve('/shop'), home: resolve('/home') });
const WORDS = { true: 'passed', false: 'failed', undefined: 'unknown' };

const JEST = 'Test Suites: 2 passed, 2 total\nTests:       12 passed, 12 total\nSnapshots:   0 total';
const JEST_RED = '● cart › rounds\nTest Suites: 1 failed, 1 passed, 2 total\nTests: 1 failed, 2 passed, 3 total';
const PYTEST = '===== 4 passed in 0.12s =====';
const PYTEST_RED = 'FAILED tests/test_cart.py::test_rounds - assert 1 == 2\n1 failed, 3 passed in 0.1s';
const GO = 'ok  \tshop/cart\t0.01s';
const GO_RED = '--- FAIL: TestRounds (0.00s)\nFAIL\nFAIL\tshop/cart\t0.01s';
const CARGO = 'test result: ok. 4 passed; 0 failed; 0 ignored';
const TSC_RED = 'src/a.ts(3,1): error TS2304: Cannot find name';
const BIOME_RED = '× This variable is unused.\nFound 1 error.\n× Some errors were emitted while running checks.';
const ESLINT_RED = '  3:1  error  no-undef\n\n✖ 1 problem (1 error, 0 warnings)';

describe("a command line's verdicts", () => {
  for (const [command, output, exitCode, verdicts] of [
    // The check's own status.
    ['npm test', '', 0, 'passed'],
    ['npm t', 'Segmentation fault', 139, 'failed'],
    ['cd web && CI=1 rtk npm test', 'oops', 1, 'failed'],
    ['npm test', `${JEST}\nJest: "global" coverage threshold not met`, 1, 'failed'],
    ['(cd api && go test ./...)', '', 0, 'passed'],
    ['bash -lc "cd api && pytest -q"', 'oops', 2, 'failed'],
    ['time uv run python -m pytest', '', 0, 'passed'],
    ['python manage.py test', 'Ran 3 tests in 0.1s\n\nOK', 0, 'passed'],
    ['set -o pipefail; npm test | tail -1', 'Done', 1, 'failed'],
    ['set -euo pipefail\nnpm test | tee out.log\necho done', 'done', 0, 'passed'],
    ['set -e; npm test && echo ok; ls', '', 0, 'unknown'],
    ['pytest -s', `FAILED to connect, retrying\n${PYTEST}`, 0, 'passed'],
    ['npx mocha', '✖ File not found\n  3 passing (9ms)', 0, 'passed'],
    ['npm test', JEST_RED, 0, 'failed'],
    ['ruff check --fix .', 'Found 2 errors (2 fixed, 0 remaining).', 0, 'passed'],
    // A status that is hidden, or printed.
    ['npm test > t.log 2>&1; echo exit: $?', 'exit: 1', 0, 'failed'],
    ['npm test > t.log 2>&1; echo "EXIT=$?"; tail -1 t.log', 'EXIT=0\nDone', 0, 'passed'],
    ['npm test | tail -1; echo $?', 'Done\n0', 0, 'unknown'],
    ['npm test | tail -1; echo "rc ${PIPESTATUS[0]}"', 'Done\nrc 1', 0, 'failed'],
    ['npm test > t.log 2>&1; ls', 'src', 0, 'unknown'],
    ['npm test > t.log; tail -3 t.log', JEST, 0, 'passed'],
    ['npm test >/dev/null && echo GOOD || echo BAD', 'GOOD', 0, 'passed'],
    ['npm test >/dev/null && echo GOOD || echo BAD', 'BAD', 0, 'unknown'],
    ['npx tsc --noEmit || echo broken', 'broken', 0, 'failed'],
    ['npm test || true', '', 0, 'unknown'],
    ['npm test || true', JEST_RED, 0, 'failed'],
    ['test -f skip || npm test', '', 0, 'unknown'],
    ['! npm test', '', 0, 'unknown'],
    ['if npm test; then echo a; fi', '', 0, 'unknown'],
    ['for i in 1 2 3; do go test ./...; done', `${GO_RED}\n${GO}`, 0, 'failed'],
    ['out=$(npm test); echo done', 'done', 0, 'unknown'],
    ['npm test > t.log 2>&1 &', '', 0, 'unknown'],
    ['nohup npm run build & sleep 5', '', 0, 'unknown'],
    ['npm test\ngit status', 'clean', 0, 'unknown'],
    // A linter's cross is no test's.
    ['npm run lint 2>&1 | tail', BIOME_RED, 0, 'failed'],
    ['npm run lint && npm test | tail -3', BIOME_RED, 1, 'failed unknown'],
    ['npm run lint | tail; npm test | tail', `${BIOME_RED}\n${JEST}`, 0, 'failed passed'],
    ['npx oxlint && npm test', '× eslint(no-debugger): `debugger` statement is not allowed', 1, 'failed'],
    ['npm run build 2>&1 | tail', '✗ Build failed in 1.25s', 0, 'failed'],
    [
      'npm run build | tail',
      '○  (Static)  prerendered as static content\n●  (SSG)  prerendered as static HTML',
      0,
      'passed',
    ],
    ['npm run verify | tail', '●  (SSG)  prerendered as static HTML', 0, 'unknown'],
    ['go vet ./... 2>&1 | tail', 'vet: ./fare_test.go:25:9: undefined: exec', 0, 'failed'],
    ['pnpm --filter shp test', 'No projects matched the filters in "/shop"', 0, ''],
    ['npm run lint && npx vitest run | grep ×', '× rounds fares 12ms', 0, 'passed failed'],
    ['golangci-lint run | tail -3 && go test ./... | tail', `0 issues.\n${GO}`, 0, 'passed passed'],
    ['cargo clippy | tail -3; cargo test | tail', `Finished test target(s) in 0.5s\n${CARGO}`, 0, 'unknown passed'],
    ['npm test', '\u001b[31mNo test files found, exiting with code 1\u001b[39m', 1, ''],
    // Through a pipe.
    ['npx jest 2>&1 | tail -5', JEST, 0, 'passed'],
    ['npx jest | tail -5', 'Test Suites: 1 failed, 1 passed, 2 total\nTests: 1 passed, 1 total', 0, 'failed'],
    ['npx jest | tail -4', 'Tests: 1 passed, 1 total\nSnapshots: 0 total\nTime: 1 s\nRan all.', 0, 'unknown'],
    ['npx vitest run | tail', ' Test Files  1 failed | 1 passed (2)\n      Tests  1 passed (1)', 0, 'failed'],
    ['npx vitest run | tail', ' Test Files  1 passed (1)\n Tests  1 passed (1)\n Errors  1 error', 0, 'failed'],
    ['node --test | tail', '# pass 1\n# fail 0\n# cancelled 1', 0, 'failed'],
    ['node --test | tail', 'ℹ pass 3\nℹ fail 0\nℹ cancelled 0', 0, 'passed'],
    ['bun test 2>&1 | tail', ' 5 pass\n 0 fail\n 1 error', 0, 'failed'],
    ['npx mocha | grep passing', '3 passing (9ms)', 0, 'unknown'],
    ['npx mocha | grep -E "passing|failing"', '3 passing (9ms)', 0, 'passed'],
    ['npx mocha | tail', '3 failed logins are refused\n✖ File not found\n3 passing (9ms)', 0, 'passed'],
    ['npm test 2>&1 | grep FAIL', '', 1, 'unknown'],
    ['npm test --if-present', '', 0, 'unknown'],
    ['npm test | head -1', '> shop@1.0.0 test', 0, 'unknown'],
    ['go test ./... | head -2', `${GO}\n${GO}`, 0, 'unknown'],
    ['go test ./... | head -20', `${GO}\n${GO}`, 0, 'passed'],
    ['go test ./... | grep -v FAIL', GO, 0, 'unknown'],
    ['go test ./... 2>&1 | tail -2', `${GO}\nFAIL`, 0, 'failed'],
    ['cargo test 2>&1 | tail -1', 'Finished `test` profile target(s) in 1.0s', 0, 'unknown'],
    ['cargo test 2>&1 | tail -3', 'error: could not compile `shop`', 0, 'failed'],
    ['pytest | tail -1', '=== 3 passed, 1 error in 0.2s ===', 0, 'failed'],
    ['bundle exec rspec | tail', '0 examples, 0 failures, 1 error occurred outside of examples', 0, 'failed'],
    ['pnpm -r test | tail', `${JEST}\n ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL  api test`, 0, 'failed'],
    ['./mvnw test | tail', '[INFO] Tests run: 3, Failures: 0, Errors: 0\n[INFO] BUILD SUCCESS', 0, 'passed'],
    ['dotnet test | tail -1', 'Failed!  - Failed:     1, Passed:     4', 0, 'failed'],
    ['npx tsc --noEmit 2>&1 | head -20', '', 0, 'passed'],
    ['npx tsc --noEmit | head', TSC_RED, 0, 'failed'],
    ['npx tsc --noEmit | grep cart', '', 0, 'unknown'],
    ['npx tsc --noEmit | wc -l', '14', 0, 'unknown'],
    ['go build ./... 2>/dev/null | tail', '', 0, 'unknown'],
    // Beside other commands.
    ['npm test && git push', `${JEST}\nerror: failed to push some refs`, 1, 'passed'],
    ['npm test && git push', 'error: failed to push some refs', 1, 'unknown'],
    ['npm test && npm run deploy', `${JEST}\nnpm error code 1`, 1, 'passed'],
    ['npm test; grep -rn TODO src', JEST, 1, 'passed'],
    ['npm install && npm test', 'npm error code ERESOLVE', 1, 'unknown'],
    ['npm install && npm test', JEST_RED, 1, 'failed'],
    ['npm run build && npm test', JEST_RED, 1, 'passed failed'],
    ['npm run build && npm test | tail -1', 'Done', 0, 'passed unknown'],
    ['npm test && npm run lint', `${JEST}\n${ESLINT_RED}`, 1, 'passed failed'],
    ['npm run lint; npm test', `${ESLINT_RED}\n${JEST}`, 0, 'failed passed'],
    ['npm run lint && npm run build', ESLINT_RED, 1, 'failed'],
    ['cd api && npm test; cd ../web && npm test', `${JEST_RED}\n${JEST}`, 0, 'failed passed'],
    ['(cd api && npm test | tail); (cd web && npm test | tail)', `${JEST_RED}\n${JEST}`, 0, 'unknown unknown'],
    [
      'cargo fmt && cargo test && cargo clippy',
      `Finished test target(s) in 1s\n${CARGO}\nerror: could not compile`,
      101,
      'passed failed',
    ],
    [
      'cargo test && cargo check',
      'Finished test target(s) in 1s\ntest result: FAILED. 0 passed; 1 failed',
      101,
      'failed unknown',
    ],
    ['npm run build && npx turbo test', `${JEST}\n ERROR  run failed: command exited (1)`, 1, 'passed failed'],
    ['make generate && make lint', ESLINT_RED, 2, 'failed'],
    ['make generate && make lint', 'make: *** [generate] Error 1', 2, 'unknown'],
    // It did not end, did not start, or ran no test.
    ['timeout 60 go test ./...', GO, 124, 'unknown'],
    ['timeout 60 cargo test | tail', CARGO, 0, 'unknown'],
    ['npm test', 'Command timed out after 2m', 143, 'unknown'],
    ['go test ./...', GO_RED, 137, 'failed'],
    ['cd wbe && npm test', 'bash: line 1: cd: wbe: No such file or directory', 1, ''],
    ['npm test', 'npm error Missing script: "test"', 1, ''],
    ['pytest | tail', 'bash: pytest: command not found', 0, ''],
    ['python -m pytest', '/usr/bin/python: No module named pytest', 1, ''],
    ['go test -run Nothing ./...', `${GO} [no tests to run]`, 0, 'unknown'],
    ['cargo test nothing', 'test result: ok. 0 passed; 0 failed; 9 filtered out', 0, 'unknown'],
    ['npx jest --passWithNoTests', 'No tests found, exiting with code 0', 0, 'unknown'],
    ['pytest -k nothing', '=== 4 deselected in 0.01s ===', 5, 'unknown'],
    ['cargo test --no-run', '', 0, ''],
    ['ctest -N', 'Total Tests: 4', 0, ''],
    ['mvn verify -DskipTests', '[INFO] BUILD SUCCESS', 0, ''],
    ['pytest --co -q', '4 tests collected', 0, ''],
    ['npx jest --listTests', 'a.test.js', 0, ''],
    ['pnpm prisma validate', 'The schema is valid', 0, ''],
    ['npm run test:db:prepare', '', 0, ''],
    ['npx playwright install', '', 0, ''],
    ['go run ./tool test', '', 0, ''],
    // Of other code.
    ['git stash && npm test; git stash pop', JEST, 0, ''],
    ['git stash -q; npm test; git stash pop -q; npm test', JEST, 0, 'passed'],
    ['git checkout -q main && npm test; git checkout -q -', JEST, 0, ''],
  ]) {
    it(`are "${verdicts}" for ${JSON.stringify(command)}, which printed ${JSON.stringify(output.slice(-30))}`, () => {
      const { runs } = outcome(command, output, exitCode);
      assert.equal(runs.map(({ passed }) => WORDS[passed]).join(' '), verdicts);
    });
  }

  it('are unknown while it runs, unless a test has failed', () => {
    const verdict = (output) => outcome('go test ./...', output, undefined, { running: true }).runs[0].passed;
    assert.deepEqual([verdict(GO), verdict(GO_RED)], [undefined, false]);
  });

  it("give a failure its own last words, and not the next command's", () => {
    const output = `2 files need formatting\nerror: script "lint" exited with code 1\n${JEST}`;
    const [lint] = outcome('bun run lint | tail; bun run test | tail', output, 0).runs;
    assert.deepEqual([lint.passed, lint.errors], [false, ['2 files need formatting']]);
  });

  it('are each of the folder where the check ran', () => {
    const { runs } = outcome('make -C api test && npm --prefix web test && cd app && go test ./...', '', 0);
    assert.deepEqual(
      runs.map(({ folder }) => folder),
      ['api', 'web', 'app'].map((name) => resolve('/shop', name)),
    );
  });
});

describe('a red run', () => {
  for (const [first, red, second, green, stays] of [
    ['npm test', JEST_RED, 'npx jest --reporter dot | tail', JEST, false],
    ['npm test -- cart', JEST_RED, 'npm test', JEST, false],
    ['npm test', JEST_RED, 'npm test -- -t rounds', JEST, false],
    ['pytest tests/test_cart.py -x', PYTEST_RED, 'pytest -n 4 tests/', PYTEST, false],
    ['pytest', PYTEST_RED, 'pytest tests/test_cart.py::test_rounds', PYTEST, false],
    ['go test -run TestRounds ./cart', GO_RED, 'go test -count=1 ./...', GO, false],
    ['go build ./...', 'a.go:1:1: oops', 'go test ./...', GO, false],
    ['pnpm --filter api test', JEST_RED, 'pnpm -F api exec jest', JEST, false],
    ['npx tsc --noEmit', TSC_RED, 'npm run typecheck', '', false],
    ['npx eslint src/a.ts', ESLINT_RED, 'npm run lint', '', false],
    ['npx tsc --noEmit', TSC_RED, 'npx tsc -p tsconfig.json', '', false],
    ['npm test --workspace=api', JEST_RED, 'npm -w api test', JEST, false],
    ['npx jest', JEST_RED, 'npx jest -o', JEST, true],
    ['npx mocha', '1 failing', 'npx mocha -f tax', '1 passing', true],
    ['cd api && npm test', JEST_RED, 'cd web && npm test', JEST, true],
    ['npm test', JEST_RED, 'npm --prefix web test', JEST, true],
    ['pnpm --filter api test', JEST_RED, 'pnpm --filter=web test', JEST, true],
    ['npm test -w api', JEST_RED, 'npm test -w web', JEST, true],
    ['yarn workspace api test', JEST_RED, 'yarn workspace web test', JEST, true],
    ['npx turbo run test --filter api', JEST_RED, 'npx turbo run test --filter web', JEST, true],
    ['cargo test', '', 'cargo test -p tax', CARGO, true],
    ['cargo test', '', 'cargo test --lib', CARGO, true],
    ['mvn test', '', 'mvn package -DskipTests', '[INFO] BUILD SUCCESS', true],
    ['mvn test', '', 'mvn test -Dtest=TaxTest', '[INFO] BUILD SUCCESS', true],
    ['./gradlew :api:test', '', './gradlew :web:test', 'BUILD SUCCESSFUL', true],
    ['./gradlew test', '', './gradlew build -x test', 'BUILD SUCCESSFUL', true],
    ['npm run test:e2e', JEST_RED, 'npm test', JEST, true],
    ['npm test', JEST_RED, 'npm run test:unit', JEST, true],
    ['npm test', JEST_RED, 'npm test -- --shard=1/2', JEST, true],
    ['npm test', JEST_RED.replace('1 failed, 2', '5 failed, 2'), 'npm test -- -t rounds', JEST, true],
    ['pytest', PYTEST_RED, 'pytest -k "not rounds"', PYTEST, true],
    ['pytest', PYTEST_RED, 'pytest --ignore tests/test_cart.py', PYTEST, true],
    ['pytest', PYTEST_RED, 'pytest tests/test_cart.py -k tax', PYTEST, true],
    ['go test ./...', GO_RED, 'go test', GO, true],
    ['go test ./...', GO_RED, 'go test -run TestTax ./tax', GO, true],
    ['go test -tags=integration ./...', GO_RED, 'go test ./...', GO, true],
    ['go test ./...', GO_RED, 'npm test', JEST, true],
    ['mypy .', 'Found 1 error in 1 file', 'ruff check .', '', true],
    ['npm run typecheck', TSC_RED, 'npm run build', '', true],
    ['npm run build', TSC_RED, 'npm test', JEST, true],
    ['npm test', JEST_RED, 'npm test | head -1', '> test', true],
    ['npx jest web/cart.test.ts', JEST_RED, 'cd web && npx jest', JEST, false],
    ['npx jest web/cart.test.ts', JEST_RED, 'cd web && npx jest till.test.ts', JEST, true],
    ['npx jest web/cart.test.ts api/a.test.ts', JEST_RED, 'cd web && npx jest', JEST, true],
    ['npx jest webshop/cart.test.ts', JEST_RED, 'cd web && npx jest', JEST, true],
  ]) {
    it(`of ${first} ${stays ? 'stays after' : 'is replaced by'} ${second}`, () => {
      const runs = [...outcome(first, red, 1).runs, ...outcome(second, green, 0).runs];
      assert.deepEqual([runs.length, runs[0].passed], [2, false]);
      assert.equal(runs.reduce(withRun, []).includes(runs[0]), stays);
    });
  }

  it('stands beside a green run that looks alike and passed far fewer tests', () => {
    const [red] = outcome('make test', '1 failed, 40 passed in 1s', 1).runs;
    const stands = (output) => withRun([red], outcome('ONLY=fares make test', output, 0).runs[0]).includes(red);
    assert.deepEqual(['2 passed in 1s', '38 passed in 1s', 'done'].map(stands), [true, false, false]);
  });
});

describe("the tests of a commit's hook", () => {
  it('bear out a report of their count, and leave a red run standing', () => {
    const hooked = outcome('git commit -m a', ' 1329 pass\n 0 fail\n[tax 1a2b3c4] a', 0).runs;
    const checks = [...outcome('npm test', JEST_RED, 1).runs, ...hooked].reduce(withRun, []);
    assert.deepEqual(
      checks.map(({ command }) => command),
      ['npm test', 'git commit'],
    );
    const verdict = (report) => judgeCompletion(report, { checks, files: [] })[0].verdict;
    assert.equal(verdict('Tests: 1329 pass, 0 fail.'), 'confirmed');
    assert.equal(verdict('All tests pass.'), 'contradicted');
  });
});

describe('what a command line did to the code', () => {
  for (const [command, output, exitCode, expected] of [
    ['git merge other', 'Fast-forward', 0, { changes: 'after' }],
    ['git pull', 'Already up to date.', 0, { changes: undefined }],
    ['git pull && npm test', JEST, 0, { changes: 'before' }],
    [
      'npm test && sed -i s/1/9/ a.js && git commit -qam a',
      '',
      0,
      { changes: 'after', commits: true, writes: [resolve('/shop/a.js')] },
    ],
    ['npm test && sed -i s/1/9/ a.js', JEST_RED, 1, { changes: undefined, writes: [] }],
    ['npm test > result.json; echo a >> NOTES.md; rm -rf dist', '', 0, { changes: undefined }],
    ['git checkout -b tax', "Switched to a new branch 'tax'", 0, { changes: undefined, switched: 'tax' }],
    ['git checkout -- a.js', '', 0, { changes: 'after', switched: undefined }],
    ['git restore --staged a.js', '', 0, { changes: undefined }],
    ['git stash -u', 'Saved working directory', 0, { stash: 'push' }],
    ['git stash', 'No local changes to save', 0, { stash: undefined }],
    ['git stash list', '', 0, { stash: undefined }],
    ['npm test; git stash pop', JEST, 0, { stash: 'pop', runs: [] }],
    ['git stash && npm test && git stash pop', JEST_RED, 1, { stash: 'push', runs: [] }],
    ['git commit -m a && git push', '[tax 1a2b3c4] a\nerror: failed', 1, { commits: true, published: ['1a2b3c4 a'] }],
    ['git commit -m a && git push', '[tax 1a2b3c4] a\nTo host', 0, { pushed: true }],
    ['git push && git commit -m a', 'To host\n[tax 1a2b3c4] a', 0, { commits: true, pushed: undefined }],
    ['git commit -m a 2>&1 | tail -2', 'husky - pre-commit script failed (code 1)', 0, { commits: false }],
    ['git commit -m a 2>&1 | tail -1', ' 2 files changed, 3 insertions(+)', 0, { commits: true }],
    ['git commit -m a; git status -s', 'error: gpg failed to sign the data\nM  a.js', 0, { commits: false }],
    ['git commit -qm a; git status -s', '', 0, { commits: true }],
    ['git commit --dry-run', 'Changes to be committed:', 0, { commits: false }],
    ['git commit -m a && git log -1', '[tax 1a2b3c4] a\n\n    Tests: 4 passed, 4 total', 0, { runs: [] }],
    [
      'pnpm exec jest --config web/jest.config.js 2>&1 | tail -60',
      `Error: Can't find a root directory while resolving a config file path.\n${'    at readConfig (/shop/node_modules/jest-config/build/index.js:147:54)\n'.repeat(20)}ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL`,
      0,
      { runs: [] },
    ],
    ['git push -n', 'To host\n   1a2b3c4..5d6e7f8  tax -> tax', 0, { pushed: undefined }],
    ['git push origin --delete tax', 'To host\n - [deleted]         tax', 0, { pushed: undefined }],
    ['git push 2>&1 | tail -1', "hint: See the 'Note about fast-forwards' for details.", 0, { pushed: undefined }],
    ['git push 2>&1 | tail -1', '   1a2b3c4..5d6e7f8  tax -> tax', 0, { pushed: true }],
    ['git push && gh pr create', 'To host\n * [new branch]      tax -> tax\nHTTP 401', 1, { pushed: true }],
    ['echo "git commit"', 'git commit', 0, { commits: false }],
  ]) {
    it(`is ${JSON.stringify(expected)} for ${command}`, () => {
      const found = outcome(command, output, exitCode);
      assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, found[key]])), expected);
    });
  }
});

describe('tests that pass before a linter fails', () => {
  const logged = 'error: Database connection failed\n 12 pass\n 0 fail';

  it("have none of the linter's count", () => {
    const tally = (output) => outcome('npm test && npm run lint', output, 1).runs[0].tally;
    assert.equal(tally(`${logged}\n${BIOME_RED}`), '12 passed');
    assert.equal(tally(`${GO}\ncart.go:3:1: x is unused (unused)\n7 issues:`), undefined);
  });

  it('give it none of what they logged as its reason', () => {
    const [, { passed, errors }] = outcome('npm test && npm run lint', `${logged}\n${TSC_RED}`, 1).runs;
    assert.deepEqual([passed, errors], [false, [TSC_RED]]);
  });
});
