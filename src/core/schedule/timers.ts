import { shellQuote } from '../text/quoting';
import { clockOf, type Daily } from './timetable';

export const SCHEDULERS = ['systemd', 'cron', 'launchd', 'windows'] as const;
export type Scheduler = (typeof SCHEDULERS)[number];

/** What a system's scheduler starts for one project. `schedule run` itself decides what is due. */
export interface Timer {
  /** Of letters, digits and hyphens; the same for each install of a project. */
  readonly id: string;
  readonly launcher: string;
  readonly root: string;
  /** Schedulers give a bare environment, in which the metrics' commands would not be found. */
  readonly variables: Readonly<Record<string, string>>;
  readonly times: readonly Daily[];
}

const UNTESTED = 'This definition is untested: Handshake generates it, but has never been run with it.';

/** The files that describe a timer to a scheduler, by name. For cron it is the one line of the crontab. */
export function definitionsOf(scheduler: Scheduler, timer: Timer): Record<string, string> {
  switch (scheduler) {
    case 'cron':
      return { crontab: `${cronLine(timer)}\n` };
    case 'systemd':
      return { [`${timer.id}.service`]: systemdService(timer), [`${timer.id}.timer`]: systemdTimer(timer) };
    case 'launchd':
      return { [`${timer.id}.plist`]: launchdAgent(timer) };
    case 'windows':
      return { [`${timer.id}.xml`]: windowsTask(timer) };
  }
}

/** A crontab without a project's line, and with `line` at its end. Every other line stays as it is. */
export function withCronLine(crontab: string, id: string, line = ''): string {
  const kept = crontab
    .split(/(?<=\n)/)
    .filter((entry) => !entry.trimEnd().endsWith(`# ${id}`))
    .join('');
  return line === '' || kept === '' || kept.endsWith('\n') ? kept + line : `${kept}\n${line}`;
}

function commandOf({ launcher, root }: Timer): string[] {
  return [launcher, 'schedule', 'run', '-C', root];
}

/** Cron knows no time zone and makes up for no missed run, so it asks each quarter hour and at the jobs' minutes. */
function minutesOf({ times }: Timer): number[] {
  return [...new Set([0, 15, 30, 45, ...times.map(({ minute }) => minute)])].sort((a, b) => a - b);
}

function cronLine(timer: Timer): string {
  // Cron takes a percent sign for a line end. Escaped outside the quotes, it is right whether or not the backslash stays.
  const quote = (text: string) => shellQuote(text).replaceAll('%', "'\\%'");
  const variables = Object.entries(timer.variables).map(([name, value]) => `${name}=${quote(value)}`);
  const command = commandOf(timer).map((word) => (/^[\w-]+$/.test(word) ? word : quote(word)));
  return `${minutesOf(timer).join(',')} * * * * ${[...variables, ...command].join(' ')} >/dev/null 2>&1 # ${timer.id}`;
}

function systemdService(timer: Timer): string {
  const quote = (text: string) => `"${text.replace(/[\\"]/g, '\\$&').replaceAll('%', '%%')}"`;
  // The launcher is an argument, because systemd refuses a quote or a backslash in a program's own path.
  const command = commandOf(timer).map((word) => (/^[\w-]+$/.test(word) ? word : quote(word).replaceAll('$', '$$$$')));
  return lines(
    ...['[Unit]', 'Description=Timed jobs of Handshake', '', '[Service]', 'Type=oneshot'],
    ...Object.entries(timer.variables).map(([name, value]) => `Environment=${quote(`${name}=${value}`)}`),
    `ExecStart=/bin/sh ${command.join(' ')}`,
  );
}

function systemdTimer({ times }: Timer): string {
  return lines(
    ...['[Unit]', 'Description=Timed jobs of Handshake', '', '[Timer]'],
    ...times.map((time) => `OnCalendar=*-*-* ${clockOf(time)}:00${time.timezone ? ` ${time.timezone}` : ''}`),
    '# Picks up a changed config, a failed job, and a time that a clock change skips.',
    ...['OnCalendar=hourly', 'Persistent=true', '', '[Install]', 'WantedBy=timers.target'],
  );
}

function launchdAgent(timer: Timer): string {
  const text = (value: string) => `<string>${xml(value)}</string>`;
  return lines(
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<!-- ${UNTESTED} -->`,
    '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
    '<plist version="1.0"><dict>',
    `  <key>Label</key>${text(timer.id)}`,
    `  <key>ProgramArguments</key><array>${commandOf(timer).map(text).join('')}</array>`,
    '  <key>EnvironmentVariables</key><dict>',
    ...Object.entries(timer.variables).map(([name, value]) => `    <key>${name}</key>${text(value)}`),
    '  </dict>',
    '  <key>RunAtLoad</key><true/>',
    '  <key>StartCalendarInterval</key><array>',
    ...minutesOf(timer).map((minute) => `    <dict><key>Minute</key><integer>${minute}</integer></dict>`),
    '  </array>',
    '</dict></plist>',
  );
}

function windowsTask({ launcher, root }: Timer): string {
  return lines(
    '<?xml version="1.0" encoding="UTF-16"?>',
    `<!-- ${UNTESTED} -->`,
    '<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">',
    '  <Triggers><TimeTrigger>',
    '    <Repetition><Interval>PT15M</Interval></Repetition>',
    '    <StartBoundary>2026-01-01T00:00:00</StartBoundary>',
    '  </TimeTrigger></Triggers>',
    '  <Settings>',
    '    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>',
    '    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>',
    '    <StartWhenAvailable>true</StartWhenAvailable>',
    '  </Settings>',
    '  <Actions><Exec>',
    `    <Command>"${xml(launcher)}"</Command>`,
    '    <Arguments>schedule run</Arguments>',
    `    <WorkingDirectory>${xml(root)}</WorkingDirectory>`,
    '  </Exec></Actions>',
    '</Task>',
  );
}

function xml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function lines(...all: string[]): string {
  return `${all.join('\n')}\n`;
}
