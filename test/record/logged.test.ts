import assert from 'node:assert/strict';
import { errorLines } from '../../src/core/record/failure';
import { readOutput } from '../../src/core/record/runs/output';

const LOG = 'Error: card declined';
const REASON = 'RangeError: fare below zero';
const BUN = (passed) =>
  `a.test.js:\n   ^\n${LOG}\n${passed}  ^\n${REASON}\n(fail) fares > rounds [0.07ms]\n  ^\n${LOG}\n${passed} 2 pass\n 1 fail`;

describe('the reason for a red test run', () => {
  for (const [runner, output, reason = REASON] of [
    [
      'Jest',
      `  console.error\n    ${LOG}\nFAIL a.test.js\n  ● fares › rounds\n    ${REASON}\nPASS b.test.js\n  ● Console\n    console.error\n      ${LOG}\nTests: 1 failed, 2 passed, 3 total`,
    ],
    ['Mocha', `${LOG}\n    ✔ declines\n  2 passing (3ms)\n  1 failing\n  1) fares\n       rounds:\n     ${REASON}`],
    [
      'Vitest',
      `stderr | a.test.js > declines\n${LOG}\n⎯⎯⎯ Failed Tests 1 ⎯⎯⎯\n FAIL  a.test.js > rounds\n${REASON}\n Test Files  1 failed (1)\n      Tests  1 failed | 2 passed (3)\n${LOG}`,
    ],
    ['Node', `${LOG}\n✔ declines (1.8ms)\nℹ pass 2\nℹ fail 1\n✖ failing tests:\n✖ rounds (0.1ms)\n  ${REASON}`],
    [
      'pytest -s',
      `${LOG}\n=== FAILURES ===\n___ test_rounds ___\nE   KeyError: 3\n=== 1 failed, 2 passed in 0.47s ===`,
      'E KeyError: 3',
    ],
    ['Bun', BUN('(pass) fares > declines [0.28ms]\n')],
    ['Bun under an assistant, which names no test that passed', BUN('')],
    ['Bun behind a pipe', `${REASON}\n(fail) fares > rounds [0.07ms]\n  ^\n${LOG}\n 2 pass\n 1 fail`],
    ['Bun behind grep', `${LOG}\n(pass) declines\n${REASON}\n(fail) rounds`],
    ['Bun, between tests', `  ^\n${REASON}\n${'-'.repeat(31)}\nb.test.js:\n${LOG}\n(pass) declines\n 2 pass\n 1 fail`],
    [
      'Go with -v',
      '=== RUN   TestRounds\n    a_test.go:9: got 1\n--- FAIL: TestRounds (0.00s)\n=== RUN   TestDeclines\n    a_test.go:20: declined\n--- PASS: TestDeclines (0.00s)\nFAIL',
      'a_test.go:9: got 1',
    ],
  ])
    it(`is not what other tests logged: ${runner}`, () => {
      assert.deepEqual(readOutput(output, 1).errors, [reason]);
      const lines = errorLines({ command: 'npm test', output, exitCode: 1 });
      assert.equal(lines[0].replace(/ +/g, ' '), reason);
      assert.ok(!lines.some((line) => line.includes('declined')), lines.join('\n'));
    });

  it("keeps a compiler's error from before the tests", () => {
    const compiled = 'src/a.ts(3,1): error TS2304: Cannot find name';
    const output = `${compiled}\n${LOG}\n  1 failing\n  1) rounds:\n     ${REASON}`;
    assert.deepEqual(readOutput(output, 1).errors, [compiled, REASON]);
  });

  it('is any error where the runner sets none apart', () => {
    assert.deepEqual(readOutput(`${REASON}\n1 failed, 2 passed`, 1).errors, [REASON]);
  });

  it("is the failed test's own panic under Cargo's --nocapture", () => {
    const panic = (test, reason) => `thread '${test}' (7) panicked at src/lib.rs:4:26:\n${reason}\nstack backtrace:`;
    const reason = 'assertion `left == right` failed: fare is off';
    const output = [
      `running 3 tests\nerror: card declined\n\n${panic('fare::rounds', reason)}`,
      `   4: core::ops::test fare::rounds ... functionFAILED::\n\n${panic('fare::refuses', 'card declined')}`,
      'test fare::refuses - should panic ... ok\n\nfailures:\n\nfailures:\n    fare::rounds\n',
      'test result: FAILED. 2 passed; 1 failed; 0 ignored\n\nerror: test failed, to rerun pass `--lib`',
    ].join('\n');
    const { failing, errors } = readOutput(output, 101);
    assert.deepEqual([failing, errors], [['fare::rounds'], [reason]]);
    assert.deepEqual(errorLines({ command: 'cargo test', output, exitCode: 101 }), [reason, 'fare::rounds']);
  });

  it("names no suite of Node's runner, unless it has failed by itself", () => {
    const failing = (output) => readOutput(`${output}\n# pass 1\n# fail 1`, 1).failing;
    assert.deepEqual(failing('▶ fares\n  ✖ rounds (0.9ms)\n✖ fares (2.8ms)'), ['rounds']);
    assert.deepEqual(failing('▶ fares\n  ✔ rounds (0.9ms)\n✖ fares (2.8ms)'), ['fares']);
    const row = (name, type, error) =>
      `not ok 1 - ${name}\n---\nduration_ms: 1\nlocation: 'a.js:2:1'\nfailureType: '${type}'\nerror: '${error}'\n...\n1..1`;
    const tap = `${row('rounds', 'testCodeFailure', '1 == 2')}\n${row('fares', 'subtestsFailed', '1 subtest failed')}`;
    assert.deepEqual([failing(tap), readOutput(tap, 1).errors], [['rounds'], ["error: '1 == 2'"]]);
  });

  it('names a test once that Jest lists and then explains', () => {
    const output = '    ✕ rounds (4 ms)\n  ● fares › rounds\nTests: 1 failed, 1 total';
    assert.deepEqual(readOutput(output, 1).failing, ['fares › rounds']);
  });
});
