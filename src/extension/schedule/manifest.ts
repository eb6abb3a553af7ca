import type { Contributions } from '../contributions';

export const CONTRIBUTIONS: Contributions = {
  settings: {
    'handshake.schedule': {
      type: 'boolean',
      default: true,
      description:
        'Run the daily refresh, staleness report and brief while the editor is open, in projects that have a handshake. Their times are set in .handshake/config.yaml.',
    },
  },
};
