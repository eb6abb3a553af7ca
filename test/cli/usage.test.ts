import assert from 'node:assert/strict';
import { PROGRAMS } from '../../src/cli/programs';
import { OPERATIONS } from '../../src/operations/registry';
import { Sandbox } from '../support/sandbox';
import { assertTwoLines } from '../support/text';

describe('the command line', () => {
  it('runs the cycle from anywhere with -C, in a path with spaces and accents', () => {
    const project = new Sandbox({}, { name: 'my prójekt 日本' });
    const run = (...args) =>
      JSON.parse(project.cli(['-C', project.root, ...args, '--json'], { cwd: project.home }).stdout);
    const { session, context, tokens, omitted } = run('boot');
    assert.deepEqual([typeof session, typeof context, typeof tokens, omitted], ['string', 'string', 'number', []]);
    assert.equal(run('note', 'task', 'needs', 'no', 'quotes').session, session);
    run('note', 'TASK', '--- starts like a flag');
    run('close');
    const { tasks, files, health } = run('status');
    assert.deepEqual(
      tasks.active.map(({ text }) => text),
      ['needs no quotes', '--- starts like a flag'],
    );
    assert.deepEqual(
      [files[0].path, files[0].type, files[0].stale, files[0].level, health],
      ['HANDSHAKE.md', 'crew', false, 'medium', 100],
    );
  });

  const MISTAKES = [
    [['bot'], /no command "bot"/],
    [['note', 'idea', 'x'], /KIND must be one of task, done/],
    [['note', 'task'], /TEXT is missing/],
    [['note', 'task', 'x'.repeat(10_001)], /the limit is 10000/],
    [['boot', '--budget', 'lots'], /--budget must be a number/],
    [['boot', '--budget', '-5'], /too small/],
    [['boot', '--budget'], /needs a value/],
    [['boot', '--nope'], /no option --nope/],
    [['status', 'extra'], /"extra" is more than/],
    [['status', '-C', 'nowhere'], /nowhere is not a folder/],
    [['merge-driver'], /needs a second word/],
  ];
  for (const [args, cause] of MISTAKES) {
    it(`refuses ${args.join(' ').slice(0, 30)} in two lines, with exit 2 and no file`, () => {
      const project = new Sandbox({}, { git: false });
      const { status, stdout, stderr } = project.cli(args);
      assert.deepEqual([status, stdout, project.snapshot()], [2, '', {}]);
      assertTwoLines(stderr, cause);
    });
  }

  it('lists every command, and explains one without running it', () => {
    const project = new Sandbox({}, { git: false });
    const { stdout } = project.cli(['--help']);
    for (const { name } of [...OPERATIONS, ...PROGRAMS]) assert.match(stdout, new RegExp(` ${name.split(' ')[0]}\\b`));
    assert.match(stdout, /^Install\n {2}connect [^]*^Work[^]*^Look[^]*^Correct[^]*^More/m);
    assert.match(project.cli(['review', '--help']).stdout, /^ {2}review dismiss /m);
    assert.match(project.cli(['profile', '--help']).stdout, /^ {2}profile undo /m);
    assert.match(project.cli(['boot', '--help']).stdout, /^Usage: handshake boot \[--session ID\][^]*--json/);
    assert.deepEqual(project.snapshot(), {});
  });
});

describe('a config under another spelling of its name', () => {
  it('is checked like config.yaml', async () => {
    const project = new Sandbox({ '.handshake/Config.yml': 'history: sometimes\n' });
    const [{ path, diagnostics }] = (await project.call('check')).files;
    assert.deepEqual([path, diagnostics.map(({ code }) => code)], ['.handshake/Config.yml', ['config']]);
  });
});
