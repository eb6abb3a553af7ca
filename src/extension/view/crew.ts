import { flatten } from '../../core/text/words';
import type { Diagnosis } from '../../operations/assistants/doctor';
import type { Crew, LiveSession } from '../../operations/crew/crew';
import { fileRow } from './now';
import { type Content, type Row, since, titleOf } from './row';

type Health = Diagnosis['agents'][number];

/** Who is at work on what; then the connection of each other assistant that the project uses or the machine has. */
export function crewContent(
  crew: Crew | undefined,
  agents: readonly Health[],
  installed: readonly string[],
  now: Date,
): Content {
  const sessions = crew?.sessions ?? [];
  // A live session shows that its assistant is connected.
  const isTold = ({ agent, connected, problem }: Health) =>
    connected && !problem && sessions.some(({ assistant }) => assistant === agent);
  const known = agents.filter(
    ({ agent, connected, used, problem }) => connected || used || problem !== undefined || installed.includes(agent),
  );
  return {
    description: sessions.length > 0 ? `${sessions.length} at work` : undefined,
    rows: [
      ...sessions.map((session) => sessionRow(session, now)),
      ...known.filter((health) => !isTold(health)).map((health) => connectionRow(health, now)),
    ],
  };
}

function sessionRow({ assistant, session, branch, worktree, goal, files, lastActive }: LiveSession, now: Date): Row {
  return {
    key: session,
    label: titleOf(assistant),
    description: [goal && flatten(goal), branch].filter(Boolean).join(' · '),
    tooltip: [goal, `${branch ? `On ${branch}, in` : 'In'} ${worktree}`, `Last active ${since(lastActive, now)}`]
      .filter(Boolean)
      .join('\n'),
    icon: 'pulse',
    color: 'testing.iconPassed',
    collapsed: true,
    children: files.map((path) => fileRow(worktree, path)),
  };
}

function connectionRow({ agent, title, connected, lastBoot, problem, remedy }: Health, now: Date): Row {
  const change = (name: string) => ({ command: `handshake.${name}`, argument: { input: { agents: [agent] } } });
  const state = !connected
    ? 'not connected'
    : lastBoot
      ? `connected, last started ${since(lastBoot, now)}`
      : 'connected, not started yet';
  return {
    label: title,
    description: problem ?? state,
    tooltip: [`${title}: ${state}.`, problem, connected && remedy].filter(Boolean).join('\n'),
    icon: problem ? 'warning' : connected ? 'plug' : 'circle-slash',
    color: problem ? 'list.warningForeground' : connected ? undefined : 'disabledForeground',
    click: problem ? { command: 'handshake.doctor' } : undefined,
    actions: {
      ...((!connected || problem) && { connect: change('connect') }),
      ...(connected && { disconnect: change('disconnect') }),
    },
  };
}
