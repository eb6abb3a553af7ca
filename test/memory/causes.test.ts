import assert from 'node:assert/strict';
import { allKeysOf } from '../../src/core/memory/lesson-calls';
import { actsOf, learn } from './lesson-sessions';

const gradle = (cause) => `FAILURE: Build failed with an exception.

* What went wrong:
Execution failed for task ':compileJava'.
> Could not resolve all files for configuration ':compileClasspath'.
   > ${cause}

* Try:
> Run with --stacktrace option to get the stack trace.

BUILD FAILED in 4s`;
const maven = (cause) => `[INFO] Scanning for projects...
[INFO] BUILD FAILURE
[INFO] Total time:  0.151 s
[ERROR] ${cause}
[ERROR] To see the full stack trace of the errors, re-run Maven with the -e switch.
[ERROR] Re-run Maven using the -X switch to enable full debug logging.
[ERROR] For more information about the errors and possible solutions, please read the following articles:`;
const cargo = (cause) => `error: failed to run custom build command for \`shop v0.1.0\`

Caused by:
  process didn't exit successfully: \`build-script-build\` (exit status: 101)
  thread 'main' (1083) panicked at build.rs:1:11:
  ${cause}`;
const python = (cause) => `Traceback (most recent call last):
  File "/work/shop/seed.py", line 2, in <module>
    main()
ImproperlyConfigured: ${cause}`;
const node = (cause) => `TypeError: fetch failed
    at node:internal/deps/undici/undici:14976:13 {
  [cause]: Error: ${cause}
}`;
const java = (cause) => `Exception in thread "main" java.lang.RuntimeException: Failed to start
\tat Shop.main(Shop.java:1)
Caused by: java.lang.IllegalStateException: ${cause}
\tat Shop.main(Shop.java:1)`;
const push = (cause) =>
  `To ../origin\n ! [rejected] tax -> tax (${cause})\nerror: failed to push some refs to '../origin'`;
const CAUSES = ['the home folder is not set', 'the port is taken'];

/** The lesson of one failure, and whether each output would be told it. */
function told(command, outputs, learnt = outputs[0]) {
  const [lesson] = learn([[command, learnt], `CI=1 ${command}`]);
  const isTold = (output) => allKeysOf(actsOf([[command, output]])[0]).includes(lesson.key);
  return { text: lesson.text, at: outputs.map(isTold) };
}

describe('a lesson is told at its own failure alone', () => {
  for (const [command, output] of Object.entries({
    'gradle build': gradle,
    'mvn test': maven,
    'cargo build': cargo,
    'python3 seed.py': python,
    'node seed.js': node,
    'java Shop.java': java,
    'git push': push,
  }))
    it(`quotes the cause that ${command} gives, and not the words around it`, () => {
      const { text, at } = told(command, CAUSES.map(output));
      assert.ok(text.includes(CAUSES[0]), text);
      assert.deepEqual(at, [true, false]);
    });

  it('needs all the lines again where it does not know which is the cause', () => {
    const short = (cause) => `Error: the build was not finished\n${cause}`;
    const long = (cause) => `${'abcdefg'.replace(/./g, 'step $&\n')}${cause}\nSee the manual.\nThe build has ended.`;
    for (const output of [short, long]) assert.deepEqual(told('forge all', CAUSES.map(output)).at, [true, false]);
    assert.deepEqual(told('forge all', [short(''), short(CAUSES[0])]).at, [true, false]);
  });

  it('needs only an error that names what it is about', () => {
    const output = (more) => `Error: Cannot find module 'zod'\n${more}`;
    assert.deepEqual(told('node seed.js', CAUSES.map(output)).at, [true, true]);
  });

  it("is what a red check's line in a handover quotes", () => {
    for (const [command, output] of Object.entries({ 'gradle build': gradle, 'mvn test': maven, 'cargo build': cargo }))
      assert.ok(actsOf([[command, output(CAUSES[0])]])[0].runs[0].errors[0].endsWith(CAUSES[0]), command);
  });
});

describe('a script that is started in another way', () => {
  const denied = ['./tools/gen.sh web', 'bash: line 1: ./tools/gen.sh: Permission denied', 126];
  const lessons = (...tried) => learn(tried).map(({ evidence }) => evidence[0].worked);

  it('is a remedy', () => {
    assert.deepEqual(lessons(denied, 'sh tools/gen.sh web'), ['sh tools/gen.sh web']);
    assert.deepEqual(lessons(['sh gen.sh', 'gen.sh: 3: set: Illegal option -o pipefail'], './gen.sh'), ['./gen.sh']);
  });

  it('is none where it is only read', () => {
    assert.deepEqual(lessons(denied, 'cat tools/gen.sh'), []);
  });
});
