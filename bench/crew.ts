import { compare, type Measurement, sideBySide, timeCli, timeNode } from './measuring';
import { projectOf } from './projects';

/** Eight live sessions, each with twenty files in play; one of them calls its tools. */
export async function crew(): Promise<Measurement[]> {
  const project = projectOf(2000, 370, 'crew');
  const send = (session: number, event: string, fields: object) => {
    const input = JSON.stringify({ session_id: `s${session}`, cwd: project.root, hook_event_name: event, ...fields });
    return timeCli(project, ['hook', 'codex'], { input });
  };
  const patch = (paths: string[]) => ({
    tool_name: 'apply_patch',
    tool_input: { command: paths.map((path) => `*** Update File: ${path}`).join('\n') },
  });
  for (let session = 0; session < 8; session++) {
    send(session, 'UserPromptSubmit', { prompt: `Build part number ${session} of the shop` });
    send(session, 'PostToolUse', patch(Array.from({ length: 20 }, (_, file) => `src/part${session}/file${file}.ts`)));
  }
  let turn = 0;
  const [edit, command, bare] = await sideBySide(
    [
      () => send(0, 'PreToolUse', patch([`src/part0/new${++turn}.ts`])),
      () =>
        send(0, 'PreToolUse', {
          tool_name: 'Bash',
          tool_input: { command: `npm test -- case${turn} 2>&1 | tail -20` },
        }),
      () => timeNode(project, ['-e', '0']),
    ],
    41,
  );
  const { sessions } = project.json('crew');
  if (sessions.length !== 8 || sessions[0].files[0] !== `src/part0/new${turn}.ts`)
    throw new Error('The hooks did not keep eight sessions and their files.');
  for (let session = 8; session < 100; session++) {
    send(session, 'UserPromptSubmit', { prompt: `Build part number ${session} of the shop` });
    send(session, 'PostToolUse', patch([`src/part${session}/file.ts`, 'src/shared.ts']));
  }
  const all = () => timeCli(project, ['crew'], { expect: /part number 99[^]*src\/shared\.ts: / });
  const listing = await sideBySide([all, () => timeNode(project, ['-e', '0'])], 9);
  return [
    compare('crew with 100 live sessions that share a file', 10, listing, 'node -e 0'),
    compare('the hook before an edit, with eight live sessions', 1.4, [edit, bare], 'node -e 0'),
    compare('the hook before a command, with eight live sessions', 1.4, [command, bare], 'node -e 0'),
  ];
}
