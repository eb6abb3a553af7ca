import { defineOperation, type Operation } from '../operation';
import { renderRefreshed, renderTrusted } from './render-metrics';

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

export const UPKEEP_OPERATIONS: readonly Operation[] = [refresh, trust];
