import { defineOperation, type Operation } from '../operation';
import { renderInstalled, renderRemoved, renderRun } from './render';

const scheduleRun = defineOperation({
  name: 'schedule run',
  summary: 'Run each timed job that is due: the refresh, the staleness report and the brief.',
  params: {},
  effect: 'write',
  run: async (_, context) => (await import('./schedule')).runSchedule(context),
  render: renderRun,
  exitCode: ({ ran }) => (ran.every(({ ok }) => ok) ? 0 : 1),
});

const scheduleInstall = defineOperation({
  name: 'schedule install',
  summary: "Have the system's scheduler run the timed jobs, also while no editor is open.",
  params: {
    system: {
      type: 'string',
      choices: ['systemd', 'cron', 'launchd', 'windows'],
      description: "The scheduler. Default: this machine's.",
    },
    print: { type: 'boolean', description: 'Show the definition, and install nothing.' },
  },
  effect: 'write',
  palette: 'Install Schedule: Run Daily Jobs Without the Editor',
  run: async (input, context) => (await import('./install')).install(input, context),
  render: renderInstalled,
});

const scheduleRemove = defineOperation({
  name: 'schedule remove',
  summary: "Take the timed jobs out of the system's scheduler.",
  params: {},
  effect: 'write',
  palette: 'Remove Schedule: Run Daily Jobs Only in the Editor',
  run: async (_, context) => (await import('./install')).remove(context),
  render: renderRemoved,
});

export const SCHEDULE_OPERATIONS: readonly Operation[] = [scheduleRun, scheduleInstall, scheduleRemove];
