import { defineOperation, type Operation } from '../operation';
import { renderBrief } from './render-brief';
import { renderCompressed, renderImported, renderRecalled } from './render-history';
import { renderRefreshed, renderTrusted } from './render-metrics';
import { renderInstalled, renderRemoved, renderRun } from './render-schedule';

const brief = defineOperation({
  name: 'brief',
  summary: "Write and print the Captain's brief: what happened, what waits for you, and what to do today.",
  params: { peek: { type: 'boolean', description: 'Change nothing, run no command, and do not count it as read.' } },
  effect: 'write',
  chat: [
    {
      command: 'brief',
      description: 'Show what happened since you last asked, and what to do today',
      title: 'Show Brief',
      input: () => ({}),
    },
  ],
  tool: { name: 'brief', description: "Get the user's daily brief.", params: [] },
  run: async (input, context) => (await import('./brief')).brief(input, context),
  render: renderBrief,
});

const refresh = defineOperation({
  name: 'refresh',
  summary: 'Read the metrics now, update Current State, and count the handshake as fresh.',
  params: {},
  effect: 'write',
  palette: 'Refresh',
  run: async (_, context) => (await import('./refresh')).refresh(context),
  render: renderRefreshed,
});

const trust = defineOperation({
  name: 'trust',
  summary: "Approve the config's commands, URLs and outside files for this folder.",
  params: {
    yes: { type: 'boolean', description: 'Approve without asking.' },
    revoke: { type: 'boolean', description: "Take back this folder's approvals." },
  },
  effect: 'write',
  palette: 'Trust Metrics',
  run: async (input, context) => (await import('./trust')).trust(input, context),
  render: renderTrusted,
  exitCode: ({ outcome }) => (outcome === 'waiting' ? 1 : 0),
});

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
  palette: 'Install Schedule',
  run: async (input, context) => (await import('./schedule-install')).install(input, context),
  render: renderInstalled,
});

const scheduleRemove = defineOperation({
  name: 'schedule remove',
  summary: "Take the timed jobs out of the system's scheduler.",
  params: {},
  effect: 'write',
  palette: 'Remove Schedule',
  run: async (_, context) => (await import('./schedule-install')).remove(context),
  render: renderRemoved,
});

const compress = defineOperation({
  name: 'compress',
  summary: 'Move duplicates and history out of a long handshake into the archive, after showing the change.',
  params: {
    yes: { type: 'boolean', description: 'Move them without asking.' },
    diff: { type: 'boolean', description: 'Show every line that moves.' },
    as: { type: 'string', value: 'NAME', description: "A further crew member's handshake, NAME_HANDSHAKE.md." },
  },
  effect: 'write',
  chat: [
    {
      command: 'compress',
      description: 'Show what can move to the archive; add "yes" to move it',
      title: 'Compress',
      input: (text) => ({ yes: /^(?:--)?yes$/i.test(text), diff: /^(?:--)?diff$/i.test(text) }),
    },
  ],
  run: async (input, context) => (await import('./compress')).compress(input, context),
  render: renderCompressed,
});

const recall = defineOperation({
  name: 'recall',
  summary: 'Search the archive and the journals.',
  params: {
    query: { type: 'string', positional: true, rest: true, required: true, description: 'Keywords.' },
    limit: { type: 'number', value: 'N', description: 'The most results. Default: 10.' },
  },
  effect: 'read',
  chat: [
    {
      command: 'recall',
      description: 'Search past decisions, tasks and sessions',
      title: 'Recall',
      prompt: 'Words to look for in the archive and the journals',
      input: (query) => ({ query }),
    },
  ],
  tool: { name: 'recall', description: 'Search past decisions and sessions.', params: ['query'] },
  run: async (input, context) => (await import('./recall')).recall(input, context),
  render: renderRecalled,
});

const exportSessions = defineOperation({
  name: 'export',
  summary: 'Print session summaries as training-pair candidates, one JSON object to a line, without secrets.',
  params: {},
  effect: 'read',
  run: async (_, context) => (await import('./export')).exportSessions(context),
  render: ({ pairs }, format) => format.block(pairs.map((pair) => JSON.stringify(pair)).join('\n'), 'jsonl'),
});

const importFiles = defineOperation({
  name: 'import',
  summary: 'Build the handshake from HANDOFF.md, a memory bank and the like, leaving them untouched.',
  params: {
    files: {
      type: 'strings',
      positional: true,
      value: 'FILE',
      description: 'Files or folders. Default: those that the project is found to have.',
    },
  },
  effect: 'write',
  chat: [
    {
      command: 'import',
      description: 'Start from the context files that the project already has',
      title: 'Import Context Files',
      input: (text) => ({ files: [...text.matchAll(/"([^"]+)"|\S+/g)].map(([word, quoted]) => quoted ?? word) }),
    },
  ],
  run: async (input, context) => (await import('./import')).importFiles(input, context),
  render: renderImported,
});

export const UPKEEP_OPERATIONS: readonly Operation[] = [
  ...[brief, refresh, trust, scheduleRun, scheduleInstall, scheduleRemove],
  ...[compress, recall, exportSessions, importFiles],
];
