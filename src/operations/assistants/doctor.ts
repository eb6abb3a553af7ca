import { existsSync } from 'node:fs';
import { type Agent, AGENT_TITLES, AGENTS } from '../../core/assistants/names';
import { hasWire } from '../../core/assistants/settings';
import { VSCODE_MCP_FILE, WIRING } from '../../core/assistants/wiring';
import { explain } from '../../core/errors';
import { count, DAY, listSome } from '../../core/text/words';
import { type HookFailure, hookFailures, lastDelivery } from '../../io/agent-state';
import { readProjectFile } from '../../io/files';
import { readJournal } from '../../io/journal';
import { isOnPath, launcherPath, launcherTarget } from '../../io/launcher';
import { loadDocument, openProject, type Project, structureError } from '../../io/project';
import { approvals } from '../metrics/trust';
import type { Context } from '../operation';
import { hasMergeDriver } from '../project/merge-driver';
import { scheduleStatus } from '../schedule/schedule';
import { usedAssistants, wiredAssistants, wiresOf } from './presence';

export interface AgentHealth {
  readonly agent: Agent;
  readonly title: string;
  readonly connected: boolean;
  /** The project has this assistant's own files. */
  readonly used: boolean;
  /** When it was last given a boot context, by a hook or a tool. */
  readonly lastBoot: string | null;
  readonly problem?: string;
  readonly remedy?: string;
}

export interface SetupCheck {
  readonly name: string;
  /** `off` is something that was never set up, which need not be a fault. */
  readonly state: 'ok' | 'off' | 'broken';
  readonly detail: string;
  readonly remedy?: string;
}

export interface Diagnosis {
  readonly now: string;
  readonly root: string;
  readonly agents: readonly AgentHealth[];
  readonly checks: readonly SetupCheck[];
  /** What went wrong in hooks during the last week, newest first. */
  readonly errors: readonly HookFailure[];
}

type Check = (project: Project) => Omit<SetupCheck, 'name'> | undefined;

const CHECKS: Readonly<Record<string, Check>> = {
  Handshake(project) {
    const loaded = loadDocument(project, project.file);
    if (!loaded) return { state: 'off', detail: 'There is none yet.', remedy: 'Run `handshake boot`.' };
    const fault = structureError(project.file, loaded.document);
    if (fault) throw fault;
    return { state: 'ok', detail: project.file };
  },
  Config({ configError }) {
    if (configError) throw configError;
    return undefined;
  },
  Journal(project) {
    const { pending } = readJournal(project);
    if (pending.length === 0) return undefined;
    const detail = `${count(pending.length, 'change waits', 'changes wait')} to be written.`;
    return { state: 'off', detail, remedy: '`handshake boot` lists them, and names the cause.' };
  },
  Launcher(project) {
    const { home } = project.environment;
    const target = launcherTarget(home);
    const isNeeded = wiredAssistants(project).some((agent) => agent !== 'other');
    const remedy = 'Run `handshake connect`; until then no hook runs.';
    if (!target && isOnPath(project.environment)) return undefined;
    if (!target) return isNeeded ? { state: 'broken', detail: `${launcherPath(home)} is missing.`, remedy } : undefined;
    if (existsSync(target.script)) return { state: 'ok', detail: `${launcherPath(home)} starts ${target.script}` };
    return { state: isNeeded ? 'broken' : 'off', detail: `It starts ${target.script}, which is gone.`, remedy };
  },
  Metrics(project) {
    const all = approvals(project);
    const waiting = all.filter(({ trusted }) => !trusted).map(({ name }) => name);
    if (waiting.length > 0)
      return { state: 'off', detail: `Not approved: ${listSome(waiting, 5)}.`, remedy: 'Run `handshake trust`.' };
    return all.length > 0 ? { state: 'ok', detail: `${all.length} approved` } : undefined;
  },
  Schedule(project) {
    const { installed, jobs } = scheduleStatus(project);
    const failed = jobs.find(({ error }) => error !== null);
    if (failed) {
      const remedy = 'Correct that, then run `handshake schedule run`.';
      return { state: 'broken', detail: `The ${failed.name} job failed: ${failed.error ?? ''}`, remedy };
    }
    if (installed) return { state: 'ok', detail: `run by ${installed}` };
    const detail = 'No timer is installed, so jobs run only while the editor is open.';
    return { state: 'off', detail, remedy: 'Run `handshake schedule install` for one.' };
  },
  'Merge driver': (project) => (hasMergeDriver(project) ? { state: 'ok', detail: 'installed' } : undefined),
};

/** Says what is set up and what is not. Changes nothing. */
export async function doctor(context: Context): Promise<Diagnosis> {
  const project = await openProject(context.cwd, context, true);
  const now = context.now();
  let errors: HookFailure[] = [];
  const readErrors: Check = () => {
    errors = hookFailures(project).filter(({ at }) => now.getTime() - Date.parse(at) < 7 * DAY);
    return undefined;
  };
  const checks = Object.entries({ ...CHECKS, 'Hook log': readErrors }).flatMap(([name, check]): SetupCheck[] => {
    try {
      const found = check(project);
      return found ? [{ name, ...found }] : [];
    } catch (error) {
      const { problem, remedy } = explain(error);
      return [{ name, state: 'broken', detail: problem, remedy }];
    }
  });
  const agents = AGENTS.map((agent) => agentHealth(project, agent));
  return { now: now.toISOString(), root: project.root, agents, checks, errors: errors.reverse() };
}

function agentHealth(project: Project, agent: Agent): AgentHealth {
  const known = { agent, title: AGENT_TITLES[agent], used: usedAssistants(project).includes(agent) };
  const remedy = `Run \`handshake connect ${agent}\`.`;
  try {
    const lastBoot = lastDelivery(project, agent) ?? null;
    // The extension stands in for VS Code's MCP entry.
    const missing = wiresOf(agent)
      .filter(({ path }) => path !== VSCODE_MCP_FILE)
      .filter((wire) => !hasWire(readProjectFile(project.root, wire.path)?.text ?? '', wire));
    if (!wiredAssistants(project).includes(agent)) return { ...known, connected: false, lastBoot, remedy };
    const [gap] = missing;
    if (gap) return { ...known, connected: true, lastBoot, problem: `${gap.path} lacks some of its entries.`, remedy };
    if (!launcherTarget(project.environment.home) && !isOnPath(project.environment))
      return { ...known, connected: true, lastBoot, remedy };
    const start = `Start a new session of it here. ${WIRING[agent].approval ?? ''}`;
    return { ...known, connected: true, lastBoot, remedy: lastBoot ? undefined : start };
  } catch (error) {
    const failure = explain(error);
    return { ...known, connected: false, lastBoot: null, problem: failure.problem, remedy: failure.remedy };
  }
}
