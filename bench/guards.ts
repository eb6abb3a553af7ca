import { Sandbox } from '../test/support/sandbox';
import { compare, type Measurement, sideBySide, timeCli, timeNode } from './measuring';

export async function guards(): Promise<Measurement[]> {
  const entries = Array.from({ length: 25 }, (_, n) => [
    `  - { rule: "Never edit area ${n}", edit: "${n % 5 === 0 ? `*.gen${n}.ts` : `src/area${n}/**`}" }`,
    `  - { rule: "Never run task ${n}", run: "npm run task${n}" }`,
  ]);
  const project = new Sandbox({ '.handshake/config.yaml': ['guards:', ...entries.flat(), ''].join('\n') });
  project.json('connect', 'claude');
  let call = 0;
  const send = (fields, expect) => () =>
    timeCli(project, ['hook', 'claude'], {
      input: JSON.stringify({ session_id: 's', cwd: project.root, ...fields }).replace('@', String(++call)),
      expect,
    });
  send({ hook_event_name: 'SessionStart', source: 'startup' }, /Handshake/)();
  const before = (tool_name, tool_input, expect) =>
    send({ hook_event_name: 'PreToolUse', tool_name, tool_input }, expect);
  const cases = {
    'an edit that passes': before('Edit', { file_path: project.path('src/cart@.ts') }, /^$/),
    'a command that is parsed and passes': before(
      'Bash',
      { command: 'cd src && CI=1 npm test 2>&1 | tail -5 > out@.log' },
      /^$/,
    ),
    'a command that is denied': before('Bash', { command: 'cd src && npm run task24 -- @' }, /Never run task 24/),
  };
  const times = await sideBySide([() => timeNode(project, ['-e', '0']), ...Object.values(cases)], 41);
  return Object.keys(cases).map((work, index) =>
    compare(`the pre-tool hook with 50 guards: ${work}`, 1.4, [times[index + 1], times[0]], 'node -e 0'),
  );
}
