import { type Format, paragraphs, titledList } from '../format';
import type { Installed, Removed } from './install';
import type { ScheduleRun, ScheduleStatus } from './schedule';

const NAMES = { cron: 'cron', systemd: 'systemd', launchd: 'launchd', windows: 'Task Scheduler' };

export function renderRun(result: ScheduleRun, format: Format): string {
  const lines = result.ran.map(({ name, ok, report }) => `${name}${ok ? '' : ' failed'}: ${format.text(report)}`);
  return titledList(format, 'Ran', lines) ?? `No job is due. ${timetable(result, format)}`;
}

export function renderInstalled(result: Installed, format: Format): string {
  const { scheduler, outcome, untested, definitions, command } = result;
  const said = {
    installed: [`${NAMES[scheduler]} now runs this project's schedule. ${timetable(result, format)}`],
    generated: [`Wrote ${definitions.map(({ path }) => format.link(path, path)).join(', ')}.`],
    shown: definitions.flatMap(({ path, text }) => [format.heading(path), format.block(text.trimEnd())]),
  };
  return paragraphs(
    ...said[outcome],
    untested && `The ${NAMES[scheduler]} definition is untested. Read it, then load it with:`,
    command !== null && format.block(command),
  );
}

export function renderRemoved({ removed, commands }: Removed, format: Format): string {
  if (removed.length === 0) return "No scheduler has this project's schedule, so nothing was removed.";
  return paragraphs(
    `Removed this project's schedule from ${removed.map((scheduler) => NAMES[scheduler]).join(' and ')}.`,
    ...commands.flatMap((command) => ['If you loaded the definition, unload it with:', format.block(command)]),
  );
}

function timetable({ jobs, timezone }: ScheduleStatus, format: Format): string {
  const times = jobs.map(({ name, time }) => `${name} ${time === null ? 'off' : `at ${time}`}`);
  return `Daily: ${times.join(', ')} (${format.text(timezone)}).`;
}
