import type { AgentHealth } from '../../operations/assistants/health';
import { group, type Row, since } from './row';

/** The assistants that the project uses or the machine has. */
export function knownAssistants(agents: readonly AgentHealth[], installed: readonly string[]): AgentHealth[] {
  return agents.filter(
    ({ agent, connected, used, problem }) => connected || used || problem !== undefined || installed.includes(agent),
  );
}

/** How each is connected. The group is folded while there is work to show and nothing to put right. */
export function connectionRows(agents: readonly AgentHealth[], hasWork: boolean, now: Date): Row[] {
  const isFaulty = agents.some(({ problem }) => problem);
  const connected = agents.filter((each) => each.connected).length;
  return group(
    {
      // The editor keeps a row folded or unfolded as long as its key stays.
      key: `assistants ${hasWork}`,
      label: 'Assistants',
      description: isFaulty ? 'one has a problem' : `${connected} of ${agents.length} connected`,
      collapsed: hasWork && !isFaulty,
    },
    agents.map((health) => connectionRow(health, now)),
  );
}

function connectionRow({ agent, title, connected, lastBoot, problem, remedy }: AgentHealth, now: Date): Row {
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
