import { evidenceOf } from '../src/core/memory/lesson-evidence';
import { LessonFiles } from '../src/io/memory/lessons';
import { openProject } from '../src/io/project';
import { actsOf } from '../test/memory/lesson-sessions';
import { Sandbox } from '../test/support/sandbox';
import { compare, type Measurement, sideBySide, timeCli, timeNode } from './measuring';

const [SESSIONS, PROGRAMS] = [10_000, 500];
const programOf = (n: number) => `tool-${[...String(n % PROGRAMS)].map((digit) => 'bcdfghklmn'[digit]).join('')}`;

/** The view holds what 10,000 sessions would leave in it, each with one failure and its remedy. */
export async function lessons(): Promise<Measurement[]> {
  const [project, empty] = [new Sandbox(), new Sandbox()];
  const send = (where: Sandbox, fields: object, expect = /^/) =>
    timeCli(where, ['hook', 'claude'], {
      input: JSON.stringify({
        session_id: 's',
        cwd: where.root,
        transcript_path: where.path('none'),
        ...fields,
      }),
      expect,
    });
  for (const each of [project, empty]) {
    each.json('connect', 'claude');
    send(each, { hook_event_name: 'SessionStart', source: 'startup' });
    send(each, { hook_event_name: 'Stop', last_assistant_message: 'Done.' });
  }
  const files = new LessonFiles(await openProject(project.root, project.context()));
  for (let n = 0; n < SESSIONS; n++) {
    const name = programOf(n);
    const acts = actsOf([[`${name} up`, `sh: 1: ${name}: not found`, 127], `/opt/bin/${name} up`], n - SESSIONS);
    files.put(String(n), evidenceOf({ head: { by: 'claude' }, turns: [{ id: 't', acts }] } as never));
  }
  files.save();

  const failure = (command: string, output: string, expect: RegExp) =>
    send(
      project,
      {
        hook_event_name: 'PostToolUseFailure',
        tool_name: 'Bash',
        tool_input: { command },
        error: `Exit code 1\n${output}`,
      },
      expect,
    );
  // A session is told each lesson once, and has had the latest at its start.
  let next = SESSIONS - 50;
  const answered = (name = programOf(--next)) => failure(`${name} up`, `sh: 1: ${name}: not found`, /worked/);
  const boot = (where: Sandbox, expect: RegExp) => () => timeCli(where, ['boot', '--session', 'bench'], { expect });
  const [floor, known, unknown] = await sideBySide(
    [
      () => timeNode(project, ['-e', '0']),
      () => answered(),
      () => failure('npm test', 'AssertionError: 1 is not 2', /^$/),
    ],
    21,
  );
  return [
    compare("a failure that a lesson answers, with 10,000 sessions' lessons", 2, [known, floor], 'node -e 0'),
    compare('a failure that none answers', 2, [unknown, floor], 'node -e 0'),
    compare(
      'boot with them',
      1.2,
      await sideBySide([boot(project, /Lessons/), boot(empty, /Handshake/)], 11),
      'with none',
    ),
  ];
}
