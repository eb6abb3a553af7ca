import { defineOperation, type Operation } from '../operation';
import { renderTrusted } from './render';

const trust = defineOperation({
  name: 'trust',
  summary: "Approve the config's commands, URLs and outside files for this folder.",
  params: {
    yes: { type: 'boolean', description: 'Approve without asking.' },
    revoke: { type: 'boolean', description: "Take back this folder's approvals." },
  },
  effect: 'write',
  palette: 'Trust Metrics That Run Commands…',
  run: async (input, context) => (await import('./trust')).trust(input, context),
  render: renderTrusted,
  exitCode: ({ outcome }) => (outcome === 'waiting' ? 1 : 0),
});

export const METRIC_OPERATIONS: readonly Operation[] = [trust];
