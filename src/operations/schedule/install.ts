import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { errorCode, HandshakeError } from '../../core/errors';
import { definitionsOf, type Scheduler, SCHEDULERS, type Timer, withCronLine } from '../../core/schedule/timers';
import { JOBS, timeOf } from '../../core/schedule/timetable';
import { encode } from '../../core/text/encoding';
import { shortHash } from '../../core/text/hash';
import { shellQuote } from '../../core/text/quoting';
import { replaceFile } from '../../io/files';
import { installLauncher, launcherPath } from '../../io/launcher';
import type { Project } from '../../io/project';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { requireHandshake, saveInstalled, scheduleStatus, type ScheduleStatus } from './schedule';

export interface Installed extends ScheduleStatus {
  readonly scheduler: Scheduler;
  /** `generated`: the definition is written, and `command` is left for the user to run. `shown`: nothing is written. */
  readonly outcome: 'installed' | 'generated' | 'shown';
  readonly untested: boolean;
  readonly definitions: readonly { readonly path: string; readonly text: string }[];
  readonly command: string | null;
}

export interface Removed {
  readonly removed: readonly Scheduler[];
  /** What is left for the user to run. */
  readonly commands: readonly string[];
}

/** Hands the project's schedule to the system's scheduler. Installing again replaces the entry. */
export async function install(input: { system?: Scheduler; print?: boolean }, context: Context): Promise<Installed> {
  const project = await projectOf(context);
  requireHandshake(project);
  const scheduler = input.system ?? detect(project, input.print ?? false);
  const timer = timerOf(project);
  const definitions = filesOf(project, scheduler, timer);
  const command = byHand(scheduler, timer.id, definitions[0]?.path ?? '')?.load ?? null;
  if (!input.print) {
    installLauncher(context);
    const before = scheduleStatus(project).installed;
    put(project, scheduler, timer);
    if (before && before !== scheduler && command === null) take(project, before, timer);
    if (command === null) await saveInstalled(project, scheduler);
  }
  const outcome = input.print ? 'shown' : command === null ? 'installed' : 'generated';
  return { ...scheduleStatus(project), scheduler, outcome, untested: command !== null, definitions, command };
}

/** Takes the project's entry out of every scheduler that has it. */
export async function remove(context: Context): Promise<Removed> {
  const project = await projectOf(context);
  const timer = timerOf(project);
  const removed = SCHEDULERS.filter((scheduler) => take(project, scheduler, timer));
  if (scheduleStatus(project).installed) await saveInstalled(project, null);
  return { removed, commands: removed.flatMap((scheduler) => byHand(scheduler, timer.id, '')?.unload ?? []) };
}

function timerOf({ root, config, environment: { home, variables } }: Project): Timer {
  const { PATH, OBI_HOME, TZ } = variables;
  const carried = Object.entries({ PATH: PATH && shortPath(PATH), TZ, OBI_HOME: OBI_HOME && home }).filter(
    (entry): entry is [string, string] => Boolean(entry[1]),
  );
  if (/\p{Cc}/u.test([root, home, ...carried.flat()].join(''))) {
    const problem =
      'The path of the project or of the home folder, or PATH, holds a line end or another control character.';
    throw new HandshakeError('bad-name', { problem, remedy: 'Rename that folder; a scheduler cannot be given it.' });
  }
  const times = JOBS.flatMap((job) => timeOf(config, job) ?? []);
  return {
    id: `handshake-${shortHash(root)}`,
    launcher: launcherPath(home),
    root,
    times,
    variables: Object.fromEntries(carried),
  };
}

/** Cron takes a command of about 1,000 characters, and a PATH can be longer. The system's own folders always stay. */
function shortPath(path: string): string {
  let room = 500;
  const fits = (folder: string) => /^(?:\/usr)?(?:\/local)?\/s?bin$/.test(folder) || (room -= folder.length + 1) >= 0;
  return [...new Set(path.split(delimiter))]
    .filter((folder) => isAbsolute(folder) && existsSync(folder) && fits(folder))
    .join(delimiter);
}

function detect(project: Project, onlyShown: boolean): Scheduler {
  if (process.platform === 'darwin') return 'launchd';
  if (process.platform === 'win32') return 'windows';
  if (call(project, 'systemctl', ['--user', 'show-environment']).ok) return 'systemd';
  if (onlyShown || !call(project, 'crontab', ['-l']).missing) return 'cron';
  throw new HandshakeError('no-scheduler', {
    problem: 'This machine has neither a systemd user session nor crontab.',
    remedy: 'Install cron, or have another scheduler start `handshake schedule run` each quarter hour.',
    refusal: true,
  });
}

function filesOf(
  { environment: { home, variables } }: Project,
  scheduler: Scheduler,
  timer: Timer,
): Installed['definitions'] {
  const user = variables.HOME ?? homedir();
  const folder = {
    cron: '',
    systemd: join(variables.XDG_CONFIG_HOME ?? join(user, '.config'), 'systemd', 'user'),
    launchd: join(user, 'Library', 'LaunchAgents'),
    windows: join(home, 'schedule'),
  }[scheduler];
  return Object.entries(definitionsOf(scheduler, timer)).map(([name, text]) => ({ path: join(folder, name), text }));
}

/** Definitions that are untested are written, and loading them is left to the user. */
function byHand(scheduler: Scheduler, id: string, path: string): { load: string; unload: string } | undefined {
  if (scheduler === 'launchd')
    return {
      load: `launchctl bootstrap gui/$(id -u) ${shellQuote(path)}`,
      unload: `launchctl bootout gui/$(id -u)/${id}`,
    };
  if (scheduler === 'windows')
    return { load: `schtasks /Create /F /TN ${id} /XML "${path}"`, unload: `schtasks /Delete /F /TN ${id}` };
  return undefined;
}

function put(project: Project, scheduler: Scheduler, timer: Timer): void {
  const files = filesOf(project, scheduler, timer);
  if (scheduler === 'cron')
    return demand(
      project,
      'crontab',
      ['-'],
      withCronLine(readCrontab(project), timer.id, asBytes(files[0]?.text ?? '')),
    );
  for (const { path, text } of files)
    replaceFile(path, scheduler === 'windows' ? encode(text, { name: 'utf-16le', bom: true }) : text);
  if (scheduler !== 'systemd') return;
  try {
    demand(project, 'systemctl', ['--user', 'daemon-reload']);
    demand(project, 'systemctl', ['--user', 'enable', '--now', `${timer.id}.timer`]);
  } catch (error) {
    for (const { path } of files) rmSync(path);
    throw error;
  }
}

/** Returns whether the scheduler had the entry. */
function take(project: Project, scheduler: Scheduler, timer: Timer): boolean {
  if (scheduler === 'cron') {
    const before = readCrontab(project);
    const after = withCronLine(before, timer.id);
    if (after !== before) demand(project, 'crontab', ['-'], after);
    return after !== before;
  }
  const paths = filesOf(project, scheduler, timer)
    .map(({ path }) => path)
    .filter((path) => existsSync(path));
  if (paths.length === 0) return false;
  // Without a session these two fail, and then no timer is running either.
  if (scheduler === 'systemd') call(project, 'systemctl', ['--user', 'disable', '--now', `${timer.id}.timer`]);
  for (const path of paths) rmSync(path);
  if (scheduler === 'systemd') call(project, 'systemctl', ['--user', 'daemon-reload']);
  return true;
}

/** A crontab that cannot be read must not be taken for an empty one, or writing would erase it. */
function readCrontab(project: Project): string {
  const { ok, missing, output, complaint } = call(project, 'crontab', ['-l']);
  if (ok) return output;
  if (missing || /^$|no crontab|no such file/i.test(complaint)) return '';
  throw failure('crontab -l', complaint);
}

function demand(project: Project, program: string, args: readonly string[], input?: string): void {
  const { ok, missing, complaint } = call(project, program, args, input);
  if (!ok) throw failure([program, ...args].join(' '), missing ? `${program} is not installed` : complaint);
}

/** Input and output are bytes, one to a character, so that a crontab in any encoding comes back unchanged. */
function call({ environment }: Project, program: string, args: readonly string[], input = '') {
  if (!environment.trusted)
    throw new HandshakeError('untrusted', {
      problem: 'Restricted Mode starts no program.',
      remedy: 'Trust this folder, then try again.',
    });
  const env = { ...environment.variables, LC_ALL: 'C' };
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    env,
    input: Buffer.from(input, 'latin1'),
    timeout: 20_000,
  });
  const missing = errorCode(error) === 'ENOENT';
  const complaint = status === null ? 'it did not answer' : stderr.toString().trim();
  return { ok: status === 0, missing, output: status === 0 ? stdout.toString('latin1') : '', complaint };
}

function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

function failure(command: string, complaint: string): HandshakeError {
  return new HandshakeError('scheduler', {
    problem: `\`${command}\` failed: ${complaint.split('\n')[0]?.replace(/\.$/, '')}.`,
    remedy: 'Put that right, or choose another scheduler with --system; --print shows the definition.',
    refusal: true,
  });
}
