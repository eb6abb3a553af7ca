import { existsSync, realpathSync } from 'node:fs';
import { AGENT_TITLES, AGENTS } from '../../core/assistants/names';
import { explain } from '../../core/errors';
import { count, DAY, listSome } from '../../core/text/words';
import { type HookFailure, hookFailures } from '../../io/agent-state';
import { isPaused } from '../../io/record/barrier';
import { liveLogs } from '../../io/record/log';
import { findElsewhere } from '../../io/elsewhere';
import { listFolder } from '../../io/files';
import { gitFault } from '../../io/git';
import { readJournal } from '../../io/journal';
import { isOnPath, launcherPath, launcherTarget } from '../../io/launcher';
import { privateFolder, privateFolderOf, privatePath } from '../../io/private';
import { loadDocument, missingError, openProject, type Project, structureError } from '../../io/project';
import { approvals } from '../metrics/trust';
import type { Context } from '../operation';
import { hasMergeDriver, mergeDriverStarts } from '../project/merge-driver';
import { guardFaults } from '../rules/compile';
import { scheduleStatus } from '../schedule/schedule';
import { type AgentHealth, agentHealth, sourcesOf } from './health';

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

type Found = Omit<SetupCheck, 'name'> | undefined;
type Check = (project: Project, context: Context) => Found | Promise<Found>;

const CHECKS: Readonly<Record<string, Check>> = {
  async Git(project) {
    const fault = await gitFault(project);
    if (fault) throw fault;
    return undefined;
  },
  async Handshake(project) {
    const loaded = loadDocument(project, project.file);
    const elsewhere = loaded ? undefined : await findElsewhere(project, project.file);
    if (elsewhere) {
      const detail = `${project.file} is ${elsewhere.where}, and not in this checkout.`;
      return { state: 'off', detail, remedy: missingError(project.file).remedy };
    }
    if (!loaded) return { state: 'off', detail: 'There is none yet.', remedy: 'Run `handshake boot`.' };
    const fault = structureError(project.file, loaded.document);
    if (fault) throw fault;
    const kept = privatePath(project.root, project.file);
    return { state: 'ok', detail: kept ? `private, in ${kept}` : project.file };
  },
  'Private handshake'({ root, repository }) {
    const folder = repository?.root === root && !privateFolder(root) ? privateFolderOf(repository) : undefined;
    if (folder === undefined || listFolder(folder).length === 0) return undefined;
    const remedy = `Copy what you still need from ${folder}, then delete that folder.`;
    return { state: 'off', detail: "It is not read here, since the project's own has taken over.", remedy };
  },
  Config({ configError }) {
    if (configError) throw configError;
    return undefined;
  },
  Guards(project) {
    const detail = guardFaults(project).join(' ');
    const remedy = 'Run `handshake rule add` with the right words, or correct .handshake/config.yaml.';
    return detail === '' ? undefined : { state: 'broken', detail, remedy };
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
    const isNeeded = AGENTS.some((agent) => sourcesOf(project, agent).some((source) => source !== 'plugin'));
    const remedy = 'Run `handshake connect`; until then no hook runs.';
    if (!target && isOnPath(project.environment)) return undefined;
    if (!target) return isNeeded ? { state: 'broken', detail: `${launcherPath(home)} is missing.`, remedy } : undefined;
    if (existsSync(target.script)) return { state: 'ok', detail: `${launcherPath(home)} starts ${target.script}` };
    return { state: isNeeded ? 'broken' : 'off', detail: `It starts ${target.script}, which is gone.`, remedy };
  },
  Folder(project, { cwd }) {
    if (realpathSync(cwd) === realpathSync(project.root) || sourcesOf(project, 'gemini').join() !== 'project')
      return undefined;
    const detail =
      'Gemini CLI finds no hooks when it is started in this folder, so it gets no handshake and no guards.';
    return { state: 'off', detail, remedy: `Start it in ${project.root}, or run \`handshake connect gemini --user\`.` };
  },
  Paused: (project) =>
    isPaused(project)
      ? { state: 'off', detail: 'Nothing is captured or told; guards hold.', remedy: 'Run `handshake unpause`.' }
      : undefined,
  Transcripts(project) {
    const latest = new Map(liveLogs(project).map(({ head }) => [head.by, head.reading]));
    const names = AGENTS.filter((agent) => latest.get(agent)?.unreadable).map((agent) => AGENT_TITLES[agent]);
    if (names.length === 0) return undefined;
    const detail = `The last one of ${names.join(' and of ')} yielded nothing, so its handover has only prompts and reports.`;
    return { state: 'off', detail, remedy: 'Update Handshake, since the format may have changed.' };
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
  async 'Merge driver'(project) {
    if (!hasMergeDriver(project)) return undefined;
    if (await mergeDriverStarts(project)) return { state: 'ok', detail: 'installed' };
    const detail = 'The Handshake that it starts is gone, so git merges line by line.';
    return { state: 'broken', detail, remedy: 'Run `handshake merge-driver install`.' };
  },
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
  const checks: SetupCheck[] = [];
  for (const [name, check] of Object.entries({ ...CHECKS, 'Hook log': readErrors })) {
    try {
      const found = await check(project, context);
      if (found) checks.push({ name, ...found });
    } catch (error) {
      const { problem, remedy } = explain(error);
      checks.push({ name, state: 'broken', detail: problem, remedy });
    }
  }
  const agents = AGENTS.map((agent) => agentHealth(project, agent));
  return { now: now.toISOString(), root: project.root, agents, checks, errors: errors.reverse() };
}
