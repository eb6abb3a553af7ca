import { basename } from 'node:path';
import { toStamp } from '../../core/document/stamp';
import { explain, HandshakeError } from '../../core/errors';
import { withFrontmatter } from '../../core/project/template';
import { type Scheduler, SCHEDULERS } from '../../core/schedule/timers';
import { clockOf, type Job, JOBS, slotsAround, timeOf } from '../../core/schedule/timetable';
import { toInline } from '../../core/text/inline';
import { count, HOUR, MINUTE } from '../../core/text/words';
import { relativePath } from '../../io/files';
import { hasHandshake, type Project } from '../../io/project';
import { mappingAt, stateFile } from '../../io/store/state';
import { withProjectLock } from '../../io/writer';
import type { Context } from '../operation';
import { projectOf } from '../project/open';

export interface JobStatus {
  readonly name: Job;
  /** Null when it is turned off. */
  readonly time: string | null;
  readonly last: string | null;
  readonly next: string | null;
  /** Why its last run failed. */
  readonly error: string | null;
}

export interface ScheduleStatus {
  readonly installed: Scheduler | null;
  readonly timezone: string;
  readonly jobs: readonly JobStatus[];
}

export interface ScheduleRun extends ScheduleStatus {
  readonly ran: readonly { readonly name: Job; readonly ok: boolean; readonly report: string }[];
}

/** When a job is tried again that failed, or whose process died. */
const RETRY = { failed: HOUR, running: 15 * MINUTE };

export async function runSchedule(context: Context): Promise<ScheduleRun> {
  const project = await projectOf(context);
  requireHandshake(project);
  const ran = await runDueJobs(project, context);
  return { ran, ...scheduleStatus(project) };
}

export function requireHandshake(project: Project): void {
  if (hasHandshake(project)) return;
  const problem = `${basename(project.root)} has no handshake, so there is nothing to schedule.`;
  throw new HandshakeError('missing', { problem, remedy: 'Run `handshake boot` to create one.', refusal: true });
}

/**
 * Runs each job whose time has passed since it last ran: once, however many days were missed and however many
 * processes ask. A job that has never run counts as missed only after `since`.
 */
export async function runDueJobs(project: Project, context: Context, since = new Date(0)): Promise<ScheduleRun['ran']> {
  if (dueJobs(project, since).length === 0) return [];
  // All are claimed at once, so that one process runs them in their order.
  const claimed = await withProjectLock(project, () => {
    const due = dueJobs(project, since);
    for (const job of due) saveJob(project, job, { at: context.now().toISOString(), state: 'running' });
    return due;
  });
  const ran = [];
  for (const name of claimed) {
    const outcome = await WORK[name](project, context).then(
      (report) => ({ name, ok: true, report }),
      (error: unknown) => ({ name, ok: false, report: explain(error).problem }),
    );
    const result = outcome.ok ? { state: 'done', error: undefined } : { state: 'failed', error: outcome.report };
    await withProjectLock(project, () => saveJob(project, name, result));
    ran.push(outcome);
  }
  return ran;
}

export function scheduleStatus(project: Project): ScheduleStatus {
  const stored = stateFile(project, 'schedule').read();
  const text = (value: unknown) => (typeof value === 'string' ? value : null);
  const jobs = JOBS.map((name) => {
    const time = timeOf(project.config, name);
    const { at, error } = mappingAt(mappingAt(stored, 'jobs'), name);
    const next = time ? slotsAround(time, project.environment.now()).next.toISOString() : null;
    return { name, time: time ? clockOf(time) : null, last: text(at), next, error: text(error) };
  });
  const timezone = project.config.timezone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone;
  return { installed: SCHEDULERS.find((name) => name === stored.installed) ?? null, timezone, jobs };
}

export function saveInstalled(project: Project, installed: Scheduler | null): Promise<void> {
  return withProjectLock(project, () => stateFile(project, 'schedule').update({ installed }));
}

function dueJobs(project: Project, since: Date): Job[] {
  const now = project.environment.now();
  const jobs = mappingAt(stateFile(project, 'schedule').read(), 'jobs');
  return JOBS.filter((job) => {
    const time = timeOf(project.config, job);
    if (!time) return false;
    const { at, state } = mappingAt(jobs, job);
    const started = Date.parse(String(at));
    // A run in the future was made by a wrong clock, and must not hold the job back until then.
    const last = started < now.getTime() + HOUR ? started : since.getTime();
    const patience = state === 'failed' || state === 'running' ? RETRY[state] : Infinity;
    return slotsAround(time, now).last.getTime() > last || now.getTime() - last >= patience;
  });
}

function saveJob(project: Project, job: Job, fields: Record<string, unknown>): void {
  const file = stateFile(project, 'schedule');
  const jobs = mappingAt(file.read(), 'jobs');
  file.update({ jobs: { ...jobs, [job]: { ...mappingAt(jobs, job), ...fields } } });
}

const WORK: Record<Job, (project: Project, context: Context) => Promise<string>> = {
  async refresh(project, context) {
    const [{ refreshProject }, { describeRefresh }] = await Promise.all([
      import('../session/refresh'),
      import('../session/render'),
    ]);
    const { files, metrics } = await refreshProject(project, context, true);
    const failed = metrics.filter(({ cause }) => cause !== null).length;
    return [...files.map(describeRefresh), ...(failed > 0 ? [`${count(failed, 'metric')} failed.`] : [])].join(' ');
  },
  staleness: reportStaleness,
  brief: async (project) => `Wrote ${await (await import('../brief/brief')).rebuildBrief(project, true)}.`,
};

async function reportStaleness(project: Project): Promise<string> {
  const [{ statusOf }, { staleAlerts }] = await Promise.all([import('../session/status'), import('../brief/alerts')]);
  const now = project.environment.now();
  const { files, health, losses } = await statusOf(project);
  const alerts = staleAlerts(files, now).map(({ text }) => text);
  const said = alerts.length > 0 ? alerts : ['No file is stale.'];
  const list = (lines: readonly string[]) => lines.map((line) => `- ${toInline(line)}`).join('\n');
  const body = [
    '# Staleness report',
    list(said),
    `## Health ${health} of 100`,
    list(losses.map(({ points, cause }) => `${points} off: ${cause}`)),
  ];
  const path = stateFile(project, 'staleness').write(
    withFrontmatter({ format: 1, updated: toStamp(now) }, body.filter(Boolean).join('\n\n')),
  );
  return `${said.join(' ')} Health ${health} of 100; the report is in ${relativePath(project.root, path)}.`;
}
